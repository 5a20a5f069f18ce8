import { round } from '../../common/geometry.ts';
import type { EpisodeSummary, Outcome } from './schemas.ts';

/** The totals of one scenario's episodes that had one outcome. */
export interface Tally {
  scenario: string;
  outcome: Outcome;
  episodes: number;
  deaths: number;
  total_score: number;
  best: Pick<EpisodeSummary, 'episode' | 'ticks' | 'score'>;
}

export function addToTallies(tallies: readonly Tally[], summary: EpisodeSummary): Tally[] {
  const { scenario, outcome, cause, episode, ticks, score } = summary;
  const index = tallies.findIndex((it) => it.scenario === scenario && it.outcome === outcome);
  const { episodes = 0, deaths = 0, total_score: totalScore = 0, best } = tallies[index] ?? {};
  const tally = {
    scenario,
    outcome,
    episodes: episodes + 1,
    deaths: deaths + Number(cause === 'death'),
    total_score: round(totalScore + score),
    best: best && best.score > score ? best : { episode, ticks, score },
  };
  return index < 0 ? [...tallies, tally] : tallies.with(index, tally);
}
