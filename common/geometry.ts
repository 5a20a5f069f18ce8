import { z } from 'zod';

/** A point in the game. The ground is the x-z plane: north is -z, east is +x. */
export const positionSchema = z.object({ x: z.number(), y: z.number().default(0), z: z.number() });
export type Position = z.infer<typeof positionSchema>;

export const boundsSchema = z
  .object({ min: positionSchema, max: positionSchema })
  .refine(({ min, max }) => min.x < max.x && min.z < max.z, 'the bounds must enclose some ground');
export type Bounds = z.infer<typeof boundsSchema>;

/** The x or z at which a map was found to end, on the sides where it was. */
export const edgesSchema = z.partialRecord(z.enum(['north', 'east', 'south', 'west']), z.number());
export type Edges = z.infer<typeof edgesSchema>;

export const ORIGIN: Position = { x: 0, y: 0, z: 0 };

/** How a 2D game is seen. In a side view, +x is right and +z is down. */
export const perspectiveSchema = z.enum(['top_down', 'side_view']);
export type Perspective = z.infer<typeof perspectiveSchema>;

/** What is needed to name a position in words. */
export interface MapFrame {
  bounds?: Bounds;
  /** What has been seen of a map that has no bounds, and whose origin may be anywhere. */
  extent?: Bounds;
  perspective?: Perspective;
}

/** Ignores height if a point has no `y`. */
export function distance(a: Position, b: Position): number {
  const x = a.x - b.x;
  const y = a.y - b.y || 0;
  const z = a.z - b.z;
  // `** 2` is a call to `pow`, and this runs for each object in each tick.
  return Math.sqrt(x * x + y * y + z * z);
}

/** The distance in the x-z plane. */
export function groundDistance(a: Position, b: Position): number {
  const x = a.x - b.x;
  const z = a.z - b.z;
  return Math.sqrt(x * x + z * z);
}

export function getHeightDifference(a: Position, b: Position, perspective: Perspective | undefined): number {
  return Math.abs(perspective === 'side_view' ? a.z - b.z : a.y - b.y);
}

/** The cosine of the angle at `origin` between the directions to `a` and `b`; 0 if one is undefined. */
export function getCosine(origin: Position, a: Position, b: Position): number {
  const toA = distance(origin, a);
  const toB = distance(origin, b);
  const between = distance(a, b);
  return toA * toB === 0 ? 0 : (toA * toA + toB * toB - between * between) / (2 * toA * toB);
}

export function lerp(a: Position, b: Position, fraction: number): Position {
  return {
    x: a.x + (b.x - a.x) * fraction,
    y: a.y + (b.y - a.y) * fraction,
    z: a.z + (b.z - a.z) * fraction,
  };
}

/** The point nearest to `point` on the way from `from` to `to`. */
export function closestPoint(point: Position, from: Position, to: Position): Position {
  const along =
    (point.x - from.x) * (to.x - from.x) +
    ((point.y - from.y) * (to.y - from.y) || 0) +
    (point.z - from.z) * (to.z - from.z);
  return lerp(from, to, Math.min(Math.max(along / (distance(from, to) ** 2 || 1), 0), 1));
}

export function nearest<T extends { position: Position }>(
  items: Iterable<T>,
  point: Position,
): T | undefined {
  let best: T | undefined;
  let bestDistance = Infinity;
  for (const item of items) {
    const itemDistance = distance(item.position, point);
    if (best && !(itemDistance < bestDistance)) continue;
    best = item;
    bestDistance = itemDistance;
  }
  return best;
}

export function contains({ min, max }: Bounds, { x, z }: Position): boolean {
  return x >= min.x && x <= max.x && z >= min.z && z <= max.z;
}

export const COMPASS = [
  'north',
  'north-east',
  'east',
  'south-east',
  'south',
  'south-west',
  'west',
  'north-west',
];

const SIDE_DIRECTIONS = [
  'above',
  'above right',
  'right',
  'below right',
  'below',
  'below left',
  'left',
  'above left',
];
const SIDE_REGIONS = [
  'top',
  'upper right',
  'right',
  'lower right',
  'bottom',
  'lower left',
  'left',
  'upper left',
];

/** Clockwise from -z, between -4 and 4. */
function getOctant(from: Position, to: Position): number {
  return Math.round(Math.atan2(to.x - from.x, from.z - to.z) / (Math.PI / 4));
}

export function getDirection(from: Position, to: Position, perspective?: Perspective): string {
  if (Math.abs(to.y - from.y) > 2 * groundDistance(from, to)) return to.y > from.y ? 'above' : 'below';
  return (perspective === 'side_view' ? SIDE_DIRECTIONS : COMPASS).at(getOctant(from, to))!;
}

/** Names the part of the map that contains `point`, such as "north-east", "upper left" or "centre". */
export function getRegion(point: Position, { extent, bounds = extent, perspective }: MapFrame): string {
  const centre = bounds ? lerp(bounds.min, bounds.max, 0.5) : ORIGIN;
  if (bounds && groundDistance(centre, point) < groundDistance(bounds.min, bounds.max) / 10) return 'centre';
  return (perspective === 'side_view' ? SIDE_REGIONS : COMPASS).at(getOctant(centre, point))!;
}

export function round(value: number, digits = 2): number {
  // Adding zero turns -0 into 0, which JSON would do anyway.
  return Math.round(value * 10 ** digits) / 10 ** digits + 0;
}

export function roundPosition({ x, y, z }: Position): Position {
  return { x: round(x), y: round(y), z: round(z) };
}

/** Omits `y` when it is 0, as in every 2D game. */
export function formatPosition({ x, y, z }: Position): string {
  return `(x=${round(x, 1)}, ${round(y, 1) ? `y=${round(y, 1)}, ` : ''}z=${round(z, 1)})`;
}

/** The smallest ground rectangle that contains every point added. */
export class BoundingBox {
  readonly #min = { x: Infinity, y: 0, z: Infinity };
  readonly #max = { x: -Infinity, y: 0, z: -Infinity };

  add({ x, z }: Position): void {
    Object.assign(this.#min, { x: Math.min(this.#min.x, x), z: Math.min(this.#min.z, z) });
    Object.assign(this.#max, { x: Math.max(this.#max.x, x), z: Math.max(this.#max.z, z) });
  }

  /** The minimum and maximum corner; none while it is empty. */
  listCorners(): Position[] {
    return this.#min.x === Infinity ? [] : [this.#min, this.#max];
  }
}
