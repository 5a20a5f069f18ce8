// Where a body that has only inputs explores next.
import { rankBy } from '../../common/lists.ts';
import { distance, groundDistance, type Position } from '../../common/geometry.ts';
import type { Box, Maneuver, Pattern } from '../../protocol/maneuver.ts';
import type { EdgeCosts } from './edge-costs.ts';
import { meetsHazard } from './prediction.ts';
import { getReach, searchRoutes, type Route } from './route-search.ts';

/** In cells: the side of a block that counts as explored once the body has stood in it. */
const BLOCK_SIDE = { coarse: 4, fine: 2 };
/** In seconds: a blind maneuver is dropped once similar ones have failed this much. */
const MAX_BLIND_PENALTY = 2.5;
/** In seconds: new ground that costs more comes after blind tries at known targets. */
const MAX_SAFE_COST = 12;

/**
 * In order: the ground nearest to each of `unreached`, ground never stood on and blind tries at `unreached`; then, if it `isThorough`, ground not yet
 * stood on in this episode and any untried maneuver. The blind tries find what the terrain does not show.
 */
export function findExploringManeuver(
  costs: EdgeCosts,
  start: Position,
  visited: readonly Position[],
  unreached: readonly Box[],
  isThorough: boolean,
): Maneuver | undefined {
  const { area, dynamics } = costs;
  const { model, metrics, headings, surfaces } = dynamics;
  const { range, height } = getReach(dynamics);
  const search = searchRoutes(costs, start, []);
  const routes: Route[] = [];
  function* listRoutes(): Generator<Route> {
    yield* routes;
    for (let next = search.next(); !next.done; next = search.next())
      yield routes[routes.push(next.value.route) - 1]!;
  }
  const findNewGround = (points: Iterable<Position>, side: number, maxSeconds = Infinity) => {
    const getKey = ({ x, y, z }: Position) =>
      [area.getColumn(x), area.getLevel(y), area.getRow(z)].map((value) => Math.floor(value / side)).join();
    const keys = new Set(Iterator.from(points).map(getKey));
    const route = listRoutes().find(
      ({ first, end }) => first && !keys.has(getKey(end)) && !surfaces.isUnstable(end),
    );
    return route && route.cost <= maxSeconds * metrics.ticksPerSecond ? route.first : undefined;
  };
  const jumps: Pattern[] = model.jump?.airSpeed ? ['double', 'leap'] : ['jump', 'leap'];
  const patterns: Pattern[] = metrics.hasGravity && model.jump ? ['walk', ...jumps] : ['walk'];
  const findUntried = (listAims: (from: Position) => Pick<Maneuver, 'target' | 'via'>[]) => {
    for (const { first, end: from } of listRoutes()) {
      const untried = listAims(from)
        .filter(({ target }) => !surfaces.isVoid(target))
        .flatMap((aim) => patterns.map((pattern): Maneuver => ({ ...aim, pattern, from, lag: model.lag })))
        .filter(
          ({ pattern, via }) =>
            pattern !== 'walk' || !via || via.center.y - via.half.y < from.y + 2 * metrics.half.y,
        )
        .find(
          (it) =>
            !costs.wasTaken(it) &&
            !meetsHazard(dynamics, it, costs.hazards) &&
            costs.getFailurePenalty(it) < MAX_BLIND_PENALTY * metrics.ticksPerSecond,
        );
      if (untried) return first ?? untried;
    }
    return undefined;
  };
  // The way to a target may begin just beyond the terrain that has been in view.
  const findNearestApproach = ({ center }: Box) => {
    const stable = listRoutes().filter(({ end }) => !surfaces.isUnstable(end));
    const [route] = rankBy([...stable], ({ end }) => -distance(end, center));
    const isNew = route && !everVisited.some((point) => distance(point, route.end) < area.cellSize / 2);
    return isNew && route.cost <= MAX_SAFE_COST * metrics.ticksPerSecond ? route.first : undefined;
  };
  const everVisited = [...area.footholds.values(), ...visited];
  return (
    unreached
      .values()
      .filter(({ center }) => !surfaces.isKnownAround(center, range))
      .map(findNearestApproach)
      .find(Boolean) ??
    findNewGround(everVisited, BLOCK_SIDE.coarse, MAX_SAFE_COST) ??
    findNewGround(everVisited, BLOCK_SIDE.fine, MAX_SAFE_COST) ??
    findUntried((from) =>
      unreached
        .filter(
          ({ center, half }) =>
            groundDistance(from, center) <= range &&
            center.y - half.y <= from.y + height + 2 * metrics.half.y,
        )
        .map((via) => ({
          via,
          target: { ...via.center, y: Math.min(via.center.y - via.half.y, from.y + height) },
        })),
    ) ??
    (isThorough
      ? (findNewGround(everVisited, BLOCK_SIDE.fine) ??
        findNewGround(visited, BLOCK_SIDE.coarse, MAX_SAFE_COST) ??
        findUntried((from) =>
          headings.map(({ x, z }) => ({
            target: { x: from.x + x * range, y: from.y, z: from.z + z * range },
          })),
        ))
      : undefined)
  );
}
