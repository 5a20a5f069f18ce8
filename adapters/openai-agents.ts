import type { Agent, AgentInputItem, Model, RunContext as Context, Tool } from '@openai/agents';
import type { Turn } from '../agent/contract.ts';
import { parseJson } from '../agent/coerce.ts';
import { toDataUrl } from '../agent/images.ts';
import { checkModel } from './models/api.ts';
import { createModelFetch } from './models/fetch.ts';
import { modelTools, perToolSet, type ToolLists } from './models/tools.ts';
import {
  answerText,
  buildActionPrompt,
  callTool,
  countReply,
  getImage,
  isSettled,
  getRemainingReplies,
} from './models/turn.ts';
import { getOpenAiBaseUrl, type ModelSpec } from './models/spec.ts';
import { importWithPeers } from './peers.ts';

const { generateTraceId, MaxTurnsExceededError, OpenAIProvider, RunContext, Runner, tool } =
  await importWithPeers(import('@openai/agents'));

/** The model for a `--model` value. Rejects if the model fails its check. */
export async function agentModel(spec: ModelSpec): Promise<Model> {
  const endpoint = await checkModel(spec);
  const { OpenAI } = await importWithPeers(import('openai'));
  const openAIClient = new OpenAI({
    apiKey: endpoint.apiKey,
    baseURL: getOpenAiBaseUrl(endpoint),
    fetch: createModelFetch(endpoint),
  });
  return new OpenAIProvider({ openAIClient, useResponses: endpoint.api === 'responses' }).getModel(spec.name);
}

function createTools(lists: ToolLists): Tool<Turn>[] {
  return modelTools(lists).map(({ name, description, parameters }) => ({
    ...tool({
      name,
      description,
      // The SDK does not validate against a JSON Schema, so the turn can coerce each call first.
      parameters: parameters as never,
      strict: false,
      execute: (input: unknown, run?: Context<Turn>) => callTool(run!.context, name, input),
    }),
    // `tool` replaces "-" with "_", which would not match the name in error messages.
    name,
  }));
}

const getAgentCache = perToolSet(() => new WeakMap<Agent<Turn>, Agent<Turn>>());

/** The agent with the turn's tools added to its own. It stops at the first valid action. */
function addTurnTools(agent: Agent<Turn>, turn: Turn): Agent<Turn> {
  const cache = getAgentCache(turn);
  if (!cache.has(agent)) {
    const player = agent.clone({
      tools: [...agent.tools, ...createTools(turn)],
      toolUseBehavior: ({ context }) =>
        (context as Turn).action
          ? { isFinalOutput: true, isInterrupted: undefined, finalOutput: '' }
          : { isFinalOutput: false, isInterrupted: undefined },
    });
    cache.set(agent, player);
  }
  return cache.get(agent)!;
}

/** Compatible servers may reject a conversation that contains arguments which are not JSON. */
function replaceInvalidArguments(item: AgentInputItem): AgentInputItem {
  const isInvalid = item.type === 'function_call' && parseJson(item.arguments) === undefined;
  return isInvalid ? { ...item, arguments: '{}' } : item;
}

function listImageMessages(turn: Turn): AgentInputItem[] {
  const image = getImage(turn);
  return image ? [{ role: 'user', content: [{ type: 'input_image', image: toDataUrl(image) }] }] : [];
}

/** By default the SDK uploads every prompt and result to OpenAI, whoever serves the model. */
const untracedRunner = new Runner({ tracingDisabled: true });

/** Runs the agent until the turn has an action or has reached a limit. The turn is the run's context. */
export async function playTurn(agent: Agent<Turn>, turn: Turn, { tracing = false } = {}): Promise<void> {
  const traceId = tracing ? generateTraceId() : undefined;
  if (traceId) turn.report({ trace: `https://platform.openai.com/traces/trace?trace_id=${traceId}` });
  const runner = traceId ? new Runner({ traceId }) : untracedRunner;
  let input: string | AgentInputItem[] = turn.context;
  while (!isSettled(turn)) {
    const context = new RunContext(turn);
    let output: string | undefined;
    try {
      const result: { finalOutput?: string; history: AgentInputItem[] } = await runner.run(
        addTurnTools(agent, turn),
        input,
        {
          context,
          signal: turn.signal,
          maxTurns: getRemainingReplies(turn),
          callModelInputFilter: ({ modelData }) => ({
            ...modelData,
            input: [...modelData.input.map(replaceInvalidArguments), ...listImageMessages(turn)],
          }),
          toolNotFoundBehavior: 'return_error_to_model',
          toolErrorFormatter: ({ defaultMessage }) => `${defaultMessage} ${buildActionPrompt(turn)}`,
        },
      );
      output = result.finalOutput ?? '';
      input = result.history;
    } catch (error) {
      if (error instanceof MaxTurnsExceededError) return;
      throw error;
    } finally {
      // A reply must be counted even if the server reports no usage.
      const { requests, inputTokens, outputTokens } = context.usage;
      countReply(turn, inputTokens, outputTokens, Math.max(requests, Number(output !== undefined)));
    }
    if (!turn.action) input = [...input, { role: 'user', content: await answerText(turn, output) }];
  }
}
