// From an episode's digest to what can be asked about it.
import { z } from 'zod';
import { positionSchema, round } from '../common/geometry.ts';
import type { EpisodeDigest } from '../memory/digest/digest.ts';
import { listEvents, type EpisodeEvent } from '../memory/digest/events.ts';
import { memoizeByVersion } from '../memory/digest/memoize.ts';
import { describeLesson } from '../memory/episodic/reflection.ts';
import { outcomeSchema, type EpisodeSummary } from '../memory/episodic/schemas.ts';
import { indexSnapshotSummaries } from '../memory/episodic/store.ts';
import { summarize } from '../memory/episodic/summary.ts';
import type { JsonSnapshot } from '../memory/store/json-snapshot.ts';
import { formatCounts } from '../protocol/world.ts';
import {
  MAX_TEXT_BYTES,
  normalizeForEmbedding,
  PLACE_KINDS,
  type EpisodeDrafts,
  type PassageDraft,
  type PassageKind,
} from './passages.ts';

const LOW_HEALTH_FRACTION = 0.4;

export const buildDrafts = memoizeByVersion((digest: EpisodeDigest): EpisodeDrafts => {
  const { episode, scenario, map, perspective } = digest.start;
  const summary = digest.end && summarize(digest);
  const drafts = [
    ...buildRecipeDrafts(digest),
    ...listEvents(digest).map(toDraft),
    ...(summary ? [...buildSurvivalDrafts(digest, summary), ...buildLessonDrafts(summary, digest)] : []),
  ];
  return {
    episode,
    scenario,
    map,
    perspective,
    outcome: summary?.outcome,
    mergeRadius: round(digest.scale / 2),
    drafts,
  };
});

function toDraft(event: EpisodeEvent): PassageDraft {
  const { kind, action, region, message } = event;
  if (kind === 'healed') return { ...event, topic: `${action} ${region}` };
  if (kind !== 'failed') return event;
  return {
    ...event,
    action: action!.slice(0, MAX_TEXT_BYTES),
    topic: normalizeForEmbedding(`${action} ${message}`),
  };
}

function buildRecipeDrafts({ start }: EpisodeDigest): PassageDraft[] {
  return start.recipes.map(({ item, inputs, station, description = '' }) => {
    const method = `${inputs ? ` from ${formatCounts(inputs)}` : ''}${station ? ` at the ${station}` : ''}`;
    const text = `Was told that ${item} can be crafted${method}. ${description}`.trim();
    return { tick: 0, kind: 'recipe', subject: item, inputs, station, text };
  });
}

/** What the agent did at its lowest health, if it lived. */
function buildSurvivalDrafts(
  { damage: { hits }, steps, observer }: EpisodeDigest,
  { cause, score }: EpisodeSummary,
): PassageDraft[] {
  if (cause === 'death' || cause === 'interrupted' || hits.length === 0) return [];
  const worst = hits.reduce((a, b) => (b.healthAfter < a.healthAfter ? b : a));
  if (worst.healthAfter <= 0 || worst.healthAfter > LOW_HEALTH_FRACTION * observer.state.max_health)
    return [];
  const tools = [
    ...new Set(steps.filter(({ tick }) => tick >= worst.lastTick).map(({ action }) => action.tool)),
  ].slice(0, 2);
  const clauses = `${tools.length > 0 ? `chose ${tools.join(', then ')}, ` : ''}${worst === hits.at(-1) ? 'was not hurt again, ' : ''}`;
  const health = round(worst.healthAfter, 0);
  const text = `With health low at ${health}, I ${clauses}${clauses && 'and '}survived to score ${score}.`;
  return [{ tick: worst.lastTick, kind: 'survived', subject: 'health', health, topic: tools.join(), text }];
}

function buildLessonDrafts(
  { ticks: tick, outcome, cause, detail, score, reflection }: EpisodeSummary,
  digest?: EpisodeDigest,
): PassageDraft[] {
  const isComputed = digest?.opening && !reflection.evidence;
  const unlocatedLesson = isComputed ? describeLesson(digest, outcome, 'unlocated') : reflection.lesson;
  const buildTexts = (before: string, after = '') => ({
    text: `${before} ${reflection.lesson} ${after}`.trim(),
    ...(unlocatedLesson !== reflection.lesson && {
      unlocated_text: `${before} ${unlocatedLesson} ${after}`.trim(),
    }),
  });
  const ending = `Ended in ${outcome === 'partial' ? 'a partial result' : outcome} (${detail || cause}) with score ${score}.`;
  // Lessons are all different, so the latest of each ending stands for the rest.
  const topic = normalizeForEmbedding(detail || cause);
  const lesson: PassageDraft = {
    tick,
    kind: 'lesson',
    subject: outcome,
    topic,
    ...buildTexts(ending, reflection.critique),
  };
  if (outcome === 'interrupted') return [lesson];
  return [lesson, { tick, kind: 'best', subject: 'score', merit: score, ...buildTexts(`Scored ${score}.`) }];
}

/** A line of format 1's journal, whose passages are text alone. */
const journalEntrySchema = z.object({
  episode: z.int(),
  outcome: outcomeSchema,
  sameSpot: z.number(),
  mentions: z.array(
    z.object({
      tick: z.number(),
      kind: z.custom<PassageKind>((kind) => typeof kind === 'string'),
      subject: z.string(),
      text: z.string(),
      position: positionSchema.optional(),
      topic: z.string().optional(),
      merit: z.number().optional(),
    }),
  ),
});

/** The drafts of an episode that has no log: from format 1's journal, or else from its summary. */
export function restoreDrafts(episode: number, snapshot: JsonSnapshot): EpisodeDrafts {
  const summary = indexSnapshotSummaries(snapshot).get(episode)!.item;
  const entry = snapshot
    .getIndex(['experience/journal.jsonl'], undefined, journalEntrySchema, 'episode')
    .get(episode)?.item;
  const drafts = (entry?.mentions ?? [...summary.key_events, ...buildLessonDrafts(summary)]).map(
    (draft: PassageDraft) => {
      const { kind, subject, position } = draft;
      if (!PLACE_KINDS.has(kind) || !position) return draft;
      return {
        place_type: subject,
        unlocated_text: `${kind === 'died' ? 'Killed by' : kind === 'hurt' ? 'Hurt by' : 'Found'} ${subject}.`,
        ...draft,
      };
    },
  );
  const { scenario, map, outcome } = summary;
  return { episode, scenario, map, outcome, mergeRadius: entry?.sameSpot ?? 0, drafts };
}
