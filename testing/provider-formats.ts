// The request and response formats of each provider's chat API.
import type { ServerResponse } from 'node:http';

/** The request fields that the providers have in common. */
export interface ChatBody {
  model: string;
  stream?: boolean;
  system?: unknown;
  messages: { role: string; content?: unknown }[];
  tools?: { name?: string; function?: { name: string } }[];
}

export interface Reply {
  text: string;
  calls: { id: string; name: string; input: unknown }[];
}

export const TOKENS_PER_REPLY = { input: 100, output: 10 };
const { input: inputTokens, output: outputTokens } = TOKENS_PER_REPLY;

export function sendJson(response: ServerResponse, body: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`);
}

/** A string is sent as raw arguments, which need not be valid JSON. */
const formatArguments = (input: unknown) => (typeof input === 'string' ? input : JSON.stringify(input));

function sendOllamaReply(response: ServerResponse, { model }: ChatBody, { text, calls }: Reply): void {
  const toolCalls = calls.map(({ name, input }) => ({ function: { name, arguments: input } }));
  sendJson(response, {
    model,
    message: { role: 'assistant', content: text, tool_calls: calls.length > 0 ? toolCalls : undefined },
    done: true,
    done_reason: 'stop',
    prompt_eval_count: inputTokens,
    eval_count: outputTokens,
  });
}

function sendOpenAiReply(
  response: ServerResponse,
  { model, stream }: ChatBody,
  { text, calls }: Reply,
): void {
  const toolCalls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: formatArguments(input) },
  }));
  const message = {
    role: 'assistant',
    content: text || null,
    tool_calls: calls.length > 0 ? toolCalls : undefined,
  };
  const finishReason = calls.length > 0 ? 'tool_calls' : 'stop';
  const body = {
    id: `chatcmpl-${crypto.randomUUID()}`,
    object: stream ? 'chat.completion.chunk' : 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, [stream ? 'delta' : 'message']: message, finish_reason: finishReason }],
    usage: {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    },
  };
  if (!stream) return sendJson(response, body);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(`data: ${JSON.stringify(body)}\n\ndata: [DONE]\n\n`);
}

function sendAnthropicReply(
  response: ServerResponse,
  { model, stream }: ChatBody,
  { text, calls }: Reply,
): void {
  const content = [
    ...(text ? [{ type: 'text' as const, text }] : []),
    ...calls.map((call) => ({ type: 'tool_use' as const, ...call })),
  ];
  const stopFields = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
  const usage = { input_tokens: inputTokens, output_tokens: outputTokens };
  const message = { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', model, usage };
  if (!stream) return sendJson(response, { ...message, content, ...stopFields });

  const sendEvent = (type: string, data: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  sendEvent('message_start', { message: { ...message, content: [], usage: { ...usage, output_tokens: 0 } } });
  content.forEach((block, index) => {
    const [empty, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text: block.text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: formatArguments(block.input) }];
    sendEvent('content_block_start', { index, content_block: { ...block, ...empty } });
    sendEvent('content_block_delta', { index, delta });
    sendEvent('content_block_stop', { index });
  });
  sendEvent('message_delta', { delta: stopFields, usage });
  sendEvent('message_stop');
  response.end();
}

/** Keyed by request path. */
export const REPLY_SENDERS = new Map([
  ['/api/chat', sendOllamaReply],
  ['/v1/chat/completions', sendOpenAiReply],
  ['/v1/messages', sendAnthropicReply],
]);

export function buildErrorBody(path: string | undefined, message: string): object {
  return {
    type: 'error',
    error: path === '/api/chat' ? message : { type: 'invalid_request_error', message },
  };
}
