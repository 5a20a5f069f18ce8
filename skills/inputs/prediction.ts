import { ORIGIN, type Position } from '../../common/geometry.ts';
import { getBodyBox, getGap } from '../../memory/digest/control/boxes.ts';
import { isNearTarget, ManeuverProgress } from '../../memory/digest/control/maneuver-progress.ts';
import type { Box, Maneuver } from '../../protocol/maneuver.ts';
import { copyBodyState, stepBody, type Dynamics } from './motion.ts';
import { getControls } from './steering.ts';

export interface Prediction {
  ticks: number;
  end: Position;
  /** Whether no floor is known below some part of the path. */
  crossesVoid: boolean;
  /** It lands as intended, and passes near its `via` without touching it. */
  isNearMiss: boolean;
}

/** In cells. */
export const MAX_DROP = 10;
const HAZARD_MARGIN = 0.1;
const MAX_NEAR_MISS = 0.4;
/** A prediction must end within this fraction of what counts as arrival in play. */
const ARRIVAL_STRICTNESS = { walk: 0.6, jump: 0.8 };

/** Advances a body from rest, and yields it after each step, until it is `dropCells` below both ends. */
function* simulate(dynamics: Dynamics, maneuver: Maneuver, dropCells: number) {
  const { metrics, stepTicks } = dynamics;
  const { from, target } = maneuver;
  const body = copyBodyState({ point: from, velocity: ORIGIN, isGrounded: true, airJumpCount: 0 });
  const progress = new ManeuverProgress(maneuver, metrics, from);
  const lowest = Math.min(from.y, target.y) - dropCells * metrics.cellSize;
  while (!progress.isOver && body.point.y >= lowest) {
    const controls = getControls(dynamics, progress, body);
    stepBody(dynamics, body, controls);
    progress.update({ ...body, point: { ...body.point } }, stepTicks);
    yield { body, progress, controls };
  }
}

function touchesHazard({ metrics }: Dynamics, point: Position, hazards: readonly Box[]): boolean {
  return hazards.some(
    (hazard) => getGap(getBodyBox(point, metrics.half), hazard) <= HAZARD_MARGIN * metrics.cellSize,
  );
}

export function meetsHazard(dynamics: Dynamics, maneuver: Maneuver, hazards: readonly Box[]): boolean {
  return (
    hazards.length > 0 &&
    simulate(dynamics, maneuver, MAX_DROP).some(({ body }) => touchesHazard(dynamics, body.point, hazards))
  );
}

/** Returns undefined unless the maneuver, begun at rest, is expected to arrive and to touch no hazard. */
export function predictManeuver(
  dynamics: Dynamics,
  maneuver: Maneuver,
  hazards: readonly Box[],
): Prediction | undefined {
  const { metrics, surfaces, stepTicks } = dynamics;
  const { cellSize, half } = metrics;
  const { pattern, target, via } = maneuver;
  const isWalk = pattern === 'walk';
  let crossesVoid = false;
  let minGap = Infinity;
  for (const { body, progress, controls } of simulate(dynamics, maneuver, 1)) {
    const { point, isGrounded } = body;
    // A walk jumps only to save itself.
    if ((isWalk && controls.jump === 'press') || touchesHazard(dynamics, point, hazards)) break;
    if (via) minGap = Math.min(minGap, getGap(getBodyBox(point, half), via));
    crossesVoid ||=
      !isGrounded &&
      surfaces.findFloor(point.x, point.z, point.y, point.y - MAX_DROP * cellSize) === undefined;
    if (!progress.isOver) continue;
    const hasArrived =
      (via && isWalk) || isNearTarget(point, target, cellSize * ARRIVAL_STRICTNESS[isWalk ? 'walk' : 'jump']);
    const isStalled = progress.stalledTicks > 2 * stepTicks;
    const isNearMiss = !progress.hasTouched && !isWalk && minGap < MAX_NEAR_MISS * cellSize;
    if ((progress.hasTouched || isNearMiss) && hasArrived && isGrounded && !isStalled)
      return { ticks: progress.tickCount, end: point, crossesVoid, isNearMiss };
  }
  return undefined;
}
