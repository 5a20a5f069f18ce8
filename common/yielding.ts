// All agents share one thread, so long loops yield to the event loop and ticks run in between.
import { setImmediate } from 'node:timers/promises';

const TIME_SLICE_MS = 3;
const CHUNK_BYTES = 64 * 1024;

let sliceDeadline = 0;

export async function yieldIfOverdue(): Promise<void> {
  if (performance.now() <= sliceDeadline) return;
  await setImmediate();
  sliceDeadline = performance.now() + TIME_SLICE_MS;
}

/** Reads the clock once per `stride` items, so a short list never yields. */
export async function forEachYielding<T>(
  items: Iterable<T>,
  visit: (item: T) => void,
  stride = 100,
): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % stride === 0) await yieldIfOverdue();
  }
}

/** Passes `bytes` in chunks to `decode`, which returns how many it consumed. Returns the total consumed. */
export async function decodeYielding(
  bytes: Uint8Array,
  decode: (chunk: Uint8Array) => number,
): Promise<number> {
  let offset = 0;
  for (let size = CHUNK_BYTES; ;) {
    const end = offset + size;
    const consumed = decode(bytes.subarray(offset, end));
    offset += consumed;
    if (end >= bytes.length) return offset;
    if (consumed === 0) size *= 2;
    await yieldIfOverdue();
  }
}
