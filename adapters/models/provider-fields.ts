// Providers add fields to a reply and require them back, such as Gemini's thought signatures, DeepSeek's
// reasoning_content and Ollama's thinking. Frameworks drop the fields that they do not know.
import { isRecord, parseJson } from '../../agent/coerce.ts';

type Fields = Record<string, unknown>;

interface ToolCall extends Fields {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

/** An assistant message of the chat completions or Ollama API, or a streamed part of one. */
export interface ChatMessage extends Fields {
  content?: unknown;
  tool_calls?: ToolCall[] | null;
}

const MAX_REMEMBERED = 2000;
/** `annotations` and `audio` have another form in a request, or none. */
const STANDARD_FIELDS = new Set([
  'role',
  'content',
  'tool_calls',
  'index',
  'id',
  'type',
  'function',
  'annotations',
  'audio',
]);

/** Appends a streamed part to `target`: text and lists are concatenated, and tool calls merged by index. */
export function mergeDelta(target: Fields, delta: Fields): void {
  for (const [key, value] of Object.entries(delta)) {
    const previous = target[key];
    if (value === null || key === '__proto__') continue;
    if (isRecord(previous) && isRecord(value)) mergeDelta(previous, value);
    else if (Array.isArray(previous) && Array.isArray(value)) {
      for (const item of value as ToolCall[]) {
        const isIndexedCall = key === 'tool_calls' && item.index !== undefined;
        const existing = isIndexedCall && (previous as ToolCall[]).find(({ index }) => index === item.index);
        if (existing) mergeDelta(existing, item);
        else previous.push(item);
      }
    } else if (typeof previous === 'string' && typeof value === 'string') {
      if (!['role', 'id', 'type', 'name'].includes(key)) target[key] = previous + value;
    } else target[key] = value;
  }
}

/** Remembers the non-standard fields of recent replies, and restores them when a reply is sent back. */
export class ProviderFieldCache {
  readonly #entries = new Map<string, { message: Fields; call?: Fields }>();

  /** `hasCallIds` is false for Ollama, whose call ids LangChain replaces. */
  constructor(private readonly hasCallIds: boolean) {}

  remember(reply: ChatMessage): void {
    const message = pickProviderFields(reply);
    for (const call of reply.tool_calls?.length ? reply.tool_calls : [undefined]) {
      this.#entries.set(this.#getKey(reply, call), { message, call: call && pickProviderFields(call) });
      if (this.#entries.size > MAX_REMEMBERED) this.#entries.delete(this.#entries.keys().next().value!);
    }
  }

  restore(message: ChatMessage): ChatMessage {
    if (message.role !== 'assistant') return message;
    const find = (call?: ToolCall) => this.#entries.get(this.#getKey(message, call));
    return {
      ...find(message.tool_calls?.[0])?.message,
      ...message,
      tool_calls: message.tool_calls?.map((call) => ({ ...find(call)?.call, ...call })),
    };
  }

  #getKey({ content }: ChatMessage, call: ToolCall | undefined): string {
    if (!call)
      return JSON.stringify(
        Array.isArray(content) ? content.map(({ text }: Fields) => text).join('') : (content ?? ''),
      );
    const { name, arguments: input } = call.function ?? {};
    // Adapters send unparseable arguments back as {}.
    const parsedInput = (typeof input === 'string' ? parseJson(input) : input) ?? {};
    return JSON.stringify([this.hasCallIds && call.id, name, parsedInput]);
  }
}

function pickProviderFields(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => !STANDARD_FIELDS.has(key) && value !== null),
  );
}
