// The order in which to touch targets, where the way there and the way back may cost differently.
import { distance, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Box } from '../../protocol/maneuver.ts';
import type { EdgeCosts } from './edge-costs.ts';
import { findRoutes, type Route } from './route-search.ts';

export interface Target {
  /** Stable while the episode lasts. */
  key: string;
  box: Box;
  /** Set for a mover in view. */
  velocity?: Position;
}

const MAX_STOPS = 24;
/** In ticks: a stop that cannot be reached from the one before. */
const UNREACHABLE_COST = 1e6;
const MAX_MOVED_STOPS = 6;

/** Keeps an order until a target is added or a maneuver fails. */
export class VisitPlanner {
  #order: string[] = [];
  /** By target key: the costs from there to the others. */
  readonly #costsFrom = new Map<string, Map<string, number>>();
  readonly #knownKeys = new Set<string>();
  #lastFailure: object | undefined;

  /** The route to the next target. */
  findRoute(costs: EdgeCosts, start: Position, allTargets: readonly Target[]): Route | undefined {
    const targetsByKey = new Map(allTargets.map((target) => [target.key, target]));
    const planned = this.#order.flatMap((key) => targetsByKey.get(key) ?? []);
    const nearest = rankBy(allTargets, ({ box }) => -distance(box.center, start)).slice(0, MAX_STOPS);
    const lastFailure = costs.area.failures.at(-1);
    const [next] = planned;
    if (next && lastFailure === this.#lastFailure && nearest.every(({ key }) => this.#knownKeys.has(key))) {
      const route = findRoutes(costs, start, [next.box]).get(next.box);
      if (route) return route;
    }
    this.#lastFailure = lastFailure;
    for (const { key } of allTargets) this.#knownKeys.add(key);
    const routes = findRoutes(
      costs,
      start,
      allTargets.map(({ box }) => box),
      MAX_STOPS,
    );
    const stops = allTargets.filter(({ box }) => routes.has(box));
    this.#measure(costs, stops, routes);
    // A stop that was added later is taken to cost the same in both directions.
    const getCost = (from: Target | undefined, to: Target) =>
      from
        ? (this.#costsFrom.get(from.key)!.get(to.key) ??
          this.#costsFrom.get(to.key)!.get(from.key) ??
          UNREACHABLE_COST)
        : routes.get(to.box)!.cost;
    const order = findOrder(
      stops,
      planned.filter((target) => stops.includes(target)),
      getCost,
    );
    this.#order = order.map(({ key }) => key);
    return order[0] && routes.get(order[0].box);
  }

  /** Searches onward from each stop that is new, or that lacks a cost in either direction. */
  #measure(costs: EdgeCosts, stops: readonly Target[], routes: Map<Box, Route>): void {
    const rowsByState = new Map<number, Map<string, number>>();
    const hasCost = (from: Target, to: Target) => this.#costsFrom.get(from.key)?.has(to.key) === true;
    for (const from of stops.toSorted(
      (a, b) => Number(this.#costsFrom.has(a.key)) - Number(this.#costsFrom.has(b.key)),
    )) {
      if (this.#costsFrom.has(from.key) && stops.every((to) => hasCost(from, to) || hasCost(to, from)))
        continue;
      const { end } = routes.get(from.box)!;
      const row = rowsByState.getOrInsertComputed(costs.area.getStateKey(end), () => {
        const onward = findRoutes(
          costs,
          end,
          stops.map(({ box }) => box),
        );
        return new Map(stops.map(({ key, box }) => [key, onward.get(box)?.cost ?? UNREACHABLE_COST]));
      });
      this.#costsFrom.set(from.key, row);
    }
  }
}

/** Local search from `previous`, and from a nearest-neighbor order for each first stop. */
export function findOrder<T>(
  stops: readonly T[],
  previous: readonly T[],
  getCost: (from: T | undefined, to: T) => number,
): T[] {
  const matrix = [...stops, undefined].map((from) => stops.map((to) => getCost(from, to)));
  const getTotal = (order: number[]) =>
    order.reduce((total, to, index) => total + matrix[order[index - 1] ?? stops.length]![to]!, 0);
  const complete = (order: number[]) => {
    for (
      const open = new Set(stops.keys()).difference(new Set(order));
      open.size > 0;
      open.delete(order.at(-1)!)
    ) {
      const row = matrix[order.at(-1) ?? stops.length]!;
      order.push(open.values().reduce((a, b) => (row[b]! < row[a]! ? b : a)));
    }
    return order;
  };
  const improve = (order: number[]): number[] => {
    const total = getTotal(order);
    for (let from = 0; from < order.length; from++) {
      for (let count = 1; count <= MAX_MOVED_STOPS && from + count <= order.length; count++) {
        const [moved, rest] = [order.slice(from, from + count), order.toSpliced(from, count)];
        for (let to = 0; to <= rest.length; to++) {
          const better = [moved, moved.toReversed()]
            .map((it) => rest.toSpliced(to, 0, ...it))
            .find((it) => getTotal(it) < total - 1);
          if (better) return improve(better);
        }
      }
    }
    return order;
  };
  const greedyOrders = rankBy(
    [...stops.keys()].map((first) => complete([first])),
    (order) => -getTotal(order),
  );
  const orders = [complete(previous.map((stop) => stops.indexOf(stop))), ...greedyOrders.slice(0, 4)].map(
    improve,
  );
  return rankBy(orders, (order) => -getTotal(order))[0]!.map((index) => stops[index]!);
}
