// The HTTP client that every framework's model is given. Limits, accounting and provider quirks are
// applied here, so that they hold whichever code drives the model.
import { setTimeout as sleep } from 'node:timers/promises';
import { enableTurnTracking, getActiveTurn } from '../../agent/active-turn.ts';
import { isRecord, parseJson } from '../../agent/coerce.ts';
import type { Turn } from '../../agent/contract.ts';
import { NO_USAGE, processBudget, subtractUsage, type Usage } from '../../agent/usage.ts';
import { mergeDelta, ProviderFieldCache, type ChatMessage } from './provider-fields.ts';
import { API_PATHS, applySettings, type RequestBody } from './request-settings.ts';
import type { Endpoint, ModelApi } from './spec.ts';
import { getRequestDenial, recordStopReason } from './turn.ts';

/** The fields read from a response, or from one event of a streamed response, across the four APIs. */
interface ResponseChunk {
  usage?: Record<string, number | undefined> | null;
  prompt_eval_count?: number;
  eval_count?: number;
  choices?: { message?: ChatMessage; delta?: ChatMessage; finish_reason?: string }[];
  message?: ChatMessage & ResponseChunk;
  response?: ResponseChunk;
  delta?: ResponseChunk;
  done_reason?: string;
  stop_reason?: string;
  incomplete_details?: { reason?: string } | null;
}

const RETRY_STATUSES = [408, 429, 500, 502, 503, 504, 529];
const MAX_RETRY_DELAY_SECONDS = 30;

/** Retries on a transient HTTP status, after its Retry-After or an exponential backoff. */
export async function fetchWithRetry(
  url: string | URL | Request,
  init: RequestInit,
  maxRetries: number,
): Promise<Response> {
  for (let attempt = 0; ; attempt++) {
    const response = await fetch(url, init);
    if (attempt === maxRetries || !RETRY_STATUSES.includes(response.status)) return response;
    await response.body?.cancel();
    const retryAfter = Number.parseFloat(response.headers.get('retry-after') ?? '');
    const seconds = Math.min(retryAfter >= 0 ? retryAfter : 2 ** attempt, MAX_RETRY_DELAY_SECONDS);
    await sleep(seconds * 1000, undefined, { signal: init.signal ?? undefined });
  }
}

/** `maxRetries` is for a client that has no retries of its own. */
export function createModelFetch(endpoint: Endpoint, maxRetries = 0): typeof fetch {
  enableTurnTracking();
  const providerFields = new ProviderFieldCache(endpoint.provider !== 'ollama');
  return async (url, init) => {
    const { pathname } = new URL(url instanceof Request ? url.url : url);
    const api = (Object.keys(API_PATHS) as ModelApi[]).find((name) => pathname.endsWith(API_PATHS[name]));
    if (!api || typeof init?.body !== 'string') return fetch(url, init);

    const turn = getActiveTurn();
    // A task that outlives a completed turn is limited by the token budget alone.
    const denial = getRequestDenial(turn?.isClosed && !turn.signal.aborted ? undefined : turn);
    // A status rather than an exception, which clients would retry as a network error.
    if (denial)
      return Response.json(
        { error: api === 'ollama' ? denial : { type: 'invalid_request_error', message: denial } },
        { status: 400 },
      );

    const body = applySettings(JSON.parse(init.body) as RequestBody, api, endpoint);
    const hasChatMessages = api === 'ollama' || api === 'chat-completions';
    if (hasChatMessages)
      body.messages = (body.messages as ChatMessage[]).map((message) => providerFields.restore(message));
    // Ollama's client aborts the requests of all agents at once, so only the turn's signal is used for it.
    const clientSignal = turn && api === 'ollama' && body.stream ? undefined : init.signal;
    const signal =
      turn && clientSignal ? AbortSignal.any([turn.signal, clientSignal]) : (turn?.signal ?? clientSignal);
    const response = await fetchWithRetry(url, { ...init, body: JSON.stringify(body), signal }, maxRetries);
    return response.ok
      ? observeResponse(response, createChunkHandler(turn, hasChatMessages ? providerFields : undefined))
      : response;
  };
}

/** Passes each JSON value of the body to `onChunk` before the caller can read it. */
async function observeResponse(
  response: Response,
  onChunk: (chunk: ResponseChunk) => void,
): Promise<Response> {
  const parseChunk = (text: string) => {
    const chunk = parseJson(text.replace(/^data:/, ''));
    if (isRecord(chunk)) onChunk(chunk);
  };
  if (!response.body || !/event-stream|ndjson/.test(response.headers.get('content-type') ?? '')) {
    const text = await response.text();
    parseChunk(text);
    return new Response(text || null, response);
  }
  const decoder = new TextDecoder();
  let partialLine = '';
  const observer = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      const lines = (partialLine + decoder.decode(bytes, { stream: true })).split('\n');
      partialLine = lines.pop()!;
      lines.forEach(parseChunk);
      controller.enqueue(bytes);
    },
    flush: () => parseChunk(partialLine),
  });
  return new Response(response.body.pipeThrough(observer), response);
}

/** Records one response's usage, stop reason and provider fields. */
function createChunkHandler(turn: Turn | undefined, providerFields: ProviderFieldCache | undefined) {
  const reply: ChatMessage = {};
  let recorded: Usage = NO_USAGE;
  return (chunk: ResponseChunk): void => {
    const result = chunk.response ?? chunk;
    const choice = chunk.choices?.[0];
    const usage = readUsage(result, recorded);
    const increase = subtractUsage(usage, recorded);
    recorded = usage;
    const tokens = { input: increase.input_tokens, output: increase.output_tokens };
    if (turn) turn.report({ tokens, model_calls: increase.model_calls }, 'http');
    else processBudget.add(increase);

    const stopReason =
      choice?.finish_reason ??
      chunk.done_reason ??
      chunk.stop_reason ??
      chunk.delta?.stop_reason ??
      result.incomplete_details?.reason;
    if (turn && stopReason) recordStopReason(turn, stopReason);
    const delta = choice?.message ?? choice?.delta ?? chunk.message;
    if (!providerFields) return;
    if (delta) mergeDelta(reply, delta);
    if (stopReason || choice?.message) providerFields.remember(reply);
  };
}

/** Counts in a stream are cumulative, and each event has only some of them. */
function readUsage(chunk: ResponseChunk, previous: Usage): Usage {
  const usage = chunk.usage ?? chunk.message?.usage ?? {};
  const cachedTokens = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  const input = chunk.prompt_eval_count ?? usage.prompt_tokens ?? (usage.input_tokens ?? 0) + cachedTokens;
  const output = chunk.eval_count ?? usage.completion_tokens ?? usage.output_tokens ?? 0;
  return {
    model_calls: 1,
    input_tokens: Math.max(input, previous.input_tokens),
    // Gemini counts thinking tokens in the total only.
    output_tokens: Math.max(output, (usage.total_tokens ?? 0) - input, previous.output_tokens),
  };
}
