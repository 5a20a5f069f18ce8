import { ORIGIN, round, roundPosition } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { EndRecord } from '../../protocol/records.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { describeEvent } from '../digest/event-text.ts';
import { listEvents, type EpisodeEvent } from '../digest/events.ts';
import { memoizeByVersion } from '../digest/memoize.ts';
import { buildReflection } from './reflection.ts';
import type { EpisodeSummary, KeyEvent, Outcome } from './schemas.ts';

const MAX_KEY_EVENTS = 8;
const MAX_LINKED_EPISODES = 20;

const WEIGHTS: Record<KeyEvent['kind'], { importance: number; valence: number }> = {
  died: { importance: 1, valence: -1 },
  hurt: { importance: 0.7, valence: -0.6 },
  crafted: { importance: 0.7, valence: 0.7 },
  collected: { importance: 0.6, valence: 0.6 },
  healed: { importance: 0.5, valence: 0.5 },
  failed: { importance: 0.4, valence: -0.3 },
  found: { importance: 0.3, valence: 0.2 },
  event: { importance: 0.3, valence: 0 },
};

export function toKeyEvent(event: EpisodeEvent): KeyEvent {
  const { importance, valence } = WEIGHTS[event.kind];
  return { ...event, text: describeEvent(event), importance, valence: event.is_hazard ? -valence : valence };
}

export function getOutcome({ cause, score }: EndRecord): Outcome {
  if (cause === 'objective') return 'success';
  if (cause === 'interrupted') return 'interrupted';
  return cause === 'time' && score > 0 ? 'partial' : 'failure';
}

/** Whether the agent was asked to decide, and never did. */
export function hasLostEveryDecision(summaries: readonly EpisodeSummary[]): boolean {
  return (
    summaries.some((it) => it.decisions > 0) && summaries.every((it) => it.lost_decisions === it.decisions)
  );
}

export function getEventTags(events: readonly EpisodeEvent[]): string[] {
  return [
    ...new Set(
      events.filter(({ kind }) => kind !== 'found').map(({ kind, subject }) => `${kind}:${subject}`),
    ),
  ];
}

export const summarize = memoizeByVersion((digest: EpisodeDigest): EpisodeSummary => {
  const { start, end, totals, inventory, opening = { position: ORIGIN, health: 0, inventory: {} } } = digest;
  if (!end) throw new Error(`Episode ${start.episode} has not ended.`);
  const events = listEvents(digest);
  const outcome = getOutcome(end);
  return {
    episode: start.episode,
    scenario: start.scenario,
    map: start.map,
    goal: start.goal,
    start: { ...opening, position: roundPosition(opening.position) },
    outcome,
    cause: end.cause,
    detail: end.detail,
    score: round(end.score),
    ...(start.score_derived && { score_derived: true }),
    ticks: digest.observer.now.tick,
    damage: round(totals.damage),
    collected: Object.fromEntries(inventory.collected),
    crafted: inventory.crafts.map(({ item }) => item),
    decisions: totals.decisions,
    lost_decisions: totals.lost,
    fallbacks: totals.fallbacks,
    ...(digest.usage.model_calls > 0 && digest.usage),
    key_events: rankBy(events, ({ kind }) => WEIGHTS[kind].importance)
      .slice(0, MAX_KEY_EVENTS)
      .sort((a, b) => a.tick - b.tick)
      .map(toKeyEvent),
    tags: [...new Set([outcome, end.cause]), ...getEventTags(events)],
    reflection: buildReflection(digest, outcome),
    drew_on: [...digest.drewOn].sort((a, b) => a - b).slice(-MAX_LINKED_EPISODES),
    ...end.summary,
  };
});
