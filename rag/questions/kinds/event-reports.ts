import { distance, round } from '../../../common/geometry.ts';
import { plural, rankBy, sum } from '../../../common/lists.ts';
import type { EpisodeRow } from '../../../memory/history/episode-source.ts';
import type { EventRow } from '../../../memory/history/event-source.ts';
import type { EventKind } from '../../../memory/history/facts.ts';
import { createMatcher } from '../../../memory/query/conditions.ts';
import {
  equals,
  type Condition,
  type Group,
  type Order,
  type QueryResult,
  type Statistics,
} from '../../../memory/query/contract.ts';
import type { Evidence, Finding, PlanContext } from '../../../memory/query/question.ts';
import { capitalize, citeEvent, formatCitation, joinSentences } from '../citations.ts';
import type { Clause } from '../clauses.ts';
import {
  formatEpisodes,
  formatList,
  LOST,
  NO_SUCH_EPISODE,
  resolveSelector,
  WON,
  type EpisodeSelector,
} from '../episode-selector.ts';

export interface EventRequest {
  focus: 'total' | 'list' | 'sequence' | 'occurrence' | 'extreme' | 'ranking' | 'reasons' | 'absent';
  clause: Clause;
  selector: EpisodeSelector;
  where: Condition[];
  /** The conditions in English. */
  phrase: string;
  /** Words of the game's messages. */
  words: string[];
  groupBy: string;
  order?: Order;
  offset?: number;
  /** Of a `sequence`. */
  length?: number;
  /** Ranks by the number of occurrences, and not by their amount. */
  byCount?: boolean;
  /** Ranks by the amount of one occurrence. */
  byMean?: boolean;
  /** Groups by message are merged by the first of these words that each has. */
  messageKeys?: string[] | 'first word';
  /** The verdict if there is a match. */
  verdict?: boolean;
  /** The verdict is whether every match has this subject. */
  soleSubject?: string;
  /** The amount that a match takes. */
  minimum?: number;
  /** All that a group could be, so that those with no event can be named. */
  candidates: string[];
  /** It asks what can happen, which no absence of events shows. */
  isGeneric: boolean;
  /** It asks why, when or where, so it has no answer if nothing happened. */
  isPresumed: boolean;
  /** What it asks about, if no event records that. */
  unrecorded?: string;
  /** Failed actions count as well as completed ones. */
  countsAttempts: boolean;
  /** It asks about the agent's own part in the game's events, which do not say whose they are. */
  assumesOwnership: boolean;
}

const MAX_GROUPS = 12;
const MAX_QUOTED = { list: 12, other: 2 };
/** Rows are read beyond `evidenceCount`, since repeats are dropped. */
const MIN_ROWS = 12;
const ABSENCES: Record<EventKind, string> = {
  found: 'never seen',
  collected: 'never collected',
  crafted: 'never crafted',
  hurt: 'never hurt me',
  died: 'never killed me',
  healed: 'never healed me',
  failed: 'never failed',
  acted: 'never completed',
  event: 'never reported',
};

export async function reportEvents(context: PlanContext, request: EventRequest): Promise<Finding> {
  const { focus, clause, groupBy, order, offset = 0, minimum = 1e-6 } = request;
  const within = await resolveSelector(context, request.selector);
  if (!within) return NO_SUCH_EPISODE;
  const where = [...within.where, ...request.where];
  const side = request.assumesOwnership ? await findOwnSide(context, request) : undefined;
  if (side) where.push({ field: 'message', op: 'has', value: side });
  const result = await context.query<EventRow>({
    from: 'events',
    where,
    ...(focus !== 'occurrence' && focus !== 'extreme' && { group_by: groupBy }),
    ...(focus === 'extreme' && { measure: 'amount' }),
    order: focus === 'ranking' && groupBy !== 'episode' ? undefined : order,
    count: Math.max(context.evidenceCount, MIN_ROWS) + offset,
  });
  const { count, stats, episodes } = result;
  const groups =
    groupBy === 'message' && focus === 'ranking'
      ? mergeMessages(result.groups!, request.messageKeys)
      : (result.groups ?? []);
  const harm =
    clause.kind === 'hurt'
      ? await context.lookUp<EventRow>({
          from: 'events',
          where: [...where, equals('kind', 'died')],
          group_by: groupBy,
        })
      : undefined;
  const isOrdered =
    focus === 'occurrence' ||
    focus === 'extreme' ||
    focus === 'sequence' ||
    (focus === 'list' && order === 'lowest');
  const rows = isOrdered ? result.rows.slice(offset) : dropRepeats([...(harm?.rows ?? []), ...result.rows]);
  const evidence: Evidence[] = [];
  for (const row of rows.slice(0, Math.max(context.evidenceCount, MAX_QUOTED.list))) {
    const group = (row.kind === 'died' && harm ? harm.groups! : groups).find(
      ({ key }) => key === row[groupBy as 'subject'],
    );
    evidence.push(await citeEvent(context, row, group?.count));
  }

  const describeGroup = ({ key, ...group }: Group) => {
    const deathCount = harm?.groups!.find((it) => it.key === key)?.count;
    const name = groupBy === 'episode' ? `episode ${key}` : groupBy === 'message' ? `"${key}"` : key;
    return `${name}: ${formatFigures(clause.kind, group)}${deathCount ? `, ${plural(deathCount, 'death')}` : ''}`;
  };
  const listGroups = (list: Group[]) =>
    `${list.slice(0, MAX_GROUPS).map(describeGroup).join('; ')}${list.length > MAX_GROUPS ? '; and more' : ''}.`;
  const quote = (most: number) => [...new Set(evidence.map(formatCitation))].slice(0, most).join(' ');
  const total = describeTotal(request, result, within.phrase, harm?.count);
  const absent = request.candidates.filter((name) => !groups.some(({ key }) => key === name));
  const canBeAbsent = groupBy === 'subject' || groupBy === 'target';
  const isInTotal =
    groupBy === 'subject' &&
    (/collected|crafted|found/.test(clause.kind) ||
      (groups.length === 1 && (clause.subjects.length === 1 || harm)));
  const breakdown =
    groups.length > 0 &&
    !isInTotal &&
    `By ${groupBy === 'message' ? 'text' : groupBy}, ${listGroups(groups)}`;
  let { verdict } = request;
  if (verdict !== undefined)
    verdict = verdict === (request.byCount || minimum < 1 ? count : stats!.sum) >= minimum;
  if (request.soleSubject) verdict = groups.length === 1 && groups[0]!.key === request.soleSubject;

  let text = joinSentences(total, breakdown, quote(MAX_QUOTED.other));
  if (focus === 'absent') {
    text = joinSentences(
      `${capitalize(ABSENCES[clause.kind])}${within.phrase}: ${absent.length > 0 ? formatList(absent) : 'none'}.`,
      total,
      breakdown,
    );
  } else if (focus === 'ranking') {
    const getValue = (group: Statistics) =>
      request.byCount ? group.count : request.byMean ? group.mean : group.sum;
    const zeros = (
      canBeAbsent && (order === 'lowest' || clause.subjects.length + clause.targets.length > 1) ? absent : []
    ).map((key) => ({ key, count: 0, sum: 0, mean: 0, min: 0, max: 0 }));
    const ranked = rankBy([...groups, ...zeros], (group) => (order === 'lowest' ? -1 : 1) * getValue(group));
    const leaders = ranked.filter((group) => getValue(group) === getValue(ranked[0]!)).map(({ key }) => key);
    const [asked] =
      typeof request.messageKeys === 'object'
        ? request.messageKeys
        : groupBy === 'target'
          ? clause.targets
          : clause.subjects;
    if (request.verdict !== undefined) verdict = leaders.length === 1 && leaders[0] === asked;
    const names =
      groupBy === 'episode' ? formatEpisodes(leaders.map(Number)) : formatList(leaders.slice(0, MAX_GROUPS));
    const margin = ranked.length > 1 ? round(Math.abs(getValue(ranked[0]!) - getValue(ranked[1]!))) : 0;
    if (count > 0)
      text = `${capitalize(order!)}${leaders.length > 1 ? ', tied' : ''}${within.phrase}: ${names.replace(/\.$/, '')}, with ${formatFigures(clause.kind, ranked[0]!)}${margin > 0 ? `, a margin of ${margin}` : ''}. In full, ${listGroups(ranked)}`;
  } else if (count > 0 && focus === 'reasons') {
    const reasons = groups
      .slice(0, MAX_GROUPS)
      .map(({ key, count: times }) => `"${key}" (${plural(times, 'time')})`);
    text = joinSentences(
      `The game's ${groups.length > 1 ? 'reasons' : 'reason'}: ${reasons.join('; ')}.`,
      total,
      quote(MAX_QUOTED.other),
    );
  } else if (count > 0 && (focus === 'occurrence' || focus === 'extreme')) {
    const [first] = evidence;
    text = joinSentences(first && `In episode ${first.episode}, at tick ${first.tick}: ${first.text}`, total);
  } else if (count > 0 && focus === 'sequence') {
    const steps = evidence.slice(0, request.length ?? MAX_QUOTED.list);
    text = joinSentences(...(order === 'highest' ? steps.toReversed() : steps).map(formatCitation), total);
  } else if (count > 0 && focus === 'list') text = joinSentences(quote(MAX_QUOTED.list), total);
  return {
    text,
    evidence,
    verdict,
    caveat: side === null ? "The game's events do not say which were mine." : getCaveat(request, count),
    isEmpty: episodes!.searched === 0 || (request.isPresumed && count === 0),
  };
}

function mergeMessages(groups: Group[], keys: EventRequest['messageKeys']): Group[] {
  if (!keys?.length) return groups;
  const getKey = ({ key: message }: Group) =>
    keys === 'first word'
      ? /^[^\s:]*/.exec(message)![0]
      : keys.find((value) => createMatcher({ field: 'message', op: 'has', value })(message));
  return [...Map.groupBy(groups, getKey)].flatMap(([key, members]) => {
    const count = sum(members.map((group) => group.count));
    return key === undefined ? [] : { key, count, sum: count, mean: 1, min: 1, max: 1 };
  });
}

/** If the events start with several names: the one that starts the ending of a win, or else null. */
async function findOwnSide(
  context: PlanContext,
  { where }: EventRequest,
): Promise<string | null | undefined> {
  const getActor = (text = '') => text.split(' ')[0]!;
  const { groups } = await context.lookUp({ from: 'events', where, group_by: 'message', count: 0 });
  const actors = new Set(groups!.map(({ key }) => getActor(key)));
  const [[win], [loss]] = (await Promise.all(
    [WON, LOST].map(
      async (it) => (await context.lookUp<EpisodeRow>({ from: 'episodes', where: [it], count: 1 })).rows,
    ),
  )) as [EpisodeRow[], EpisodeRow[]];
  const [own, rival] = [getActor(win?.detail), getActor(loss?.detail)];
  if (own && own !== rival && (actors.has(own) || actors.has(rival))) return own;
  if (actors.size === 2 && actors.delete(rival)) return [...actors][0];
  return actors.size > 1 ? null : undefined;
}

function getCaveat({ isGeneric, unrecorded }: EventRequest, count: number) {
  if (unrecorded) return `${unrecorded} are not kept by episode.`;
  return isGeneric && count === 0
    ? 'It has not happened to me, which does not show that it cannot.'
    : undefined;
}

function formatFigures(kind: EventKind, { count, sum: amount, mean, max }: Statistics): string {
  if (kind === 'hurt')
    return `${amount} damage in ${plural(count, 'hit')}${count > 1 ? `, ${mean} a hit${max > mean ? ` and ${max} at most` : ''}` : ''}`;
  if (kind === 'healed') return `${amount} health in ${plural(count, 'healing')}`;
  return /collected|crafted|found/.test(kind) ? String(amount) : plural(count, 'time');
}

function describeTotal(
  { clause, phrase, words, groupBy, countsAttempts }: EventRequest,
  result: QueryResult<EventRow>,
  selectorPhrase: string,
  deathCount = 0,
): string {
  const { kind, subjects, targets } = clause;
  const { count, stats, episodes } = result;
  const bySubject =
    groupBy === 'subject' && subjects.length !== 1 ? (result.groups ?? []).slice(0, MAX_GROUPS) : [];
  const sources =
    /hurt|died/.test(kind) && bySubject.length > 0 ? formatList(bySubject.map(({ key }) => key)) : undefined;
  const [names, times] = [sources ?? subjects.join(' or '), plural(count, 'time')];
  const about = [...words, ...targets].length > 0 ? ` (${[...words, ...targets].join(', ')})` : '';
  const parts = bySubject.map((group) => `${group.sum} ${group.key}`).join(', ');
  const items = parts
    ? `${plural(stats!.sum, 'item')} (${parts})`
    : names
      ? `${stats!.sum} ${names}`
      : plural(stats!.sum, 'item');
  const sentences: Record<EventKind, [some: string, none: string]> = {
    found: [`I saw ${items}`, `I saw no ${names || 'object'}`],
    collected: [
      `I collected ${items} in ${plural(count, 'pickup')}`,
      `I collected ${names ? `0 ${names}` : 'nothing'}`,
    ],
    crafted: [`I crafted ${items}`, `I crafted ${names ? `0 ${names}` : 'nothing'}`],
    hurt: [
      `I took ${formatFigures(kind, stats!)}${names && `, from ${names}`}${deathCount > 0 ? `, with ${plural(deathCount, 'death')}` : ', and did not die of it'}`,
      `I took no damage (0)${names && ` from ${names}`}`,
    ],
    died: [
      `I died ${times}${names && `, killed by ${names}`}`,
      `I never died (0 times)${names && ` from ${names}`}`,
    ],
    healed: [`I regained ${formatFigures(kind, stats!)}`, `My health never rose${names && ` from ${names}`}`],
    failed: [
      `${names || 'My actions'}${about} failed ${times}`,
      `${names || 'My actions'}${about} never failed (0 times)`,
    ],
    acted: [
      `I ${countsAttempts ? 'tried' : 'completed'} ${names || 'actions'}${about} ${times}`,
      `I never ${countsAttempts ? 'tried' : 'completed'} ${names || 'an action'}${about}`,
    ],
    event: [
      `The game reported ${names || 'an event'}${about} ${times}`,
      `The game never reported ${names || 'an event'}${about} (0 times)`,
    ],
  };
  const { searched, count: episodeCount, latest } = episodes!;
  const text = `${sentences[kind][Number(count === 0)]}${phrase}${selectorPhrase}`;
  if (searched === 1 && selectorPhrase) return `${text}.`;
  if (count === 0) return `${text}, in ${plural(searched, 'episode')}.`;
  const amount = /hurt|healed|collected|crafted|found/.test(kind) ? stats!.sum : count;
  const list = episodeCount < searched ? `: ${formatEpisodes(latest, episodeCount)}` : '';
  return `${text}, in ${episodeCount} of ${plural(searched, 'episode')}${list}. That is ${round(amount / searched)} an episode.`;
}

/** Keeps the first of the rows that say the same of one place. */
function dropRepeats(rows: readonly EventRow[]): EventRow[] {
  const isRepeat = (a: EventRow, b: EventRow) =>
    (['kind', 'subject', 'target', 'message', 'map'] as const).every((field) => a[field] === b[field]) &&
    (!a.place_type || distance(a.position!, b.position ?? a.position!) === 0);
  return rows.filter((row, index) => rows.findIndex((other) => isRepeat(row, other)) === index);
}
