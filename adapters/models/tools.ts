import { z } from 'zod';
import type { ToolSpec, Turn } from '../../agent/contract.ts';
import { isPositionSchema, isRecord, type JsonSchema } from '../../agent/coerce.ts';
import { renameUnsafeProperties } from './parameter-names.ts';

/** A tool definition in the form that every adapter passes to its framework. */
export interface ModelTool {
  name: string;
  description: string;
  kind: 'query' | 'action';
  isWrite?: boolean;
  parameters: JsonSchema & { type: 'object' };
}

export type ToolLists = Pick<Turn, 'queryTools' | 'actionTools' | 'skillTools'>;

/** Every tool that ends a turn. Skills come first, since a model should prefer them. */
export function listActions({ skillTools, actionTools }: ToolLists): ToolSpec[] {
  return [...skillTools, ...actionTools];
}

const REASON_SCHEMA = { type: 'string' } as const;
/** The maximum is for constrained decoding, where nothing else ends the string. */
const BOUNDED_REASON_SCHEMA = { ...REASON_SCHEMA, maxLength: 200 };
/** Their required parameters need no description or limit, and their counts and filters are accepted but not offered. */
const BUILT_IN_QUERY_TOOLS = new Set([
  'ask_experience',
  'get_episode',
  'get_episode_summary',
  'get_experiences',
  'get_similar_episodes',
  'get_transitions',
  'get_unexplored',
  'query_spatial_memory',
  'recall_location',
]);

/** Memoizes `build` by the identity of the tool lists, which is stable for an episode. */
export function perToolSet<Built>(build: (lists: ToolLists) => Built): (lists: ToolLists) => Built {
  const cache = new WeakMap<object, { actions: object; built: Built }>();
  return (lists) => {
    let entry = cache.get(lists.queryTools);
    if (entry?.actions !== lists.actionTools) {
      cache.set(lists.queryTools, (entry = { actions: lists.actionTools, built: build(lists) }));
    }
    return entry.built;
  };
}

function listTools(
  lists: ToolLists,
  simplify?: (schema: JsonSchema) => void,
  getSchema = ({ schema }: ToolSpec) => schema,
): ModelTool[] {
  const convert = (tool: ToolSpec, kind: ModelTool['kind']): ModelTool => {
    const { name, description, isWrite } = tool;
    const jsonSchema = z.toJSONSchema(getSchema(tool), { io: 'input', unrepresentable: 'any' });
    if (simplify) visitSchemas(jsonSchema, simplify);
    const { $schema: _, properties, ...parameters } = jsonSchema;
    const allProperties = kind === 'action' ? { reason: REASON_SCHEMA, ...properties } : properties;
    return {
      name,
      description,
      kind,
      ...(isWrite && { isWrite }),
      parameters: { ...parameters, type: 'object', properties: allProperties },
    };
  };
  return [
    ...lists.queryTools.map((tool) => convert(tool, 'query')),
    ...listActions(lists).map((tool) => convert(tool, 'action')),
  ];
}

/** The tools with their declared schemas, for coercing a model's input. */
export const getDeclaredTools = perToolSet((lists) => listTools(lists));

/** The tools with every parameter, in schemas that all providers accept. */
export const getPortableTools = perToolSet((lists) => listTools(lists, makePortable));

/** The turn's tool definitions for a model, in as few tokens as possible. Each action also takes a `reason`. */
export const modelTools = perToolSet((lists) =>
  listTools(lists, makePortable, (tool) => tool.offeredSchema ?? tool.schema).map((tool): ModelTool => {
    if (tool.kind !== 'query' || !BUILT_IN_QUERY_TOOLS.has(tool.name)) return tool;
    const { properties = {}, required = [] } = tool.parameters;
    const offered = required.map((name) => [
      name,
      {
        ...(properties[name] as JsonSchema),
        description: undefined,
        minimum: undefined,
        maxLength: undefined,
      },
    ]);
    return { ...tool, parameters: { ...tool.parameters, properties: Object.fromEntries(offered) } };
  }),
);

export type ToolDefinitions = readonly { name: string; description: string; parameters: object }[];

/** Converts to OpenAI's function format, which every LangChain chat model accepts. */
export function toFunctionTools(tools: ToolDefinitions) {
  return tools.map(({ name, description, parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
}

/** A JSON Schema for one action as text, for servers that support constrained decoding. */
export const getActionSchema = perToolSet((lists) => ({
  anyOf: modelTools(lists)
    .filter(({ kind }) => kind === 'action')
    .map(({ name, parameters }) => ({
      type: 'object',
      properties: {
        name: { const: name },
        arguments: {
          ...parameters,
          properties: {
            ...parameters.properties,
            ...(parameters.properties?.reason === REASON_SCHEMA && { reason: BOUNDED_REASON_SCHEMA }),
          },
        },
      },
      required: ['name', 'arguments'],
    })),
}));

function visitSchemas(schema: unknown, visit: (schema: JsonSchema) => void): void {
  if (!isRecord(schema)) return;
  const { properties = {}, $defs = {}, items, prefixItems, anyOf, oneOf, allOf } = schema as JsonSchema;
  const children = [Object.values(properties), Object.values($defs), items, prefixItems, anyOf, oneOf, allOf];
  for (const child of children.flat()) visitSchemas(child, visit);
  visit(schema);
}

/** Removes keywords that cost tokens on every request without guiding a model. Input is still validated in full. */
function makePortable(schema: JsonSchema): void {
  renameUnsafeProperties(schema);
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.minLength === 1) delete schema.minLength;
  if (!schema.required?.length) delete schema.required;
  // An omitted height is the agent's own; see `coerceToSchema`.
  if (isPositionSchema(schema) && isRecord(schema.properties?.y)) delete schema.properties.y.default;
  // If the schema allows additional properties, a constrained small model generates them indefinitely.
  const isOpen = JSON.stringify(schema.additionalProperties) === '{}';
  if (isOpen && Object.keys(schema.properties ?? {}).length > 0) delete schema.additionalProperties;
  // Ollama drops `const`, `minimum` and `maximum`, so they are restated in keywords that it keeps.
  if (schema.const !== undefined) {
    schema.enum = [schema.const];
    delete schema.const;
  }
  if (schema.minimum === undefined || schema.maximum === undefined) return;
  const range = `From ${schema.minimum} to ${schema.maximum}.`;
  if (!schema.description?.includes(range))
    schema.description = `${schema.description ?? ''} ${range}`.trim();
}
