// The options of `arena run`, `mcp` and `eval` for a user's own game.
import type { ProjectChoice } from '../launcher/prepare-project.ts';
import type { FinishedEpisode } from '../runtime/options.ts';
import type { GameOptions } from '../runtime/play-game.ts';
import { playProject } from '../runtime/play-project.ts';
import { logInfo } from './terminal.ts';

export interface ProjectFlags {
  project?: string;
  scene?: string;
  gameConfig?: string;
  wait?: number;
}

type ProjectRunner = (options: Omit<GameOptions, 'teams'> & { seed: number }) => Promise<FinishedEpisode[]>;

/** Returns undefined without `--project`, which selects the bundled arena. */
export function getProjectChoice(
  flags: ProjectFlags,
): (ProjectChoice & { waitSeconds?: number }) | undefined {
  const { project, scene, gameConfig, wait } = flags;
  if (project !== undefined) return { project, scene, gameConfig, waitSeconds: wait };
  if ((scene ?? gameConfig ?? wait) === undefined) return undefined;
  throw new Error('--scene, --game-config and --wait require --project.');
}

export function createProjectRunner(flags: ProjectFlags): ProjectRunner | undefined {
  const choice = getProjectChoice(flags);
  if (!choice) return undefined;
  return (options) => {
    logInfo(
      `Game: ${choice.project}${options.headless && !options.clock ? ', headless and in lockstep' : ''}.`,
    );
    const onOutput = (line: string) => logInfo(`  | ${line}`);
    return playProject({ ...options, teams: undefined, ...choice, onOutput });
  };
}
