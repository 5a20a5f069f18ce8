// The shortest route around hazards, in the ground plane. The game itself steers around obstacles.
import { closestPoint, contains, distance, type Bounds, type Position } from '../../common/geometry.ts';

export interface Circle {
  position: Position;
  radius: number;
}

/** The clearance around a hazard, as a fraction of its radius. */
const CLEARANCE = 0.3;
const CORNER_COUNT = 8;
/** Bounds the cost of a search for a route that does not exist. */
const MAX_EXPANSIONS = 200;

/** A segment may start or end within the clearance, provided that it comes no closer than its ends. */
function isBlocking({ position, radius }: Circle, from: Position, to: Position): boolean {
  const gap = distance(position, closestPoint(position, from, to));
  return (
    gap < radius * (1 + CLEARANCE) * 0.999 &&
    gap < Math.min(distance(position, from), Math.max(distance(position, to), radius)) * 0.999
  );
}

export function isSegmentClear(from: Position, to: Position, hazards: readonly Circle[]): boolean {
  return !hazards.some((hazard) => isBlocking(hazard, from, to));
}

/** The corners of a polygon that encloses the circle and its clearance. */
export function getCorners({ position, radius }: Circle, bounds?: Bounds): Position[] {
  const reach = (radius * (1 + CLEARANCE) * 1.05) / Math.cos(Math.PI / CORNER_COUNT);
  return Array.from({ length: CORNER_COUNT }, (_, index) => {
    const angle = (2 * Math.PI * index) / CORNER_COUNT;
    return {
      x: position.x + reach * Math.cos(angle),
      y: position.y,
      z: position.z + reach * Math.sin(angle),
    };
  }).filter((corner) => !bounds || contains(bounds, corner));
}

/** The first waypoint of a safe route: `target` itself if it is in a clear line, or undefined if there is none. */
export function findNextWaypoint(
  from: Position,
  target: Position,
  hazards: readonly Circle[],
  bounds?: Bounds,
): Position | undefined {
  if (hazards.some((hazard) => distance(hazard.position, target) < hazard.radius)) return undefined;
  // A* over the corners of hazards, each added only once it blocks a segment.
  const open = [{ position: from, cost: 0, estimate: 0, first: undefined as Position | undefined }];
  const corners: Position[] = [];
  const expandedHazards = new Set<Circle>();
  const closed = new Set<Position>();
  while (open.length > 0 && closed.size < MAX_EXPANSIONS) {
    const node = open.sort((a, b) => b.estimate - a.estimate).pop()!;
    if (node.position === target) return node.first ?? target;
    if (closed.has(node.position)) continue;
    closed.add(node.position);
    for (let index = -1; index < corners.length; index++) {
      const next = corners[index] ?? target;
      if (closed.has(next) || (next !== target && distance(next, from) < 0.01)) continue;
      const blocking = hazards.filter((hazard) => isBlocking(hazard, node.position, next));
      if (blocking.length === 0) {
        const cost = node.cost + distance(node.position, next);
        open.push({
          position: next,
          cost,
          estimate: cost + distance(next, target),
          first: node.first ?? next,
        });
      }
      for (const hazard of blocking.filter((other) => !expandedHazards.has(other))) {
        expandedHazards.add(hazard);
        corners.push(...getCorners(hazard, bounds));
      }
    }
  }
  return undefined;
}
