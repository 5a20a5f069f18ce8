import { round } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Group, Order, Statistics } from './contract.ts';

export class Accumulator {
  count = 0;
  sum = 0;
  min = Infinity;
  max = -Infinity;

  add(sum: number, count = 1, min = sum, max = sum): void {
    this.count += count;
    this.sum += sum;
    if (min < this.min) this.min = min;
    if (max > this.max) this.max = max;
  }

  getStatistics(): Statistics {
    const { count, sum, min, max } = this;
    if (count === 0) return { count, sum, mean: 0, min: 0, max: 0 };
    return { count, sum: round(sum), mean: round(sum / count), min: round(min), max: round(max) };
  }
}

/** The non-empty groups, sorted by their sums. */
export function rankGroups(groups: ReadonlyMap<string, Accumulator>, order: Order = 'highest'): Group[] {
  const list = [...groups].map(([key, group]) => ({ key, ...group.getStatistics() }));
  return rankBy(
    list.filter(({ count }) => count > 0),
    ({ sum }) => (order === 'highest' ? sum : -sum),
  );
}
