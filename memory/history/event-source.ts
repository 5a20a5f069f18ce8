import { rankBy } from '../../common/lists.ts';
import { yieldIfOverdue } from '../../common/yielding.ts';
import { assertField, createMatcher } from '../query/conditions.ts';
import {
  DEFAULT_ROW_COUNT,
  type Condition,
  type MemoryQuery,
  type QueryResult,
  type QuerySource,
} from '../query/contract.ts';
import { Accumulator, rankGroups } from '../query/statistics.ts';
import { EVENT_KINDS, getAmount, type EpisodeFacts, type HistoryEvent } from './facts.ts';
import type { History } from './history.ts';
import {
  countSelected,
  EPISODE_FIELDS,
  EpisodeSelection,
  listSelected,
  rankSelected,
  SUMMARIZED_KINDS,
} from './selection.ts';
import { COUNT, ENTRY_LENGTH, getSignature, MAX, MIN, ORDINAL, SeriesSet, SUM } from './series.ts';
import type { Series, Signature } from './series.ts';

export type EventRow = HistoryEvent & Pick<EpisodeFacts, 'episode' | 'scenario' | 'map' | 'outcome'>;

const READERS: Record<string, (signature: Signature) => string | undefined | (string | undefined)[]> = {
  kind: ({ kind }) => kind,
  subject: ({ subject }) => subject,
  region: ({ region }) => region,
  target: ({ target, target_type: type }) => [target, type],
  message: ({ message, target }) => message ?? target,
  is_hidden: ({ is_hidden: isHidden = false }) => String(isHidden),
};
const EVENT_FIELDS = Object.keys(READERS);
const MAX_LISTED_EPISODES = 20;
/** How many episodes are decoded for the details that a merged series lacks. */
const MAX_EXPANDED_EPISODES = 50;
const PARTIAL_SEARCH = `Some details were searched only in the latest ${MAX_EXPANDED_EPISODES} episodes.`;

const isDetailField = (field: string) => field !== 'kind' && field !== 'subject' && field !== 'episode';

export function createEventSource(load: () => Promise<History>): QuerySource {
  return {
    name: 'events',
    fields: [...EVENT_FIELDS, 'tick', 'amount'],
    run: async (query) => queryEvents(await load(), query),
  };
}

function createFilter(conditions: readonly Condition[]): (signature: Signature) => boolean {
  const tests = conditions.map((it) => ({ read: READERS[it.field]!, matches: createMatcher(it) }));
  return (signature) => tests.every(({ read, matches }) => matches(read(signature)));
}

async function queryEvents(history: History, query: MemoryQuery): Promise<QueryResult<EventRow>> {
  const { where = [], measure, order, group_by: groupField, count = DEFAULT_ROW_COUNT } = query;
  if (measure) assertField(measure, ['amount'], 'measure of events');
  if (groupField) assertField(groupField, [...EVENT_FIELDS, 'episode'], 'group_by of events');
  for (const { field } of where)
    assertField(field.split(':')[0]!, [...EVENT_FIELDS, 'tick', ...EPISODE_FIELDS], 'events');
  const conditions = where.filter(({ field }) => EVENT_FIELDS.includes(field));
  for (const { value } of conditions.filter(({ field }) => field === 'kind'))
    for (const kind of [value].flat()) assertField(String(kind), EVENT_KINDS, 'kind');
  const selection = new EpisodeSelection(
    history,
    where.filter((it) => !conditions.includes(it) && it.field !== 'tick'),
  );
  const tickTests = where.filter(({ field }) => field === 'tick').map(createMatcher);
  const isInTime = ({ tick }: HistoryEvent) => tickTests.every((matches) => matches(tick));
  const accepts = createFilter(conditions);
  const readsDetails =
    conditions.some(({ field }) => isDetailField(field)) || isDetailField(groupField ?? 'kind');
  const series =
    tickTests.length > 0
      ? await buildSeries(history, selection, isInTime)
      : await selectSeries(history, selection, conditions, readsDetails);

  const total = new Accumulator();
  const groups = new Map<string, Accumulator>();
  const matches = new Uint8Array(history.size);
  for (const item of series.filter(({ signature }) => accepts(signature))) {
    const { sum, count: times, min, max } = scanSeries(item.getEntries(), selection.mask, matches);
    total.add(sum, times, min, max);
    const [key] = groupField && groupField !== 'episode' ? [READERS[groupField]!(item.signature)].flat() : [];
    if (key !== undefined) groups.getOrInsertComputed(key, () => new Accumulator()).add(sum, times, min, max);
  }
  const sign = order === 'lowest' ? -1 : 1;
  const buildColumn = (offset: number) =>
    history.buildColumn(
      series.filter(({ signature }) => accepts(signature)),
      offset,
    );
  if (groupField === 'episode') {
    const [sums, counts] = [buildColumn(SUM), buildColumn(COUNT)];
    for (const ordinal of rankSelected(matches, MAX_LISTED_EPISODES, sums, sign)) {
      const group = new Accumulator();
      group.add(sums[ordinal]!, counts[ordinal]);
      groups.set(String(history.getEpisodeNumber(ordinal)), group);
    }
  }

  const isRanked = measure !== undefined && order !== undefined;
  const ordinals = isRanked
    ? rankSelected(matches, count, findExtremes(history, series, accepts, sign), sign)
    : listSelected(matches, count, order === 'lowest');
  let rows: EventRow[] = [];
  for (const ordinal of ordinals) {
    if (!isRanked && rows.length >= count) break;
    const { episode, scenario, map, outcome, events } = history.readFacts(ordinal);
    const found = events.filter((event) => accepts(getSignature(event)) && isInTime(event));
    for (const event of order === 'lowest' ? found : found.reverse())
      rows.push({ episode, ...event, scenario, map, outcome });
    await yieldIfOverdue();
  }
  if (isRanked) rows = rankBy(rows, (row) => (sign * getAmount(row)) / (row.merged_count ?? 1));
  const latest = listSelected(matches, MAX_LISTED_EPISODES).map((it) => history.getEpisodeNumber(it));
  return {
    count: total.count,
    stats: total.getStatistics(),
    ...(groupField && { groups: rankGroups(groups, order) }),
    episodes: { searched: countSelected(selection.mask), count: countSelected(matches), latest },
    scenarios: history.findScenarios(total.count > 0 ? matches : selection.mask),
    ...selection.getCaveat(),
    rows: rows.slice(0, count),
  };
}

/** The stored series have no ticks, so these are built from the episodes themselves. */
async function buildSeries(
  history: History,
  selection: EpisodeSelection,
  accepts: (event: HistoryEvent) => boolean,
): Promise<Series[]> {
  selection.requireDetails('event');
  if (countSelected(selection.mask) > MAX_EXPANDED_EPISODES) selection.addCaveat(PARTIAL_SEARCH);
  const series = new SeriesSet(Infinity);
  for (const ordinal of listSelected(selection.mask, MAX_EXPANDED_EPISODES).reverse()) {
    for (const event of history.readFacts(ordinal).events) {
      if (event.merged_count) selection.addCaveat('The details of some repeats were not kept.');
      else if (accepts(event)) series.addEvent(ordinal, event);
    }
    await yieldIfOverdue();
  }
  return [...series.byKey.values()];
}

/** The series whose kind and subject match. If `readsDetails`, a merged one is replaced by its parts. */
async function selectSeries(
  history: History,
  selection: EpisodeSelection,
  conditions: readonly Condition[],
  readsDetails: boolean,
): Promise<Series[]> {
  const isOfKind = createFilter(conditions.filter(({ field }) => field === 'kind'));
  const isAbout = createFilter(conditions.filter(({ field }) => field === 'subject'));
  const kinds = EVENT_KINDS.filter((kind) => isOfKind({ kind, subject: '' }));
  for (const kind of kinds) if (readsDetails || !SUMMARIZED_KINDS.has(kind)) selection.requireDetails(kind);
  const series = kinds.flatMap((kind) => history.listSeries(kind, isAbout));
  const merged = series.filter(({ signature }) => signature.is_merged);
  if (!readsDetails || merged.length === 0) return series;

  const affected = new Uint8Array(history.size);
  for (const item of merged) scanSeries(item.getEntries(), selection.mask, affected);
  if (countSelected(affected) > MAX_EXPANDED_EPISODES) selection.addCaveat(PARTIAL_SEARCH);
  const parts = new SeriesSet(Infinity);
  for (const ordinal of listSelected(affected, MAX_EXPANDED_EPISODES).reverse()) {
    const facts = history.readFacts(ordinal);
    for (const event of facts.events) {
      if (!isOfKind(event) || !isAbout(event)) continue;
      const hasOwnSeries =
        facts === history.current || history.stored.series.byKey.has(JSON.stringify(getSignature(event)));
      if (event.merged_count || !hasOwnSeries) parts.addEvent(ordinal, event);
      if (event.merged_count && !facts.missing)
        selection.addCaveat('The details of some repeats were not kept.');
    }
    await yieldIfOverdue();
  }
  return [...series.filter(({ signature }) => !signature.is_merged), ...parts.byKey.values()];
}

/** Sums the entries in `mask`, and sets their ordinals in `matches`. */
function scanSeries(entries: Float64Array, mask: Uint8Array, matches: Uint8Array): Accumulator {
  const total = new Accumulator();
  for (let index = 0; index < entries.length; index += ENTRY_LENGTH) {
    const ordinal = entries[index + ORDINAL]! | 0;
    if (!mask[ordinal]) continue;
    matches[ordinal] = 1;
    total.add(entries[index + SUM]!, entries[index + COUNT], entries[index + MIN], entries[index + MAX]);
  }
  return total;
}

/** The largest single amount in each episode or, if `sign` is -1, the smallest. */
function findExtremes(history: History, series: Series[], accepts: (it: Signature) => boolean, sign: number) {
  const extremes = new Float64Array(history.size).fill(-sign * Infinity);
  for (const entries of series.filter(({ signature }) => accepts(signature)).map((it) => it.getEntries())) {
    for (let index = 0; index < entries.length; index += ENTRY_LENGTH) {
      const [ordinal, value] = [entries[index + ORDINAL]!, entries[index + (sign > 0 ? MAX : MIN)]!];
      if (sign * value > sign * extremes[ordinal]!) extremes[ordinal] = value;
    }
  }
  return extremes;
}
