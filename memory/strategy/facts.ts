// What an episode teaches about its scenario's rules. It is plain data, so that it can outlive the log's TTL.
import { z } from 'zod';
import { round, roundPosition } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { mergePickups } from '../digest/events.ts';
import { exchangeFactsSchema, extractExchangeFacts } from './exchanges.ts';
import { listRecipeEvidence, recipeEvidenceSchema } from './recipes.ts';
import { procedureSchema } from './schemas.ts';

export const ruleFactsSchema = exchangeFactsSchema.extend({
  recipes: recipeEvidenceSchema,
  steps: procedureSchema.shape.steps,
  ticks: z.number(),
  harms: z.array(
    z.object({ source: z.string(), damage: z.number(), isFatal: z.boolean(), isVisible: z.boolean() }),
  ),
  /** The types of the hazards that were touched to no effect. */
  harmlessTypes: z.array(z.string()),
  /** Every type that was seen and item that was held. */
  encountered: z.array(z.string()),
});
export type RuleFacts = z.infer<typeof ruleFactsSchema>;

export function extractRuleFacts(digest: EpisodeDigest): RuleFacts {
  const { damage, objects, inventory, opening } = digest;
  const hitsByType = Map.groupBy(damage.hits, (hit) => damage.getPlace(hit)?.type ?? hit.type);
  return {
    ...extractExchangeFacts(digest),
    recipes: listRecipeEvidence(digest),
    steps: mergePickups(digest).map(({ item, count, inputs, position }) => ({
      verb: inputs ? 'craft' : 'collect',
      item,
      count,
      position: roundPosition(position),
    })),
    ticks: digest.observer.now.tick,
    harms: Array.from(hitsByType, ([source, hits]) => ({
      source,
      damage: round(sum(hits.map(({ amount }) => amount))),
      isFatal: hits.some(({ fatal }) => fatal),
      isVisible:
        objects.types.has(source) && hits.some((hit) => damage.getPlace(hit)?.detection !== 'concealed'),
    })),
    harmlessTypes: [...objects.types.keys()].filter((type) => digest.wasHarmless(type)),
    encountered: [
      ...new Set([
        ...objects.types.keys(),
        ...Object.keys(opening?.inventory ?? {}),
        ...inventory.gains.map(({ item }) => item),
      ]),
    ],
  };
}
