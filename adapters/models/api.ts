// The start-up check and plain text requests. They use no framework, so they require no provider package.
import { z } from 'zod';
import { getErrorMessage } from '../../common/errors.ts';
import { createModelFetch, fetchWithRetry } from './fetch.ts';
import { API_PATHS, applySettings, type RequestBody } from './request-settings.ts';
import { getEndpoint, getKeyVariableName, type Endpoint, type ModelApi, type ModelSpec } from './spec.ts';
import { stripReasoning } from './text-tool-calls.ts';

export type TextModel = (prompt: string, signal?: AbortSignal) => Promise<string>;

export const PROBE_PROMPT = 'Call get_status, then reply with its result.';
const PROBE_TOOL = { name: 'get_status', description: 'Returns the status.' };
const PROBE_RESULT = 'OK';
const NO_PARAMETERS = { type: 'object', properties: {} };
/** Allows for Ollama loading a model, and for rate-limit retries. */
const CHECK_TIMEOUT_MS = 300_000;
const OLLAMA_PROBE_TOKENS = 64;
const MAX_RETRIES = 4;
const MAX_ERROR_CHARS = 300;

interface Reply {
  text: string;
  /** The reply as received, and a result for each of its tool calls. Empty if it has none. */
  toolExchange: object[];
}

const chatMessageSchema = z
  .looseObject({
    content: z.string().nullish(),
    tool_calls: z.array(z.looseObject({ id: z.unknown().optional() })).nullish(),
  })
  .transform((message): Reply => {
    const results = (message.tool_calls ?? []).map(({ id }) => ({
      role: 'tool',
      tool_call_id: id,
      content: PROBE_RESULT,
    }));
    return { text: message.content ?? '', toolExchange: results.length > 0 ? [message, ...results] : [] };
  });
const blocksSchema = z.array(z.looseObject({ type: z.string().optional(), text: z.string().optional() }));
const joinText = (blocks: z.infer<typeof blocksSchema>) => blocks.map(({ text = '' }) => text).join('');
const chatTool = { type: 'function', function: { ...PROBE_TOOL, parameters: NO_PARAMETERS } };

const FORMATS: Record<ModelApi, { probeTool: object; replySchema: z.ZodType<Reply> }> = {
  ollama: {
    probeTool: chatTool,
    replySchema: z.object({ message: chatMessageSchema }).transform(({ message }) => message),
  },
  'chat-completions': {
    probeTool: chatTool,
    replySchema: z
      .object({ choices: z.array(z.object({ message: chatMessageSchema })).min(1) })
      .transform(({ choices }) => choices[0]!.message),
  },
  anthropic: {
    probeTool: { ...PROBE_TOOL, input_schema: NO_PARAMETERS },
    replySchema: z.object({ content: blocksSchema }).transform(({ content }) => {
      const results = content
        .filter(({ type }) => type === 'tool_use')
        .map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: PROBE_RESULT }));
      const messages = [
        { role: 'assistant', content },
        { role: 'user', content: results },
      ];
      return { text: joinText(content), toolExchange: results.length > 0 ? messages : [] };
    }),
  },
  responses: {
    probeTool: { type: 'function', ...chatTool.function },
    replySchema: z
      .object({ output: z.array(z.looseObject({ type: z.string(), content: blocksSchema.nullish() })) })
      .transform(({ output }) => {
        const results = output
          .filter(({ type }) => type === 'function_call')
          .map(({ call_id }) => ({ type: 'function_call_output', call_id, output: PROBE_RESULT }));
        const text = joinText(output.flatMap(({ type, content }) => (type === 'message' && content) || []));
        return { text, toolExchange: results.length > 0 ? [...output, ...results] : [] };
      }),
  },
};

const sizeSchema = z.object({ model_info: z.object({ 'general.parameter_count': z.number() }) });

class ModelHttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A model as a function from prompt to text. Rejects immediately on a wrong key or a missing model. */
export async function textModel(spec: ModelSpec): Promise<TextModel> {
  const endpoint = await checkModel(spec, { tools: false });
  const modelFetch = createModelFetch(endpoint, 2);
  const fields = spec.provider === 'ollama' ? { options: { temperature: spec.temperature ?? 0 } } : {};
  return async (prompt, signal) => {
    const client = new ApiClient(spec, endpoint, signal, modelFetch);
    return stripReasoning((await client.chat([{ role: 'user', content: prompt }], fields)).text).trim();
  };
}

/** Returns the model's endpoint. Rejects, with the fix, if the model cannot complete a turn. */
export async function checkModel(spec: ModelSpec, { tools = true } = {}): Promise<Endpoint> {
  const endpoint = await getEndpoint(spec);
  const client = new ApiClient(spec, endpoint, AbortSignal.timeout(CHECK_TIMEOUT_MS));
  if (spec.provider === 'ollama') {
    const details = await client.post('/api/show', {});
    const { capabilities } = z.object({ capabilities: z.array(z.string()) }).safeParse(details).data ?? {};
    if (capabilities && !capabilities.includes(tools ? 'tools' : 'completion')) {
      throw new Error(
        `The model "${spec.name}" does not support ${tools ? 'tools' : 'chat'}. Choose one that does, such as qwen2.5.`,
      );
    }
    endpoint.canThink = capabilities?.includes('thinking');
    endpoint.parameterCount = sizeSchema.safeParse(details).data?.model_info['general.parameter_count'];
    if (!tools) return endpoint;
  }
  await client.probe(tools).catch(async (error: unknown) => {
    const isRejected = error instanceof ModelHttpError && [400, 404].includes(error.status);
    if (!isRejected || endpoint.api !== 'chat-completions') throw error;
    // A proxy may serve a model that requires the Responses API.
    endpoint.api = 'responses';
    await client.probe(tools).catch(() => Promise.reject(error));
  });
  return endpoint;
}

class ApiClient {
  constructor(
    private readonly spec: ModelSpec,
    private readonly endpoint: Endpoint,
    private readonly signal: AbortSignal | undefined,
    private readonly send = (url: string, init: RequestInit) => fetchWithRetry(url, init, MAX_RETRIES),
  ) {}

  /** Runs a two-step turn, because some servers accept a tool call and reject its result. */
  async probe(withTools: boolean): Promise<void> {
    const { api } = this.endpoint;
    const fields = {
      tools: withTools ? [FORMATS[api].probeTool] : undefined,
      options: api === 'ollama' ? { num_predict: OLLAMA_PROBE_TOKENS } : undefined,
    };
    const messages = [{ role: 'user', content: PROBE_PROMPT }];
    const { toolExchange } = await this.chat(messages, fields);
    if (toolExchange.length > 0) await this.chat([...messages, ...toolExchange], fields);
  }

  async chat(messages: object[], fields: RequestBody): Promise<Reply> {
    const { api, url } = this.endpoint;
    const body = { [api === 'responses' ? 'input' : 'messages']: messages, stream: false, ...fields };
    const response = await this.post(API_PATHS[api], applySettings(body, api, this.endpoint));
    const reply = FORMATS[api].replySchema.safeParse(response);
    if (!reply.success) throw new Error(`The response from ${url} is not a model's reply. Check the URL.`);
    return reply.data;
  }

  async post(path: string, body: RequestBody): Promise<unknown> {
    const {
      signal,
      endpoint: { provider, name, url, apiKey },
    } = this;
    const credentials: Record<string, string> =
      provider === 'anthropic'
        ? { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }
        : { authorization: `Bearer ${apiKey}` };
    const response = await this.send(url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...credentials },
      body: JSON.stringify({ model: name, ...body }),
      signal,
    }).catch((error: unknown) => {
      if (signal?.aborted && (signal.reason as Error).name !== 'TimeoutError') throw error;
      const cause = getErrorMessage((error as Error).cause ?? error);
      throw new Error(
        provider === 'ollama'
          ? `Ollama does not answer at ${url} (${cause}). Run \`ollama serve\`, or set OLLAMA_HOST.`
          : `No model answers at ${url} (${cause}). Check the URL and the network.`,
      );
    });
    if (response.ok) return response.json().catch(() => signal?.throwIfAborted());
    const { status } = response;
    // Redacted before it is truncated, which could split a key.
    const detail = getErrorMessage(await response.text())
      .slice(0, MAX_ERROR_CHARS)
      .trim();
    throw new ModelHttpError(status, `${this.#diagnose(status, detail)} (HTTP ${status}: ${detail})`);
  }

  #diagnose(status: number, detail: string): string {
    const { provider, name, url } = this.endpoint;
    if (provider === 'ollama' && status === 404)
      return `Ollama has no model "${name}". Run: ollama pull ${name}`;
    if (provider !== 'ollama' && (status === 401 || status === 403)) {
      return `${url} rejected the key. Check ${getKeyVariableName(this.spec)}.`;
    }
    if (status === 429) return `${url} reports a rate limit or an exhausted quota.`;
    if (/temperature|thinking|reasoning|effort/i.test(detail)) {
      return `The model "${name}" rejected a setting. Check --temperature and --thinking.`;
    }
    if (/tool|function/i.test(detail))
      return `The model "${name}" does not support tools. Choose one that does.`;
    if (status === 404) return `${url} has no model "${name}". Check the name and the URL.`;
    return `The model "${name}" failed at ${url}.`;
  }
}
