/** The last index whose key is at most `limit`, or -1, in a list sorted by that key. */
export function findFloorIndex<T>(list: readonly T[], limit: number, getKey: (item: T) => number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (getKey(list[middle]!) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Spreading into Math.min would exceed the argument limit. */
export function getMinMax(values: Iterable<number>): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return [low, high];
}
