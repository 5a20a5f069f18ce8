// The order in which to visit known resources.
import { distance, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import { countOf, type Counts } from '../../protocol/world.ts';

/** A beam search: this many tours are kept at each depth, and each is extended to its nearest few stops. */
const BEAM_WIDTH = 150;
const BRANCH_COUNT = 6;
const MAX_STOPS = 16;

export interface Stop {
  type: string;
  position: Position;
  count: number;
}

/** Stops and types are indexes. */
interface Tour {
  first: number;
  last: number;
  /** A bit for each stop. */
  visited: bigint;
  /** By type. */
  missing: number[];
  cost: number;
}

/** The first stop of the shortest tour that collects as much of `counts` as `places` hold. */
export function findFirstStop<T extends Stop>(
  from: Position,
  counts: Counts,
  places: readonly T[],
  getMissCost: (place: T) => number,
): T | undefined {
  const types = [...new Set(places.map(({ type }) => type))];
  const stops = places.map((place, index) => ({
    index,
    bit: 1n << BigInt(index),
    type: types.indexOf(place.type),
    count: place.count,
    missCost: getMissCost(place),
  }));
  // Nearest first, from each stop and lastly from the start.
  const legs = [...places.map(({ position }) => position), from].map((origin) =>
    rankBy(
      stops.map((stop) => ({ stop, length: distance(origin, places[stop.index]!.position) })),
      ({ length }) => -length,
    ),
  );
  const listUsefulLegs = ({ last, visited, missing }: Tour) =>
    legs[last]!.filter(({ stop }) => missing[stop.type]! > 0 && !(visited & stop.bit));

  const missing = types.map((type) => countOf(counts, type));
  const start = { first: -1, last: places.length, visited: 0n, missing, cost: 0 };
  let open = [{ tour: start, onward: listUsefulLegs(start) }];
  let best: Tour | undefined;
  for (let depth = 1; open.length > 0; depth++) {
    // Of the tours that have the same stops and end at the same one, only the shortest can be best.
    const shortest = new Map<bigint, Tour>();
    for (const { tour, onward } of open) {
      for (const { stop, length } of onward.slice(0, BRANCH_COUNT)) {
        const visited = tour.visited | stop.bit;
        const key = visited * BigInt(places.length) + BigInt(stop.index);
        const cost = tour.cost + length + stop.missCost;
        if (cost >= Math.min(shortest.get(key)?.cost ?? Infinity, best?.cost ?? Infinity)) continue;
        shortest.set(key, {
          first: depth === 1 ? stop.index : tour.first,
          last: stop.index,
          visited,
          missing: tour.missing.with(stop.type, tour.missing[stop.type]! - stop.count),
          cost,
        });
      }
    }
    const extended = Array.from(shortest.values(), (tour) => ({ tour, onward: listUsefulLegs(tour) }));
    for (const { tour, onward } of extended) {
      if ((onward.length === 0 || depth === MAX_STOPS) && tour.cost < (best?.cost ?? Infinity)) best = tour;
    }
    const unfinished = extended.filter(({ onward }) => onward.length > 0 && depth < MAX_STOPS);
    open = rankBy(unfinished, ({ tour, onward }) => -tour.cost - estimateRest(tour, onward)).slice(
      0,
      BEAM_WIDTH,
    );
  }
  return best && places[best.first];
}

/** A lower bound: the tour must at least reach the farthest of the nearest stops that hold all it lacks. */
function estimateRest(
  { missing }: Tour,
  onward: { stop: { type: number; count: number }; length: number }[],
): number {
  const uncovered = [...missing];
  let radius = 0;
  for (const { stop, length } of onward) {
    if (uncovered[stop.type]! <= 0) continue;
    uncovered[stop.type]! -= stop.count;
    radius = length;
  }
  return radius;
}
