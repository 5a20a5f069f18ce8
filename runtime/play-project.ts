import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { getErrorMessage } from '../common/errors.ts';
import { findFailureCauses } from '../launcher/addon/failure-causes.ts';
import { getProjectVersion } from '../launcher/addon/project-file.ts';
import { hideFromEditor, supportsPacing } from '../launcher/addon/run-copy.ts';
import { getUserDataEnvironment } from '../launcher/godot/launch.ts';
import { ensureGodotForProject } from '../launcher/godot/locate.ts';
import { importCopy } from '../launcher/godot/project.ts';
import { prepareProjectFiles, type ProjectChoice } from '../launcher/prepare-project.ts';
import { startWatchdog } from './watchdog.ts';
import { DEFAULT_DEADLINE_MS, HOOK_TIMEOUT_MS, type FinishedEpisode } from './options.ts';
import { DEFAULT_MEMORY_DIR } from '../memory/store/directories.ts';
import { playGame, type GameOptions } from './play-game.ts';
import { DEFAULT_SEED } from './play-scenario.ts';

const DEFAULT_WAIT_SECONDS = 30;

export interface ProjectOptions extends GameOptions, ProjectChoice {
  /** Seeds Godot's global random numbers, and is passed on in `config`. */
  seed?: number;
  /** How long the game may take to connect, and to start each episode. */
  waitSeconds?: number;
  /** Gives the run an empty `user://` that is deleted afterwards. A game under arena.json always has one. */
  temporarySaves?: boolean;
  /** Each line that the game prints. */
  onOutput?: (line: string) => void;
}

/** Plays episodes of a game that has an arena.json or uses the addon. It runs from a copy, so the project is only read. */
export async function playProject(options: ProjectOptions): Promise<FinishedEpisode[]> {
  const { episodes = 1, headless = true, seed = DEFAULT_SEED, memory = DEFAULT_MEMORY_DIR, signal } = options;
  const excludedPaths = [...(options.excludedPaths ?? []), ...(memory === false ? [] : [resolve(memory)])];
  const prepared = await prepareProjectFiles({ ...options, excludedPaths });
  const { directory, text, files, engineArgs, ticksPerSecond } = prepared;
  if (memory !== false) await hideFromEditor(resolve(memory), directory);

  const installOptions = { onProgress: options.onInstallProgress, signal };
  const { godot, warning } = await ensureGodotForProject(getProjectVersion(text), installOptions);
  const project = await importCopy(godot, prepared, signal);
  const gameArgs = [`--arena-seed=${seed}`];
  if (!headless && options.clock !== 'realtime' && supportsPacing(files)) {
    // One frame for each tick, as when headless, so that `_process` and timers repeat exactly.
    engineArgs.push('--fixed-fps', String(ticksPerSecond));
    gameArgs.push('--arena-pace');
  }
  // Under arena.json each reset clears `user://`, so concurrent runs must not share it.
  await using userData =
    options.temporarySaves || prepared.config.game
      ? await mkdtempDisposable(join(tmpdir(), 'arena-saves-'))
      : undefined;
  const env = userData && getUserDataEnvironment(userData.path);
  const game = { ...prepared, godot, project, gameArgs, env, onOutput: options.onOutput };
  // In a window, a person may pause the game for as long as they like.
  const graceMs = headless ? Math.max(options.deadlineMs ?? DEFAULT_DEADLINE_MS, HOOK_TIMEOUT_MS) : Infinity;
  let stopWatchdog: (() => void) | undefined;
  return await playGame(game, {
    ...options,
    episodes,
    config: { seed, ...options.config, ...prepared.config },
    // Headless frames run back to back, which would leave a real-time agent no time to think.
    clock: options.clock ?? (headless ? 'lockstep' : undefined),
    async beforeClose() {
      stopWatchdog?.();
      await options.beforeClose?.();
    },
    onArena(arena) {
      stopWatchdog = startWatchdog(arena, options.waitSeconds ?? DEFAULT_WAIT_SECONDS, graceMs);
      options.onArena?.(arena);
      if (warning) arena.emit('warning', warning);
    },
  })
    .finally(() => stopWatchdog?.())
    .catch(async (error: unknown) => {
      const failure = getErrorMessage(error);
      const causes = await findFailureCauses(failure, { godot, project, files });
      if (warning) causes.push(warning);
      if (causes.length === 0 || signal?.aborted) throw error;
      throw new Error([...causes, `The run failed as follows. ${failure}`].join('\n'), { cause: error });
    });
}
