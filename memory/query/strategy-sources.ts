import { addCounts, type Counts } from '../../protocol/world.ts';
import type { MemoryView } from '../store/projection.ts';
import type { LearnedRecipe, StrategyNote } from '../strategy/schemas.ts';
import { getRecipes, getScenarioKnowledge, StrategyStore } from '../strategy/store.ts';
import type { QuerySource } from './contract.ts';
import { createRowSource } from './row-source.ts';

export interface RecipeRow extends LearnedRecipe {
  /** The materials that have no recipe, for one item. */
  raw: Counts;
  /** The items crafted on the way. */
  intermediates: Counts;
  /** Every material, intermediate item and station that it takes. */
  requires: string[];
  /** Whether every recipe on the way is complete. */
  is_chain_complete: boolean;
}

export function listRecipes(view: MemoryView, scenario: string): LearnedRecipe[] {
  if (scenario === view.scenario) return getRecipes(view);
  return view.getProjection(StrategyStore).scenarios.get(scenario)?.recipes ?? [];
}

export function createStrategySources(view: MemoryView): QuerySource[] {
  return [
    createRowSource<RecipeRow>('recipes', ['item', 'station', 'requires', 'times_made'], ({ scenario }) =>
      expandRecipes(listRecipes(view, scenario)),
    ),
    createRowSource<StrategyNote>('strategies', ['text', 'status', 'confirmations'], ({ scenario }) =>
      scenario === view.scenario
        ? getScenarioKnowledge(view).strategies
        : (view.getProjection(StrategyStore).scenarios.get(scenario)?.strategies ?? []),
    ),
  ];
}

/** An input that is part of its own recipe counts as raw. */
function expandRecipes(recipes: readonly LearnedRecipe[]): RecipeRow[] {
  const byItem = new Map(recipes.map((recipe) => [recipe.item, recipe]));
  const rows = new Map<string, RecipeRow | undefined>();
  const multiply = (counts: Counts, factor: number) =>
    Object.fromEntries(Object.entries(counts).map(([item, count]) => [item, count * factor]));
  function expand(item: string): RecipeRow | undefined {
    const recipe = byItem.get(item);
    if (!recipe || rows.has(item)) return rows.get(item);
    rows.set(item, undefined);
    const { inputs, station, complete } = recipe;
    const row: RecipeRow = {
      ...recipe,
      raw: {},
      intermediates: {},
      requires: [],
      is_chain_complete: complete,
    };
    const requires = [...Object.keys(inputs), ...(station ? [station] : [])];
    for (const [input, count] of Object.entries(inputs)) {
      const part = expand(input);
      row.is_chain_complete &&= part?.is_chain_complete ?? true;
      if (!part || Object.keys(part.inputs).length === 0) {
        row.raw = addCounts(row.raw, { [input]: count });
        continue;
      }
      row.raw = addCounts(row.raw, multiply(part.raw, count));
      row.intermediates = addCounts(
        row.intermediates,
        multiply({ ...part.intermediates, [input]: 1 }, count),
      );
      requires.push(...part.requires);
    }
    row.requires = [...new Set(requires)];
    rows.set(item, row);
    return row;
  }
  return recipes.map(({ item }) => expand(item)!);
}
