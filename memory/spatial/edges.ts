// Where a map ends, for games that give no bounds. A failed action may report an edge that it met.
import type { Edges, Position } from '../../common/geometry.ts';
import type { EpisodeDigest } from '../digest/digest.ts';

const SIDES = ['north', 'east', 'south', 'west'] as const;

/** How far a point lies beyond one edge; negative inside it, or if that edge is unknown. */
function getOvershoot(edges: Edges, side: keyof Edges, { x, z }: Position): number {
  const edge = edges[side];
  if (edge === undefined) return -Infinity;
  return { north: edge - z, east: x - edge, south: z - edge, west: edge - x }[side];
}

export function isWithinEdges(edges: Edges, point: Position): boolean {
  return SIDES.every((side) => getOvershoot(edges, side, point) <= 0);
}

/** Adds this episode's edges, and drops any that the agent has walked or seen past. */
export function mergeEdges(known: Edges | undefined, digest: EpisodeDigest): Edges | undefined {
  const edges = { ...known, ...digest.edges };
  const sides = SIDES.filter((side) => edges[side] !== undefined);
  if (sides.length === 0) return undefined;
  const corners = [...digest.history.extent.listCorners(), ...digest.objects.extent.listCorners()];
  const holding = sides.filter((side) =>
    corners.every((it) => getOvershoot(edges, side, it) < digest.scale / 2),
  );
  return Object.fromEntries(holding.map((side) => [side, edges[side]]));
}
