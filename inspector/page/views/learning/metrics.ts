import type { EpisodeRow } from '../../../data/history.ts';

export interface Metric {
  name: string;
  /** Undefined if the episode has no such value. */
  getValue: (row: EpisodeRow) => number | undefined;
  /** 1 if more is better, -1 if less is, and 0 if less may be a quicker win or an earlier death. */
  direction: number;
}

export function countTokens({
  input_tokens: input,
  output_tokens: output = 0,
}: EpisodeRow): number | undefined {
  return input === undefined ? undefined : input + output;
}

export const METRICS: Metric[] = [
  { name: 'score', getValue: ({ score }) => score, direction: 1 },
  { name: 'ticks', getValue: ({ ticks }) => ticks, direction: 0 },
  { name: 'damage', getValue: ({ damage }) => damage, direction: -1 },
  { name: 'tokens', getValue: countTokens, direction: 0 },
];

export function listAvailableMetrics(rows: EpisodeRow[]): Metric[] {
  return METRICS.filter(({ getValue }) => rows.some((row) => getValue(row) !== undefined));
}
