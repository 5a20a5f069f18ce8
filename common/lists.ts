export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** A copy, highest first. Equal items keep their order. */
export function rankBy<T>(items: readonly T[], getValue: (item: T) => number): T[] {
  return items
    .map((item) => ({ item, value: getValue(item) }))
    .sort((a, b) => b.value - a.value)
    .map(({ item }) => item);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
