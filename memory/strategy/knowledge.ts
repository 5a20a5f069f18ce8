import { isDeepStrictEqual } from 'node:util';
import { round } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { mergeRecipeCandidates } from './exchanges.ts';
import { extractRuleFacts, type RuleFacts } from './facts.ts';
import { getHabits } from './habits.ts';
import { mergeHarms } from './harms.ts';
import { buildStrategyNotes, dropOutdatedTrials } from './notes.ts';
import { mergeProcedures } from './procedures.ts';
import { flagMissingParts, mergeRecipes } from './recipes.ts';
import type { LearnedRecipe, ScenarioKnowledge, Trial } from './schemas.ts';

/** Habits are judged on this many recent episodes. */
const MAX_TRIALS = 60;

export function createScenarioKnowledge(scenario: string): ScenarioKnowledge {
  return { scenario, strategies: [], procedures: [], recipes: [], harms: [], trials: [] };
}

/** What is known of a scenario after one more episode. An expired episode has `facts` but no habits. */
export function mergeScenarioKnowledge(
  known: ScenarioKnowledge,
  digest: EpisodeDigest,
  { facts = extractRuleFacts(digest), missingShare = 0 }: { facts?: RuleFacts; missingShare?: number } = {},
): ScenarioKnowledge {
  const { start, end, opening } = digest;
  // An interrupted episode shows real facts, but its score says nothing of the strategy.
  const isFinished = end?.cause !== 'interrupted';
  const { candidates, refuted, evidence } = mergeRecipeCandidates(known.recipe_candidates, facts);
  const isRefuted = ({ item, inputs }: LearnedRecipe) =>
    refuted.some((it) => it.item === item && isDeepStrictEqual(it.inputs, inputs));
  let recipes = mergeRecipes(
    known.recipes.filter((recipe) => !isRefuted(recipe)),
    [...evidence, ...facts.recipes],
  );
  const changedItems = findChangedItems(known.recipes, recipes);
  recipes = flagMissingParts(
    recipes,
    facts.recipes,
    facts.encountered,
    end?.cause === 'time' || end?.cause === 'defeat',
  );

  // What was learned under another recipe no longer holds.
  let procedures = known.procedures.filter(
    ({ steps }) => !steps.some(({ verb, item }) => verb === 'craft' && changedItems.has(item)),
  );
  if (isFinished) procedures = mergeProcedures(procedures, facts, digest);
  let trials = changedItems.size > 0 ? [] : known.trials;
  if (isFinished && opening)
    trials = dropOutdatedTrials([...trials, toTrial(digest, known.trials, missingShare)].slice(-MAX_TRIALS));
  const harms = mergeHarms(known.harms, facts, start.episode, isFinished);
  return {
    scenario: known.scenario,
    game: start.game,
    strategies: buildStrategyNotes(trials, harms, procedures),
    procedures,
    recipes,
    ...(candidates.length > 0 && { recipe_candidates: candidates }),
    harms,
    trials,
  };
}

/** The items whose complete recipe has been contradicted or withdrawn. */
function findChangedItems(before: readonly LearnedRecipe[], after: readonly LearnedRecipe[]): Set<string> {
  const inputsByItem = new Map(after.map(({ item, inputs }) => [item, inputs]));
  const changed = before.filter(
    ({ item, inputs, complete }) => complete && !isDeepStrictEqual(inputs, inputsByItem.get(item)),
  );
  return new Set(changed.map(({ item }) => item));
}

function toTrial(digest: EpisodeDigest, earlier: readonly Trial[], missingShare: number): Trial {
  const { episode, map } = digest.start;
  return {
    episode,
    map,
    practice: (earlier.findLast((trial) => trial.map === map)?.practice ?? 0) + 1,
    missing_share: missingShare,
    habits: getHabits(digest),
    score: round(digest.end?.score ?? 0),
    damage: round(digest.totals.damage),
    resources: sum([...digest.inventory.collected.values()]),
    survival: Number(digest.end?.cause !== 'death'),
  };
}
