import { isRecord, parseJson } from '../../agent/coerce.ts';

export interface ToolCall {
  name: string;
  input: unknown;
}

const MAX_TEXT_CHARS = 8000;
const REASONING_TAG = '(?:think|thinking|thought|reasoning|seed:think)';
const REASONING_START = new RegExp(`<${REASONING_TAG}>|\\[THINK]|◁think▷|<\\|channel\\|>analysis`, 'i');
const REASONING_END = new RegExp(`</${REASONING_TAG}>|\\[/THINK]|◁/think▷|<\\|channel\\|>final`, 'i');

/** Removes reasoning that a server left in the text. A chat template may supply the opening tag, and truncation may drop the closing one. */
export function stripReasoning(text: string): string {
  const parts = text.split(REASONING_END);
  return parts
    .map((part, index) =>
      index < parts.length - 1 && !REASONING_START.test(part) ? '' : part.split(REASONING_START)[0],
    )
    .join('');
}

/**
 * Extracts tool calls from a reply's text: JSON objects that name a tool, in any wrapper, and `name({...})`.
 * A mention of a tool in prose is not a call.
 */
export function findTextToolCalls(reply: string, names: readonly string[]): ToolCall[] {
  const text = stripReasoning(reply).slice(-MAX_TEXT_CHARS);
  const calls: ToolCall[] = [];
  for (let start = text.indexOf('{'); start >= 0; start = text.indexOf('{', start + 1)) {
    const end = findClosingBrace(text, start);
    const object = end > 0 && parseJson(text.slice(start, end + 1));
    if (!isRecord(object)) continue;
    const precedingWord = /([\w-]+)[(> ]\s*$/.exec(text.slice(Math.max(0, start - 80), start))?.[1];
    const name = [object.name, object.tool, object.action].find((value) => names.includes(value as string));
    const input = object.arguments ?? object.parameters ?? object.params ?? object.input;
    if (name) calls.push({ name: name as string, input: input ?? object });
    else if (precedingWord && names.includes(precedingWord))
      calls.push({ name: precedingWord, input: object });
    else continue;
    start = end;
  }
  return calls;
}

function findClosingBrace(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (inString && char === '\\') index++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === '{') depth++;
    else if (!inString && char === '}' && --depth === 0) return index;
  }
  return -1;
}
