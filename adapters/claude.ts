import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HookCallback, Options, SDKAssistantMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Turn } from '../agent/contract.ts';
import { toMcpResult, toMcpTool } from './mcp-format.ts';
import { checkModel } from './models/api.ts';
import { getReplyLimit, getThinkingLevel } from './models/request-settings.ts';
import { modelTools } from './models/tools.ts';
import { answerText, callTool, countReply, isSettled, getRemainingReplies } from './models/turn.ts';
import type { ModelSpec } from './models/spec.ts';
import { importWithPeers } from './peers.ts';

const { createSdkMcpServer, query } = await importWithPeers(import('@anthropic-ai/claude-agent-sdk'));

const SERVER_NAME = 'arena';
/** Other variables could send the SDK's program to another provider, or to a telemetry collector. */
const INHERITED_VARIABLES =
  /^(path|systemroot|windir|te?mp|tmpdir|lang|(https?|no)_proxy|node_extra_ca_certs)$/i;

let tempHome: string | undefined;

function createTempHome(): string {
  const home = mkdtempSync(join(tmpdir(), 'arena-claude-'));
  process.once('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  return home;
}

/**
 * The SDK's options for a `--model` value. Rejects if the model fails its check. The agent gets
 * none of the SDK's own tools (files, shell, web), and none of the user's settings, history or login.
 */
export async function claudeOptions(spec: ModelSpec): Promise<Options> {
  if (spec.provider === 'openai') {
    throw new Error('The Claude Agent SDK takes anthropic:NAME or ollama:NAME as its model.');
  }
  if (spec.temperature !== undefined) throw new Error('The Claude Agent SDK does not support --temperature.');
  const endpoint = await checkModel(spec);
  const { name, url, apiKey } = endpoint;
  const thinking = getThinkingLevel(endpoint);
  const home = (tempHome ??= createTempHome());
  return {
    model: name,
    ...(thinking === 'off' ? { thinking: { type: 'disabled' } } : thinking && { effort: thinking }),
    tools: [],
    settingSources: [],
    strictMcpConfig: true,
    persistSession: false,
    cwd: home,
    env: {
      ...Object.fromEntries(
        Object.entries(process.env).filter(([variable]) => INHERITED_VARIABLES.test(variable)),
      ),
      HOME: home,
      CLAUDE_CONFIG_DIR: home,
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: apiKey,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '2',
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(getReplyLimit(endpoint)),
      ENABLE_TOOL_SEARCH: 'false',
    },
  };
}

/** The turn's tools, as an in-process MCP server. */
function createToolServer(turn: Turn) {
  const config = createSdkMcpServer({ name: SERVER_NAME, tools: [] });
  // The SDK's `tool()` would reject input that the turn can coerce, so requests are handled directly.
  config.instance.server.fallbackRequestHandler = async ({ method, params }) => {
    if (method === 'tools/list') return { tools: modelTools(turn).map(toMcpTool) };
    if (method !== 'tools/call') throw new Error(`${method} is not served.`);
    return toMcpResult(await callTool(turn, String(params?.name), params?.arguments), turn);
  };
  return config;
}

function readTokens(usage: SDKAssistantMessage['message']['usage']) {
  const cachedTokens = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  return { input: usage.input_tokens + cachedTokens, output: usage.output_tokens };
}

/** Runs one query until the turn has an action or has reached a limit. */
export async function playTurn(turn: Turn, options: Options): Promise<void> {
  turn.signal.throwIfAborted();
  if (isSettled(turn)) return;
  const abortController = new AbortController();
  turn.signal.addEventListener('abort', () => abortController.abort());

  // Each reply ends in one of these two hooks: with tool calls, or with text alone.
  const onToolBatch: HookCallback = async () => {
    countReply(turn);
    return { continue: !isSettled(turn) };
  };
  const onTextReply: HookCallback = async (input) => {
    countReply(turn);
    const text = ('last_assistant_message' in input && input.last_assistant_message) || '';
    const reason = await answerText(turn, text.replaceAll(`mcp__${SERVER_NAME}__`, ''));
    return isSettled(turn) ? {} : { decision: 'block', reason };
  };

  const { hooks = {}, mcpServers, allowedTools = [] } = options;
  const messages = query({
    prompt: turn.context,
    options: {
      ...options,
      abortController,
      // Text from a game must not be read as an @file mention or a /command.
      verbatimPrompts: true,
      maxTurns: getRemainingReplies(turn) + 1,
      mcpServers: { ...mcpServers, [SERVER_NAME]: createToolServer(turn) },
      allowedTools: [...allowedTools, `mcp__${SERVER_NAME}`],
      hooks: {
        ...hooks,
        PostToolBatch: [...(hooks.PostToolBatch ?? []), { hooks: [onToolBatch] }],
        Stop: [...(hooks.Stop ?? []), { hooks: [onTextReply] }],
      },
    },
  });
  const countedIds = new Set<string>();
  for await (const message of messages) {
    // A turn that is aborted has no result, so each reply is counted too. One reply may be several messages.
    if (message.type === 'assistant' && !countedIds.has(message.message.id)) {
      countedIds.add(message.message.id);
      turn.report({ tokens: readTokens(message.message.usage), model_calls: 0 }, 'callback');
    }
    if (message.type !== 'result') continue;
    turn.report({ tokens: readTokens(message.usage), model_calls: 0 });
    if (!message.is_error || isSettled(turn)) return;
    throw new Error(message.subtype === 'success' ? message.result : message.errors.join('; '));
  }
}
