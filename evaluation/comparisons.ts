// Paired differences. Variants share their seeds, so subtracting per seed removes the variance between maps.
import { mean } from '../common/lists.ts';
import { groupByVariant, toVariant } from './curves.ts';
import { estimateMean, getStandardDeviation, getT95, type Interval } from './intervals.ts';
import type { JobResult, Variant } from './jobs.ts';

export interface Comparison {
  variant: Variant;
  baseline: Variant;
  /** `variant` minus `baseline`, in the mean score of all episodes. */
  difference: Interval;
  /** The same in the last episode alone. */
  last_episode: Interval;
  verdict: 'better' | 'worse' | 'identical' | 'unclear';
  /** If unclear, the additional seeds that would detect this difference. Null if there is no estimate. */
  more_seeds: number | null;
}

/** The standard normal quantile for 80% power. */
const Z_POWER = 0.842;
const MAX_SEEDS = 10_000;
/** Equal differences give a t interval of zero width. By the sign test, they are significant from this many. */
const MIN_SEEDS_WITHOUT_VARIANCE = 6;
const EPSILON = 1e-9;

/** Compares each pair of variants in one world that differ in exactly one of agent, model and setting. */
export function compareVariants(results: readonly JobResult[]): Comparison[] {
  const groups = groupByVariant(results);
  const isComparable = (a: Variant, b: Variant) =>
    a.world === b.world &&
    (['agent', 'model', 'setting'] as const).filter((factor) => a[factor] !== b[factor]).length === 1;
  return groups.flatMap((baselineRuns, index) =>
    groups
      .slice(index + 1)
      .filter((runs) => isComparable(runs[0]!, baselineRuns[0]!))
      .map((runs) => comparePair(runs, baselineRuns)),
  );
}

function comparePair(runs: JobResult[], baselineRuns: JobResult[]): Comparison {
  const baselineBySeed = new Map(baselineRuns.map((run) => [run.seed, run]));
  const episodeDifferences = runs.map(({ seed, episodes }) =>
    episodes.map(({ score }, index) => score - baselineBySeed.get(seed)!.episodes[index]!.score),
  );
  const differences = episodeDifferences.map(mean);
  return {
    variant: toVariant(runs[0]!),
    baseline: toVariant(baselineRuns[0]!),
    difference: estimateMean(differences),
    last_episode: estimateMean(episodeDifferences.map((scores) => scores.at(-1)!)),
    ...testDifferences(differences),
  };
}

function testDifferences(differences: number[]): Pick<Comparison, 'verdict' | 'more_seeds'> {
  const seedCount = differences.length;
  const effect = Math.abs(mean(differences));
  const deviation = getStandardDeviation(differences);
  const hasVariance = deviation > EPSILON;
  if (seedCount > 1 && !hasVariance && effect <= EPSILON) return { verdict: 'identical', more_seeds: null };
  const isDetectable = (sampleSize: number, zPower: number) =>
    hasVariance
      ? ((getT95(sampleSize) + zPower) * deviation) / Math.sqrt(sampleSize) < effect
      : sampleSize >= MIN_SEEDS_WITHOUT_VARIANCE;
  if (isDetectable(seedCount, 0))
    return { verdict: mean(differences) > 0 ? 'better' : 'worse', more_seeds: 0 };
  for (let sampleSize = seedCount + 1; seedCount > 1 && sampleSize <= MAX_SEEDS; sampleSize++) {
    if (isDetectable(sampleSize, Z_POWER)) return { verdict: 'unclear', more_seeds: sampleSize - seedCount };
  }
  return { verdict: 'unclear', more_seeds: null };
}
