import { addAbortListener } from 'node:events';
import { createArena, type Arena } from './arena.ts';
import { launchGodot, type LaunchOptions } from '../launcher/godot/launch.ts';
import type { InstallProgress } from '../launcher/godot/locate.ts';
import type { ArenaOptions, FinishedEpisode } from './options.ts';
import { addFirstLostDecisionWarning } from './default-warnings.ts';

export interface Game extends Omit<LaunchOptions, 'headless' | 'fixedFps'> {
  /** Its physics rate. Headless, one frame for each tick is the fastest. */
  ticksPerSecond: number;
  /** A game on the HTTP routes does not quit after its last episode. */
  usesHttp?: boolean;
}

export interface GameOptions extends ArenaOptions {
  headless?: boolean;
  /** Stops early, storing the open episode as interrupted. */
  signal?: AbortSignal;
  /** Called before the game starts, to listen to the bridge's events. */
  onArena?: (arena: Arena) => void;
  onInstallProgress?: (progress: InstallProgress) => void;
}

/** Starts a bridge and a game, and waits for the end or the first fault. Both are stopped when this settles. */
export async function playGame(launch: Game, options: GameOptions): Promise<FinishedEpisode[]> {
  const { headless = true, signal, clock } = options;
  signal?.throwIfAborted();
  const arena = await createArena(options);
  const finished: FinishedEpisode[] = [];
  let fault: string | undefined;
  const { promise: stopped, resolve: stop } = Promise.withResolvers<void>();
  arena.on('episode', (episode) => {
    if (finished.push(episode) === options.episodes && launch.usesHttp) stop();
  });
  using _abortListener = signal && addAbortListener(signal, () => stop());
  arena.on('fault', (message) => {
    fault ??= message;
    stop();
  });
  (options.onArena ?? addFirstLostDecisionWarning)(arena);

  const game = launchGodot({
    ...launch,
    headless,
    env: { ...launch.env, ARENA_TOKEN: options.token ?? '' },
    fixedFps: clock === 'realtime' ? undefined : launch.ticksPerSecond,
    gameArgs: [`--arena-url=${arena.url}`, '--arena-quit', ...(launch.gameArgs ?? [])],
  });
  try {
    await Promise.race([stopped, game.exited]);
  } finally {
    await arena.close();
    await game.stop();
  }
  if (fault) throw new Error(game.describeFailure(fault));
  return finished;
}
