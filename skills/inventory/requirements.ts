import type { LearnedRecipe } from '../../memory/strategy/schemas.ts';
import { addCounts, countOf, surplus, type Counts } from '../../protocol/world.ts';

export interface Requirements {
  /** What must still be collected. */
  resources: Counts;
  /** What must be crafted, each after its inputs. */
  recipes: LearnedRecipe[];
}

/** Expands `counts` by the known recipes, less what the inventory holds. */
export function computeRequirements(
  counts: Counts,
  inventory: Counts,
  recipes: readonly LearnedRecipe[],
): Requirements {
  let resources: Counts = {};
  let unallocated = inventory;
  const required = new Set<LearnedRecipe>();
  const allocate = (item: string, count: number, ancestors: string[]) => {
    const shortfall = count - countOf(unallocated, item);
    unallocated = surplus(unallocated, { [item]: count });
    if (shortfall <= 0) return;
    const recipe = recipes.find((candidate) => candidate.item === item);
    if (!recipe || ancestors.includes(item)) {
      resources = addCounts(resources, { [item]: shortfall });
      return;
    }
    for (const [input, inputCount] of Object.entries(recipe.inputs))
      allocate(input, inputCount * shortfall, [...ancestors, item]);
    required.add(recipe);
  };
  for (const [item, count] of Object.entries(counts)) allocate(item, count, []);
  return { resources, recipes: [...required] };
}
