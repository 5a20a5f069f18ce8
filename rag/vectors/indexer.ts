import { randomUUID } from 'node:crypto';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { shortHash } from '../../common/short-hash.ts';
import { splitWords } from '../../common/words.ts';
import { forEachYielding } from '../../common/yielding.ts';
import type { StoreContext } from '../../memory/store/projection.ts';
import type { PartitionCache } from '../partition.ts';
import type { PassageStore } from '../passage-store.ts';
import { getEmbeddingText, type Passage } from '../passages.ts';
import type { Settings } from '../settings.ts';
import type { Embedder, VectorIndex } from './contracts.ts';
import { EmbeddedIndex } from './embedded-index.ts';
import { EmbeddingCache } from './embedding-cache.ts';
import { Embeddings } from './embeddings.ts';
import { ServiceHealth } from './health.ts';
import { MilvusIndex } from './milvus-index.ts';
import { BASELINE_WORDS } from './similarity-baseline.ts';

/** The vectors of one model. Two models never share one. */
export interface VectorSpace {
  model: string;
  cache: EmbeddingCache;
  embeddings: Embeddings;
  index: VectorIndex;
  /** Whether what the index lacks is in the queue. */
  isBacklogQueued: boolean;
  /** Its owner id is new, so other models' collections have no rows to clear. */
  isNewOwner?: boolean;
  /** The last episode that the index is known to hold. */
  checkpointEpisode?: number;
}

const BATCH_SIZE = 256;
const RETRY_MS = { first: 500, longest: 10_000 };

/**
 * Sends passages to the vector index in the background. The queue is not stored: for Milvus it is what
 * changed since the checkpoint in the index, and for the embedded index it is the cached partitions.
 */
export class Indexer {
  readonly queue = new Map<string, Passage>();
  readonly embedderHealth: ServiceHealth;
  readonly indexHealth: ServiceHealth;
  #space: VectorSpace | undefined;
  #opening: Promise<VectorSpace> | undefined;
  #draining: Promise<void> | undefined;
  #retryTimer: NodeJS.Timeout | undefined;
  #retryMs = RETRY_MS.first;
  #isStopped = false;
  /** The last episode whose changes were enqueued. */
  #enqueuedEpisode = 0;

  constructor(
    private readonly source: { passages: PassageStore; partitions: PartitionCache },
    private readonly settings: Settings & { embedder: Embedder },
    private readonly context: StoreContext,
  ) {
    // A reader is told in the answer, and closing is no outage.
    const warn = (message: string) => context.isWriter && !this.#isStopped && context.warn(message);
    this.embedderHealth = new ServiceHealth(settings.embedder.name, warn);
    this.indexHealth = new ServiceHealth(settings.milvus ? 'Milvus' : 'embedded', warn);
    if (settings.milvus) return;
    source.partitions.listener = {
      onPassagesLoaded: (passages) => this.enqueue(passages),
      onPassagesEvicted: (ids) => {
        for (const id of ids) this.queue.delete(id);
        if (this.#space?.index instanceof EmbeddedIndex) this.#space.index.remove(ids);
      },
    };
  }

  /** The space that was opened last. The embedder's model may have changed since. */
  get latestSpace(): VectorSpace | undefined {
    return this.#space;
  }

  enqueue(passages: Iterable<Passage>): void {
    for (const passage of passages) this.queue.set(passage.id, passage);
  }

  /** The space of the model that the embedder has now, with its backlog queued. */
  openSpace(): Promise<VectorSpace> {
    return (this.#opening ??= this.#openSpace().finally(() => (this.#opening = undefined)));
  }

  /** Called once every committed change is enqueued. */
  start(): void {
    this.#enqueuedEpisode = this.context.throughEpisode;
    this.drainWithRetry();
  }

  drainWithRetry(): void {
    if (this.#isStopped) return;
    clearTimeout(this.#retryTimer);
    this.drain().then(
      () => (this.#retryMs = RETRY_MS.first),
      () => {
        clearTimeout(this.#retryTimer);
        this.#retryTimer = setTimeout(() => this.drainWithRetry(), this.#retryMs).unref();
        this.#retryMs = Math.min(2 * this.#retryMs, RETRY_MS.longest);
      },
    );
  }

  drain(): Promise<void> {
    return (this.#draining ??= this.#drain().finally(() => (this.#draining = undefined)));
  }

  /** After a failure the checkpoint is read again, since the server may have lost rows. */
  callIndex<T>(space: VectorSpace, work: (index: VectorIndex) => Promise<T>): Promise<T> {
    return this.indexHealth
      .track(() => work(space.index))
      .catch((error: unknown) => {
        space.isBacklogQueued = false;
        throw error;
      });
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#retryTimer);
    if (this.#space) closeSpace(this.#space);
  }

  async #drain(): Promise<void> {
    const { passages, partitions } = this.source;
    // So that the next episode's first question finds its vectors ready. They are queued even during an outage.
    let space = await this.openSpace().finally(async () => {
      if (this.settings.milvus || this.#isStopped) return;
      for (const map of [undefined, passages.findLatestMap()]) await partitions.get(map);
    });
    if (space.index.durable && !this.context.isWriter) return;
    while (!this.#isStopped) {
      const throughEpisode = this.#enqueuedEpisode;
      if (space !== this.#space || !space.isBacklogQueued) space = await this.openSpace();
      else if (this.queue.size > 0) await this.#sendBatch(space);
      else if (space.checkpointEpisode === throughEpisode) return;
      else {
        const { edition } = passages;
        await this.callIndex(space, (index) => index.writeCheckpoint({ edition, throughEpisode }));
        space.checkpointEpisode = throughEpisode;
      }
    }
  }

  async #sendBatch(space: VectorSpace): Promise<void> {
    const batch = this.queue.values().take(BATCH_SIZE).toArray();
    // These words are embedded now, so that no question has to wait for them.
    const words = [...BASELINE_WORDS, ...batch.flatMap(({ subject }) => splitWords(subject))];
    const vectors = await this.embedderHealth.track(() =>
      space.embeddings.embed([...batch.map(getEmbeddingText), ...words], 'document'),
    );
    // A passage that was replaced in the meantime stays queued.
    const isUnchanged = (passage: Passage) => this.queue.get(passage.id) === passage && space === this.#space;
    const rows = batch.flatMap((passage, index) =>
      vectors[index] && isUnchanged(passage) ? { passage, vector: vectors[index] } : [],
    );
    if (this.#isStopped) return;
    // A question waits for a long queue and compares a short one directly, so only the last batches must be visible.
    await this.callIndex(space, (index) => index.upsert(rows, this.queue.size <= 2 * BATCH_SIZE));
    for (const { id } of batch.filter(isUnchanged)) this.queue.delete(id);
    await setImmediate();
  }

  async #openSpace(): Promise<VectorSpace> {
    const model = await this.embedderHealth.track(() => this.settings.embedder.identify());
    if (this.#space?.model !== model && !this.#isStopped) {
      const previous = this.#space;
      this.#space = await this.#createSpace(model);
      if (previous) closeSpace(previous);
    }
    if (this.#isStopped) {
      this.stop();
      throw new Error('The memory is closed.');
    }
    const space = this.#space!;
    if (!space.isBacklogQueued) await this.#queueBacklog(space);
    return space;
  }

  async #createSpace(model: string): Promise<VectorSpace> {
    const { directory, agentId, isWriter, warn } = this.context;
    const { embedder, milvus, pool } = this.settings;
    const cache = new EmbeddingCache(this.context, model);
    if (isWriter && cache.removeOtherModels())
      warn(`The embedding model is now ${model}, so all passages are embedded again.`);
    const space = { model, cache, embeddings: new Embeddings(embedder, cache), isBacklogQueued: false };
    if (!milvus) return { ...space, index: new EmbeddedIndex() };
    const [probe] = await this.embedderHealth.track(() =>
      new Embeddings(embedder).embed(['word'], 'document'),
    );
    const { owner, isNewOwner } = await getOwnerId(directory, isWriter);
    return {
      ...space,
      isNewOwner,
      index: new MilvusIndex(milvus, {
        owner,
        agent: agentId,
        pool,
        model,
        dimensions: probe!.length,
        isWriter,
      }),
    };
  }

  async #queueBacklog(space: VectorSpace): Promise<void> {
    const { passages, partitions } = this.source;
    const { isWriter } = this.context;
    const checkpoint = await this.callIndex(space, (index) => index.readCheckpoint());
    const isValid =
      checkpoint?.edition === passages.edition &&
      (!isWriter || checkpoint.throughEpisode <= this.context.throughEpisode);
    if (!isValid && (isWriter || !space.index.durable) && !space.isNewOwner)
      await this.callIndex(space, (index) => index.clear());
    space.checkpointEpisode = isValid ? checkpoint.throughEpisode : undefined;
    this.queue.clear();
    const backlog = space.index.durable
      ? passages.listChangedAfter(space.checkpointEpisode ?? 0)
      : partitions.listLoaded();
    await forEachYielding(backlog, (passage) => this.queue.getOrInsert(passage.id, passage));
    space.isBacklogQueued = true;
  }
}

function closeSpace({ cache, index }: VectorSpace): void {
  cache.isClosed = true;
  void index.close();
}

/** The id of this directory's rows in Milvus. A copy of the directory has other inodes, and so its own rows. */
async function getOwnerId(directory: string, isWriter: boolean) {
  const path = join(directory, 'experience', 'milvus-owner');
  const stored = (await readFile(path, 'utf8').catch(() => '')).trim();
  const owner = stored || randomUUID();
  if (!stored && isWriter) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, owner, { flush: true });
  }
  const inode = (await stat(path).catch(() => undefined))?.ino;
  return { owner: shortHash(`${owner}/${inode}`), isNewOwner: !stored };
}
