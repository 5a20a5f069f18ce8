import { EventEmitter } from 'node:events';
import { createScreenshotTool } from '../agent/images.ts';
import { createActionTools } from '../agent/tool-registry.ts';
import type { SessionHost, JoinRequest, AgentHandle } from '../bridge/session/contracts.ts';
import { listen, type BridgeServer } from '../bridge/server.ts';
import { MAX_AGENTS, LimitExceededError } from '../protocol/limits.ts';
import { FORMAT_VERSION } from '../protocol/records.ts';
import { ExperienceStore, type ExperienceStatus } from '../rag/store.ts';
import { toSettings } from '../rag/settings.ts';
import { AgentMemory } from '../memory/agent-memory.ts';
import { EpisodeRunner, type EpisodeContext } from './episode-runner.ts';
import { type ArenaEvents, type ArenaOptions, type Team } from './options.ts';
import { addDefaultWarningListeners } from './default-warnings.ts';
import { readExperienceOptions } from './experience-options.ts';
import { buildMemorySetup } from './stored-memory.ts';

export type Arena = EventEmitter<ArenaEvents> &
  BridgeServer & {
    /** The ingest queue and its services, for an agent that is playing with memory. */
    experienceStatus(agentId: string): Promise<ExperienceStatus> | undefined;
  };

/** What Godot calls a node that has no name, or whose name a sibling has. */
const GENERATED_NAME = /^@\w+@\d+$/;

/** Starts the bridge. Any number of games can then connect to its `url`. */
export async function createArena(options: ArenaOptions): Promise<Arena> {
  // Settings that cannot work are refused now, and not when a game joins.
  toSettings(options.experience ?? readExperienceOptions());
  const events = new EventEmitter<ArenaEvents>();
  addDefaultWarningListeners(events);
  const host = new ArenaHost(options, events);
  return Object.assign(events, await listen(host, options, options.routes), {
    experienceStatus: (agentId: string) => host.experienceStatus(agentId),
  });
}

function getTeamOptions(team: Team | undefined, options: ArenaOptions): ArenaOptions {
  return {
    ...options,
    ...(team?.player && { hooks: undefined, queryTools: undefined, ...team.player }),
    ...(team?.memory === 'none' && { memory: false }),
  };
}

/** A replay reads memory as it was before its episode, by keywords alone, and stores nothing. */
async function openAgentMemory(
  agentId: string,
  { memory, before, experience }: ArenaOptions,
  onWarning: (message: string) => void,
): Promise<AgentMemory | undefined> {
  if (memory === false) return undefined;
  if (before)
    return AgentMemory.openToRead(buildMemorySetup(agentId, { memory, experience: {} }), before - 1);
  return AgentMemory.openToWrite(buildMemorySetup(agentId, { memory, experience, onWarning }));
}

class ArenaHost implements SessionHost {
  readonly clock;
  readonly config;
  readonly #holders = new Map<string, { leaveSignal: AbortSignal; released: Promise<void> }>();
  readonly #sharedMemories = new Map<string, AgentMemory>();
  readonly #memories = new Map<string, AgentMemory>();
  readonly #playedCounts = new Map<string, number>();

  constructor(
    private readonly options: ArenaOptions,
    private readonly events: EventEmitter<ArenaEvents>,
  ) {
    this.clock = options.clock;
    this.config = options.config ?? {};
  }

  onGameFault(message: string): void {
    this.events.emit('fault', message);
  }

  onGameWarning(message: string): void {
    this.events.emit('warning', message);
  }

  experienceStatus(agentId: string): Promise<ExperienceStatus> | undefined {
    return this.#memories.get(agentId)?.getProjection(ExperienceStore).getStatus();
  }

  async join(request: JoinRequest): Promise<AgentHandle> {
    const { agentId } = request;
    if (GENERATED_NAME.test(agentId)) {
      throw new Error(
        `Godot generated the name "${agentId}", so its memory would not be found again. Set the ArenaAgent's agent_id.`,
      );
    }
    const actions = createActionTools(request.actions);
    if (actions.length === 0)
      throw new Error(`Agent "${agentId}" has no actions. Call add_action in _ready.`);
    const release = await this.#acquireId(request);
    this.events.emit('joined', agentId, request.game);
    try {
      const { events } = this;
      const team = this.options.teams?.find(({ members }) => members.includes(agentId));
      const options = getTeamOptions(team, this.options);
      const memory = await openAgentMemory(agentId, options, (message) => events.emit('warning', message));
      const store = memory?.isWriter ? memory : undefined;
      if (store) this.#memories.set(agentId, store);
      if (memory && team?.memory === 'shared') this.#sharedMemories.set(agentId, memory);
      const getTeammates = () =>
        (team?.members ?? []).flatMap((id) => (id === agentId ? [] : (this.#sharedMemories.get(id) ?? [])));
      const gameQueries = request.takeScreenshot ? [createScreenshotTool(request.takeScreenshot)] : [];
      const context = { options, events, memory, store, getTeammates, actions, gameQueries };
      return this.#createHandle(request, context, release);
    } catch (error) {
      release();
      throw error;
    }
  }

  #createHandle(
    { agentId, game, actions }: JoinRequest,
    context: EpisodeContext,
    release: () => void,
  ): AgentHandle {
    const { memory, store, options } = context;

    const getPlayedCount = () => this.#playedCounts.get(agentId) ?? 0;
    const getNextEpisode = () => (store ? store.lastEpisode + 1 : (options.before ?? 1) + getPlayedCount());
    return {
      get nextEpisode() {
        return getPlayedCount() < (options.episodes ?? Infinity) ? getNextEpisode() : undefined;
      },
      begin: (info) => {
        store?.assertSameGame({ ...info, game });
        const episode = getNextEpisode();
        const started = { agent_id: agentId, episode, started_at: new Date().toISOString(), game, actions };
        const runner = new EpisodeRunner(context, {
          type: 'start',
          format: FORMAT_VERSION,
          ...started,
          ...info,
          config: this.config,
        });
        this.#playedCounts.set(agentId, getPlayedCount() + 1);
        if (store) store.lastEpisode = episode;
        return runner;
      },
      leave: async () => {
        this.#memories.delete(agentId);
        this.#sharedMemories.delete(agentId);
        try {
          await memory?.close();
        } finally {
          release();
        }
      },
    };
  }

  /** A scene that reloads brings its agents back before their last episode is stored: they wait. */
  async #acquireId({ agentId, leaveSignal }: JoinRequest): Promise<() => void> {
    const holder = this.#holders.get(agentId);
    if (holder && !holder.leaveSignal.aborted) {
      throw new Error(`Agent "${agentId}" is already playing. Give each agent its own id.`);
    }
    if (!holder && this.#holders.size >= MAX_AGENTS) {
      throw new LimitExceededError(
        `${MAX_AGENTS} agents are playing already. Start another bridge for more.`,
      );
    }
    const { promise: released, resolve: release } = Promise.withResolvers<void>();
    const claim = { leaveSignal, released };
    this.#holders.set(agentId, claim);
    await holder?.released;
    return () => {
      if (this.#holders.get(agentId) === claim) this.#holders.delete(agentId);
      this.events.emit('left', agentId);
      release();
    };
  }
}
