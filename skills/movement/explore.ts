import { distance } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Unexplored } from '../../memory/spatial/queries.ts';
import type { Move, SkillContext } from '../skill.ts';
import type { KnownWorld } from '../world.ts';

const FRONTIER_COUNT = { plain: 5, withHints: 80 };
/** Within this many scales of a hint, ground was probably seen before, and its gain is divided by the discount. */
const HINT_SURROUNDINGS = { radius: 2, discount: 8 };

/** Best first. */
export function listFrontiers({
  spatial,
  hintedPositions,
  scale,
  digest,
}: KnownWorld): Unexplored['targets'] {
  if (spatial.map || hintedPositions.length === 0) return spatial.getUnexplored(FRONTIER_COUNT.plain).targets;
  return rankBy(spatial.getUnexplored(FRONTIER_COUNT.withHints).targets, (frontier) => {
    const isNearHint = hintedPositions.some(
      (position) => distance(position, frontier.position) < HINT_SURROUNDINGS.radius * scale,
    );
    const gain = frontier.gain / (isNearHint ? HINT_SURROUNDINGS.discount : 1);
    return gain / (frontier.distance + 2 * digest.observer.now.view_radius);
  });
}

/** The next move towards the best ground that has not been in view in this episode. */
export function explore(
  { world, navigator, inputs }: SkillContext,
  frontiers?: Unexplored['targets'],
): Move | undefined {
  // Terrain shows which ground can be walked to.
  if (inputs && (navigator === inputs || world.digest.observer.senses?.terrain)) return inputs.explore();
  return (frontiers ?? listFrontiers(world))
    .values()
    .map(({ position, direction, seen_before: wasSeen }) =>
      navigator.moveTowards(position, `Exploring ${wasSeen ? 'again' : 'new ground'} to the ${direction}`),
    )
    .find(Boolean);
}
