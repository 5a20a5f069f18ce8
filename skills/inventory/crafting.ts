// The moves that craft, or that try to in order to get the game's hint.
import { lerp } from '../../common/geometry.ts';
import { listParts, listRecipeEvidence } from '../../memory/strategy/recipes.ts';
import type { LearnedRecipe } from '../../memory/strategy/schemas.ts';
import { ARRIVAL_DISTANCE } from '../movement/navigator.ts';
import type { Move, SkillContext } from '../skill.ts';
import type { KnownWorld } from '../world.ts';

const MAX_STATION_CANDIDATES = 4;

export interface CraftOptions {
  maxDistance?: number;
  /** The attempt is expected to fail, so it is made once, and anywhere if no station is found. */
  isProbe?: boolean;
}

/** Walks to the recipe's station and crafts there. */
export function craftItem(
  context: SkillContext,
  recipe: LearnedRecipe,
  options: CraftOptions = {},
): Move | undefined {
  const { world, actions, attempts, navigator } = context;
  const { item, station: type, complete } = recipe;
  const { maxDistance = Infinity, isProbe = false } = options;
  const stations = type === undefined ? [] : world.findTargets(type, MAX_STATION_CANDIDATES);
  // The result depends on nothing else, so it is not tried again until one of these changes.
  const key = `craft:${JSON.stringify([item, type, stations.length > 0, world.inventory])}`;
  const attempt = { key, limit: isProbe || stations.length === 0 ? 1 : 2 };
  if (attempts.isExhausted(attempt)) return undefined;
  const reason = complete && !isProbe ? `Crafting ${item}.` : `Trying to craft ${item}, to learn its recipe.`;
  const createMove = () => attempts.createMove(actions.craft?.(item), reason, attempt);
  if (stations.length === 0) return type === undefined || isProbe ? createMove() : undefined;

  const range = ARRIVAL_DISTANCE * world.scale;
  // A failure near the station may be due to a shorter range, so the retry is from its centre.
  const isRetry = attempts.getCount(key) > 0;
  for (const station of stations) {
    const gap = navigator.getDistance(station.position);
    const running = world.digest.observer.runningAction;
    if (navigator.hasReached(station) || (!isRetry && gap <= range) || running === createMove()?.action)
      return createMove();
    if (gap > maxDistance) break;
    const target = isRetry ? station.position : lerp(station.position, world.position, range / 2 / gap);
    const move = navigator.moveTowards(target, `Going to ${station.name} to craft ${item}`, {
      attempt: { key: `station:${station.name}`, limit: 2, doneWeight: 0 },
    });
    if (move) return move;
  }
  return undefined;
}

/** Whether the recipe names an input or a station that cannot be found, and that the game has not confirmed. */
export function isInDoubt(
  world: KnownWorld,
  recipe: LearnedRecipe,
  unfoundTypes: ReadonlySet<string>,
): boolean {
  const evidence = listRecipeEvidence(world.digest).filter(({ item }) => item === recipe.item);
  const confirmedParts = evidence.flatMap(listParts);
  return listParts(recipe).some((part) => unfoundTypes.has(part) && !confirmedParts.includes(part));
}
