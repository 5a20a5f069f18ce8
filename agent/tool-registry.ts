import { z } from 'zod';
import type { QueryTool, ToolSpec, Turn } from './contract.ts';
import { describeIssues, getErrorMessage } from '../common/errors.ts';
import type { ActionSpec } from '../protocol/world.ts';

/** An invalid tool call. The message is written for the model to act on. */
export class ToolError extends Error {}

/** Agents with the same actions share one compiled validator, which the JIT then optimizes once. */
const compiledSchemas = new WeakMap<ActionSpec, ToolSpec['schema']>();

function compileSchema({ name, params }: ActionSpec): ToolSpec['schema'] {
  const fields = params.map((param) => {
    try {
      const schema = z.fromJSONSchema(param.schema);
      return [param.name, param.required ? schema : schema.optional()] as const;
    } catch (cause) {
      throw new Error(`The schema of ${name}.${param.name} is not valid: ${getErrorMessage(cause)}`, {
        cause,
      });
    }
  });
  return z.compile(z.object(Object.fromEntries(fields)));
}

/** Converts the game's actions to tools. Throws if a parameter's JSON Schema is invalid. */
export function createActionTools(actions: readonly ActionSpec[]): ToolSpec[] {
  return actions.map((action) => {
    const { params: _, ...spec } = action;
    return { ...spec, schema: compiledSchemas.getOrInsertComputed(action, compileSchema) };
  });
}

/** Returns a function that omits the named actions. Equal lists are identical, since adapters cache by identity. */
export function createActionFilter(actions: readonly ToolSpec[]) {
  const lists = new Map<string, readonly ToolSpec[]>([['', actions]]);
  return (unavailable: readonly string[]) =>
    lists.getOrInsertComputed(unavailable.toSorted().join(), () =>
      actions.filter(({ name }) => !unavailable.includes(name)),
    );
}

export interface ToolRegistry {
  queries: readonly QueryTool[];
  actions: readonly ToolSpec[];
}

/** A user's tool replaces a built-in one of the same name. */
export function mergeQueryTools(
  builtIn: readonly QueryTool[],
  custom: readonly QueryTool[] = [],
): QueryTool[] {
  return [...builtIn.filter(({ name }) => !custom.some((tool) => tool.name === name)), ...custom];
}

export function findTool<Tool extends { name: string }>(
  tools: readonly Tool[],
  name: string,
  toolKind: string,
): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  throw new ToolError(
    `There is no ${toolKind} "${name}". Use one of: ${tools.map((other) => other.name).join(', ')}.`,
  );
}

/** Dispatches query tools by name, validating their input. */
export function createQueryRunner(
  agentId: string,
  tools: readonly QueryTool[],
): Pick<Turn, 'agentId' | 'query'> {
  const query = async (name: string, input?: unknown) => {
    const tool = findTool(tools, name, 'query tool');
    return tool.run(parseInput(tool, input), runner);
  };
  const runner = { agentId, query: query as Turn['query'] };
  return runner;
}

export function parseInput(tool: ToolSpec, input: unknown): Record<string, unknown> {
  const parsed = tool.schema.safeParse(input ?? {});
  const validationError = parsed.success
    ? findMisspelledKey(tool, input, parsed.data)
    : describeIssues(parsed.error);
  if (validationError === undefined) return parsed.data!;
  throw new ToolError(`Invalid input for ${tool.name} (${validationError}). Correct it and call again.`);
}

/** An unknown key is ignored, unless it may be a misspelling of an omitted parameter. */
function findMisspelledKey({ schema }: ToolSpec, input: unknown, parsedInput: object): string | undefined {
  const rawInput = input as Record<string, unknown> | undefined;
  for (const key in rawInput) {
    // Models pass `reason` among the parameters.
    if (key in parsedInput || key === 'reason' || rawInput[key] === undefined) continue;
    const omittedKeys = Object.keys(schema.shape).filter((name) => rawInput[name] === undefined);
    if (omittedKeys.length > 0) return `"${key}" is unknown; use ${omittedKeys.join(' or ')}, or omit it`;
  }
  return undefined;
}
