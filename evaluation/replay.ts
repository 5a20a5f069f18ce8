import type { ActionChoice, Agent } from '../agent/contract.ts';
import { readEpisodeLog } from '../memory/log/files.ts';
import { getAgentDirectory } from '../memory/store/directories.ts';
import { getLogPath } from '../memory/log/files.ts';
import { ignoreMissing } from '../common/errors.ts';
import { round } from '../common/geometry.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import { getGameAction, type Action, type EpisodeRecord, type StartRecord } from '../protocol/records.ts';
import { scenarioSchema } from '../scenarios/schema.ts';
import { DEFAULT_MEMORY_DIR } from '../memory/store/directories.ts';
import { playScenario, type PlayOptions } from '../runtime/play-scenario.ts';
import { resolveAgentId } from '../memory/store/directories.ts';
import { type StoredMemoryOptions } from '../runtime/stored-memory.ts';

type DisplayOptions = Pick<PlayOptions, 'headless' | 'signal' | 'onInstallProgress'>;
type Ending = Pick<EpisodeSummary, 'score' | 'outcome' | 'cause' | 'ticks' | 'damage'>;

export interface ReplayOptions extends StoredMemoryOptions, DisplayOptions {
  episode: number;
}

export interface Fork extends Pick<PlayOptions, 'agent' | 'queryTools' | 'deadlineMs'> {
  tick: number;
  /** Taken at `tick` in place of what was done then. `agent` plays on from there. */
  action: ActionChoice;
}

interface LoggedEpisode {
  memory: string;
  start: StartRecord;
  records: EpisodeRecord[];
  /** The game actions by tick, including those of skills. */
  actions: Map<number, Action>;
  lastTick: number;
  score: number;
}

/** Plays a logged episode's actions again. Fails, naming the tick, if anything comes out differently. */
export async function replayEpisode(options: ReplayOptions): Promise<Ending> {
  const logged = await readLoggedEpisode(options);
  // The script reads no memory; only the window draws it.
  const memory = options.headless === false && logged.memory;
  const { ending, records } = await rerun(logged, options, { agent: createReplayAgent(logged), memory });
  assertSameTicks(logged, records, Infinity);
  return ending;
}

/**
 * A measured "what if". The agent plays on with its memory as it was before that episode, once after
 * the other action and once after the logged one, so that the change is due to the action alone.
 */
export async function forkEpisode(
  options: ReplayOptions,
  fork: Fork,
): Promise<{ original: Ending; forked: Ending; change: number; logged_score: number }> {
  const logged = await readLoggedEpisode(options);
  if (fork.tick >= logged.lastTick) {
    throw new Error(`Episode ${options.episode} ended at tick ${logged.lastTick}. Choose an earlier tick.`);
  }
  const branch = async (action: ActionChoice | undefined) => {
    const follow = createReplayAgent(logged);
    const refusals: unknown[] = [];
    const agent: Agent = (turn) => {
      const { tick } = turn.observation;
      if (tick > fork.tick) return fork.agent(turn);
      if (tick < fork.tick || !action) return follow(turn);
      try {
        return turn.act(action);
      } catch (error) {
        refusals.push(error);
        throw error;
      }
    };
    const { ending, records } = await rerun(logged, options, {
      ...fork,
      agent,
      memory: logged.memory,
      askAt: action && fork.tick,
    });
    if (refusals.length > 0) throw refusals[0];
    assertSameTicks(logged, records, fork.tick);
    return ending;
  };
  const forked = await branch(fork.action);
  const original = await branch(undefined);
  return { original, forked, change: round(forked.score - original.score), logged_score: logged.score };
}

async function readLoggedEpisode(options: ReplayOptions): Promise<LoggedEpisode> {
  const { memory = DEFAULT_MEMORY_DIR, episode } = options;
  const agentId = await resolveAgentId(options);
  const path = getLogPath(getAgentDirectory(memory, agentId), episode);
  const records = (await readEpisodeLog(path).catch(ignoreMissing)) ?? [];
  const [start] = records;
  const lastTick = records.findLast((record) => record.type === 'tick')?.tick;
  if (start?.type !== 'start' || lastTick === undefined) {
    throw new Error(
      `There is no log of episode ${episode} to replay. \`arena memory show\` lists the episodes.`,
    );
  }
  const end = records.at(-1);
  if (end?.type !== 'end' || end.cause === 'interrupted') {
    throw new Error(`Episode ${episode} was not played to its end, so it cannot be replayed.`);
  }
  if (typeof start.config.map !== 'string' || !start.map.startsWith(start.config.map)) {
    throw new Error(
      `Episode ${episode} was played in "${start.game}". Only the bundled arena can be replayed.`,
    );
  }
  if (scenarioSchema.parse(start.config.scenario).capture) {
    throw new Error(
      `Episode ${episode} was a team game, and one agent's log lacks the others' actions. Only a game with one agent can be replayed.`,
    );
  }
  return {
    memory,
    // A directory that was copied or renamed has another id than its logs.
    start: { ...start, agent_id: agentId },
    records,
    lastTick,
    score: round(end.score),
    actions: new Map(
      records.flatMap((record) => {
        const action = (record.type === 'decision' || record.type === 'step') && getGameAction(record);
        return action ? [[record.tick, action]] : [];
      }),
    ),
  };
}

/** Skills are not run again, because their choices depend on a memory that may have changed since. */
function createReplayAgent({ actions }: LoggedEpisode): Agent {
  return ({ observation }) => actions.get(observation.tick);
}

async function rerun(
  { start }: LoggedEpisode,
  display: DisplayOptions,
  play: Pick<PlayOptions, 'agent' | 'askAt' | 'memory'>,
) {
  const records: EpisodeRecord[] = [];
  const { headless, signal, onInstallProgress } = display;
  const [finished] = await playScenario({
    ...play,
    headless,
    signal,
    onInstallProgress,
    scenario: scenarioSchema.parse(start.config.scenario),
    seed: Number(start.config.seed),
    agentId: start.agent_id,
    before: start.episode,
    hooks: [],
    onArena: (arena) => arena.on('record', (record) => records.push(record)),
  });
  if (!finished || finished.summary.outcome === 'interrupted') throw new Error('The replay was stopped.');
  const { score, outcome, cause, ticks, damage } = finished.summary;
  return { records, ending: { score, outcome, cause, ticks, damage } };
}

/** A compacted log has fewer ticks, so the logged ones are looked up in the replay. */
function assertSameTicks(
  { records, start }: LoggedEpisode,
  replayed: EpisodeRecord[],
  throughTick: number,
): void {
  const getTicks = (log: EpisodeRecord[]) => log.filter((record) => record.type === 'tick');
  const replayedTicks = getTicks(replayed);
  const firstMismatch = getTicks(records).find(
    (logged) =>
      logged.tick <= throughTick && JSON.stringify(logged) !== JSON.stringify(replayedTicks[logged.tick]),
  );
  const overran = throughTick === Infinity && replayedTicks.at(-1)?.tick !== getTicks(records).at(-1)?.tick;
  if (!firstMismatch && !overran) return;
  throw new Error(
    `Episode ${start.episode} does not match its log from tick ${firstMismatch?.tick ?? getTicks(records).at(-1)?.tick}. ` +
      'Only an episode played in lockstep, on the same version of the arena, repeats exactly.',
  );
}
