import { ToolError } from '../../agent/tool-registry.ts';
import { getTermKey } from '../../common/words.ts';
import type { Condition, Scalar } from './contract.ts';

export function listValues({ value }: Condition): readonly Scalar[] {
  return typeof value === 'object' ? value : [value];
}

/** A model may send a number as a string. */
export function listNumbers(condition: Condition): number[] {
  const numbers = listValues(condition).map((value) => (value === '' ? NaN : Number(value)));
  if (numbers.length > 0 && numbers.every(Number.isFinite) && condition.op !== 'has') return numbers;
  throw new ToolError(`"${condition.field}" is a number; got ${formatCondition(condition)}.`);
}

/** Returns a test of a field's value. A field that is a list matches if any of its items does. */
export function createMatcher(condition: Condition): (value: unknown) => boolean {
  const { op } = condition;
  if (op === '!=') {
    const isEqual = createMatcher({ ...condition, op: '=' });
    return (value) => !isEqual(value);
  }
  const test = createItemMatcher(condition);
  return (value) => [value].flat().some((item) => item !== undefined && test(item as Scalar));
}

function createItemMatcher(condition: Condition): (item: Scalar) => boolean {
  const { op } = condition;
  const texts = listValues(condition).map(String);
  if (op === '=') return (item) => texts.includes(String(item));
  if (op === 'has') {
    const phrases = texts.map((text) => getPhraseKey(text));
    return (item) => phrases.some((phrase) => getPhraseKey(String(item)).includes(phrase));
  }
  const [limit] = listNumbers(condition) as [number];
  return (item) =>
    typeof item === 'number' && (item === limit ? op.endsWith('=') : item < limit === op.startsWith('<'));
}

/** An identifier such as "name_2" is one word. */
function getPhraseKey(text: string): string {
  return ` ${getTermKey(text.replace(/(?<=\p{L})_(?=\d)/gu, ''))} `;
}

export function assertField(field: string, fields: readonly string[], usage: string): void {
  if (!fields.includes(field))
    throw new ToolError(`"${field}" is not valid in ${usage}. Use one of: ${fields.join(', ')}.`);
}

export function formatCondition(condition: Condition): string {
  return `${condition.field} ${condition.op} ${listValues(condition).join('|')}`;
}
