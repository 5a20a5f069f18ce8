import { createHash } from 'node:crypto';

/** A number from 0 up to 1 that depends only on `seed`, so that a run repeats. */
export function getSeededRandom(seed: string): number {
  return createHash('sha256').update(seed).digest()[0]! / 256;
}
