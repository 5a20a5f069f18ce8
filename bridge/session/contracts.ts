// The interfaces that a transport depends on. The runtime implements them.
import type { Clock, Marker } from '../../protocol/messages.ts';
import type { Decision, PlayRecord, StepRecord, Trigger } from '../../protocol/records.ts';
import type { ActionSpec, EpisodeInfo, Fields } from '../../protocol/world.ts';

export interface JoinRequest {
  agentId: string;
  game: string;
  actions: ActionSpec[];
  /** Aborts as soon as the agent leaves the game, before its last episode is stored. */
  leaveSignal: AbortSignal;
  /** Resolves to a JPEG of the game's window. Absent unless the game allows screenshots. */
  takeScreenshot?: () => Promise<Uint8Array>;
}

export interface SessionHost {
  /** Overrides the game's own clock. */
  clock: Clock | undefined;
  /** Sent to each game in the handshake. */
  config: Fields;
  join(request: JoinRequest): Promise<AgentHandle>;
  /** Called when a game is rejected, is disconnected for an error, or is misconfigured. */
  onGameFault(message: string): void;
  /** Called when a game reports a problem that does not stop it. */
  onGameWarning(message: string): void;
}

/** One agent in one game. Its methods are never called while another is pending. */
export interface AgentHandle {
  /** Undefined once the agent has reached its episode limit. */
  readonly nextEpisode: number | undefined;
  begin(info: EpisodeInfo): EpisodeHandler;
  leave(): Promise<void>;
}

/** A plan's reply to the game. With no action, the one in progress goes on. */
export type PlanReply = Partial<Pick<StepRecord, 'action' | 'drew_on'>>;

/** One episode of one agent. */
export interface EpisodeHandler {
  record(record: PlayRecord): void;
  /** Never rejects: a lost decision carries its `error`. Settles immediately after the end record. */
  decide(trigger: Trigger): Decision | Promise<Decision>;
  /** Called once a decision with `is_skill` is recorded. */
  startPlan(decision: Decision): PlanReply;
  /** Called first for each request. Returns undefined if the agent must decide. */
  advancePlan(trigger: Trigger): PlanReply | undefined;
  getMarkers(): Marker[];
  /** Stores the episode and runs the hooks. */
  finish(): Promise<void>;
}
