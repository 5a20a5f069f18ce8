import { round } from '../../common/geometry.ts';
import type { EpisodeSummary } from '../episodic/schemas.ts';
import { EpisodeStore } from '../episodic/store.ts';
import { assertField, listValues } from '../query/conditions.ts';
import {
  DEFAULT_ROW_COUNT,
  type MemoryQuery,
  type QueryResult,
  type QuerySource,
} from '../query/contract.ts';
import { Accumulator, rankGroups } from '../query/statistics.ts';
import type { MemoryView } from '../store/projection.ts';
import type { History } from './history.ts';
import { countSelected, EPISODE_FIELDS, EpisodeSelection, listSelected, rankSelected } from './selection.ts';
import { LABEL_FIELDS } from './series.ts';

export interface EpisodeRow
  extends
    Pick<EpisodeSummary, 'episode' | 'scenario' | 'score' | 'ticks' | 'damage' | 'decisions'>,
    Partial<Pick<EpisodeSummary, 'outcome' | 'cause' | 'detail' | 'collected' | 'crafted'>> {
  /** Of the query's `measure`. */
  value?: number;
}

export function createEpisodeSource(view: MemoryView, load: () => Promise<History>): QuerySource {
  return {
    name: 'episodes',
    fields: EPISODE_FIELDS,
    run: async (query) => queryEpisodes(await load(), view.getProjection(EpisodeStore), query),
  };
}

function queryEpisodes(history: History, store: EpisodeStore, query: MemoryQuery): QueryResult<EpisodeRow> {
  const { where = [], measure, order, group_by: groupField, count = DEFAULT_ROW_COUNT } = query;
  const { current } = history;
  const selection = new EpisodeSelection(history, where);
  const { mask } = selection;
  // The episode in progress has no result yet, so it counts only if the query names it.
  const namesCurrent = where.some(
    (it) =>
      it.field === 'episode' &&
      it.op === '=' &&
      listValues(it)
        .map(Number)
        .includes(current?.episode ?? 0),
  );
  if (current && !namesCurrent) mask[history.size - 1] = 0;

  const values = measure === undefined ? undefined : selection.readColumn(measure);
  const ordinals =
    values && order
      ? rankSelected(mask, count, values, order === 'highest' ? 1 : -1, history.getColumn('measure', 'ticks'))
      : listSelected(mask, count, order === 'lowest');
  const toRow = (ordinal: number): EpisodeRow => {
    const number = history.getEpisodeNumber(ordinal);
    const summary: EpisodeRow = number === current?.episode ? current : store.find(number)!;
    const { episode, scenario, outcome, cause, detail, score, ticks, damage, decisions } = summary;
    const figures = {
      score,
      ticks,
      damage,
      decisions,
      collected: summary.collected,
      crafted: summary.crafted,
    };
    const value = values && { value: round(values[ordinal]!) };
    return { episode, ...value, scenario, outcome, cause, detail, ...figures };
  };
  const selectedCount = countSelected(mask);
  return {
    count: selectedCount,
    ...(values && summarizeColumn(mask, values, selectedCount)),
    ...(groupField && { groups: rankGroups(groupByLabel(history, mask, groupField, values), order) }),
    scenarios: history.findScenarios(mask),
    ...selection.getCaveat(),
    rows: ordinals.map(toRow),
  };
}

/** Of an odd number of episodes, the middle one is in neither half of the trend. */
function summarizeColumn(mask: Uint8Array, values: Float64Array, selectedCount: number) {
  const half = selectedCount >> 1;
  const total = new Accumulator();
  let [earlierSum, sumBeforeLater] = [0, 0];
  for (let ordinal = 0; ordinal < mask.length; ordinal++) {
    if (!mask[ordinal]) continue;
    total.add(values[ordinal]!);
    if (total.count === half) earlierSum = total.sum;
    if (total.count === selectedCount - half) sumBeforeLater = total.sum;
  }
  const trend = { earlier: round(earlierSum / half), later: round((total.sum - sumBeforeLater) / half) };
  return { stats: total.getStatistics(), ...(half > 0 && { trend }) };
}

function groupByLabel(history: History, mask: Uint8Array, field: string, values: Float64Array | undefined) {
  assertField(field, LABEL_FIELDS, 'group_by of episodes');
  const groups = new Map<string, Accumulator>();
  for (const label of new Set(history.listSeries(field).map(({ signature }) => signature.subject))) {
    const [hasLabel, group] = [history.getColumn(field, label), new Accumulator()];
    for (let ordinal = 0; ordinal < mask.length; ordinal++)
      if (mask[ordinal] && hasLabel[ordinal]) group.add(values ? values[ordinal]! : 1);
    groups.set(label, group);
  }
  return groups;
}
