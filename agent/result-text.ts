import { round } from '../common/geometry.ts';
import type { PlanStep } from '../protocol/records.ts';
import { isRecord } from './coerce.ts';

const MAX_ARGUMENT_CHARS = 400;
const TRUNCATION_NOTICE = '\n(Shortened: lists show only their first items.)';

/** Serializes `result` as JSON with rounded numbers, truncating arrays until it fits `maxChars`. */
export function formatQueryResult(result: unknown, maxChars: number): string {
  const serialize = (maxItems: number) =>
    JSON.stringify(result ?? null, (_, value: unknown) => {
      if (typeof value === 'number') return Math.abs(value) < 1 ? Number(value.toPrecision(2)) : round(value);
      return Array.isArray(value) && value.length > maxItems ? value.slice(0, maxItems) : value;
    });
  let text = serialize(Infinity);
  if (text.length <= maxChars) return text;
  const maxBodyChars = maxChars - TRUNCATION_NOTICE.length;
  for (const maxItems of [50, 20, 10, 7, 5, 4, 3, 2, 1]) {
    text = serialize(maxItems);
    if (text.length <= maxBodyChars) return text + TRUNCATION_NOTICE;
  }
  return truncateText(text, maxBodyChars) + TRUNCATION_NOTICE;
}

/** Never splits a surrogate pair, which some APIs reject. */
export function truncateText(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

/** Replaces every kind of line break, so that the text cannot start a line of a prompt. */
export function toSingleLine(text: string): string {
  return text.replace(/[\n\v\f\r\u0085\u2028\u2029]+/g, ' ');
}

/** JSON with rounded numbers. */
export function formatValue(value: unknown, maxChars: number): string {
  const text = JSON.stringify(value ?? null, (_, item: unknown) =>
    typeof item === 'number' ? round(item) : item,
  );
  return truncateText(text, maxChars);
}

/** An action in the form that a plan's step is written in, such as "gather gem 3". */
export function formatStep({ tool, params }: PlanStep): string {
  const { steps } = params;
  const isPlan = Array.isArray(steps) && steps.every((step) => isRecord(step) && isRecord(step.params));
  if (isPlan) return `${tool} [${(steps as PlanStep[]).map(formatStep).join('; ')}]`;
  return [
    tool,
    ...Object.entries(params).map(([name, value]) => {
      if (typeof value === 'boolean') return value ? name : `${name}=false`;
      return formatValue(value, MAX_ARGUMENT_CHARS).replaceAll('"', '');
    }),
  ].join(' ');
}
