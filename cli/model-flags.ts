import { parseModel, type ModelSettings, type ModelSpec } from '../adapters/models/spec.ts';

/** Picks those of `--temperature`, `--thinking` and `--max-reply-tokens` that were given. */
export function getModelSettings({ temperature, thinking, maxReplyTokens }: ModelSettings): ModelSettings {
  return Object.fromEntries(
    Object.entries({ temperature, thinking, maxReplyTokens }).filter(([, value]) => value !== undefined),
  );
}

export function resolveModel(text: string | undefined, flags: ModelSettings): ModelSpec | undefined {
  return text === undefined ? undefined : { ...parseModel(text), ...getModelSettings(flags) };
}
