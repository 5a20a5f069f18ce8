// The parameters of the addon's input actions, for agents that compose inputs themselves.
import type { Position } from '../common/geometry.ts';
import type { ActionSpec } from './world.ts';

/** The parameters of a `press_inputs` action, and each step of an `input_sequence`. */
export interface InputStep {
  hold?: string[];
  tap?: string[];
  /** The default is 1. */
  ticks?: number;
  /** For each of `hold`, if the game has analog inputs. */
  strengths?: number[];
  pointer?: Position;
  mouse_right?: number;
  mouse_down?: number;
}

export type ActionRole = NonNullable<ActionSpec['role']>;

/** Finds a ready-made action in `turn.actionTools` or a start record's `actions`, whatever its name. */
export function findActionByRole<Spec extends Pick<ActionSpec, 'role'>>(
  actions: readonly Spec[],
  role: ActionRole,
): Spec | undefined {
  return actions.find((action) => action.role === role);
}
