import { z } from 'zod';
import type { QueryTool } from '../../agent/contract.ts';
import { defineQueryTool } from '../../agent/define-tool.ts';
import { formatCounts } from '../../protocol/world.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { SpatialStore } from '../spatial/store.ts';
import { DocumentTable } from '../store/documents.ts';
import type { JsonSnapshot } from '../store/json-snapshot.ts';
import { Projection, type MemoryView } from '../store/projection.ts';
import { extractRuleFacts, ruleFactsSchema, type RuleFacts } from './facts.ts';
import { createScenarioKnowledge, mergeScenarioKnowledge } from './knowledge.ts';
import { listRecipeEvidence, mergeRecipes } from './recipes.ts';
import {
  scenarioKnowledgeSchema,
  type LearnedRecipe,
  type Procedure,
  type ScenarioKnowledge,
  type StrategyNote,
} from './schemas.ts';

declare module '../../agent/contract.ts' {
  interface QueryResults {
    get_strategy_notes: { strategies: StrategyNote[]; procedures: Procedure[] };
    get_recipes: { recipes: (LearnedRecipe & { source: 'current' | 'past' })[] };
  }
}

const MAX_PROCEDURES_SHOWN = 3;
const MAX_BRIEFING_LINES = 10;
const NO_INPUT = z.object({});
const knowledgeByView = new WeakMap<MemoryView, ScenarioKnowledge>();
const recipesByView = new WeakMap<MemoryView, { evidenceCount: number; recipes: LearnedRecipe[] }>();

/** What works: the strategy notes, warnings, procedures and recipes of each scenario. */
export class StrategyStore extends Projection {
  readonly name = 'strategy-notes';
  readonly scenarios = new DocumentTable<ScenarioKnowledge>(this.context, 'scenarios');
  readonly tables = this.scenarios.tables;
  override readonly indexes = this.scenarios.indexes;
  override readonly jsonView = {
    fileName: 'strategies.json',
    build: () => ({ scenarios: this.scenarios.listLatest() }),
  };

  applyEpisode(digest: EpisodeDigest): void {
    const { scenario, map, episode } = digest.start;
    const facts = this.getRetainedFacts(digest);
    if (!facts) return;
    const missingShare = this.context.getProjection(SpatialStore).maps.get(map, episode)?.missing_share;
    this.scenarios.update(scenario, episode, (known = createScenarioKnowledge(scenario)) =>
      mergeScenarioKnowledge(known, digest, { facts, missingShare }),
    );
  }

  override getRetainedFacts(digest: EpisodeDigest): RuleFacts | undefined {
    return digest.opening
      ? extractRuleFacts(digest)
      : ruleFactsSchema.safeParse(digest.end?.retained?.[this.name]).data;
  }

  override restoreEpisode({ scenario }: { scenario: string }, snapshot: JsonSnapshot): void {
    const stored = snapshot
      .getIndex([this.jsonView.fileName], 'scenarios', scenarioKnowledgeSchema, 'scenario')
      .get(scenario);
    if (stored) this.scenarios.update(scenario, stored.throughEpisode, () => stored.item);
  }

  override findGame({ scenario }: { scenario: string }) {
    return { subject: `scenario "${scenario}"`, game: this.scenarios.get(scenario)?.game };
  }

  override createTools(view: MemoryView): QueryTool[] {
    return [
      defineQueryTool({
        name: 'get_strategy_notes',
        description: 'What helped, harmed or won.',
        schema: NO_INPUT,
        run() {
          const { strategies, procedures } = getScenarioKnowledge(view);
          return {
            strategies,
            procedures: procedures.filter(({ map }) => map === view.map).slice(0, MAX_PROCEDURES_SHOWN),
          };
        },
      }),
      defineQueryTool({
        name: 'get_recipes',
        description: 'Known crafting recipes.',
        schema: NO_INPUT,
        run() {
          const stored = new Set(getScenarioKnowledge(view).recipes);
          return {
            recipes: getRecipes(view).map((recipe) => ({
              ...recipe,
              source: stored.has(recipe) ? 'past' : 'current',
            })),
          };
        },
      }),
    ];
  }

  override buildBriefing(view: MemoryView): string[][] {
    const toldItems = new Set(
      view.digest?.start.recipes.filter(({ inputs }) => inputs).map(({ item }) => item),
    );
    const notes = getScenarioKnowledge(view).strategies.slice(0, MAX_BRIEFING_LINES);
    const learned = getRecipes(view).filter(
      ({ item, inputs }) => Object.keys(inputs).length > 0 && !toldItems.has(item),
    );
    return [
      notes.filter(({ status }) => status === 'confirmed').map(({ text }) => text),
      learned.map(
        ({ item, inputs, station, complete, not_found: notFound }) =>
          `${item} takes ${formatCounts(inputs)}${complete ? '' : ' and maybe more'}${station ? ` at a ${station}` : ''}${notFound ? `; ${notFound.join(', ')} was not found last time, so try it to check` : ''}`,
      ),
    ];
  }
}

/** What was known before the episode in progress. */
export function getScenarioKnowledge(view: MemoryView): ScenarioKnowledge {
  return knowledgeByView.getOrInsertComputed(
    view,
    () =>
      view.getProjection(StrategyStore).scenarios.get(view.scenario) ??
      createScenarioKnowledge(view.scenario),
  );
}

/** The stored recipes, revised by the episode in progress. */
export function getRecipes(view: MemoryView): LearnedRecipe[] {
  const { digest } = view;
  const { recipes } = getScenarioKnowledge(view);
  if (!digest) return recipes;
  const evidenceCount = digest.inventory.crafts.length + digest.failedCrafts.length;
  if (recipesByView.get(view)?.evidenceCount !== evidenceCount) {
    recipesByView.set(view, { evidenceCount, recipes: mergeRecipes(recipes, listRecipeEvidence(digest)) });
  }
  return recipesByView.get(view)!.recipes;
}
