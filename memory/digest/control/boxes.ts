import type { Position } from '../../../common/geometry.ts';
import type { Box } from '../../../protocol/maneuver.ts';

const AXES = ['x', 'y', 'z'] as const;

/** The widest separation on any axis; at most 0 if they overlap. */
export function getGap(a: Box, b: Box): number {
  return Math.max(
    Math.abs(a.center.x - b.center.x) - a.half.x - b.half.x,
    Math.abs(a.center.y - b.center.y) - a.half.y - b.half.y,
    Math.abs(a.center.z - b.center.z) - a.half.z - b.half.z,
  );
}

/** The distance between the centers, scaled so that the ellipsoids inside the boxes touch at about 1. */
export function getSeparation(a: Box, b: Box): number {
  const x = (a.center.x - b.center.x) / (a.half.x + b.half.x) || 0;
  const y = (a.center.y - b.center.y) / (a.half.y + b.half.y) || 0;
  const z = (a.center.z - b.center.z) / (a.half.z + b.half.z) || 0;
  return Math.sqrt(x * x + y * y + z * z);
}

/** The box of a body whose feet are at `point`. */
export function getBodyBox({ x, y, z }: Position, half: Position): Box {
  return { center: { x, y: y + half.y, z }, half };
}

/** The axis along which the boxes are farthest apart, relative to their sizes. */
export function getSeparatingAxis(a: Box, b: Box): (typeof AXES)[number] {
  const getRatio = (axis: (typeof AXES)[number]) =>
    Math.abs(a.center[axis] - b.center[axis]) / (a.half[axis] + b.half[axis]) || 0;
  return AXES.reduce((best, axis) => (getRatio(axis) > getRatio(best) ? axis : best));
}

export function scalePosition({ x, y, z }: Position, factor: number): Position {
  return { x: x * factor, y: y * factor, z: z * factor };
}

/** `position` after `ticks` at `velocity`. */
export function extrapolate(position: Position, velocity: Position, ticks: number): Position {
  return {
    x: position.x + velocity.x * ticks,
    y: position.y + velocity.y * ticks,
    z: position.z + velocity.z * ticks,
  };
}
