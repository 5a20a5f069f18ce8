import type { TextModel } from '../adapters/models/api.ts';
import type { Agent, QueryTool } from '../agent/contract.ts';
import type { Hook, HookFailure } from './hooks.ts';
import type { Routes } from '../bridge/routes.ts';
import type { ListenOptions } from '../bridge/server.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import type { Clock } from '../protocol/messages.ts';
import type { EpisodeRecord } from '../protocol/records.ts';
import type { Fields } from '../protocol/world.ts';
import type { ExperienceOptions } from '../rag/settings.ts';
import type { RecallMode } from '../memory/store/projection.ts';

export const DEFAULT_DEADLINE_MS = 120_000;
export const HOOK_TIMEOUT_MS = 60_000;

export interface FinishedEpisode {
  agentId: string;
  summary: EpisodeSummary;
  /** For `readEpisodeLog`. Absent when memory is off. */
  logPath: string | undefined;
}

/** Runs after an episode is stored and the built-in hooks have learned from it. */
export type EpisodeHook = Hook<FinishedEpisode>;

/** How one team differs from the other agents. */
export interface TeamSetup {
  /** Replaces the agent, with its hooks and tools. */
  player?: Pick<ArenaOptions, 'agent' | 'hooks' | 'queryTools'>;
  /** With `shared`, each member also recalls the places that the others have stored. */
  memory?: 'own' | 'shared' | 'none';
}

export interface Team extends TeamSetup {
  /** Agent ids. */
  members: readonly string[];
}

export interface ArenaOptions extends ListenOptions {
  /** Plays for every agent that joins; `turn.agentId` tells them apart. */
  agent: Agent;
  /** A directory, or false to neither read nor store anything. */
  memory?: string | false;
  recall?: RecallMode;
  teams?: readonly Team[];
  /** The embedder and index behind `ask_experience`. By default, what the ARENA_* variables say. */
  experience?: ExperienceOptions;
  /** Plays this stored episode again, with memory as it stood before it. Nothing is stored. */
  before?: number;
  /** Lets a model word each episode's lesson and revise its notes. A lesson that adds to the logged facts is dropped. */
  reflectWith?: TextModel;
  /** How many episodes each agent plays. Without it there is no end. */
  episodes?: number;
  /** How long one decision may take. */
  deadlineMs?: number;
  /** Does not store an episode that is interrupted before its first decision. */
  discardEmptyEpisodes?: boolean;
  /** The size of `turn.context`, in estimated tokens. */
  contextTokens?: number;
  hooks?: readonly EpisodeHook[];
  queryTools?: readonly QueryTool[];
  /** Overrides the game's own clock. */
  clock?: Clock;
  /** Handed to each game in the handshake. */
  config?: Fields;
  /** Served on the bridge's port, beside its own. */
  routes?: Routes;
}

export interface ArenaEvents {
  /** A game has brought an agent in. */
  joined: [agentId: string, game: string];
  left: [agentId: string];
  /** Each record of each episode, as it is logged. */
  record: [record: EpisodeRecord, source: { agentId: string; episode: number }];
  /** An episode is safely stored and its hooks have run. */
  episode: [episode: FinishedEpisode];
  hookFailed: [failure: HookFailure, episode: FinishedEpisode];
  /** A problem that has been handled. */
  warning: [message: string];
  /** A game cannot play, or its episodes cannot be stored. */
  fault: [message: string];
}
