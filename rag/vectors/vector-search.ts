import { getErrorMessage } from '../../common/errors.ts';
import { plural } from '../../common/lists.ts';
import { TIMED_OUT, withTimeout } from '../../common/timeout.ts';
import { getEmbeddingText, matchesFilter, type Filter, type Passage } from '../passages.ts';
import { dot, type Neighbour, type Role } from './contracts.ts';
import type { Vector } from './embeddings.ts';
import type { Indexer, VectorSpace } from './indexer.ts';
import { findSynonyms, computeRelevanceFloor } from './similarity-baseline.ts';

interface VectorQuery {
  text: string;
  role: Role;
  /** Embedded with `text` for a later `findSynonyms`, since a request costs several times as much as a text in it. */
  words?: readonly string[];
}

const NEIGHBOURS = 50;
/** Up to this many queued passages are compared directly, so that a question need not wait for them. */
const MAX_DIRECT = 256;
/** For each indexer, how many calls have outlasted their question and are still under way. */
const overdueCallCounts = new WeakMap<Indexer, number>();

/** One question's use of the embedder and the index. It never fails: it notes what it had to do without. */
export class VectorSearch {
  readonly unavailable: string[] = [];
  readonly #deadline: number;
  readonly #searches = new Map<string, Promise<Neighbour[]>>();
  readonly #guesses = new Set<string>();
  #space: VectorSpace | undefined;
  #vector: Float32Array | undefined;

  constructor(
    private readonly indexer: Indexer,
    timeoutMs: number,
  ) {
    this.#deadline = performance.now() + timeoutMs;
  }

  /** `unindexed` are passages that no index holds, such as those of the episode under way. */
  findNeighbours(query: VectorQuery, filter: Filter, unindexed: readonly Passage[]): Promise<Neighbour[]> {
    const search = () => this.#findNeighbours(query, filter, unindexed);
    return this.#searches.getOrInsertComputed(JSON.stringify([query.text, filter]), search);
  }

  /** Undefined if the embedder is unavailable. Later calls find the vectors cached. */
  async embed(texts: readonly string[], role: Role): Promise<Vector[] | undefined> {
    const space = await this.#openSpace();
    return space && this.#callEmbedder(() => space.embeddings.embed(texts, role));
  }

  async #findNeighbours(
    { text, role, words = [] }: VectorQuery,
    filter: Filter,
    unindexed: readonly Passage[],
  ): Promise<Neighbour[]> {
    const { indexer } = this;
    const space = await this.#openSpace(role === 'query' ? [text, ...words] : []);
    if (!space) return [];
    if (indexer.queue.size > MAX_DIRECT) await this.#attempt(() => indexer.drain());
    const queued = [...indexer.queue.values()].filter((passage) => matchesFilter(passage, filter));
    if (queued.length > MAX_DIRECT)
      this.unavailable.push(`${plural(queued.length, 'passage')} are not indexed yet.`);
    const direct = [...unindexed, ...(queued.length > MAX_DIRECT ? [] : queued)];

    const embedded = await this.#callEmbedder(() =>
      Promise.all([
        space.embeddings.embed([text, ...words], role),
        space.embeddings.embed(direct.map(getEmbeddingText), 'document'),
      ]),
    );
    const vector = (this.#vector = embedded?.[0][0]);
    if (!embedded || !vector) return [];
    const found = await this.#attempt(() =>
      indexer.callIndex(space, (index) => index.search(vector, filter, NEIGHBOURS)),
    );
    const compared = embedded[1].flatMap((other, i) =>
      other ? { passage: direct[i]!, similarity: dot(vector, other) } : [],
    );
    return [...(found ?? []), ...compared].sort((a, b) => b.similarity - a.similarity).slice(0, NEIGHBOURS);
  }

  async findSynonyms(
    unknown: readonly string[],
    known: readonly string[],
  ): Promise<Map<string, string> | undefined> {
    const space = await this.#openSpace();
    const synonyms =
      space && (await this.#callEmbedder(() => findSynonyms(space.embeddings, unknown, known)));
    for (const { asked, taken, isCertain } of synonyms ?? [])
      if (!isCertain) this.#guesses.add(`${asked} ${taken}`);
    return synonyms && new Map(synonyms.map(({ asked, taken }) => [asked, taken]));
  }

  /** The words of `corrections` for which `findSynonyms` only guessed. They lower `match`. */
  listGuesses(corrections: readonly (readonly [string, string])[]): string[] {
    return corrections.filter((pair) => this.#guesses.has(pair.join(' '))).map(([asked]) => asked);
  }

  /** The index of the example that is most similar to `question`. */
  async findNearestExample(question: string, examples: readonly string[]): Promise<number | undefined> {
    const [vector, ...others] = (await this.embed([question, ...examples], 'query')) ?? [];
    if (!vector) return undefined;
    const similarities = others.map((other) => (other ? dot(vector, other) : -1));
    return similarities.indexOf(Math.max(...similarities));
  }

  /** `queries` are embedded while the model is identified. If it has changed, their vectors go with its old space. */
  async #openSpace(queries: readonly string[] = []): Promise<VectorSpace | undefined> {
    return (this.#space ??= await this.#attempt(async () => {
      this.indexer.latestSpace?.embeddings.embed(queries, 'query').catch(() => {});
      return this.indexer.openSpace();
    }));
  }

  async getRelevanceFloor(): Promise<number> {
    const [space, vector] = [this.#space, this.#vector];
    return (
      (space &&
        vector &&
        (await this.#callEmbedder(() => computeRelevanceFloor(space.embeddings, vector)))) ??
      Infinity
    );
  }

  #callEmbedder<T>(work: () => Promise<T>): Promise<T | undefined> {
    return this.#attempt(() => this.indexer.embedderHealth.track(work));
  }

  async #attempt<T>(start: () => Promise<T>): Promise<T | undefined> {
    const { indexer } = this;
    try {
      // While one call hangs, later questions do not queue up behind it.
      if (!overdueCallCounts.get(indexer)) {
        const work = start();
        const result = await withTimeout(this.#deadline - performance.now(), work);
        if (result !== TIMED_OUT) return result;
        const count = (change: number) =>
          overdueCallCounts.set(indexer, (overdueCallCounts.get(indexer) ?? 0) + change);
        count(1);
        void work.catch(() => {}).finally(() => count(-1));
      }
      const slow =
        indexer.indexHealth.pendingCallCount > 0 && indexer.embedderHealth.pendingCallCount === 0
          ? indexer.indexHealth
          : indexer.embedderHealth;
      this.#addProblem(slow.timeoutMessage);
    } catch (error) {
      this.#addProblem(getErrorMessage(error));
      indexer.drainWithRetry();
    }
    return undefined;
  }

  #addProblem(problem: string): void {
    if (!this.unavailable.includes(problem)) this.unavailable.push(problem);
  }
}
