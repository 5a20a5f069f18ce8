import { addUsage, type Usage } from '../agent/usage.ts';
import { sum } from '../common/lists.ts';
import { estimateMean, type Interval } from './intervals.ts';
import type { JobResult, Variant } from './jobs.ts';

export interface Curve extends Variant, Usage {
  seeds: number;
  /** The mean over seeds, for each episode. */
  scores: Interval[];
  deaths: number;
  /** Decisions that were lost or made by a fallback. */
  unplayed_decisions: number;
}

export type ScoreRange = readonly [min: number, max: number];
export const ARENA_SCORE_RANGE: ScoreRange = [0, 100];

export function toVariant({ agent, model, setting, world }: Variant): Variant {
  return { agent, model, setting, world };
}

export function groupByVariant(results: readonly JobResult[]): JobResult[][] {
  return [...Map.groupBy(results, (result) => JSON.stringify(toVariant(result))).values()];
}

/** Intervals are clamped to the range of possible scores. */
export function computeCurves(results: readonly JobResult[], [min, max] = ARENA_SCORE_RANGE): Curve[] {
  return groupByVariant(results).map((runs) => {
    const episodes = runs.flatMap((run) => run.episodes);
    return {
      ...toVariant(runs[0]!),
      seeds: runs.length,
      scores: runs[0]!.episodes.map((_, index) => {
        const { mean, low, high } = estimateMean(runs.map((run) => run.episodes[index]!.score));
        return { mean, low: Math.max(low, min), high: Math.min(high, max) };
      }),
      deaths: episodes.filter(({ cause }) => cause === 'death').length,
      unplayed_decisions: sum(episodes.map((episode) => episode.lost_decisions + episode.fallbacks)),
      ...runs.map(({ usage }) => usage).reduce(addUsage),
    };
  });
}
