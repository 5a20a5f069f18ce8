import type { Filter, Passage } from '../passages.ts';

export type Role = 'document' | 'query';

/** An embedder's failure that no text is to blame for. */
export class ServiceUnavailableError extends Error {}

export interface Embedder {
  /** For people, such as "Ollama". */
  readonly name: string;
  /** Differs whenever the vectors would. Fails, saying what to do, if the model cannot be used. */
  identify(): Promise<string>;
  /** One unit vector for each text. */
  embed(texts: readonly string[], role: Role): Promise<Float32Array[]>;
}

export interface Row {
  passage: Passage;
  vector: Float32Array;
}

export interface Neighbour {
  passage: Passage;
  similarity: number;
}

/** How far an index has got. */
export interface IndexCheckpoint {
  edition: string;
  throughEpisode: number;
}

/** One agent's passages, by the vectors of one model. A failure is thrown, never read as "none". */
export interface VectorIndex {
  /** Whether rows outlive the process. */
  readonly durable: boolean;
  /** Adds rows, or replaces those with the same passage id. A search finds them at once, unless `waitsUntilVisible` is false. */
  upsert(rows: readonly Row[], waitsUntilVisible?: boolean): Promise<void>;
  /** Removes all of the agent's rows, and its checkpoint. */
  clear(): Promise<void>;
  /** Most similar first. */
  search(vector: Float32Array, filter: Filter, limit: number): Promise<Neighbour[]>;
  readCheckpoint(): Promise<IndexCheckpoint | undefined>;
  writeCheckpoint(checkpoint: IndexCheckpoint): Promise<void>;
  close(): Promise<void>;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  // Two sums run side by side in the processor.
  for (; i + 1 < a.length; i += 2) {
    even += a[i]! * b[i]!;
    odd += a[i + 1]! * b[i + 1]!;
  }
  return even + odd + (i < a.length ? a[i]! * b[i]! : 0);
}
