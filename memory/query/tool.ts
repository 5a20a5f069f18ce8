import { z } from 'zod';
import type { QueryTool } from '../../agent/contract.ts';
import { defineQueryTool } from '../../agent/define-tool.ts';
import { ToolError } from '../../agent/tool-registry.ts';
import { endCauseSchema } from '../../protocol/world.ts';
import { outcomeSchema } from '../episodic/schemas.ts';
import type { MemoryView } from '../store/projection.ts';
import { assertField } from './conditions.ts';
import {
  DEFAULT_ROW_COUNT,
  OPERATORS,
  type MemoryQuery,
  type Operator,
  type QueryResult,
} from './contract.ts';
import { listSources, runQuery } from './engine.ts';
import { parsePosition } from './place-source.ts';
import { loadVocabulary, splitName } from './vocabulary.ts';

declare module '../../agent/contract.ts' {
  interface QueryResults {
    query_memory: QueryResult;
  }
}

const MAX_ROW_COUNT = 200;
const MAX_WHERE_LENGTH = 1000;
/** A comma or "and" separates conditions only if another follows, since a value may contain either. */
const SEPARATOR = /&+|(?:,| and )(?=\s*[^\s,]+\s*(?:[<>=!]| has ))/i;
const CONDITION = /^([^<>=!]+?)(!=|<=|>=|==?|<|>| has )([^<>=]+)$/s;
const NAME_FIELDS = new Set([
  'scenario',
  'subject',
  'target',
  'type',
  'names',
  'item',
  'station',
  'requires',
]);
const schemas = new Map<string, ReturnType<typeof createSchema>>();

/** Every request to a model carries this schema, so it has no descriptions: an error lists the valid fields. */
function createSchema(sourceNames: string[]) {
  return z.object({
    from: z.enum(sourceNames),
    where: z.string().optional(),
    measure: z.string().optional(),
    order: z.enum(['highest', 'lowest']).optional(),
    group_by: z.string().optional(),
    near: z.string().optional(),
    count: z.int().optional(),
  });
}

function parseConditions(text: string): { field: string; op: Operator; value: string }[] {
  if (text.length > MAX_WHERE_LENGTH)
    throw new ToolError(`where must be at most ${MAX_WHERE_LENGTH} characters.`);
  return text.split(SEPARATOR).flatMap((part) => {
    if (part.trim() === '') return [];
    const [, field, op, value] = CONDITION.exec(part.trim()) ?? [];
    if (op) return { field: field!.trim(), op: op.trim().replace('==', '=') as Operator, value: value! };
    throw new ToolError(
      `"${part.trim()}" is no condition. Write FIELD OP VALUE, with one of ${OPERATORS.join(' ')}.`,
    );
  });
}

export function getQuerySchema(view: MemoryView) {
  const names = listSources(view).map(({ name }) => name);
  return schemas.getOrInsertComputed(names.join(), () => createSchema(names));
}

export type QueryInput = z.infer<ReturnType<typeof createSchema>>;

/** Splits each value at "|" into alternatives, and spells names as the game does. */
export async function toMemoryQuery(
  { where = '', near, count = DEFAULT_ROW_COUNT, ...input }: QueryInput,
  view: MemoryView,
) {
  const vocabulary = await loadVocabulary(view);
  const unknownNames: string[] = [];
  const resolveName = (name: string) => {
    const entities = vocabulary.find(splitName(name)).filter(({ role }) => !role.endsWith('word'));
    if (entities.length === 0 && name !== 'health') unknownNames.push(name);
    return (entities.find((entity) => entity.name === name) ?? entities[0])?.name ?? name;
  };
  const resolveField = (field: string) => field.replace(/(?<=:).+/s, resolveName);
  const query: MemoryQuery = {
    ...input,
    count: Math.min(Math.max(count, 0), MAX_ROW_COUNT),
    measure: input.measure && resolveField(input.measure),
    near: near === undefined || near === 'start' || parsePosition(near) ? near : resolveName(near),
    where: parseConditions(where).map(({ field, op, value }) => {
      const values = value.split('|').map((it) => it.trim().replace(/^(["'])(.*)\1$/s, '$2'));
      if (field === 'outcome')
        for (const outcome of values) assertField(outcome, outcomeSchema.options, field);
      if (field === 'cause') for (const cause of values) assertField(cause, endCauseSchema.options, field);
      const isName = NAME_FIELDS.has(field) && op !== 'has';
      return { field: resolveField(field), op, value: isName ? values.map(resolveName) : values };
    }),
  };
  return { query, unknownNames };
}

export function createQueryTool(view: MemoryView): QueryTool {
  return defineQueryTool({
    name: 'query_memory',
    description: 'Count or rank. where: "outcome=success, hurt:TYPE>0".',
    schema: getQuerySchema(view),
    async run(input) {
      const { query, unknownNames } = await toMemoryQuery(input, view);
      const result = await runQuery(view, query);
      if (unknownNames.length === 0) return result;
      return {
        ...result,
        caveat: `Nothing is called ${unknownNames.join(' or ')}. ${result.caveat ?? ''}`.trim(),
      };
    },
  });
}
