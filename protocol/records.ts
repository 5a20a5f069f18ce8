// The episode log: everything that one agent saw and did, in order. All memory derives from it.
import type { Position } from '../common/geometry.ts';
import type { Maneuver } from './maneuver.ts';
import type { SenseChanges } from './senses.ts';
import type {
  ActionSpec,
  AgentState,
  EndCause,
  EpisodeInfo,
  Fields,
  GameEvent,
  WorldObject,
} from './world.ts';

/** The version of every stored file. */
export const FORMAT_VERSION = 2;

/** Why an agent is asked, lowest priority first. The wire uses these positions, from 1. */
export const TRIGGERS = ['interval', 'sighting', 'completion', 'event', 'start'] as const;
export type Trigger = (typeof TRIGGERS)[number];

/** Of several reasons to ask, the agent is told the one with the highest priority. */
export function selectTrigger(triggers: readonly (Trigger | false | undefined)[]): Trigger | undefined {
  return TRIGGERS.findLast((trigger) => triggers.includes(trigger));
}

export const COMPLETION_STATUSES = ['done', 'failed', 'cancelled'] as const;
export type CompletionStatus = (typeof COMPLETION_STATUSES)[number];

export interface StartRecord extends EpisodeInfo {
  type: 'start';
  format: number;
  agent_id: string;
  episode: number;
  started_at: string;
  game: string;
  actions: ActionSpec[];
  /** What the game was given in the handshake. */
  config: Fields;
}

export interface TickRecord {
  type: 'tick';
  tick: number;
  position: Position;
  health: number;
  view_radius: number;
  score: number;
}

export interface SightRecord {
  type: 'sight';
  /** Objects that came into view, or changed while in view. */
  seen: WorldObject[];
  lost: string[];
  /** Those of `lost` that the game has removed. Another object may have the same name, even in `seen`. */
  removed?: string[];
}

export interface StateRecord extends AgentState {
  type: 'state';
}

/** The screen, terrain and rays are sensed before each decision, and the body in every tick. */
export interface SenseRecord extends SenseChanges {
  type: 'sense';
}

export interface EventRecord extends GameEvent {
  type: 'event';
}

export interface Action {
  tool: string;
  params: Fields;
  reason: string;
}

/** One step of a plan: a skill or a game action. */
export type PlanStep = Omit<Action, 'reason'>;

export interface QueryCall {
  tool: string;
  input: unknown;
  result?: unknown;
  error?: string;
}

export interface Decision {
  /** Absent when the decision was lost; `error` then says why. */
  action?: Action;
  error?: string;
  /** Set if the action is a skill or a plan. Step records then hold what the game was sent. */
  is_skill?: true;
  /** Why the action is a stand-in and not the model's own choice. */
  fallback?: string;
  /** Absent when the agent did not read it. */
  context?: string;
  queries: QueryCall[];
  latency_ms: number;
  tokens?: { input: number; output: number };
  model_calls?: number;
  trace?: string;
  /** What the model got wrong on the way, as it was told. */
  mistakes?: string[];
  /** Earlier episodes whose knowledge the action rests on. */
  drew_on?: number[];
}

export interface DecisionRecord extends Decision {
  type: 'decision';
  /** The tick that was asked about; in real time the answer comes later. */
  tick: number;
  trigger: Trigger;
  call: number;
}

/** A game action that a skill or a plan took without asking the agent. */
export interface StepRecord {
  type: 'step';
  tick: number;
  call: number;
  action: Action;
  drew_on?: number[];
}

/** Why a skill or a plan ended or stopped. */
export interface PlanState {
  status: 'done' | 'failed' | 'stopped';
  /** What stopped it. */
  cause?: 'damage' | 'event' | 'discovery' | 'stall';
  reason: string;
  /** What `continue` would run. */
  remaining: PlanStep[];
}

export interface PlanRecord extends PlanState {
  type: 'plan';
  /** The agent's choice that began it, before any `continue`. */
  action: Action;
  /** In ticks. */
  duration: number;
}

/** A skill gave up on the object of this name. */
export interface UnreachableRecord {
  type: 'unreachable';
  name: string;
}

/** A skill began a maneuver, whose inputs follow as steps. With none, it abandoned the one in progress. */
export interface ManeuverRecord {
  type: 'maneuver';
  maneuver?: Maneuver;
}

export interface Completion {
  call: number;
  status: CompletionStatus;
  /** In ticks. */
  duration: number;
  reason?: string;
  data?: Fields;
}

export interface CompletionRecord extends Completion {
  type: 'completion';
}

export interface EndRecord {
  type: 'end';
  cause: EndCause;
  score: number;
  detail: string;
  /** Of a turn that the end cut short, which has no decision record. */
  open_turn_usage?: Pick<Decision, 'tokens' | 'model_calls'>;
  /** What cannot be computed from the log. It comes in a second end record, which replaces the first. */
  summary?: object;
  /** In an expired log: what each projection keeps of the deleted records, by its name. */
  retained?: Record<string, unknown>;
}

/** Sight, state, sense, event and completion records belong to the tick record before them. */
export type PlayRecord =
  | TickRecord
  | SightRecord
  | StateRecord
  | SenseRecord
  | EventRecord
  | DecisionRecord
  | StepRecord
  | PlanRecord
  | UnreachableRecord
  | ManeuverRecord
  | CompletionRecord
  | EndRecord;

/** The action that `record` sent to the game, if any. */
export function getGameAction(record: DecisionRecord | StepRecord): Action | undefined {
  return record.type === 'decision' && record.is_skill ? undefined : record.action;
}
export type EpisodeRecord = StartRecord | PlayRecord;
