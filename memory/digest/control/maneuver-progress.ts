import { distance, groundDistance, type Position } from '../../../common/geometry.ts';
import type { Maneuver } from '../../../protocol/maneuver.ts';
import type { BodyMetrics, BodyState } from './body.ts';
import { getBodyBox, getGap, scalePosition } from './boxes.ts';

/** In cells. */
const WALK_TOLERANCE = 0.3;
const LEVEL_TOLERANCE = 0.6;
const LANDING_TOLERANCE = 1.2;
const STALL_DISTANCE = 0.1;
const STALL_SECONDS = 0.5;
const TIMEOUT_SECONDS = 5;
/** Shapes are smaller than their boxes, so a touch needs the boxes to overlap at this scale. */
const TOUCH_SCALE = 0.75;

export function isNearTarget(point: Position, target: Position, cellSize: number): boolean {
  return (
    groundDistance(point, target) <= LANDING_TOLERANCE * cellSize &&
    Math.abs(point.y - target.y) <= LEVEL_TOLERANCE * cellSize
  );
}

/** Where a released body comes to a stop. */
export function getCoastPoint({ point, velocity }: BodyState, lag: number): Position {
  return { x: point.x + velocity.x * lag, y: point.y, z: point.z + velocity.z * lag };
}

/** Decides when a maneuver is over, in play, in a log and in a prediction alike. */
export class ManeuverProgress {
  tickCount = 0;
  stalledTicks = 0;
  hasLeftGround = false;
  /** Also true if there is nothing to touch. */
  hasTouched: boolean;
  isOver = false;
  #hasJumped = false;
  #anchor: Position;

  constructor(
    readonly maneuver: Maneuver,
    private readonly metrics: BodyMetrics,
    start: Position,
  ) {
    this.hasTouched = !maneuver.via;
    this.#anchor = start;
  }

  clone(): ManeuverProgress {
    return Object.assign(new ManeuverProgress(this.maneuver, this.metrics, this.#anchor), this);
  }

  update(body: BodyState, elapsedTicks: number): void {
    const { pattern, target, via, lag } = this.maneuver;
    const { cellSize, ticksPerSecond, half } = this.metrics;
    const { point, isGrounded } = body;
    this.tickCount += elapsedTicks;
    this.stalledTicks += elapsedTicks;
    if (distance(point, this.#anchor) > STALL_DISTANCE * cellSize) {
      this.#anchor = point;
      this.stalledTicks = 0;
    }
    this.hasLeftGround ||= !isGrounded;
    this.#hasJumped ||= !isGrounded && body.velocity.y > 0;
    this.hasTouched ||=
      getGap(
        { center: getBodyBox(point, half).center, half: scalePosition(half, TOUCH_SCALE) },
        { center: via!.center, half: scalePosition(via!.half, TOUCH_SCALE) },
      ) <= 0;
    if (
      this.tickCount > TIMEOUT_SECONDS * ticksPerSecond ||
      this.stalledTicks > STALL_SECONDS * ticksPerSecond
    )
      this.isOver = true;
    else if (!isGrounded) return;
    else if (pattern !== 'walk' || this.#hasJumped) this.isOver = this.hasLeftGround;
    else if (this.hasLeftGround && point.y < target.y - LEVEL_TOLERANCE * cellSize) this.isOver = true;
    else if (via) this.isOver = this.hasTouched;
    else this.isOver = groundDistance(getCoastPoint(body, lag), target) <= WALK_TOLERANCE * cellSize;
  }
}
