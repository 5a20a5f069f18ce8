// What the typed query needs of one episode, as plain data.
import { truncateText } from '../../agent/result-text.ts';
import { formatPosition, round, roundPosition, type Position } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import type { Action } from '../../protocol/records.ts';
import type { Counts } from '../../protocol/world.ts';
import { getTargetPositions, MAX_ROUTINE_STEPS, type EpisodeDigest, type Step } from '../digest/digest.ts';
import { listEvents, type EpisodeEvent } from '../digest/events.ts';
import { memoizeByVersion } from '../digest/memoize.ts';
import type { EpisodeSummary } from '../episodic/schemas.ts';
import { summarize } from '../episodic/summary.ts';

export const EVENT_KINDS = [
  'found',
  'collected',
  'crafted',
  'hurt',
  'died',
  'healed',
  'failed',
  'acted',
  'event',
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

/** One occurrence. `acted` is an action that was completed. */
export interface HistoryEvent extends Omit<EpisodeEvent, 'kind' | 'position'> {
  kind: EventKind;
  position?: Position;
  /** An action's text parameters, and the type of the object that they name. */
  target?: string;
  target_type?: string;
  /** Set if it stands for this many occurrences, whose details were not kept. */
  merged_count?: number;
}

export interface EpisodeFacts
  extends
    Pick<
      EpisodeSummary,
      'episode' | 'scenario' | 'map' | 'goal' | 'score' | 'ticks' | 'damage' | 'decisions'
    >,
    Partial<Pick<EpisodeSummary, 'outcome' | 'cause' | 'detail'>> {
  start: Position;
  needs: Counts;
  max_ticks?: number;
  /** Each action's name, and the first word of its description. */
  actions: [name: string, verb: string][];
  /** `events`: the log has expired or is missing. `actions`: routine steps were dropped from a long episode. */
  missing?: 'events' | 'actions';
  events: HistoryEvent[];
}

/** For each kind and subject. */
const MAX_EVENTS = 300;
const MAX_TEXT_LENGTH = 1000;

/** Health for a hit or a healing; otherwise the number of items or occurrences. */
export function getAmount({ amount, count = 1 }: HistoryEvent): number {
  return amount ?? count;
}

/** The episode may be in progress. */
export const extractFacts = memoizeByVersion((digest: EpisodeDigest): EpisodeFacts => {
  const { start, end, opening, totals, observer, steps } = digest;
  const rules = {
    needs: start.needs,
    max_ticks: start.max_ticks,
    actions: start.actions.map(({ name, description }): [string, string] => [
      name,
      /^\p{L}*/u.exec(description)![0],
    ]),
  };
  const summary = end && summarize(digest);
  if (summary && !opening) return { ...restoreFacts(summary), ...rules };
  const { episode, scenario, map, goal } = start;
  return {
    episode,
    scenario,
    map,
    goal,
    outcome: summary?.outcome,
    cause: summary?.cause,
    detail: summary?.detail,
    score: summary?.score ?? round(observer.now.score),
    ticks: observer.now.tick,
    damage: round(totals.damage),
    decisions: totals.decisions,
    start: roundPosition(opening?.position ?? observer.now.position),
    ...rules,
    ...(steps.length >= MAX_ROUTINE_STEPS && { missing: 'actions' }),
    events: limitEvents(listOccurrences(digest)),
  };
});

/** A summary has the totals collected, the items crafted and the death. Its tags show what else happened. */
export function restoreFacts(summary: EpisodeSummary): EpisodeFacts {
  const { episode, scenario, map, goal, outcome, cause, detail, score, ticks, damage, decisions } = summary;
  const createEvent = (kind: EventKind, subject: string, count = 1) => ({
    tick: ticks,
    kind,
    subject,
    count,
    merged_count: 1,
  });
  const tagged = summary.tags.flatMap((tag) => {
    const [, kind, subject] = /^(hurt|died|healed|failed|event):(.*)$/s.exec(tag) ?? [];
    return kind ? createEvent(kind as EventKind, subject!) : [];
  });
  const events = [
    ...Object.entries(summary.collected).map(([item, count]) => createEvent('collected', item, count)),
    ...summary.crafted.map((item) => createEvent('crafted', item)),
    ...tagged.map((event) => (/hurt|died|healed/.test(event.kind) ? { ...event, amount: 0 } : event)),
  ];
  return {
    episode,
    scenario,
    map,
    goal,
    outcome,
    cause,
    detail,
    score,
    ticks,
    damage,
    decisions,
    start: summary.start.position,
    needs: {},
    actions: [],
    ...(ticks > 0 && { missing: 'events' }),
    events,
  };
}

/** Unlike `listEvents`, this keeps repeats apart, so that they can be counted and ordered. */
function listOccurrences(digest: EpisodeDigest): HistoryEvent[] {
  const { steps, failedSteps, end } = digest;
  const events: HistoryEvent[] = listEvents(digest).filter(
    ({ kind }) => kind !== 'failed' && kind !== 'event',
  );
  for (const [text, { event, ticks }] of digest.events) {
    const message = truncateText(text, MAX_TEXT_LENGTH);
    for (const tick of ticks) events.push({ tick, kind: 'event', subject: event, message });
  }
  for (const { tick, position, action, result } of failedSteps) {
    const message = truncateText(result!.reason ?? 'no reason given', MAX_TEXT_LENGTH);
    const details = { position: roundPosition(position), ...getTarget(action, digest), message };
    events.push({ tick, kind: 'failed', subject: action.tool, ...details });
  }
  // The action that wins may end the episode before it reports its result.
  const isDone = (step: Step) =>
    step.result ? step.result.status === 'done' : step === steps.at(-1) && end?.cause === 'objective';
  for (const { tick, action } of steps.filter(isDone)) {
    const [destination] = getTargetPositions(action);
    const details = { ...getTarget(action, digest), position: destination && roundPosition(destination) };
    events.push({ tick, kind: 'acted', subject: action.tool, ...details });
  }
  return events.sort((a, b) => a.tick - b.tick);
}

function getTarget({ params }: Action, { objects }: EpisodeDigest): Partial<HistoryEvent> {
  const texts = Object.values(params).filter((value) => typeof value === 'string');
  if (texts.length === 0) return {};
  const type = texts.map((name) => objects.sightings.get(name)?.object.type).find(Boolean);
  return { target: truncateText(texts.join(' '), MAX_TEXT_LENGTH), target_type: type };
}

function limitEvents(events: HistoryEvent[]): HistoryEvent[] {
  if (events.length <= MAX_EVENTS) return events;
  const groups = Map.groupBy(events, ({ kind, subject }) => `${kind} ${subject}`).values();
  const limited = groups.flatMap((group): HistoryEvent[] => {
    if (group.length <= MAX_EVENTS) return group;
    const middle = group.slice(MAX_EVENTS / 2, -MAX_EVENTS / 2);
    const { tick, kind, subject } = middle[0]!;
    const merged = { tick, kind, subject, amount: sum(middle.map(getAmount)), merged_count: middle.length };
    return group.toSpliced(MAX_EVENTS / 2, middle.length, merged);
  });
  return [...limited].sort((a, b) => a.tick - b.tick);
}

export function formatAction({ subject, target, position, kind }: HistoryEvent): string {
  const destination = kind === 'acted' && position && formatPosition(position);
  return [subject, target, destination].filter(Boolean).join(' ');
}
