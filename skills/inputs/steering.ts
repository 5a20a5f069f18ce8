// The controls that carry out a maneuver. Play and prediction share them, so a prediction is of what will be done.
import { groundDistance, type Position } from '../../common/geometry.ts';
import type { BodyState } from '../../memory/digest/control/body.ts';
import { toCameraFrame } from '../../memory/digest/control/input-samples.ts';
import { getCoastPoint, type ManeuverProgress } from '../../memory/digest/control/maneuver-progress.ts';
import type { InputModel } from '../../memory/effects/model.ts';
import { canJumpInAir, getLag, STEP_HEIGHT, type Controls, type Dynamics, type Heading } from './motion.ts';

/** A walk that is blocked for this long jumps, since terrain is too coarse to show every step. */
const BLOCKED_SECONDS = 0.15;
/** In cells: a platform may end this much before the last cell in which its height was sampled. */
const EDGE_UNCERTAINTY = 0.4;
/** Inputs within this cosine of a right angle are combined. */
const MAX_COMBINED_COSINE = 0.5;

/** Whether the body moves along one line only, as a paddle does. */
export function isConfinedToLine({ model, metrics }: Dynamics): boolean {
  const [first] = model.moves;
  return (
    !metrics.hasGravity &&
    model.moves.every(({ x, z }) => Math.abs(x * first!.x + z * first!.z) > MAX_COMBINED_COSINE)
  );
}

/** Each moving input, and each pair at right angles. */
export function listHeadings({ moves }: InputModel, camera: Position | undefined): Heading[] {
  const pairs = moves.flatMap((a, index) =>
    moves
      .slice(index + 1)
      .filter((b) => Math.abs(a.x * b.x + a.z * b.z) < MAX_COMBINED_COSINE)
      .map((b) => [a, b]),
  );
  // The inverse of a rotation is the rotation by the mirrored direction.
  const inverse = camera && { ...camera, x: -camera.x };
  return [...moves.map((move) => [move]), ...pairs].map((combined) => {
    const [x, z] = [combined[0]!.x + (combined[1]?.x ?? 0), combined[0]!.z + (combined[1]?.z ?? 0)];
    const length = Math.hypot(x, z);
    return {
      ...toCameraFrame({ x: x / length, y: 0, z: z / length }, inverse),
      inputs: combined.map(({ input }) => input),
    };
  });
}

export function getControls(dynamics: Dynamics, progress: ManeuverProgress, body: BodyState): Controls {
  const { pattern, target, via } = progress.maneuver;
  const { model, metrics } = dynamics;
  const hasMissed =
    via !== undefined &&
    !body.isGrounded &&
    body.velocity.y < 0 &&
    body.point.y + 2 * metrics.half.y < via.center.y - via.half.y &&
    !canJumpInAir(dynamics, body);
  const isForVia = !progress.hasTouched && !hasMissed;
  const aim = isForVia ? via!.center : target;
  const aimHeight = isForVia ? aim.y - 2 * metrics.half.y : aim.y;
  let heading = findHeading(dynamics, body, aim);
  if (!metrics.hasGravity || !model.jump) return { heading };
  if (heading && pattern !== 'walk' && pattern !== 'leap' && isUnderLedge(dynamics, body, heading, aimHeight))
    heading = undefined;
  if (shouldJump(dynamics, progress, body, isForVia ? Math.max(aimHeight, target.y) : target.y))
    return { heading, jump: 'press' };
  return { heading, jump: !body.isGrounded && body.velocity.y > 0 ? 'hold' : undefined };
}

/** None if the body would coast to `aim` by itself. */
function findHeading(dynamics: Dynamics, body: BodyState, aim: Position): Heading | undefined {
  const { model, headings, stepTicks } = dynamics;
  const coast = getCoastPoint(body, getLag(dynamics, body));
  const [x, z] = [aim.x - coast.x, aim.z - coast.z];
  let best: Heading | undefined;
  let bestProgress = (model.speed * stepTicks) / 2;
  for (const heading of headings) {
    const progress = heading.x * x + heading.z * z;
    if (progress > bestProgress) [best, bestProgress] = [heading, progress];
  }
  return best;
}

/** Whether going on would take the body under or against something that it must first rise above. */
function isUnderLedge(
  { surfaces, metrics, model, stepTicks }: Dynamics,
  body: BodyState,
  heading: Heading,
  height: number,
): boolean {
  const { cellSize, half, isSideView } = metrics;
  const coast = getCoastPoint(body, model.lag);
  // A sampled height may reach half a cell beyond its own.
  const reach = half.x + model.speed * stepTicks + (isSideView ? 0 : cellSize / 4);
  const [x, z] = [coast.x + heading.x * reach, coast.z + heading.z * reach];
  // A coarse cell may hold both a wall and the ground that the body is on.
  if (surfaces.isSolid(body.point.x, body.point.y + STEP_HEIGHT * cellSize, body.point.z)) return false;
  if (isSideView && body.point.y + 2 * half.y > height - cellSize / 2) return false;
  for (let y = body.point.y + STEP_HEIGHT * cellSize; y < height; y += cellSize / 2)
    if (surfaces.isSolid(x, y, z)) return true;
  return false;
}

/** `height` is the least that the feet must not fall below. */
function shouldJump(
  dynamics: Dynamics,
  progress: ManeuverProgress,
  body: BodyState,
  height: number,
): boolean {
  const { model, metrics, surfaces, stepTicks } = dynamics;
  const { pattern, target } = progress.maneuver;
  const { point, velocity } = body;
  const step = STEP_HEIGHT * metrics.cellSize;
  if (body.isGrounded) {
    const isBlocked = progress.stalledTicks >= BLOCKED_SECONDS * metrics.ticksPerSecond + model.lag;
    if (pattern !== 'leap') return pattern !== 'walk' || isBlocked;
    const marginTicks = metrics.isSideView ? 0 : (EDGE_UNCERTAINTY * metrics.cellSize) / model.speed;
    const ahead = getCoastPoint(body, 1.5 * stepTicks + marginTicks);
    return isBlocked || surfaces.findFloor(ahead.x, ahead.z, point.y + step, point.y - step) === undefined;
  }
  if (velocity.y > (model.gravity.rising * stepTicks) / 2) return false;
  // Feet may rest a little below the floor that terrain shows.
  const floor = surfaces.findFloor(point.x, point.z, point.y + 1.5 * step, point.y - step);
  if (floor !== undefined && floor >= height - step && pattern !== 'double') return false;
  // A jump just past an edge may have counted as one from the ground, so a last press is always worth a try.
  if (!canJumpInAir(dynamics, body))
    return velocity.y < 0 && point.y < target.y - step / 3 && pattern !== 'walk';
  if (pattern === 'double') return true;
  const nextHeight = point.y + 1.5 * velocity.y * stepTicks;
  if (nextHeight >= height - (pattern === 'walk' ? step : 0)) return false;
  if (height > target.y + step) return true;
  const coast = getCoastPoint(body, stepTicks);
  const hasFloor = surfaces.findFloor(coast.x, coast.z, point.y + step / 3, target.y - step) !== undefined;
  return !hasFloor && (point.y < target.y || groundDistance(coast, target) > metrics.cellSize / 2);
}
