import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { getErrorMessage } from '../common/errors.ts';
import { isRecord } from '../agent/coerce.ts';
import { PROBE_PROMPT } from '../adapters/models/api.ts';
import type { ModelSpec } from '../adapters/models/spec.ts';
import { REPLY_SENDERS, buildErrorBody, sendJson, type ChatBody, type Reply } from './provider-formats.ts';

export interface ScriptedCall {
  tool: string;
  params?: unknown;
}

/** Plain text, a tool call, or several calls in one reply. */
export type ScriptedReply = string | ScriptedCall | ScriptedCall[];

export interface ModelRequest {
  /** The text of the whole conversation, including tool results. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** How often the model has already replied in this conversation. */
  replies: number;
  /** Aborts if the client disconnects before the reply. */
  signal: AbortSignal;
  headers: IncomingHttpHeaders;
  body: ChatBody;
}

/** A list is played in order, and its last reply repeats. A function that throws gives an HTTP error. */
export type Script = ScriptedReply[] | ((request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel {
  /** For `createAgent({ model })`. It names this server as an OpenAI-compatible one. */
  spec: ModelSpec;
  /** Variables that point `ollama:`, `anthropic:` and `openai:` models at this server. */
  env: Record<string, string>;
  /** Excludes the start-up check. */
  requests: ModelRequest[];
  close(): Promise<void>;
}

/** The Claude Agent SDK puts its MCP server's name before each tool's. */
const TOOL_PREFIX = /^mcp__.+?__/;

/** A model on loopback that speaks the chat APIs of Ollama, OpenAI and Anthropic, and follows a script. */
export async function scriptedModel(script: Script): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];

  async function handleRequest(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url!.split('?')[0]!;
    if (path === '/api/show') return sendJson(response, { capabilities: ['completion', 'tools'] });
    const send = REPLY_SENDERS.get(path);
    if (!send) return sendJson(response, { error: `Nothing is served at ${path}.` }, 404);
    const body = (await json(incoming)) as ChatBody;
    if (body.messages[0]?.content === PROBE_PROMPT) return send(response, body, { text: 'OK', calls: [] });

    const disconnect = new AbortController();
    response.on('close', () => response.writableEnded || disconnect.abort());
    const toolNames = (body.tools ?? []).map((tool) => tool.function?.name ?? tool.name ?? '');
    const request = {
      text: extractText([body.system, body.messages]),
      tools: toolNames.map((name) => name.replace(TOOL_PREFIX, '')),
      replies: body.messages.filter(({ role }) => role === 'assistant').length,
      signal: disconnect.signal,
      headers: incoming.headers,
      body,
    };
    const index = requests.push(request) - 1;
    const scripted = Array.isArray(script) ? (script[index] ?? script.at(-1) ?? '') : await script(request);
    send(response, body, toReply(scripted, TOOL_PREFIX.exec(toolNames[0] ?? '')?.[0] ?? ''));
  }

  const server = createServer((incoming, response) => {
    handleRequest(incoming, response).catch((error: unknown) =>
      sendJson(response, buildErrorBody(incoming.url, getErrorMessage(error)), 400),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    spec: { provider: 'openai', name: 'scripted', url: `${url}/v1` },
    env: {
      OLLAMA_HOST: url,
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'scripted',
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: 'scripted',
    },
    requests,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function toReply(scripted: ScriptedReply, prefix: string): Reply {
  if (typeof scripted === 'string') return { text: scripted, calls: [] };
  const calls = [scripted].flat().map(({ tool, params = {} }) => ({
    id: `call_${crypto.randomUUID()}`,
    name: prefix + tool,
    input: params,
  }));
  return { text: '', calls };
}

function extractText(part: unknown): string {
  if (Array.isArray(part)) return part.map(extractText).filter(Boolean).join('\n');
  if (isRecord(part)) return extractText(part.text ?? part.content);
  return typeof part === 'string' ? part : '';
}
