import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import {
  HumanMessage,
  SystemMessage,
  ToolMessage,
  type AIMessage,
  type BaseMessage,
} from '@langchain/core/messages';
import type { ChatGeneration, LLMResult } from '@langchain/core/outputs';
import { tool, type StructuredToolInterface } from '@langchain/core/tools';
import { z } from 'zod';
import { toDataUrl } from '../agent/images.ts';
import type { ActionChoice, Turn } from '../agent/contract.ts';
import { truncateText } from '../agent/result-text.ts';
import type { UsageSource } from '../agent/usage.ts';
import { surplus } from '../protocol/world.ts';
import { checkModel } from './models/api.ts';
import { createModelFetch } from './models/fetch.ts';
import {
  buildChoiceSchema,
  CHOICE_INSTRUCTIONS,
  listValidOptions,
  MAX_SMALL_MODEL_PARAMETERS,
  parseChoice,
} from './models/options.ts';
import { getReplyLimit } from './models/request-settings.ts';
import type { ModelSpec } from './models/spec.ts';
import { getActionSchema, modelTools, toFunctionTools, type ToolDefinitions } from './models/tools.ts';
import {
  answerText,
  callTool,
  getImage,
  getRequestDenial,
  INSTRUCTIONS,
  isCallAllowed,
  isLastAttempt,
  MAX_QUOTED_CHARS,
  recordStopReason,
} from './models/turn.ts';
import { importWithPeers } from './peers.ts';

export { ArenaStore } from './langgraph-store.ts';

/** LangChain's default of six retries would exceed the decision's deadline. */
const MAX_RETRIES = 2;
/** The turn's limits end a model's loop. LangGraph's default of 25 steps would end it after 12 replies. */
const MAX_GRAPH_STEPS = 1000;
/** LangChain sends traces only if one of these is set. */
const TRACING_VARIABLES = [
  'LANGSMITH_TRACING',
  'LANGSMITH_TRACING_V2',
  'LANGCHAIN_TRACING',
  'LANGCHAIN_TRACING_V2',
];

/** The schema of the runtime context that `graphConfig` provides. Unlike state, it is never checkpointed. */
export const turnContext = z.object({
  turn: z.custom<Turn>(Boolean, 'pass graphConfig(turn) as the second argument of invoke'),
});

/** The second parameter of a graph node. */
export interface TurnRuntime {
  context?: { turn?: Turn };
}

export function getTurn({ context }: TurnRuntime): Turn {
  if (context?.turn) return context.turn;
  throw new Error(
    'The runtime context has no turn. Pass graphConfig(turn) as the second argument of invoke.',
  );
}

const smallModels = new WeakSet<BaseChatModel>();

/** The chat model for a `--model` value. Rejects if the model fails its check. */
export async function chatModel(spec: ModelSpec): Promise<BaseChatModel> {
  const endpoint = await checkModel(spec);
  const { api, name: model, url, apiKey } = endpoint;
  if (api === 'ollama') {
    const { ChatOllama } = await import('@langchain/ollama');
    const chat = new ChatOllama({ model, baseUrl: url, fetch: createModelFetch(endpoint, MAX_RETRIES) });
    if ((endpoint.parameterCount ?? Infinity) < MAX_SMALL_MODEL_PARAMETERS) smallModels.add(chat);
    return chat;
  }
  const common = { model, apiKey, maxRetries: MAX_RETRIES };
  const fetch = createModelFetch(endpoint);
  if (api === 'anthropic') {
    const { ChatAnthropic } = await importWithPeers(import('@langchain/anthropic'));
    // Without a timeout, Anthropic's client rejects a large max_tokens unless it streams.
    const clientOptions = { fetch, timeout: 3_600_000 };
    return new ChatAnthropic({
      ...common,
      anthropicApiUrl: url,
      maxTokens: getReplyLimit(endpoint),
      clientOptions,
    });
  }
  const { ChatOpenAICompletions, ChatOpenAIResponses } = await importWithPeers(import('@langchain/openai'));
  const fields = { ...common, configuration: { baseURL: url, fetch } };
  return api === 'responses'
    ? new ChatOpenAIResponses({ ...fields, zdrEnabled: true })
    : new ChatOpenAICompletions(fields);
}

export function openingMessages(turn: Turn, notes: readonly string[] = []): BaseMessage[] {
  return [new SystemMessage(INSTRUCTIONS), new HumanMessage([turn.context, ...notes].join('\n'))];
}

/** Applies a turn's limits to chat models that do not use the bridge's HTTP client. */
class TurnLimiter extends BaseCallbackHandler {
  override readonly name = 'TurnLimiter';
  readonly controller = new AbortController();
  readonly #turn: Turn;

  constructor(turn: Turn) {
    super({ raiseError: true, ignoreChain: true, ignoreAgent: true });
    this.#turn = turn;
  }

  override handleChatModelStart(): void {
    this.controller.signal.throwIfAborted();
    const denial = getRequestDenial(this.#turn);
    // Aborting cancels the request without the console message that LangChain prints for a throw.
    if (denial) this.controller.abort(new Error(denial));
  }

  override handleLLMEnd({ generations }: LLMResult): void {
    const { message } = (generations[0]?.[0] ?? {}) as Partial<ChatGeneration>;
    if (message) recordReply(this.#turn, message as AIMessage, 'callback');
  }

  override copy(): this {
    return this;
  }
}

export interface GraphConfig {
  context: { turn: Turn };
  signal: AbortSignal;
  recursionLimit: number;
  callbacks?: BaseCallbackHandler[];
  runId?: string;
}

/**
 * For `graph.invoke`: provides the turn, and applies its limits to every chat model in the graph. That takes a
 * callback, which slows each step; `watchModels: false` omits it for a graph that uses only `chatModel` or `askModel`.
 */
export function graphConfig(turn: Turn, { watchModels = true } = {}): GraphConfig {
  const config: GraphConfig = { context: { turn }, signal: turn.signal, recursionLimit: MAX_GRAPH_STEPS };
  if (watchModels) {
    const limiter = new TurnLimiter(turn);
    config.callbacks = [limiter];
    config.signal = AbortSignal.any([turn.signal, limiter.controller.signal]);
  }
  if (!TRACING_VARIABLES.some((name) => process.env[name] === 'true')) return config;
  const runId = crypto.randomUUID();
  turn.report({ trace: runId });
  return { ...config, runId };
}

/** Records a reply's tokens and stop reason. */
export function recordReply(turn: Turn, reply: AIMessage, source?: UsageSource): void {
  const { input_tokens: input = 0, output_tokens: output = 0 } = reply.usage_metadata ?? {};
  turn.report({ tokens: { input, output } }, source);
  const { finish_reason, done_reason, stop_reason, incomplete_details } = {
    ...reply.additional_kwargs,
    ...reply.response_metadata,
  } as Record<string, unknown>;
  const stopReason =
    (incomplete_details as { reason?: string } | undefined)?.reason ??
    finish_reason ??
    done_reason ??
    stop_reason;
  recordStopReason(turn, typeof stopReason === 'string' ? stopReason : '');
}

type BoundModel = Pick<BaseChatModel, 'invoke'>;

const boundModels = new WeakMap<ToolDefinitions, WeakMap<BaseChatModel, BoundModel>>();

function bindTools(model: BaseChatModel, tools: ToolDefinitions): BoundModel {
  if (!model.bindTools) throw new Error('This model does not support tools.');
  return boundModels
    .getOrInsertComputed(tools, () => new WeakMap())
    .getOrInsertComputed(model, () => model.bindTools!(toFunctionTools(tools)));
}

/** Ollama cannot be forced to call a tool, but it can constrain the last attempt to an action's schema. */
export function getCallOptions(model: { getName(): string }, turn: Turn): { format?: object } {
  return model.getName() === 'ChatOllama' && isLastAttempt(turn) ? { format: getActionSchema(turn) } : {};
}

/** Some servers give every reply the same id, and LangGraph would then replace the earlier message. */
export function ensureUniqueId(reply: AIMessage, messages: readonly BaseMessage[]): AIMessage {
  if (messages.some(({ id }) => id === reply.id)) reply._updateId(crypto.randomUUID());
  return reply;
}

/** Adds the turn's latest image for one request, which keeps it out of state and checkpoints. */
export function appendImage(messages: BaseMessage[], turn: Turn): BaseMessage[] {
  const image = getImage(turn);
  if (!image) return messages;
  return [
    ...messages,
    new HumanMessage({ content: [{ type: 'image_url', image_url: { url: toDataUrl(image) } }] }),
  ];
}

/** Calls the model once with the turn's tools, and records its usage. */
export async function askModel(
  model: BaseChatModel,
  turn: Turn,
  messages: BaseMessage[],
  tools: ToolDefinitions = modelTools(turn),
): Promise<AIMessage> {
  const denial = getRequestDenial(turn);
  if (denial) throw new Error(denial);
  const reply = await bindTools(model, tools).invoke(appendImage(messages, turn), {
    signal: turn.signal,
    ...getCallOptions(model, turn),
  });
  recordReply(turn, reply);
  return ensureUniqueId(reply, messages);
}

/** True for a small Ollama model from `chatModel`, if the goal is a list of items, which the options cover. */
export function shouldChooseOption(model: BaseChatModel, turn: Turn): boolean {
  return (
    smallModels.has(model) &&
    Object.keys(surplus(turn.observation.needs, turn.observation.inventory)).length > 0 &&
    listValidOptions(turn).size > 1
  );
}

/** Asks an Ollama model once, with no tools, and constrains its reply to one of the turn's options. */
export async function chooseOption(model: BaseChatModel, turn: Turn): Promise<ActionChoice> {
  const options = listValidOptions(turn);
  const messages = [new SystemMessage(CHOICE_INSTRUCTIONS), new HumanMessage(turn.context)];
  const callOptions = { signal: turn.signal, format: buildChoiceSchema(options) };
  const reply = await model.invoke(messages, callOptions);
  recordReply(turn, reply);
  const choice = parseChoice(reply.text, options);
  if (!choice) throw new Error(`the reply names no option: "${truncateText(reply.text, MAX_QUOTED_CHARS)}"`);
  return choice;
}

/** The turn's tools as LangChain tools, for a ToolNode. Each runs on the turn in the runtime context, if there is one. */
export function arenaTools(turn: Turn): StructuredToolInterface[] {
  return modelTools(turn).map(({ name, description, parameters }) => {
    const runTool = (input: unknown, runtime: TurnRuntime) =>
      callTool(runtime.context?.turn ?? turn, name, input);
    const unvalidated = tool(runTool, { name, description, schema: z.looseObject({}) });
    // LangChain would validate against the schema before the turn can coerce the input.
    return Object.assign(tool(runTool, { name, description, schema: parameters as { type: 'object' } }), {
      invoke: unvalidated.invoke.bind(unvalidated),
    });
  });
}

/** Runs a reply's tool calls in order, and returns their results. The first valid action wins. */
export async function runToolCalls(
  turn: Turn,
  reply: AIMessage,
  runTool = (name: string, input: unknown) => callTool(turn, name, input),
): Promise<BaseMessage[]> {
  const results: BaseMessage[] = [];
  const calls = [...(reply.tool_calls ?? []), ...(reply.invalid_tool_calls ?? [])];
  for (const { id = '', name = '', args } of calls) {
    const content = isCallAllowed(turn, name) ? await runTool(name, args) : 'Your turn is over.';
    results.push(new ToolMessage({ tool_call_id: id, name, content }));
  }
  if (results.length === 0) results.push(new HumanMessage(await answerText(turn, reply.text)));
  normalizeReply(reply);
  return results;
}

/** Providers reject a conversation with an empty reply, or with a tool result that matches no call. */
function normalizeReply(reply: AIMessage): void {
  // LangChain omits a call whose arguments are not JSON.
  const invalidCalls = (reply.invalid_tool_calls ?? []).map(({ id = '', name = '' }) => ({
    id,
    name,
    args: {},
  }));
  reply.tool_calls = [...(reply.tool_calls ?? []), ...invalidCalls];
  reply.invalid_tool_calls = [];
  if (reply.tool_calls.length === 0 && !reply.text.trim()) reply.content = '(No reply.)';
}
