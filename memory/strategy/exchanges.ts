// An item that is gained just as another is spent may be a craft, or a coincidence.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { roundPosition } from '../../common/geometry.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { recipeEvidenceSchema, type RecipeEvidence } from './recipes.ts';
import type { ScenarioKnowledge } from './schemas.ts';

/** An unexplained exchange is a recipe once it has happened this often, and never otherwise. */
const MIN_EXCHANGES = 3;

export const exchangeFactsSchema = z.object({
  exchanges: recipeEvidenceSchema,
  spentAlone: z.array(z.string()),
  gainedAlone: z.array(z.string()),
});
type ExchangeFacts = z.infer<typeof exchangeFactsSchema>;

export function extractExchangeFacts({ start, inventory }: EpisodeDigest): ExchangeFacts {
  const exchanges = inventory.gains.flatMap(({ item, coincidentCost: inputs, tick, position }) => {
    const made = { episode: start.episode, tick, position: roundPosition(position) };
    return inputs ? { source: 'made' as const, item, inputs, made } : [];
  });
  return { exchanges, spentAlone: [...inventory.spentAlone], gainedAlone: [...inventory.gainedAlone] };
}

/** Returns the candidates that still hold, those that this episode refuted, and evidence for the proven ones. */
export function mergeRecipeCandidates(
  known: ScenarioKnowledge['recipe_candidates'] = [],
  facts: ExchangeFacts,
) {
  const candidates = new Map(known.map((candidate) => [candidate.item, candidate]));
  const evidence: RecipeEvidence = [];
  const isRefuted = ({ item, inputs = {} }: { item: string; inputs?: object }) =>
    facts.gainedAlone.includes(item) ||
    Object.keys(inputs).every((input) => facts.spentAlone.includes(input));
  for (const exchange of facts.exchanges.filter((it) => !isRefuted(it))) {
    const { item, inputs = {} } = exchange;
    const previous = candidates.get(item);
    const times = previous && isDeepStrictEqual(previous.inputs, inputs) ? previous.times + 1 : 1;
    candidates.set(item, { item, inputs, times });
    if (times >= MIN_EXCHANGES) evidence.push(exchange);
  }
  const all = [...candidates.values()];
  return { candidates: all.filter((it) => !isRefuted(it)), refuted: all.filter(isRefuted), evidence };
}
