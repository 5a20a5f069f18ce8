// Navigation for a game that moves in straight lines and reports neither arrival nor failure.
import type { Command } from './schemas.ts';
import {
  closestPoint,
  getDirection,
  groundDistance,
  lerp,
  round,
  type Position,
} from '../../common/geometry.ts';
import type { Completion } from '../../protocol/records.ts';
import type { ObservationRecorder } from './observation-recorder.ts';

export type Outcome = Pick<Completion, 'status' | 'reason' | 'data'>;
/** Yields one command per tick. When resumed, it reads the next observation from the recorder. */
export type CommandSequence<Result = Outcome> = Generator<Command, Result, void>;

/** The game stops within 0.5. */
const ARRIVAL_DISTANCE = 0.55;
/** A stalled move within this distance of its target counts as done. */
const MAX_ARRIVAL_DISTANCE = 1.5;
/** The game keeps moving between ticks, so one command covers at most this fraction of the view radius. */
const MAX_STEP_VIEW_FRACTION = 0.7;
const MIN_PROGRESS = 0.02;
/** The number of ticks without progress that ends a segment. */
const MAX_STALLED_TICKS = { blocked: 2, halted: 4 };
const DETOUR_WIDTHS = [1.5, 3, 6, 12];

export const DONE: Outcome = { status: 'done' };

export function createFailure(reason: string): Outcome {
  return { status: 'failed', reason };
}

export function createMoveCommand({ x, y, z }: Position): Command {
  return { tool: 'move_to', params: { target_position: [x, y, z] } };
}

/** Whether the segment enters no visible hazard, nor goes deeper into one that contains `from`. */
export function isPathSafe({ nearbyObjects }: ObservationRecorder, from: Position, to: Position): boolean {
  return nearbyObjects
    .getByKind('hazard')
    .every(
      ({ position, radius }) =>
        groundDistance(position, closestPoint(position, from, to)) >=
        Math.min(radius, groundDistance(position, from)),
    );
}

/** Moves to `target`, detouring around obstacles on collision. */
export function* walkTo(recorder: ObservationRecorder, target: Position): CommandSequence {
  let side: number | undefined;
  for (let attempt = 0; ; attempt++) {
    const stopCause = yield* walkSegment(recorder, target);
    if (stopCause === 'arrived') return DONE;
    const { position } = recorder.observation;
    const remainingDistance = groundDistance(position, target);
    if (remainingDistance <= MAX_ARRIVAL_DISTANCE)
      return { status: 'done', reason: `It got no nearer than ${round(remainingDistance, 1)}.` };
    if (stopCause === 'halted') return describeHalt(recorder, target);

    const blocked = createFailure(`The way is blocked by ${stopCause.name}.`);
    const width = DETOUR_WIDTHS[attempt];
    if (width === undefined) return blocked;
    const heading = {
      x: (target.x - position.x) / remainingDistance,
      z: (target.z - position.z) / remainingDistance,
    };
    const getOffsetPoint = (across: number, along: number) => ({
      x: position.x + heading.x * along - heading.z * across,
      y: position.y,
      z: position.z + heading.z * along + heading.x * across,
    });
    side ??=
      groundDistance(getOffsetPoint(1, 0), stopCause.position) >=
      groundDistance(getOffsetPoint(-1, 0), stopCause.position)
        ? 1
        : -1;
    const getDetour = (sign: number): [Position, Position] => [
      getOffsetPoint(sign * width, -ARRIVAL_DISTANCE),
      getOffsetPoint(sign * width, Math.min(width, remainingDistance)),
    ];
    side = [side, -side].find((sign) => {
      const [sidePoint, forwardPoint] = getDetour(sign);
      return (
        isPathSafe(recorder, position, sidePoint) &&
        isPathSafe(recorder, sidePoint, forwardPoint) &&
        isPathSafe(recorder, forwardPoint, target)
      );
    });
    if (side === undefined) return blocked;
    const [sidePoint, forwardPoint] = getDetour(side);
    if ((yield* walkSegment(recorder, sidePoint)) === 'arrived') yield* walkSegment(recorder, forwardPoint);
    else side = -side;
  }
}

/** Moves in a straight line until arrival, a collision or a stall. */
function* walkSegment(
  recorder: ObservationRecorder,
  target: Position,
): CommandSequence<'arrived' | 'halted' | NonNullable<ObservationRecorder['collision']>> {
  let minDistance = Infinity;
  let stalledTicks = 0;
  let obstacle: ObservationRecorder['collision'];
  for (let ticks = 0; ; ticks++) {
    const { position, perception_radius: viewRadius } = recorder.observation;
    const remainingDistance = groundDistance(position, target);
    if (remainingDistance <= ARRIVAL_DISTANCE) return 'arrived';
    // The game may have continued an earlier move during the decision, so tick 1 is the baseline.
    if (ticks <= 1 || remainingDistance < minDistance - MIN_PROGRESS)
      [minDistance, stalledTicks, obstacle] = [remainingDistance, 0, undefined];
    else stalledTicks++;
    obstacle = recorder.collision ?? obstacle;
    if (obstacle && stalledTicks >= MAX_STALLED_TICKS.blocked) return obstacle;
    if (stalledTicks >= MAX_STALLED_TICKS.halted) return 'halted';
    const maxStep = Math.max(MAX_STEP_VIEW_FRACTION * viewRadius, MAX_ARRIVAL_DISTANCE);
    yield createMoveCommand(
      remainingDistance > maxStep ? lerp(position, target, maxStep / remainingDistance) : target,
    );
  }
}

/** A stall in a cardinal direction, with no collision and no damage, indicates the map's edge. */
function describeHalt(
  { observation: { position }, damageTracker }: ObservationRecorder,
  target: Position,
): Outcome {
  const side = getDirection(position, target);
  if (side.includes('-') || damageTracker.isDamageOngoing || damageTracker.health === 0) {
    return createFailure('The game did not move the agent any further that way.');
  }
  const edge = round(side === 'east' || side === 'west' ? position.x : position.z);
  return {
    ...createFailure(`The map seems to end here, to the ${side}.`),
    data: { edges: { [side]: edge } },
  };
}
