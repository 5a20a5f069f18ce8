import type { Position } from '../../common/geometry.ts';
import type { Attempt, Move } from '../skill.ts';
import type { Circle } from './route.ts';

/** In scales: within this distance of an object's edge, the agent is at it. */
export const ARRIVAL_DISTANCE = 0.2;

export interface MoveOptions {
  /** Counted when the route's last move ends. */
  attempt?: Attempt;
  /** Aims at the target's own height even if that is near the agent's. */
  isExactHeight?: boolean;
}

/** How a body gets somewhere. Skills move only through this, so a game with other controls needs only another one. */
export interface Navigator {
  /** The next move of a safe route, or undefined if none is known. `purpose` starts the move's reason. */
  moveTowards(target: Position, purpose: string, options?: MoveOptions): Move | undefined;
  /** Whether the agent is at the target, or as near to it as the game would go. */
  hasReached(target: Circle): boolean;
  /** The distance to `target`, ignoring a small difference in height. */
  getDistance(target: Position): number;
  /** Whether a game action may walk straight to `target`. */
  isDirect(target: Position): boolean;
  /** The move out of a hazard that the agent is in, if any. */
  escape(): Move | undefined;
  /** A move that stops the agent and lets a little time pass. */
  wait(reason: string): Move | undefined;
}
