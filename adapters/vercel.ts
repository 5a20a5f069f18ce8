import type { LanguageModel, LanguageModelUsage, ModelMessage, ToolSet } from 'ai';
import type { Turn } from '../agent/contract.ts';
import type { ImageResult } from '../agent/images.ts';
import { checkModel } from './models/api.ts';
import { createModelFetch } from './models/fetch.ts';
import { getReplyLimit } from './models/request-settings.ts';
import { getOpenAiBaseUrl, type ModelSpec } from './models/spec.ts';
import { modelTools, perToolSet } from './models/tools.ts';
import { callTool, countReply, getImage, isSettled, recordStopReason } from './models/turn.ts';
import { importWithPeers } from './peers.ts';

const { defaultSettingsMiddleware, jsonSchema, wrapLanguageModel } = await importWithPeers(import('ai'));

/** The model for a `--model` value. Rejects if the model fails its check. */
export async function languageModel(spec: ModelSpec): Promise<LanguageModel> {
  const endpoint = await checkModel(spec);
  const { provider, api, name, apiKey } = endpoint;
  const client = { baseURL: getOpenAiBaseUrl(endpoint), apiKey, fetch: createModelFetch(endpoint) };
  if (api === 'anthropic') {
    const { createAnthropic } = await importWithPeers(import('@ai-sdk/anthropic'));
    const middleware = defaultSettingsMiddleware({ settings: { maxOutputTokens: getReplyLimit(endpoint) } });
    return wrapLanguageModel({ model: createAnthropic(client)(name), middleware });
  }
  if (api === 'responses') {
    const { createOpenAI } = await importWithPeers(import('@ai-sdk/openai'));
    // Otherwise the provider sends references to stored items in place of earlier replies.
    const middleware = defaultSettingsMiddleware({
      settings: { providerOptions: { openai: { store: false } } },
    });
    return wrapLanguageModel({ model: createOpenAI(client).responses(name), middleware });
  }
  const { createOpenAICompatible } = await importWithPeers(import('@ai-sdk/openai-compatible'));
  return createOpenAICompatible({ ...client, name: provider, includeUsage: true })(name);
}

// The SDK does not validate against a JSON Schema, so the turn can coerce each call before validating it.
const getDefinitions = perToolSet((lists) =>
  modelTools(lists).map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: jsonSchema(parameters as Parameters<typeof jsonSchema>[0]),
  })),
);

export function arenaTools(turn: Turn): ToolSet {
  const tools: ToolSet = {};
  for (const { name, description, inputSchema } of getDefinitions(turn)) {
    tools[name] = { description, inputSchema, execute: (input: unknown) => callTool(turn, name, input) };
  }
  return tools;
}

/** For `generateText`: records each reply's tokens, and ends the tool loop with the turn. */
export function turnSettings(turn: Turn) {
  let sentImage: ImageResult | undefined;
  return {
    abortSignal: turn.signal,
    stopWhen: () => isSettled(turn),
    prepareStep({ messages }: { messages: ModelMessage[] }): { messages: ModelMessage[] } | undefined {
      const image = getImage(turn);
      // The SDK carries the returned messages into later steps.
      if (!image || image === sentImage) return undefined;
      sentImage = image;
      const content = [{ type: 'file' as const, mediaType: image.media_type, data: image.base64 }];
      return { messages: [...messages, { role: 'user', content }] };
    },
    onStepEnd({ usage, finishReason }: { usage: LanguageModelUsage; finishReason: string }) {
      countReply(turn, usage.inputTokens, usage.outputTokens);
      recordStopReason(turn, finishReason);
    },
  };
}
