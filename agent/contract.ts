import type { z } from 'zod';
import type { Position } from '../common/geometry.ts';
import type { Observation } from '../protocol/observation.ts';
import type { Action, Decision, PlanStep, Trigger } from '../protocol/records.ts';
import type { ActionSpec, ObjectKind } from '../protocol/world.ts';
import type { Usage, UsageSource } from './usage.ts';

/** An action before its parameters are validated. */
export interface ActionChoice {
  tool: string;
  params?: Record<string, unknown>;
  reason?: string;
}

/** Returns an action, or passes one to `turn.act`. */
export type Agent = (turn: Turn) => ActionChoice | void | Promise<ActionChoice | void>;

/** `role` and `inputs` are set for the addon's ready-made actions. */
export interface ToolSpec extends Pick<ActionSpec, 'role' | 'inputs'> {
  name: string;
  description: string;
  schema: z.ZodObject;
  /** A subset of `schema` that a model is shown instead, to save tokens. */
  offeredSchema?: z.ZodObject;
  /** Set for a query tool that changes memory. A model may call one beside its action. */
  isWrite?: boolean;
}

/** How a skill or a plan ended. */
export interface SkillOutcome {
  status: 'done' | 'failed';
  reason: string;
}

/** A place that an agent knows of from elsewhere than its spatial memory. */
export interface LocationHint {
  type: string;
  kind: ObjectKind;
  position: Position;
  radius: number;
  count: number;
  /** With 0, it shows only that the ground around it has been seen. */
  confidence: number;
}

/** What a turn needs of the episode's skills. */
export interface SkillHost {
  readonly tools: readonly ToolSpec[];
  /** Returns undefined if `choice` names no skill. Throws if its parameters are invalid. */
  parse(choice: ActionChoice): PlanStep | undefined;
  preview(choice: PlanStep): Action | SkillOutcome;
  addLocations(hints: readonly LocationHint[]): void;
  listOptions(): PlanStep[];
}

/** A tool that runs in the bridge process and is never sent to the game. */
export interface QueryTool<Schema extends z.ZodObject = z.ZodObject, Result = unknown> extends ToolSpec {
  schema: Schema;
  /** `memory.query` calls the other query tools. */
  run(input: z.infer<Schema>, memory: Pick<Turn, 'agentId' | 'query'>): Result | Promise<Result>;
}

/** The result type of each query tool, by name. Extend it by declaration merging. */
export interface QueryResults {
  [tool: string]: unknown;
}

/** One request for one action. */
export interface Turn {
  readonly agentId: string;
  readonly episode: number;
  readonly trigger: Trigger;
  readonly observation: Observation;
  /** The observation and a briefing from memory, as text for a model. */
  readonly context: string;
  readonly queryTools: readonly ToolSpec[];
  /** The game's own actions. */
  readonly actionTools: readonly ToolSpec[];
  /** The actions that the bridge composes of those. */
  readonly skillTools: readonly ToolSpec[];
  /** The calls of skills that make sense now, as `context` lists them. */
  readonly options: readonly PlanStep[];
  /** Aborts at the deadline, or when the episode ends first. */
  readonly signal: AbortSignal;
  /** The action taken so far, if any. */
  readonly action: Action | undefined;
  /** Set once the decision is recorded. Queries and actions then throw. */
  readonly isClosed: boolean;
  /** The model calls and tokens of this turn so far. */
  readonly usage: Usage;
  /** Appends lines to the briefing in `context`. */
  addBriefing(lines: readonly string[]): void;
  /** Gives the skills more places to go to or to avoid, for the rest of the episode. */
  addLocations(hints: readonly LocationHint[]): void;
  query<Name extends string>(tool: Name, input?: unknown): Promise<QueryResults[Name]>;
  /** Accepts the first valid action. Throws for an invalid or a second one. */
  act(choice: ActionChoice): void;
  /** The first game action that `choice` would take, or its outcome if it would take none. Throws as `act` does. */
  previewAction(choice: ActionChoice): Action | SkillOutcome;
  /** Adds to the decision's log record. Counts and `mistakes` accumulate; `tokens` imply one model call. */
  report(
    details: Pick<Decision, 'tokens' | 'model_calls' | 'trace' | 'fallback' | 'mistakes'>,
    source?: UsageSource,
  ): void;
}
