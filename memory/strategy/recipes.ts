import { z } from 'zod';
import { roundPosition } from '../../common/geometry.ts';
import { countsSchema, recipeSchema, surplus, type Recipe } from '../../protocol/world.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { learnedRecipeSchema, type LearnedRecipe } from './schemas.ts';

/** What a game may attach to a failed action whose `recipe` parameter names an item. */
const hintSchema = z.object({ station: z.string().optional(), inputs: countsSchema.optional() });

/** One episode's evidence about recipes, in order. */
export const recipeEvidenceSchema = z.array(
  recipeSchema.extend({
    source: z.enum(['told', 'hinted', 'made']),
    made: learnedRecipeSchema.shape.last_made,
  }),
);
export type RecipeEvidence = z.infer<typeof recipeEvidenceSchema>;

export function listRecipeEvidence({ start, failedCrafts, inventory }: EpisodeDigest): RecipeEvidence {
  const hints = failedCrafts.flatMap(({ tick, action, result }) => {
    const item = action.params.recipe as string;
    const hint = hintSchema.safeParse(result!.data).data;
    return hint?.station || hint?.inputs
      ? { tick, evidence: { source: 'hinted' as const, item, ...hint } }
      : [];
  });
  const crafts = inventory.crafts.map(({ tick, item, inputs, station, position }) => {
    const made = { episode: start.episode, tick, position: roundPosition(position) };
    return { tick, evidence: { source: 'made' as const, item, inputs, station, made } };
  });
  return [
    ...start.recipes.map((recipe) => ({ source: 'told' as const, ...recipe })),
    ...[...crafts, ...hints].sort((a, b) => a.tick - b.tick).map(({ evidence }) => evidence),
  ];
}

/** Newer evidence wins, and evidence that contradicts a recipe discards the rest of it. */
export function mergeRecipes(known: readonly LearnedRecipe[], evidence: RecipeEvidence): LearnedRecipe[] {
  const told = new Map(evidence.filter(({ source }) => source === 'told').map((it) => [it.item, it]));
  // A game that lists its recipes has withdrawn one that it listed before and now omits.
  const recipes = new Map(
    known.filter((it) => !it.is_told || told.size === 0 || told.has(it.item)).map((it) => [it.item, it]),
  );
  for (const { source, item, inputs, station, description, made } of evidence) {
    const recipe = recipes.get(item) ?? { item, inputs: {}, complete: false, times_made: 0 };
    const { inputs: toldInputs, station: toldStation } = told.get(item) ?? {};
    let change: Partial<LearnedRecipe>;
    if (source === 'told') {
      change = {
        is_told: true,
        description,
        ...(inputs && { inputs, complete: true }),
        ...(station && { station }),
      };
    } else if (source === 'hinted') {
      const isContradicted = recipe.complete && Object.keys(surplus(inputs ?? {}, recipe.inputs)).length > 0;
      const kept = Object.entries(isContradicted ? {} : recipe.inputs).filter(
        ([input]) => recipe.complete || !recipe.not_found?.includes(input),
      );
      change = {
        inputs: { ...Object.fromEntries(kept), ...inputs },
        complete: recipe.complete && !isContradicted,
        station: station ?? recipe.station,
      };
    } else {
      // What else was spent in the same tick is no part of a recipe that the game has stated.
      const isAsTold = toldInputs && Object.keys(surplus(toldInputs, inputs!)).length === 0;
      const madeAt =
        toldStation ?? (recipe.complete ? (station ?? recipe.station) : (recipe.station ?? station));
      change = {
        inputs: isAsTold ? toldInputs : inputs,
        station: madeAt,
        complete: true,
        times_made: recipe.times_made + 1,
        last_made: made,
      };
    }
    const { not_found: flagged = [], ...revised } = { ...recipe, ...change };
    const notFound = source === 'made' ? [] : listParts(revised).filter((part) => flagged.includes(part));
    recipes.set(item, notFound.length > 0 ? { ...revised, not_found: notFound } : revised);
  }
  return [...recipes.values()];
}

/** Marks the remembered inputs and stations that a lost episode neither found nor was told of. */
export function flagMissingParts(
  recipes: readonly LearnedRecipe[],
  evidence: RecipeEvidence,
  encountered: readonly string[],
  isLost: boolean,
): LearnedRecipe[] {
  const available = new Set([...encountered, ...recipes.map(({ item }) => item)]);
  const evidenceByItem = Map.groupBy(evidence, ({ item }) => item);
  return recipes.map(({ not_found: flagged = [], ...recipe }) => {
    const named = (evidenceByItem.get(recipe.item) ?? []).flatMap(listParts);
    const notFound = listParts(recipe).filter(
      (part) => !available.has(part) && !named.includes(part) && (isLost || flagged.includes(part)),
    );
    return notFound.length > 0 ? { ...recipe, not_found: notFound } : recipe;
  });
}

/** A recipe's inputs and its station. */
export function listParts({ inputs = {}, station }: Pick<Recipe, 'inputs' | 'station'>): string[] {
  return [...Object.keys(inputs), ...(station ? [station] : [])];
}
