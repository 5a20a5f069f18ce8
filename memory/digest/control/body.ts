import { distance, ORIGIN, type Position } from '../../../common/geometry.ts';
import type { Box } from '../../../protocol/maneuver.ts';
import type { Observer } from '../../../protocol/observation.ts';
import type { WorldObject } from '../../../protocol/world.ts';
import { extrapolate, getBodyBox, scalePosition } from './boxes.ts';

/** In the body frame, where +y is up in every game. Velocities are in units per tick. */
export interface BodyState {
  /** The middle of the feet. */
  point: Position;
  velocity: Position;
  isGrounded: boolean;
  /** Since it was last on the ground. */
  airJumpCount: number;
}

/** The measures of a game that do not change from tick to tick. */
export interface BodyMetrics {
  half: Position;
  /** The spacing of states: a terrain cell, or else the body's size. */
  cellSize: number;
  ticksPerSecond: number;
  hasGravity: boolean;
  isSideView: boolean;
}

const DEFAULT_TICKS_PER_SECOND = 60;
/** With neither terrain nor a collision shape, the view radius is this many cells. */
const CELLS_PER_VIEW_RADIUS = 20;
/** In cells: a longer move in one tick is a respawn. */
const MIN_TELEPORT_DISTANCE = 3;
/** In cells a second. */
const REST_SPEED = 0.05;
const MIN_LAUNCH_SPEED = 1;
/** A body that never reports a floor is grounded once its height is constant for this long. */
const REST_SECONDS = 0.1;

/** A side view's z, which is down, becomes the body frame's y. */
export function toBodyFrame(position: Position, isSideView: boolean): Position {
  return isSideView ? { x: position.x, y: -position.z, z: 0 } : position;
}

export function toWorldFrame(point: Position, isSideView: boolean): Position {
  return isSideView ? { x: point.x, y: 0, z: -point.y } : point;
}

/** The agent's body after the latest tick. */
export class BodyTracker implements BodyState, BodyMetrics {
  point = ORIGIN;
  velocity = ORIGIN;
  isGrounded = true;
  airJumpCount = 0;
  half = ORIGIN;
  cellSize = 1;
  hasGravity = false;
  isSideView = false;
  readonly ticksPerSecond: number;
  isPresent = false;
  /** These three describe the latest tick alone. */
  wasTeleported = false;
  hasLaunched = false;
  acceleration = ORIGIN;
  #levelTicks = 0;
  #terrainCellSize: number | undefined;

  constructor(private readonly observer: Observer) {
    this.ticksPerSecond = observer.info.ticks_per_second ?? DEFAULT_TICKS_PER_SECOND;
  }

  get box(): Box {
    return getBodyBox(this.point, this.half);
  }

  get isAtRest(): boolean {
    return this.isGrounded && distance(this.velocity, ORIGIN) < this.#toSpeed(REST_SPEED);
  }

  /** An object with no collision shape fills a cell. */
  getObjectBox({
    position,
    offset = ORIGIN,
    size,
    radius,
  }: Pick<WorldObject, 'position' | 'offset' | 'size' | 'radius'>): Box {
    return {
      center: toBodyFrame(extrapolate(position, offset, 1), this.isSideView),
      half: this.#toHalf(size, radius),
    };
  }

  update(elapsedTicks: number): void {
    const { now, senses, info } = this.observer;
    const { present = true, size, offset, on_floor: isOnFloor, perspective } = senses?.body ?? {};
    const wasPresent = this.isPresent;
    this.isPresent = present && now.view_radius > 0;
    this.wasTeleported = this.hasLaunched = false;
    if (!this.isPresent) return;
    this.isSideView = (info.perspective ?? perspective) === 'side_view';
    this.hasGravity = isOnFloor !== undefined && (this.isSideView || Boolean(size?.y));
    this.#terrainCellSize = senses?.terrain?.cell_size.x ?? this.#terrainCellSize;
    // The box of a body that rotates changes, and states must not.
    if (this.#terrainCellSize || !wasPresent)
      this.cellSize =
        this.#terrainCellSize ??
        (Math.max(size?.x ?? 0, size?.z ?? 0) || now.view_radius / CELLS_PER_VIEW_RADIUS);
    const { center, half } = this.getObjectBox({ position: now.position, offset, size, radius: 0 });
    const point = { ...center, y: center.y - half.y };
    this.wasTeleported = wasPresent && distance(point, this.point) > MIN_TELEPORT_DISTANCE * this.cellSize;
    const velocity =
      wasPresent && !this.wasTeleported
        ? scalePosition(extrapolate(point, this.point, -1), 1 / elapsedTicks)
        : ORIGIN;
    this.acceleration = scalePosition(extrapolate(velocity, this.velocity, -1), 1 / elapsedTicks);
    this.#levelTicks = Math.abs(velocity.y) < this.#toSpeed(REST_SPEED) ? this.#levelTicks + elapsedTicks : 0;
    const isGrounded =
      !this.hasGravity || isOnFloor! || this.#levelTicks >= REST_SECONDS * this.ticksPerSecond;
    this.hasLaunched =
      !isGrounded && velocity.y > 0 && velocity.y - this.velocity.y > this.#toSpeed(MIN_LAUNCH_SPEED);
    if (isGrounded) this.airJumpCount = 0;
    else if (this.hasLaunched && !this.isGrounded) this.airJumpCount++;
    Object.assign(this, { point, velocity, half, isGrounded });
  }

  #toSpeed(cellsPerSecond: number): number {
    return (cellsPerSecond * this.cellSize) / this.ticksPerSecond;
  }

  #toHalf(size: Position | undefined, radius: number): Position {
    const side = 2 * radius || this.cellSize;
    const { x, y, z } = size ?? { x: side, y: this.hasGravity ? side : 0, z: side };
    return scalePosition(this.isSideView ? { x, y: z, z: 0 } : { x, y, z }, 0.5);
  }
}
