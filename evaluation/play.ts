import type { FinishedEpisode } from '../runtime/options.ts';
import type { GameOptions } from '../runtime/play-game.ts';
import { playProject, type ProjectOptions } from '../runtime/play-project.ts';
import { playScenario, type ScenarioChoice } from '../runtime/play-scenario.ts';

export type AnyGameOptions = Omit<GameOptions, 'config' | 'teams'> &
  Partial<Omit<ProjectOptions, keyof GameOptions>> &
  ScenarioChoice;

/** Plays `project` if there is one, or else the bundled arena. */
export function playAnyGame({ project, ...options }: AnyGameOptions): Promise<FinishedEpisode[]> {
  return project === undefined ? playScenario(options) : playProject({ ...options, project });
}
