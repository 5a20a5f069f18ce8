interface Labelled {
  agent: string;
  model?: string;
  setting: string;
}

/** Names the setting, and the agent and the model if they differ among `variants`. */
export function getVariantLabel({ agent, model, setting }: Labelled, variants: readonly Labelled[]): string {
  return [
    ...(variants.some((other) => other.agent !== agent) ? [agent] : []),
    ...(variants.some((other) => other.model !== model) ? [model ?? 'no model'] : []),
    setting,
  ].join(', ');
}
