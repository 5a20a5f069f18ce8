import { rankBy } from '../../common/lists.ts';
import { assertField, createMatcher } from './conditions.ts';
import { DEFAULT_ROW_COUNT, type MemoryQuery, type QueryScope, type QuerySource } from './contract.ts';
import { Accumulator, rankGroups } from './statistics.ts';

/** A source that filters, ranks and groups the rows of one scenario and map. */
export function createRowSource<Row extends object>(
  name: string,
  fields: readonly (keyof Row & string)[],
  listRows: (scope: QueryScope, query: MemoryQuery) => Row[] | Promise<Row[]>,
): QuerySource {
  const createReader = (field: string) => {
    assertField(field, fields, name);
    return (row: Row) => row[field as keyof Row];
  };
  return {
    name,
    fields,
    async run(query, scope) {
      const { where = [], measure, order, group_by: groupField, count = DEFAULT_ROW_COUNT } = query;
      const tests = where
        .filter(({ field, op }) => !(Object.hasOwn(scope, field) && op === '='))
        .map((condition) => {
          const [read, matches] = [createReader(condition.field), createMatcher(condition)];
          return (row: Row) => matches(read(row));
        });
      const readMeasure = measure === undefined ? () => 1 : createReader(measure);
      const readGroup = groupField === undefined ? undefined : createReader(groupField);
      const getValue = (row: Row) => Number(readMeasure(row)) || 0;

      let rows = (await listRows(scope, query)).filter((row) => tests.every((test) => test(row)));
      const total = new Accumulator();
      const groups = new Map<string, Accumulator>();
      for (const row of rows) {
        total.add(getValue(row));
        for (const key of [readGroup?.(row) ?? []].flat())
          groups.getOrInsertComputed(String(key), () => new Accumulator()).add(getValue(row));
      }
      if (order && measure) rows = rankBy(rows, (row) => (order === 'highest' ? 1 : -1) * getValue(row));
      return {
        count: rows.length,
        ...(measure && { stats: total.getStatistics() }),
        ...(readGroup && { groups: rankGroups(groups, order) }),
        scenarios: [scope.scenario],
        rows: rows.slice(0, count),
      };
    },
  };
}
