// Plays short scripted episodes of a game under arena.json, and compares them to find what works.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ActionChoice, Agent, Turn } from '../agent/contract.ts';
import { chooseRandomAction } from '../agent/random-agent.ts';
import { distance, type Position } from '../common/geometry.ts';
import { rankBy } from '../common/lists.ts';
import { findActionByRole } from '../protocol/inputs.ts';
import type { EndRecord, EpisodeRecord, TickRecord } from '../protocol/records.ts';
import { playProject, type ProjectOptions } from '../runtime/play-project.ts';

export interface InputEffect {
  input: string;
  /** The largest difference from where the body would have been. */
  displacement: Position | undefined;
  /** What else differs from an episode with no input. */
  changes: string[];
}

export interface GameCheck {
  /** As a model sees it, once the game has had time to settle. */
  context: string;
  actions: string[];
  inputEffects: InputEffect[];
  /** Of an episode of random play. */
  randomPlay: { seconds: number; scores: number[]; end: EndRecord; objectTypes: string[] };
  /** The first tick at which a repeat of that episode differs: later in the same process, and in another. */
  resetDifferenceTick: number | undefined;
  seedDifferenceTick: number | undefined;
  warnings: string[];
}

type CheckOptions = Pick<ProjectOptions, 'project' | 'gameConfig' | 'signal' | 'onInstallProgress'>;
type Log = EpisodeRecord[];

const PROBE_SECONDS = { wait: 1, hold: 0.5, total: 2.5 };
const RANDOM_PLAY_SECONDS = 15;
const SLOW_DECISION_MS = 5;
/** Below this fraction of the view radius, a displacement is rounding error. */
const MIN_DISPLACEMENT = 1e-4;

export async function checkGame(options: CheckOptions): Promise<GameCheck> {
  const warnings = new Set<string>();
  async function playEpisodes(agent: Agent, episodes: number, maxSeconds: number): Promise<Log[]> {
    const logs: Log[] = [];
    await playProject({
      ...options,
      agent,
      episodes,
      memory: false,
      gameConfigOverrides: { max_seconds: maxSeconds, same_seed: true },
      onArena(arena) {
        arena.on('record', (record, { episode }) => (logs[episode - 1] ??= []).push(record));
        // A probe is too short to conclude that something never appears.
        arena.on('warning', (message) => maxSeconds === RANDOM_PLAY_SECONDS && warnings.add(message));
      },
    });
    options.signal?.throwIfAborted();
    if (logs.length < episodes)
      throw new Error(`The game closed after ${logs.length} of ${episodes} episodes.`);
    return logs;
  }

  const playRandomly = (turn: Turn) => chooseRandomAction(turn, 'check');
  const [randomLog = [], resetLog = []] = await playEpisodes(playRandomly, 2, RANDOM_PLAY_SECONDS);
  const playSlowly = (turn: Turn) => sleep(SLOW_DECISION_MS, playRandomly(turn));
  const [repeatLog = []] = await playEpisodes(playSlowly, 1, RANDOM_PLAY_SECONDS);

  const [start] = selectRecords(randomLog, 'start');
  const inputs = findActionByRole(start!.actions, 'press_inputs')?.inputs ?? [];
  let context = '';
  const probeInput = (turn: Turn) => {
    if (turn.episode === 1 && (turn.observation.last_result?.call ?? 0) <= 1) context = turn.context;
    return chooseProbeAction(turn, inputs.slice(turn.episode - 2, turn.episode - 1));
  };
  const [idleLog = [], ...probeLogs] = await playEpisodes(probeInput, inputs.length + 1, PROBE_SECONDS.total);

  const ticks = selectRecords(randomLog, 'tick');
  return {
    context,
    actions: start!.actions.map(({ name }) => name),
    inputEffects: inputs.map((input, index) => ({ input, ...compareWithIdle(probeLogs[index]!, idleLog) })),
    randomPlay: {
      seconds: ticks.at(-1)!.tick / start!.ticks_per_second!,
      scores: [...new Set(ticks.map(({ score }) => score))],
      end: selectRecords(randomLog, 'end')[0]!,
      objectTypes: [
        ...new Set(selectRecords(randomLog, 'sight').flatMap(({ seen }) => seen.map(({ type }) => type))),
      ],
    },
    resetDifferenceTick: findFirstDifference(randomLog, resetLog),
    seedDifferenceTick: findFirstDifference(randomLog, repeatLog),
    warnings: [...warnings],
  };
}

/** Waits for the body to land, holds the inputs, and waits for their effects. */
function chooseProbeAction({ observation, actionTools }: Turn, hold: string[]): ActionChoice {
  const toTicks = (seconds: number) => Math.ceil(seconds * observation.ticks_per_second!);
  const inputAction = findActionByRole(actionTools, 'press_inputs');
  return inputAction && observation.last_result?.call === 1
    ? { tool: inputAction.name, params: { hold, ticks: toTicks(PROBE_SECONDS.hold) } }
    : { tool: findActionByRole(actionTools, 'wait')!.name, params: { ticks: toTicks(PROBE_SECONDS.wait) } };
}

function selectRecords<Type extends EpisodeRecord['type']>(log: Log, type: Type) {
  return log.filter((record): record is Extract<EpisodeRecord, { type: Type }> => record.type === type);
}

function compareWithIdle(log: Log, idleLog: Log): Omit<InputEffect, 'input'> {
  const idleTicks = selectRecords(idleLog, 'tick');
  const pairs = selectRecords(log, 'tick').flatMap((tick, index) =>
    idleTicks[index] ? { tick, idle: idleTicks[index] } : [],
  );
  const [farthest] = rankBy(pairs, ({ tick, idle }) => distance(tick.position, idle.position));
  const { position: to, view_radius: viewRadius } = farthest!.tick;
  const from = farthest!.idle.position;
  const hasMoved = distance(to, from) > MIN_DISPLACEMENT * viewRadius;
  const selectSenses = (key: 'screen' | 'body') => (records: Log) =>
    selectRecords(records, 'sense').flatMap((record) => record[key] ?? []);
  const aspects: Record<string, (records: Log) => unknown> = {
    'the score': (records) => selectRecords(records, 'end')[0]?.score,
    'how the episode ends': (records) => selectRecords(records, 'end')[0]?.cause,
    'the screen': selectSenses('screen'),
    'the status': (records) => selectRecords(records, 'state'),
    // These follow from any movement.
    ...(!hasMoved && {
      'objects in view': (records: Log) => selectRecords(records, 'sight'),
      'the rotation of the body or the camera': selectSenses('body'),
    }),
  };
  return {
    displacement: hasMoved ? { x: to.x - from.x, y: to.y - from.y, z: to.z - from.z } : undefined,
    changes: Object.entries(aspects).flatMap(([name, select]) =>
      isDeepStrictEqual(select(log), select(idleLog)) ? [] : name,
    ),
  };
}

/** Returns the tick of the first difference in what the game reported, or undefined if there is none. */
export function findFirstDifference(first: Log, second: Log): number | undefined {
  const [a = [], b = []] = [first, second].map((log) =>
    log.filter(({ type }) => !['start', 'decision', 'step', 'plan'].includes(type)),
  );
  const index = a.findIndex((record, recordIndex) => !isDeepStrictEqual(record, b[recordIndex]));
  if (index < 0) return undefined;
  return a.slice(0, index + 1).findLast((record): record is TickRecord => record.type === 'tick')?.tick ?? 0;
}
