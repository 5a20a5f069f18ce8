// Predicts the body's motion from the learned effects of its inputs. It knows no rule of any game.
import type { BodyMetrics, BodyState } from '../../memory/digest/control/body.ts';
import type { InputModel } from '../../memory/effects/model.ts';
import type { Surfaces } from './surfaces.ts';

/** A direction on the ground, and the inputs that give it. */
export interface Heading {
  x: number;
  z: number;
  inputs: string[];
}

export interface Controls {
  heading?: Heading;
  jump?: 'press' | 'hold';
}

/** All that predicting and steering need. */
export interface Dynamics {
  model: InputModel;
  metrics: BodyMetrics;
  surfaces: Surfaces;
  headings: Heading[];
  /** The ticks of one input action. */
  stepTicks: number;
}

/** In cells: a body walks over a step this high, and stands this far into the floor. */
export const STEP_HEIGHT = 0.3;
const FLOOR_TOLERANCE = 0.05;
/** The fraction of its box that a shape fills at a corner. */
const SHAPE_WIDTH = 0.8;

export function copyBodyState({ point, velocity, isGrounded, airJumpCount }: BodyState): BodyState {
  return { point: { ...point }, velocity: { ...velocity }, isGrounded, airJumpCount };
}

export function canJumpInAir({ model }: Dynamics, body: BodyState): boolean {
  return body.airJumpCount === 0 && (model.jump?.airSpeed ?? 0) > 0;
}

export function getLag({ model }: Dynamics, { isGrounded }: BodyState): number {
  return isGrounded ? model.lag : model.airLag;
}

/** Advances `body` in place by one step. */
export function stepBody(dynamics: Dynamics, body: BodyState, { heading, jump }: Controls): void {
  const { model, metrics, stepTicks } = dynamics;
  const { point, velocity } = body;
  const lag = getLag(dynamics, body);
  const response = lag > 0 ? 1 - Math.exp(-stepTicks / lag) : 1;
  for (const axis of ['x', 'z'] as const) {
    const goal = (heading?.[axis] ?? 0) * model.speed;
    const step = goal * stepTicks + (velocity[axis] - goal) * lag * response;
    velocity[axis] += (goal - velocity[axis]) * response;
    if (step === 0) continue;
    const lead = step + Math.sign(step) * metrics.half[axis];
    if (isBlocked(dynamics, body, axis === 'x' ? lead : 0, axis === 'z' ? lead : 0)) velocity[axis] = 0;
    else point[axis] += step;
  }
  if (!metrics.hasGravity) return;
  if (jump === 'press' && model.jump && (body.isGrounded || canJumpInAir(dynamics, body))) {
    velocity.y = body.isGrounded ? model.jump.speed : model.jump.airSpeed;
    body.airJumpCount += Number(!body.isGrounded);
    body.isGrounded = false;
  }
  stepVertically(dynamics, body);
}

function isBlocked(
  { surfaces, metrics }: Dynamics,
  { point, isGrounded }: BodyState,
  dx: number,
  dz: number,
): boolean {
  const { cellSize, half, hasGravity } = metrics;
  const [x, z] = [point.x + dx, point.z + dz];
  if (!hasGravity) {
    const [sideX, sideZ] = dx === 0 ? [SHAPE_WIDTH * half.x, 0] : [0, SHAPE_WIDTH * half.z];
    return [-1, 1].some((sign) => surfaces.isSolid(x + sign * sideX, point.y + half.y, z + sign * sideZ));
  }
  const clearance = (isGrounded ? STEP_HEIGHT : FLOOR_TOLERANCE) * cellSize;
  return surfaces.isSolid(x, point.y + clearance, z) || surfaces.isSolid(x, point.y + 1.9 * half.y, z);
}

function stepVertically({ model, metrics, surfaces, stepTicks }: Dynamics, body: BodyState): void {
  const { point, velocity } = body;
  const { x, y, z } = point;
  const { cellSize, half } = metrics;
  let floor: number | undefined;
  if (body.isGrounded)
    floor = surfaces.findFloor(x, z, y + STEP_HEIGHT * cellSize, y - STEP_HEIGHT * cellSize);
  if (floor === undefined) {
    const gravity = velocity.y > 0 ? model.gravity.rising : model.gravity.falling;
    const step = velocity.y * stepTicks - (gravity * stepTicks ** 2) / 2;
    const head = y + step + 2 * half.y;
    const width = SHAPE_WIDTH * half.x;
    if (step > 0 && (surfaces.isSolid(x - width, head, z) || surfaces.isSolid(x + width, head, z)))
      velocity.y = 0;
    else {
      velocity.y -= gravity * stepTicks;
      point.y += step;
    }
    if (step < 0) floor = surfaces.findFloor(x, z, y + FLOOR_TOLERANCE * cellSize, point.y);
  }
  body.isGrounded = floor !== undefined;
  if (floor === undefined) return;
  point.y = floor;
  velocity.y = 0;
  body.airJumpCount = 0;
}
