// Shortest paths over learned and predicted maneuvers. A prediction is made only when its edge is the cheapest left.
import FlatQueue from 'flatqueue';
import { distance, groundDistance, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Box, Maneuver } from '../../protocol/maneuver.ts';
import type { EdgeCosts, Leg } from './edge-costs.ts';
import type { Dynamics } from './motion.ts';
import { MAX_DROP } from './prediction.ts';

export interface Route {
  /** Undefined if the start itself is the goal. */
  first: Maneuver | undefined;
  end: Position;
  /** In ticks, with penalties. */
  cost: number;
}

interface Entry {
  route: Route;
  /** The next leg is predicted when the entry is taken from the queue. */
  pending?: { target: Position } | { via: Box };
  /** Set if the route ends by touching this target. */
  touched?: Box;
}

/** Bound the cost of one decision, whatever the size of the map. */
const MAX_NODES = 1500;
const MAX_ROUTE_SECONDS = 45;
/** In cells. */
const RANGE = { min: 2, max: 7 };
const MAX_LANDINGS = 3;

/** How far and how high one maneuver can go. */
export function getReach({ model, metrics }: Dynamics): { range: number; height: number } {
  const { jump, gravity, speed } = model;
  const { cellSize, hasGravity } = metrics;
  const speeds = hasGravity && jump ? [jump.speed, jump.airSpeed] : [0, 0];
  const getSum = (getValue: (launch: number) => number) =>
    (getValue(speeds[0]!) + getValue(speeds[1]!)) / gravity.rising || 0;
  const range = Math.min(
    Math.max(speed * getSum((launch) => 2 * launch), RANGE.min * cellSize),
    RANGE.max * cellSize,
  );
  return { range, height: getSum((launch) => launch ** 2 / 2) + cellSize / 3 };
}

/**
 * Yields the cheapest route to each state and to each of `targets`, cheapest first. With one target, the order
 * also counts the distance left, and only that target's route is certain to be the cheapest.
 */
export function* searchRoutes(costs: EdgeCosts, start: Position, targets: readonly Box[]): Generator<Entry> {
  const { area, dynamics } = costs;
  const { surfaces, model, metrics } = dynamics;
  const { range, height } = getReach(dynamics);
  const depth = MAX_DROP * area.cellSize;
  const maxCost = MAX_ROUTE_SECONDS * metrics.ticksPerSecond;
  const getTravelTicks = (from: Position, to: Position, slack: number) =>
    Math.max(groundDistance(from, to) - slack, 0) / model.speed;
  const estimate = (point: Position) =>
    targets.length === 1 ? getTravelTicks(point, targets[0]!.center, area.cellSize + targets[0]!.half.x) : 0;
  const queue = new FlatQueue<Entry>();
  const settledKeys = new Set<number>();
  const openTargets = new Set(targets);
  const pushLeg = ({ first, cost }: Route, leg: Leg | undefined, touched?: Box) => {
    if (!leg || cost + leg.cost > maxCost) return;
    const route = { first: first ?? leg.maneuver, end: leg.end, cost: cost + leg.cost };
    queue.push({ route, touched }, route.cost + (touched ? 0 : estimate(leg.end)));
  };
  const landingsByTarget = new Map<Box, Position[]>();
  const listLandings = (via: Box) =>
    landingsByTarget.getOrInsertComputed(via, () => {
      const { center } = via;
      const nodes = surfaces.listNodes(center, range, center.y + via.half.y, center.y - depth);
      return rankBy(nodes, (node) => -groundDistance(node, center) - (center.y - node.y) / 3).slice(
        0,
        MAX_LANDINGS,
      );
    });

  queue.push({ route: { first: undefined, end: start, cost: 0 } }, 0);
  for (let entry = queue.pop(); entry && settledKeys.size < MAX_NODES; entry = queue.pop()) {
    const { route, pending, touched } = entry;
    const from = route.end;
    if (pending && 'target' in pending) {
      if (!settledKeys.has(area.getStateKey(pending.target)))
        pushLeg(route, costs.predictLeg(from, pending.target));
    } else if (pending) {
      const { via } = pending;
      if (!openTargets.has(via)) continue;
      for (const landing of [...listLandings(via), from])
        pushLeg(route, costs.predictLeg(from, landing, via), via);
    } else if (touched) {
      if (openTargets.delete(touched)) yield entry;
    } else if (!settledKeys.has(area.getStateKey(from))) {
      settledKeys.add(area.getStateKey(from));
      yield entry;
      const nearTargets = [...openTargets].filter(
        ({ center, half }) =>
          groundDistance(from, center) <= range + half.x &&
          center.y - half.y <= from.y + height + 2 * metrics.half.y &&
          center.y >= from.y - depth,
      );
      for (const leg of costs.listLearnedLegs(from)) {
        const { via } = leg.maneuver;
        pushLeg(route, leg);
        const target =
          leg.hasTouched &&
          nearTargets.find(({ center }) => distance(center, via!.center) < area.cellSize / 3);
        if (target)
          pushLeg(
            route,
            { ...leg, maneuver: { ...leg.maneuver, via: { ...target, center: via!.center } } },
            target,
          );
      }
      for (const target of surfaces.listNodes(from, range, from.y + height, from.y - depth))
        if (!settledKeys.has(area.getStateKey(target)))
          queue.push(
            { route, pending: { target } },
            route.cost + getTravelTicks(from, target, 0) + estimate(target),
          );
      for (const via of nearTargets)
        queue.push(
          { route, pending: { via } },
          route.cost + getTravelTicks(from, via.center, via.half.x + metrics.half.x),
        );
    }
  }
}

/** The cheapest route to each of `targets` that has one, up to the `count` cheapest. */
export function findRoutes(
  costs: EdgeCosts,
  start: Position,
  targets: readonly Box[],
  count = Infinity,
): Map<Box, Route> {
  const entries = searchRoutes(costs, start, targets).filter(({ touched }) => touched !== undefined);
  return new Map(
    entries.take(Math.min(targets.length, count)).map(({ touched, route }) => [touched!, route]),
  );
}
