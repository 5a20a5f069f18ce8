import type { PlanStep } from '../protocol/records.ts';
import { countOf, surplus } from '../protocol/world.ts';
import { isGatheredByTouch } from './inputs/touch.ts';
import { computeRequirements } from './inventory/requirements.ts';
import { getMenu } from './menus/play-menu.ts';
import { UNEXPLORED } from './movement/go-to.ts';
import type { SkillContext } from './skill.ts';
import type { KnownWorld } from './world.ts';

const MAX_PER_SKILL = 8;
/** With more items than this, making them all would take the route's time and resources. */
const MAX_OPTIONAL_ITEMS = 2;

/** The calls of skills that make sense now, so that a model can pick one and need not compose it. */
export function listSkillOptions(context: SkillContext, isOffered: (tool: string) => boolean): PlanStep[] {
  const { world, objects, experience } = context;
  const toSteps = (tool: string, paramList: PlanStep['params'][]) =>
    isOffered(tool) ? paramList.slice(0, MAX_PER_SKILL).map((params) => ({ tool, params })) : [];
  if (objects && getMenu(context)) return toSteps('play_menu', [{}]);
  const { inventory, recipes, digest } = world;
  const { needs } = digest.start;
  const listTypes = (kind: string) =>
    world.listTypes().filter((type) => world.findTargets(type, 1)[0]?.kind === kind);
  const listByEffect = (effect: string) =>
    world.listTypes().filter((type) => objects?.getEffect(type) === effect);
  const harmfulTypes = listByEffect('harms');
  const isCraftable = (item: string) => recipes.some((recipe) => recipe.item === item);
  const missingItems = Object.keys(surplus(needs, inventory));
  const gatherParams =
    Object.keys(needs).length > 0
      ? missingItems
          .filter((type) => !isCraftable(type))
          .map((type) => ({ type, count: Math.ceil(countOf(needs, type)) }))
      : [
          ...new Set([
            ...listTypes('resource'),
            ...(isGatheredByTouch(context)
              ? ['rewards', 'is_picked_up', 'unknown'].flatMap(listByEffect)
              : []),
          ]),
        ].map((type) => ({ type }));
  const craftItems = new Set([
    ...missingItems.filter(isCraftable),
    ...recipes.map(({ item }) => item).filter((item) => countOf(inventory, item) === 0),
  ]);
  const gatherSteps = toSteps('gather', gatherParams);
  const optionalItems = gatherSteps.length > 0 ? listOptionalItems(world) : [];
  const optionalParams = optionalItems.map((item) => ({ item, optional: true }));
  const steps = [...gatherSteps, ...toSteps('craft', optionalParams)];
  return [
    ...toSteps('plan', steps.length > 1 ? [{ steps }] : []),
    ...gatherSteps,
    ...toSteps(
      'craft',
      [...craftItems].map((item) => ({ item })),
    ),
    ...toSteps(
      'go_to',
      listTypes('other')
        .filter((type) => !harmfulTypes.includes(type))
        .map((target) => ({ target })),
    ),
    ...toSteps('go_to', [{ target: UNEXPLORED }]),
    ...toSteps('evade', harmfulTypes.length > 0 ? [{}] : []),
    ...toSteps('repeat_win', experience?.experience.win ? [{}] : []),
  ];
}

/** The items that the goal does not need and the agent lacks, but whose use the game describes. */
function listOptionalItems({ recipes, inventory, digest: { start } }: KnownWorld): string[] {
  const required = computeRequirements(start.needs, {}, recipes).recipes;
  const items = start.recipes
    .filter(({ item, description }) => description && !required.some((recipe) => recipe.item === item))
    .map(({ item }) => item);
  return items.length > MAX_OPTIONAL_ITEMS ? [] : items.filter((item) => countOf(inventory, item) === 0);
}
