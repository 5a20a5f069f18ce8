export type Provider = 'ollama' | 'anthropic' | 'openai';

export type ModelApi = 'ollama' | 'anthropic' | 'chat-completions' | 'responses';

/** A setting that is undefined keeps its default. */
export interface ModelSettings {
  temperature?: number;
  thinking?: 'off' | 'low' | 'medium' | 'high';
  /** Includes thinking tokens. */
  maxReplyTokens?: number;
}

/** A parsed `--model` value, with its settings. */
export interface ModelSpec extends ModelSettings {
  provider: Provider;
  name: string;
  /** An OpenAI-compatible server to use in place of OpenAI's. */
  url?: string;
}

/** A model's base URL and API key. */
export interface Endpoint extends ModelSpec {
  /** With no trailing slash. It includes `/v1` for OpenAI only, as in each provider's own SDK. */
  url: string;
  apiKey: string;
  api: ModelApi;
  /** Whether an Ollama model has the thinking capability. */
  canThink?: boolean;
  /** Of an Ollama model. */
  parameterCount?: number;
}

const HOSTED_PROVIDERS = {
  anthropic: { url: 'https://api.anthropic.com', urlVariable: 'ANTHROPIC_BASE_URL' },
  openai: { url: 'https://api.openai.com/v1', urlVariable: 'OPENAI_BASE_URL' },
};

/** SDKs require a key, and without one they fall back to whichever is in the environment. */
const PLACEHOLDER_KEY = 'none';

export function parseModel(text: string): ModelSpec {
  const [, provider, name, url] = /^(ollama|anthropic|openai):(.+?)(?:@(https?:\/\/.+))?$/.exec(text) ?? [];
  if (!name || name.includes('://') || /@[^@]*(:\d|\/)/.test(name)) {
    throw new Error(
      `"${text}" is not a model. Write ollama:NAME, anthropic:NAME, openai:NAME, ` +
        'or openai:NAME@http://HOST:PORT/v1 for a compatible server.',
    );
  }
  if (url === undefined) return { provider: provider as Provider, name };
  if (provider !== 'openai') {
    const variable = provider === 'ollama' ? 'OLLAMA_HOST' : HOSTED_PROVIDERS.anthropic.urlVariable;
    throw new Error(`Only openai: takes @URL. For ${provider}, set ${variable}.`);
  }
  if (!URL.canParse(url)) throw new Error(`"${url}" is not a URL.`);
  return { provider, name, url };
}

/** A server given by `@URL` has its own variable, so that it never receives OpenAI's key. */
export function getKeyVariableName({ provider, url }: ModelSpec): string {
  return url ? 'ARENA_MODEL_KEY' : `${provider.toUpperCase()}_API_KEY`;
}

export async function getEndpoint(spec: ModelSpec): Promise<Endpoint> {
  if (spec.provider === 'ollama')
    return { ...spec, url: await getOllamaUrl(), apiKey: PLACEHOLDER_KEY, api: 'ollama' };
  const hosted = HOSTED_PROVIDERS[spec.provider];
  const customUrl = spec.url ?? process.env[hosted.urlVariable];
  const apiKey = process.env[getKeyVariableName(spec)]?.trim();
  if (!apiKey && !customUrl)
    throw new Error(`Set ${getKeyVariableName(spec)} to use ${spec.provider}:${spec.name}.`);
  const url = (customUrl || hosted.url).replace(/\/+$/, '');
  // OpenAI's current models support tools only on the Responses API, which most compatible servers lack.
  const openAiApi = url === HOSTED_PROVIDERS.openai.url ? 'responses' : 'chat-completions';
  return {
    ...spec,
    url,
    apiKey: apiKey || PLACEHOLDER_KEY,
    api: spec.provider === 'openai' ? openAiApi : 'anthropic',
  };
}

/** All three providers serve OpenAI's chat completions API under this URL. */
export function getOpenAiBaseUrl({ provider, url }: Endpoint): string {
  return provider === 'openai' ? url : `${url}/v1`;
}

async function getOllamaUrl(): Promise<string> {
  const { Ollama } = await import('ollama');
  // The client normalizes OLLAMA_HOST as Ollama does, but keeps the result in a protected field.
  class Client extends Ollama {
    get url(): string {
      return this.config.host;
    }
  }
  try {
    return new Client({ host: process.env.OLLAMA_HOST?.trim() }).url;
  } catch (cause) {
    throw new Error(`OLLAMA_HOST is "${process.env.OLLAMA_HOST}". Write it like 127.0.0.1:11434.`, { cause });
  }
}
