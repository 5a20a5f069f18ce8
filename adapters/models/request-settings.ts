// Applies a model's settings to a request body, so that every framework sends them the same way.
import { isRecord } from '../../agent/coerce.ts';
import type { Endpoint, ModelApi } from './spec.ts';

export type RequestBody = Record<string, unknown>;

/** A small model can repeat itself indefinitely. */
export const DEFAULT_REPLY_TOKENS = 2048;
const THINKING_REPLY_TOKENS = 8192;
const OLLAMA_PROMPT_TOKENS = 6144;

export const API_PATHS: Record<ModelApi, string> = {
  ollama: '/api/chat',
  anthropic: '/v1/messages',
  'chat-completions': '/chat/completions',
  responses: '/responses',
};

/** Undefined leaves the limit to the provider. */
export function getReplyLimit({ provider, thinking = 'off', maxReplyTokens }: Endpoint): number | undefined {
  if (maxReplyTokens !== undefined || provider === 'openai') return maxReplyTokens;
  // Claude thinks by default.
  return provider === 'ollama' && thinking === 'off' ? DEFAULT_REPLY_TOKENS : THINKING_REPLY_TOKENS;
}

/** Ollama enables thinking by default, and a local model then often exhausts its reply limit. */
export function getThinkingLevel({ thinking, canThink }: Endpoint): Endpoint['thinking'] {
  return thinking ?? (canThink ? 'off' : undefined);
}

/** A value that is already in `body` takes precedence. */
export function applySettings(body: RequestBody, api: ModelApi, endpoint: Endpoint): RequestBody {
  const { temperature, provider, name } = endpoint;
  const replyLimit = getReplyLimit(endpoint);
  const thinking = getThinkingLevel(endpoint);
  const effort = thinking === 'off' ? 'none' : thinking;
  switch (api) {
    case 'ollama': {
      // Constant across requests, because a change of num_ctx reloads the model.
      const options = { temperature, num_predict: replyLimit, num_ctx: OLLAMA_PROMPT_TOKENS + replyLimit! };
      // gpt-oss requires a level, and other models a boolean.
      const think = thinking && thinking !== 'off' && (name.includes('gpt-oss') ? thinking : true);
      return { think, ...body, options: { ...options, ...(body.options as object) } };
    }
    case 'anthropic':
      return {
        temperature,
        max_tokens: replyLimit,
        thinking: thinking && { type: thinking === 'off' ? 'disabled' : 'adaptive' },
        output_config: thinking && thinking !== 'off' ? { effort } : undefined,
        ...addCacheBreakpoint(body),
      };
    case 'chat-completions': {
      // OpenAI's reasoning models reject max_tokens, and many other servers know nothing else.
      const limitField =
        provider === 'openai' && /^(o\d|gpt-)/.test(name) ? 'max_completion_tokens' : 'max_tokens';
      return { temperature, reasoning_effort: effort, [limitField]: replyLimit, ...body };
    }
    case 'responses':
      return {
        temperature,
        max_output_tokens: replyLimit,
        reasoning: effort && { effort },
        // By default, this API retains each conversation and makes every tool parameter required.
        store: false,
        ...body,
        tools: (body.tools as RequestBody[] | undefined)?.map((tool) =>
          tool.type === 'function' ? { ...tool, strict: tool.strict ?? false } : tool,
        ),
      };
  }
}

/** Caches the tools and the system prompt, which are the same in every turn. Other providers cache by default. */
function addCacheBreakpoint(body: RequestBody): RequestBody {
  if (JSON.stringify(body).includes('"cache_control":')) return body;
  const field = body.system ? 'system' : 'tools';
  const blocks = typeof body[field] === 'string' ? [{ type: 'text', text: body[field] }] : body[field];
  if (!Array.isArray(blocks) || !isRecord(blocks.at(-1))) return body;
  return { ...body, [field]: blocks.with(-1, { ...blocks.at(-1), cache_control: { type: 'ephemeral' } }) };
}
