// What to get: whatever the goal needs, and whatever is worth an experiment.
import { countOf, type ActionChoice } from 'agent-arena-bridge';
import { chooseSkill, type Choice } from './choices.ts';
import type { Knowledge } from './knowledge.ts';
import { getSeededRandom } from './random.ts';

/** In episodes. Even a confirmed verdict is retested, in case the game has changed. */
const RETEST_INTERVAL = 8;
const MAX_STEPS_PER_SKILL = 50;

/** One plan for all items, so that they share a route. With no list of needs, every resource is collected. */
export function gatherItems(knowledge: Knowledge): Choice {
  const { turn, resourceTypes, landmarks } = knowledge;
  const { needs } = turn.observation;
  const types = [...Object.keys(needs).filter((item) => countOf(needs, item) > 0), ...resourceTypes];
  // Known landmarks are tried before any exploring.
  const explore = landmarks.length === 0;
  const gatherSteps = types
    .slice(0, MAX_STEPS_PER_SKILL)
    .map((type) => ({ tool: 'skill:gather', params: { type, explore } }));
  const extras = listExtraItems(knowledge).slice(0, MAX_STEPS_PER_SKILL);
  const craftSteps = extras.map((item) => ({ tool: 'skill:craft', params: { item, optional: true } }));
  const choosePlan = (steps: ActionChoice[], items: string[]) =>
    chooseSkill(knowledge, 'plan', { steps }, `Getting ${items.join(', ')}.`);
  return (
    followOpeningHabit(knowledge, types) ??
    choosePlan([...gatherSteps, ...craftSteps], [...types, ...extras]) ??
    (extras.length > 0 ? choosePlan(gatherSteps, types) : undefined)
  );
}

/** Asking for a count makes `gather` retry the places that failed in earlier episodes. */
export function retryResources(knowledge: Knowledge): Choice {
  const { inventory, needs } = knowledge.turn.observation;
  return [...Object.keys(needs), ...knowledge.resourceTypes]
    .values()
    .map((type) => {
      const count = Math.ceil(countOf(needs, type) || countOf(inventory, type) + 1);
      return chooseSkill(knowledge, 'gather', { type, count }, `Trying again for ${type}.`);
    })
    .find(Boolean);
}

function followOpeningHabit(knowledge: Knowledge, types: string[]): Choice {
  const note = knowledge.state.strategies.find(
    ({ habit, status, effects }) =>
      status === 'confirmed' &&
      habit?.kind === 'first_collected' &&
      types.includes(habit.value) &&
      effects!.score.difference > 0,
  );
  if (!note || Object.keys(knowledge.turn.observation.inventory).length > 0) return undefined;
  return chooseSkill(knowledge, 'gather', { type: note.habit!.value, count: 1, explore: false }, note.text);
}

/** The items that the goal does not need, but that this episode tries out. */
function listExtraItems(knowledge: Knowledge): string[] {
  const { turn, recipes } = knowledge;
  const isRequired = (item: string) =>
    countOf(turn.observation.needs, item) > 0 || recipes.some(({ inputs }) => countOf(inputs, item) > 0);
  return recipes
    .map(({ item }) => item)
    .filter((item, index) => !isRequired(item) && isWorthTrying(knowledge, item, `${turn.episode}/${index}`));
}

function isWorthTrying({ turn, state }: Knowledge, item: string, seed: string): boolean {
  const note = state.strategies.find(({ habit }) => habit?.kind === 'crafted' && habit.value === item);
  // On an unknown map, doing without it is too costly a test.
  if (!note || !state.isMapKnown) return true;
  if (note.status === 'confirmed' && note.effects) {
    const isHelpful = note.effects.score.difference > 0;
    return turn.episode % RETEST_INTERVAL === 0 ? !isHelpful : isHelpful;
  }
  // Keep both samples balanced, and randomize so that habits do not always coincide.
  const imbalance = (note.episodes_with ?? 0) - (note.episodes_without ?? 0);
  return Math.abs(imbalance) >= 2 ? imbalance < 0 : getSeededRandom(seed) < 0.5;
}
