import { findTool, ToolError } from '../../agent/tool-registry.ts';
import { loadHistory } from '../history/store.ts';
import type { MemoryView } from '../store/projection.ts';
import { formatCondition, listValues } from './conditions.ts';
import { equals, type MemoryQuery, type QueryResult, type QueryScope, type QuerySource } from './contract.ts';
import { createFactSource } from './fact-source.ts';
import { createPlaceSource } from './place-source.ts';
import { createStrategySources } from './strategy-sources.ts';

const sourcesByView = new WeakMap<MemoryView, QuerySource[]>();

export function listSources(view: MemoryView): QuerySource[] {
  return sourcesByView.getOrInsertComputed(view, () => [
    ...view.projections.flatMap((projection) => projection.createQuerySources?.(view) ?? []),
    createPlaceSource(view),
    createFactSource(view),
    ...createStrategySources(view),
  ]);
}

/** During play, a query that names no scenario, map or episode is about the scenario being played. */
export async function runQuery<Row>(view: MemoryView, query: MemoryQuery): Promise<QueryResult<Row>> {
  const source = findTool(listSources(view), query.from, 'source');
  if (query.near !== undefined && !source.fields.includes('distance'))
    throw new ToolError(`near is not valid in ${source.name}. Use it in places.`);
  const { where = [] } = query;
  const findValue = (name: string) => {
    const condition = where.find(({ field, op }) => field === name && op === '=');
    return condition && String(listValues(condition)[0]);
  };
  const [scenario, map] = [findValue('scenario'), findValue('map')];
  const isScoped = !view.digest || (scenario ?? map ?? findValue('episode')) !== undefined;
  const scoped = isScoped ? query : { ...query, where: [...where, equals('scenario', view.scenario)] };
  return (await source.run(scoped, await resolveScope(view, scenario, map))) as QueryResult<Row>;
}

export async function resolveScope(view: MemoryView, scenario?: string, map?: string): Promise<QueryScope> {
  if ((scenario ?? view.scenario) === view.scenario) return { scenario: view.scenario, map: map ?? view.map };
  return { scenario: scenario!, map: map ?? (await loadHistory(view)).findLatestFacts(scenario!)?.map ?? '' };
}

/** One line, such as "episodes where outcome = success, lowest ticks". */
export function formatQuery({
  from,
  where = [],
  measure,
  order,
  group_by: group,
  near,
}: MemoryQuery): string {
  const anchors = typeof near === 'object' ? [...new Set(near.map(({ label }) => label))].join('|') : near;
  return [
    `${from}${where.length > 0 ? ` where ${where.map(formatCondition).join(' and ')}` : ''}`,
    anchors && `near ${anchors}`,
    measure
      ? `${order ?? 'measure'} ${measure}`
      : order && `${order === 'lowest' ? 'earliest' : 'latest'} first`,
    group && `by ${group}`,
  ]
    .filter(Boolean)
    .join(', ');
}
