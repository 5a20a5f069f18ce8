import { rankBy } from '../../common/lists.ts';
import type { EpisodeRecord, TickRecord } from '../../protocol/records.ts';
import { EpisodeDigest } from '../digest/digest.ts';
import type { EpisodeSummary } from '../episodic/schemas.ts';
import { summarize } from '../episodic/summary.ts';
import type { Projection } from '../store/projection.ts';

const WEIGHTS = { importance: 0.3, freshness: 0.3, use: 0.25, success: 0.15 };
const HALF_LIFE_EPISODES = 50;

/** Most worth keeping first: by what happened in it, its age, how often it was drawn on, and success. */
export function rankByRetention(episodes: readonly EpisodeSummary[]): EpisodeSummary[] {
  const latest = episodes.reduce((max, { episode }) => Math.max(max, episode), 0);
  const uses = Map.groupBy(
    episodes.flatMap(({ drew_on: sources }) => sources),
    (source) => source,
  );
  return rankBy(
    episodes,
    ({ episode, key_events: events, outcome }) =>
      WEIGHTS.importance * Math.max(0, ...events.map(({ importance }) => importance)) +
      WEIGHTS.freshness * 0.5 ** ((latest - episode) / HALF_LIFE_EPISODES) +
      WEIGHTS.use * (1 - 0.5 ** (uses.get(episode)?.length ?? 0)) +
      WEIGHTS.success * Number(outcome === 'success'),
  );
}

/** The log without what only a person would look at. Memory rebuilt from it is the same as before. */
export function compactLog(records: readonly EpisodeRecord[]): EpisodeRecord[] {
  const digest = EpisodeDigest.fromRecords(records.slice(0, 1));
  const kept: EpisodeRecord[] = [];
  let skipped: TickRecord | undefined;
  for (const record of records) {
    const { health } = digest.observer.now;
    const { lastSample } = digest.history;
    digest.apply(record);
    // The effects of inputs are measured tick by tick.
    if (
      record.type === 'tick' &&
      !digest.control &&
      record.health === health &&
      digest.history.lastSample === lastSample
    ) {
      skipped = record;
      continue;
    }
    // Other records belong to the tick before them, so that one is needed after all.
    if (skipped && record.type !== 'tick') kept.push(skipped);
    skipped = undefined;
    kept.push(record.type === 'decision' ? { ...record, context: undefined, queries: [] } : record);
  }
  return kept;
}

/** The log reduced to its summary, and to what each projection retains. */
export function expireLog(
  records: readonly EpisodeRecord[],
  projections: readonly Projection[],
): EpisodeRecord[] {
  const digest = EpisodeDigest.fromRecords(records);
  const retained = Object.fromEntries(projections.map((it) => [it.name, it.getRetainedFacts?.(digest)]));
  return [digest.start, { ...digest.end!, summary: summarize(digest), retained }];
}
