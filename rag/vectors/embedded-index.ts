import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { matchesFilter, type Filter } from '../passages.ts';
import { dot, type IndexCheckpoint, type Neighbour, type Row, type VectorIndex } from './contracts.ts';

/** A search lets other work run after this many rows. */
const ROWS_PER_YIELD = 16_384;
/** Sketches are taken around the mean of the first rows, since real vectors all lean one way. */
const ROWS_FOR_CENTRE = 256;
const SHORTLIST = { least: 128, share: 0.01, perResult: 4 };

/**
 * Vectors in this process. Each has a sketch of one bit for each dimension; a search counts
 * differing bits to draw up a shortlist, and compares only that exactly. There is nothing to train.
 */
export class EmbeddedIndex implements VectorIndex {
  readonly durable = false;
  #rows: (Row | undefined)[] = [];
  #slots = new Map<string, number>();
  #free: number[] = [];
  #centre: Float32Array | undefined;
  #sketches = new Int32Array(0);
  #checkpoint: IndexCheckpoint | undefined;

  async upsert(rows: readonly Row[]): Promise<void> {
    for (const row of rows) {
      const slot = this.#slots.get(row.passage.id) ?? this.#free.pop() ?? this.#rows.length;
      this.#slots.set(row.passage.id, slot);
      this.#rows[slot] = row;
      if (this.#centre) this.#sketchRow(slot);
      else if (this.#slots.size === ROWS_FOR_CENTRE) this.#startSketching(row.vector.length);
    }
  }

  remove(ids: readonly string[]): void {
    for (const id of ids) {
      const slot = this.#slots.get(id);
      if (slot === undefined) continue;
      this.#slots.delete(id);
      this.#rows[slot] = undefined;
      this.#free.push(slot);
    }
  }

  async clear(): Promise<void> {
    this.remove([...this.#slots.keys()]);
    this.#checkpoint = undefined;
  }

  async search(vector: Float32Array, filter: Filter, limit: number): Promise<Neighbour[]> {
    const shortlistSize = Math.max(
      SHORTLIST.least,
      this.#slots.size * SHORTLIST.share,
      limit * SHORTLIST.perResult,
    );
    const rows = this.#rows;
    const order = this.#centre ? await this.#orderBySketch(vector) : rows.keys();
    const found: Neighbour[] = [];
    for (const slot of order) {
      const row = rows[slot];
      if (!row || !matchesFilter(row.passage, filter)) continue;
      found.push({ passage: row.passage, similarity: dot(vector, row.vector) });
      if (this.#centre && found.length >= shortlistSize) break;
    }
    return found.sort((a, b) => b.similarity - a.similarity).slice(0, limit);
  }

  async readCheckpoint(): Promise<IndexCheckpoint | undefined> {
    return this.#checkpoint;
  }

  async writeCheckpoint(checkpoint: IndexCheckpoint): Promise<void> {
    this.#checkpoint = checkpoint;
  }

  close(): Promise<void> {
    return this.clear();
  }

  #startSketching(dimensions: number): void {
    const centre = (this.#centre = new Float32Array(dimensions));
    for (const row of this.#rows) row?.vector.forEach((value, i) => (centre[i]! += value / ROWS_FOR_CENTRE));
    this.#rows.forEach((row, slot) => row && this.#sketchRow(slot));
  }

  #sketchRow(slot: number): void {
    const sketch = computeSketch(this.#rows[slot]!.vector, this.#centre!);
    const end = (slot + 1) * sketch.length;
    if (end > this.#sketches.length) {
      const grown = new Int32Array(2 * end);
      grown.set(this.#sketches);
      this.#sketches = grown;
    }
    this.#sketches.set(sketch, slot * sketch.length);
  }

  /** Slots by their number of differing bits, with a counting sort. */
  async #orderBySketch(vector: Float32Array): Promise<Uint32Array> {
    const sketch = computeSketch(vector, this.#centre!);
    const distances = new Uint16Array(this.#rows.length);
    for (let from = 0; from < distances.length; from += ROWS_PER_YIELD) {
      if (from > 0) await yieldToEventLoop();
      countDifferingBits(
        sketch,
        this.#sketches,
        distances,
        from,
        Math.min(from + ROWS_PER_YIELD, distances.length),
      );
    }
    return sortSlots(distances, sketch.length * 32);
  }
}

function computeSketch(vector: Float32Array, centre: Float32Array): Int32Array {
  const sketch = new Int32Array(Math.ceil(vector.length / 32));
  for (let i = 0; i < vector.length; i++) sketch[i >> 5]! |= Number(vector[i]! > centre[i]!) << (i & 31);
  return sketch;
}

function countDifferingBits(
  sketch: Int32Array,
  all: Int32Array,
  distances: Uint16Array,
  from: number,
  to: number,
): void {
  const width = sketch.length;
  for (let slot = from; slot < to; slot++) {
    let bitCount = 0;
    for (let word = 0, at = slot * width; word < width; word++, at++) {
      let bits = sketch[word]! ^ all[at]!;
      bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
      bits = ((bits & 0x33333333) + ((bits >>> 2) & 0x33333333)) | 0;
      bitCount += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    distances[slot] = bitCount;
  }
}

function sortSlots(distances: Uint16Array, widest: number): Uint32Array {
  const starts = new Uint32Array(widest + 2);
  for (let slot = 0; slot < distances.length; slot++) starts[distances[slot]! + 1]!++;
  for (let bitCount = 1; bitCount < starts.length; bitCount++) starts[bitCount]! += starts[bitCount - 1]!;
  const order = new Uint32Array(distances.length);
  for (let slot = 0; slot < distances.length; slot++) order[starts[distances[slot]!]!++] = slot;
  return order;
}
