import type { EpisodeRow } from '../data/history.ts';
import { getMinMax } from './arrays.ts';

/** Maps a score to the range 0 to 1 of its own scenario, since scenarios score in different units. */
export function createScoreScale(rows: EpisodeRow[]): (row: EpisodeRow) => number {
  const ranges = new Map(
    Array.from(
      Map.groupBy(rows, ({ scenario }) => scenario),
      ([scenario, group]) => [scenario, getMinMax([0, ...group.map(({ score }) => score)])],
    ),
  );
  return ({ scenario, score }) => {
    const [low, high] = ranges.get(scenario)!;
    return (score - low) / (high - low || 1);
  };
}
