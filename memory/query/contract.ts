// The typed query, which `query_memory` takes and `ask_experience` builds from a question.
import type { Position } from '../../common/geometry.ts';

export const OPERATORS = ['=', '!=', '<', '<=', '>', '>=', 'has'] as const;
export type Operator = (typeof OPERATORS)[number];
export type Scalar = string | number;

/** With a list as `value`, `=` means any of them and `!=` none. `has` finds words in a text. */
export interface Condition {
  field: string;
  op: Operator;
  value: Scalar | readonly Scalar[];
}

export type Order = 'highest' | 'lowest';

export interface MemoryQuery {
  /** The name of a `QuerySource`. */
  from: string;
  where?: readonly Condition[];
  /** The numeric field that `stats` summarizes and `order` sorts by. */
  measure?: string;
  /** Without a `measure`, `lowest` puts the earliest first. */
  order?: Order;
  group_by?: string;
  /** A type, an object's name, "start" or "X,Z". Gives each row a `distance`, and sorts by it. */
  near?: string | readonly Anchor[];
  /** The maximum number of rows. */
  count?: number;
}

export interface Anchor {
  label: string;
  position: Position;
}

export interface Statistics {
  count: number;
  sum: number;
  mean: number;
  min: number;
  max: number;
}

export interface Group extends Statistics {
  key: string;
}

export interface QueryResult<Row = Record<string, unknown>> {
  /** How many match, which may be more than `rows` holds. */
  count: number;
  stats?: Statistics;
  /** The mean of `measure` over the earlier and the later half of the episodes. */
  trend?: { earlier: number; later: number };
  groups?: Group[];
  /** For events: how many episodes were searched, how many had a match, and the latest of those. */
  episodes?: { searched: number; count: number; latest: number[] };
  /** The scenarios that the result is from. */
  scenarios: string[];
  /** Why the figures may be incomplete. */
  caveat?: string;
  rows: Row[];
}

/** The scenario and map that a query names, or else the latest. */
export interface QueryScope {
  scenario: string;
  map: string;
}

/** One thing that a query can read. `createRowSource` makes one from a list. */
export interface QuerySource {
  name: string;
  /** For error messages and for the model that reads questions. */
  fields: readonly string[];
  run(query: MemoryQuery, scope: QueryScope): Promise<QueryResult<object>>;
}

export const DEFAULT_ROW_COUNT = 5;

export function equals(field: string, value: Condition['value']): Condition {
  return { field, op: '=', value };
}
