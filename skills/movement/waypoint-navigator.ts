import { distance, groundDistance, lerp, nearest, type Position } from '../../common/geometry.ts';
import { getTargetPositions } from '../../memory/digest/digest.ts';
import { memoizeByVersion } from '../../memory/digest/memoize.ts';
import { MIN_MOVE, type AttemptTracker } from '../attempts.ts';
import type { GameActions } from '../game-actions.ts';
import type { Attempt, Move } from '../skill.ts';
import type { KnownWorld } from '../world.ts';
import { isNearHeight, surveyHazards, type Hazard } from './hazards.ts';
import { ARRIVAL_DISTANCE, type MoveOptions, type Navigator } from './navigator.ts';
import { findNextWaypoint, getCorners, isSegmentClear, type Circle } from './route.ts';

const toGround = ({ x, z }: Position): Position => ({ x, y: 0, z });

/** Routes around hazards, for a game with an action that walks to a position. */
export class WaypointNavigator implements Navigator {
  readonly #getSurvey = memoizeByVersion(surveyHazards);

  constructor(
    private readonly world: KnownWorld,
    private readonly actions: GameActions,
    private readonly attempts: AttemptTracker,
  ) {}

  moveTowards(target: Position, purpose: string, options: MoveOptions = {}): Move | undefined {
    const { attempt, isExactHeight } = options;
    if (attempt && this.attempts.isExhausted(attempt)) return undefined;
    const { position, digest } = this.world;
    const { stationary, moving, predicted, maxLegLength } = this.#getSurvey(this.world);
    const [from, to] = [toGround(this.#getPlanningOrigin()), toGround(target)];
    for (const layers of moving.length > 0 ? [[moving, predicted], [moving], []] : [[]]) {
      const hazards = this.#projectHazards([stationary, ...layers].flat(), target);
      const waypoint = findNextWaypoint(from, to, hazards, digest.start.bounds);
      if (!waypoint) continue;
      if (moving.length > 0 && layers.length === 0)
        return this.wait(`Waiting for the ${moving[0]!.label} to pass.`);

      const isLast = waypoint === to;
      // A body with gravity never arrives at another height, even a near one.
      const y = isLast && (isExactHeight || !isNearHeight(position, target)) ? target.y : position.y;
      const end = { ...waypoint, y };
      const reason = isLast ? `${purpose}.` : `${purpose}, round the ${nearest(hazards, waypoint)!.label}.`;
      const fraction = maxLegLength / groundDistance(position, end);
      return (
        (fraction < 1
          ? this.#createMove({ ...lerp(position, end, fraction), y: position.y }, reason)
          : undefined) ?? this.#createMove(end, reason, isLast ? attempt : undefined)
      );
    }
    return undefined;
  }

  hasReached({ position: target, radius }: Circle): boolean {
    const { scale } = this.world;
    const gap = this.getDistance(target);
    if (gap <= MIN_MOVE * scale) return true;
    const aim = this.#getLastAim();
    const tolerance = ARRIVAL_DISTANCE * scale;
    return aim !== undefined && groundDistance(aim, target) <= tolerance && gap <= tolerance + radius;
  }

  getDistance(target: Position): number {
    const { position } = this.world;
    return (isNearHeight(position, target) ? groundDistance : distance)(position, target);
  }

  isDirect(target: Position): boolean {
    const { stationary, moving, predicted, maxLegLength } = this.#getSurvey(this.world);
    const { position } = this.world;
    const hazards = this.#projectHazards([...stationary, ...moving, ...predicted], target);
    return (
      (!this.actions.move || groundDistance(position, target) <= maxLegLength) &&
      isSegmentClear(toGround(position), toGround(target), hazards)
    );
  }

  escape(): Move | undefined {
    const { position, digest } = this.world;
    const { stationary, moving } = this.#getSurvey(this.world);
    const hazards = this.#projectHazards([...stationary, ...moving], position);
    const getDepth = (hazard: Circle, point: Position) =>
      1 - groundDistance(hazard.position, point) / hazard.radius;
    const hazard = hazards.find((it) => it.isCurrent && getDepth(it, position) > 0);
    if (!hazard) return undefined;
    // Near its edge, step straight out. Deeper in, only the way back is known to be safe.
    const origin = getDepth(hazard, position) < 0.5 ? position : (digest.steps.at(-1)?.position ?? position);
    const exits = getCorners(hazard, digest.start.bounds)
      .filter((exit) => hazards.every((other) => getDepth(other, exit) <= 0))
      .sort((a, b) => groundDistance(a, origin) - groundDistance(b, origin));
    return exits
      .values()
      .map((exit) => this.#createMove({ ...exit, y: position.y }, `Getting out of the ${hazard.label}.`))
      .find(Boolean);
  }

  wait(reason: string): Move | undefined {
    const { idle, wait, move } = this.actions;
    const step = idle ?? (wait ? { tool: wait.name, params: { ticks: 1 } } : move?.(this.world.position));
    return step && { action: { ...step, params: { ...step.params }, reason } };
  }

  #createMove(target: Position, reason: string, attempt?: Attempt): Move | undefined {
    const step = this.actions.move?.(target);
    return step && !this.attempts.isBlocked(step)
      ? this.attempts.createMove(step, reason, attempt)
      : undefined;
  }

  /** The hazards between the agent's height and the target's, in the ground plane. */
  #projectHazards(hazards: readonly Hazard[], target: Position): Hazard[] {
    const [low, high] = [this.world.position.y, target.y].sort((a, b) => a - b) as [number, number];
    return hazards
      .filter(({ position, radius }) =>
        isNearHeight(position, { ...position, y: Math.min(Math.max(position.y, low), high) }, radius),
      )
      .map((hazard) => ({ ...hazard, position: toGround(hazard.position) }));
  }

  /** The target of the latest action, if that was a move and has ended. */
  #getLastAim(): Position | undefined {
    const result = this.world.digest.observer.lastResult;
    const [aim] = result ? getTargetPositions(result) : [];
    return aim && this.actions.move?.(aim)?.tool === result!.tool ? aim : undefined;
  }

  /** A game may stop a little short. Planning from there would lead to the same waypoint for ever. */
  #getPlanningOrigin(): Position {
    const aim = this.#getLastAim();
    return aim && this.hasReached({ position: aim, radius: 0 }) ? aim : this.world.position;
  }
}
