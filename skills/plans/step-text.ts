// A plan's step as text, such as "gather gem 3".
import { z } from 'zod';
import { coerceToSchema, isRecord, parseJson, type JsonSchema } from '../../agent/coerce.ts';
import type { ToolSpec } from '../../agent/contract.ts';

/** An optional `key=`, then a quoted string, a bracketed group or a word. */
const ARGUMENT = /(?:([\p{L}_][\p{L}\p{N}_]*)\s*[=:]\s*)?("[^"]*"|'[^']*'|[([{][^)\]}]*[)\]}]|[^\s,]+)/gu;

const jsonSchemas = new WeakMap<z.ZodObject, JsonSchema>();

/**
 * Also accepts a plan as the context shows it, "plan [gather gem 3; go_to exit]", with or without the wrapper.
 * Text that starts with a game action stays whole, since its argument may contain anything.
 */
export function splitStepList(text: string, isSkill: (name: string) => boolean): string[] {
  const steps = text
    .trim()
    .replace(/^(?:plan\s*)?\[(.*)]$/s, '$1')
    .split(';')
    .filter((step) => step.trim());
  return isSkill(splitStepText(steps[0] ?? '').tool) ? steps : [text];
}

/** Accepts `tool ARGUMENTS` and `tool(ARGUMENTS)`. */
export function splitStepText(text: string): { tool: string; argumentText: string } {
  const [, tool = '', rest = ''] = /^\s*([^\s({]*)(.*)$/s.exec(text)!;
  return {
    tool,
    argumentText: rest
      .trimEnd()
      .replace(/^\((.*)\)$/s, '$1')
      .trim(),
  };
}

/** Arguments are a JSON object, or values in the order of the parameters, each optionally as `key=value`. A flag's name sets it. */
export function parseArguments(text: string, { schema }: ToolSpec, defaultHeight: number): unknown {
  const jsonSchema = jsonSchemas.getOrInsertComputed(schema, () =>
    z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }),
  );
  const properties = (jsonSchema.properties ?? {}) as Record<string, JsonSchema>;
  const object = parseJson(text);
  const isParams = isRecord(object) && Object.keys(object).some((key) => Object.hasOwn(properties, key));
  return coerceToSchema(isParams ? object : assignArguments(text, properties), jsonSchema, defaultHeight);
}

function assignArguments(text: string, properties: Record<string, JsonSchema>): object {
  const [firstKey, ...otherKeys] = Object.keys(properties);
  // A lone text parameter is taken verbatim.
  if (otherKeys.length === 0 && properties[firstKey!]?.type === 'string' && text)
    return {
      [firstKey!]: unquote(text.startsWith(`${firstKey}=`) ? text.slice(firstKey!.length + 1) : text),
    };
  const named = new Map<string, string>();
  const positional: string[] = [];
  for (const [whole, key, value] of text.matchAll(ARGUMENT)) {
    if (key !== undefined && Object.hasOwn(properties, key)) named.set(key, unquote(value!));
    else if (positional.length > 0 && properties[whole]?.type === 'boolean') named.set(whole, 'true');
    else positional.push(whole);
  }
  const keys = Object.keys(properties).filter((key) => !named.has(key));
  const isNumeric = (key: string | undefined) => /number|integer/.test(String(key && properties[key]!.type));
  const isNumber = (value: string | undefined) => Number.isFinite(Number(value));
  // "gather 3 gem" is as clear as "gather gem 3".
  if (!isNumeric(keys[0]) && isNumeric(keys[1]) && positional.length > 1 && isNumber(positional[0]))
    positional.push(positional.shift()!);
  for (const [index, key] of keys.entries()) {
    const nextKey = keys[index + 1];
    // A text parameter takes the words up to the next parameter's number, or all of them if it is the last.
    const numberIndex = positional.findIndex((value, position) => position > 0 && isNumber(value));
    const wordCount = isNumeric(key)
      ? 1
      : nextKey === undefined
        ? Infinity
        : isNumeric(nextKey)
          ? numberIndex
          : 1;
    const words = positional.splice(0, wordCount < 0 ? Infinity : wordCount);
    const isCoordinates =
      words.length > 1 && words.every((word) => isNumber(word.replace(/^[xyz]\s*[=:]/, '')));
    if (words.length > 0) named.set(key, unquote(words.join(isCoordinates ? ', ' : ' ')));
  }
  return Object.fromEntries(named);
}

function unquote(text: string): string {
  return text.replace(/^(["'])(.*)\1$/s, '$2');
}
