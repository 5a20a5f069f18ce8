// The contract between a skill and the plan that runs it.
import type { SkillOutcome, ToolSpec } from '../agent/contract.ts';
import type { LiveExperience } from '../memory/transitions/live.ts';
import type { Maneuver } from '../protocol/maneuver.ts';
import type { Action, PlanStep } from '../protocol/records.ts';
import type { AttemptTracker } from './attempts.ts';
import type { GameActions } from './game-actions.ts';
import type { InputNavigator } from './inputs/input-navigator.ts';
import type { KnownObjects } from './inputs/known-objects.ts';
import type { Navigator } from './movement/navigator.ts';
import type { KnownWorld } from './world.ts';

/** A try at something that may not work, such as picking up one object. */
export interface Attempt {
  key: string;
  /** After this many tries that gain nothing, the key is exhausted. */
  limit: number;
  /** How much a try counts if the game calls it done. The default is 1. */
  doneWeight?: number;
  /** The object to log as unreachable once the key is exhausted. */
  objectName?: string;
}

/** A game action that a skill proposes. */
export interface Move {
  action: Action;
  attempt?: Attempt;
  /** The maneuver that it begins; null if it abandons the one in progress. */
  maneuver?: Maneuver | null;
}

/** What the skills of one episode share. */
export interface SkillContext {
  world: KnownWorld;
  actions: GameActions;
  attempts: AttemptTracker;
  navigator: Navigator;
  /** These two are set in a game that uses the addon's ready-made actions. */
  objects?: KnownObjects;
  experience?: LiveExperience;
  /** Set in a game with input actions. It is also the `navigator` unless the game walks to a position itself. */
  inputs?: InputNavigator;
}

export interface SkillRun {
  /** How many steps of the plan it covers. The default is 1. */
  stepCount?: number;
  /** A menu that opens does not stop it. */
  handlesMenus?: boolean;
  /** It is not expected to gain anything. */
  isOpenEnded?: boolean;
  /**
   * Runs at each of the game's requests, also while a move is in progress, and for previews. So it must
   * derive its result from the context, and not assume that an earlier move was taken.
   */
  getNext(): Move | SkillOutcome;
  /** Whether it is looking for `type`, so that finding one does not stop the plan. */
  isLookingFor?(type: string): boolean;
}

export interface Skill extends ToolSpec {
  isAvailable(actions: GameActions): boolean;
  /** `steps` are its own step and those after it. Their parameters are valid. */
  start(context: SkillContext, steps: readonly SkillStep[]): SkillRun;
}

/** A step with its tool resolved; `skill` is absent for a game action. */
export interface SkillStep extends PlanStep {
  skill?: Skill;
}
