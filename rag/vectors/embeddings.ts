import { ServiceUnavailableError, type Embedder, type Role } from './contracts.ts';
import type { EmbeddingCache } from './embedding-cache.ts';

export type Vector = Float32Array | undefined;

const BATCH_SIZE = 32;
/** Ollama answers 500 both to a text that it cannot embed and when its runner has just died. */
const MAX_SEPARATE_ATTEMPTS = 3;
const MAX_CACHED_QUERIES = 2000;

/** One model's vectors: each text is embedded once, in batches, and documents are cached. */
export class Embeddings {
  readonly #known: Record<Role, Map<string, Promise<Vector> | Vector>> = {
    document: new Map(),
    query: new Map(),
  };

  constructor(
    private readonly embedder: Embedder,
    private readonly cache?: EmbeddingCache,
  ) {}

  /** Undefined stands for a text that the model refuses. Fails if the model is unavailable. */
  async embed(texts: readonly string[], role: Role): Promise<Vector[]> {
    const known = this.#known[role];
    if (role === 'query' && known.size > MAX_CACHED_QUERIES) known.clear();
    for (const text of role === 'document' ? texts : []) {
      const cached = known.has(text) ? undefined : this.cache?.get(text);
      if (cached) known.set(text, cached);
    }
    const missing = [...new Set(texts)].filter((text) => !known.has(text));
    let previous: Promise<unknown> = Promise.resolve();
    for (let from = 0; from < missing.length; from += BATCH_SIZE) {
      const batch = missing.slice(from, from + BATCH_SIZE);
      const vectors = previous.then(() => this.#embedBatch(batch, role));
      batch.forEach((text, i) =>
        known.set(
          text,
          vectors.then((all) => all[i]),
        ),
      );
      vectors.catch(() => batch.forEach((text) => known.delete(text)));
      previous = vectors;
    }
    return Promise.all(texts.map(async (text) => known.get(text)));
  }

  async #embedBatch(texts: readonly string[], role: Role): Promise<Vector[]> {
    const vectors =
      (await this.#request(texts, role).catch(ignoreRefusal)) ?? (await this.#embedSeparately(texts, role));
    if (role === 'document')
      this.cache?.add(vectors.flatMap((vector, i) => (vector ? [[texts[i]!, vector] as const] : [])));
    return vectors;
  }

  async #embedSeparately(texts: readonly string[], role: Role): Promise<Vector[]> {
    const vectors: Vector[] = texts.map(() => undefined);
    for (let attempt = 0; vectors.includes(undefined); attempt++) {
      // If a plain word fails too, the fault is the service's and not a text's.
      await this.#request(['word'], role);
      if (attempt === MAX_SEPARATE_ATTEMPTS) break;
      for (const [i, text] of texts.entries())
        vectors[i] ??= (await this.#request([text], role).catch(ignoreRefusal))?.[0];
    }
    return vectors;
  }

  async #request(texts: readonly string[], role: Role): Promise<Float32Array[]> {
    const vectors = await this.embedder.embed(texts, role);
    if (vectors.length === texts.length && vectors.every((vector) => vector.every(Number.isFinite)))
      return vectors;
    throw new Error('it did not give one finite vector for each text');
  }
}

function ignoreRefusal(error: unknown): undefined {
  if (error instanceof ServiceUnavailableError) throw error;
}
