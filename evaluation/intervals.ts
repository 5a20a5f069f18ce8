import { round } from '../common/geometry.ts';
import { mean, sum } from '../common/lists.ts';
import { studentT, Z_95 } from '../common/statistics.ts';

/** A mean with its 95% confidence interval. For one value, the interval is the mean itself. */
export interface Interval {
  mean: number;
  low: number;
  high: number;
}

/** By degrees of freedom. The expansion in `studentT` is too low for these. */
const SMALL_SAMPLE_T_95 = [0, 12.706, 4.303];

export const getT95 = (sampleSize: number) =>
  SMALL_SAMPLE_T_95[sampleSize - 1] ?? studentT(Z_95, sampleSize - 1);

export function getStandardDeviation(values: readonly number[]): number {
  const sampleMean = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - sampleMean) ** 2)) / Math.max(values.length - 1, 1));
}

export function estimateMean(values: readonly number[]): Interval {
  const sampleMean = mean(values);
  const margin = (getT95(values.length) * getStandardDeviation(values)) / Math.sqrt(values.length);
  return { mean: round(sampleMean), low: round(sampleMean - margin), high: round(sampleMean + margin) };
}
