// Decides how a user's project is connected, and builds the files of the copy that runs.
import { resolve } from 'node:path';
import type { Fields } from '../protocol/world.ts';
import { getSceneArguments } from './addon/main-scene.ts';
import { disableNavigationThreads } from './addon/navigation.ts';
import { getNumberSetting, readProjectFile, type ProjectFile } from './addon/project-file.ts';
import { mayHaveBridge, overrideSettings, supplyAddon } from './addon/run-copy.ts';
import { connectAgentArena, isAgentArena } from './agent-arena/connect.ts';
import { connectGame } from './game-config/connect.ts';
import { findGameConfig, loadGameConfig } from './game-config/load.ts';
import type { GameConfig } from './game-config/schema.ts';
import { readProjectFiles, type ProjectFiles } from './godot/project.ts';

const GODOT_TICKS_PER_SECOND = 60;

export interface ProjectChoice {
  /** The directory that contains project.godot. */
  project: string;
  /** Played in place of the main scene, such as res://levels/one.tscn. */
  scene?: string;
  /** The path of a file to use in place of the project's own arena.json. */
  gameConfig?: string;
  /** Replaces fields of that file. */
  gameConfigOverrides?: Partial<GameConfig>;
  /** Absolute paths inside the project that are not part of the game. */
  excludedPaths?: readonly string[];
}

export interface PreparedProject extends ProjectFile {
  files: ProjectFiles;
  engineArgs: string[];
  ticksPerSecond: number;
  /** Added to the handshake's `config`. */
  config: Fields;
  ignoresScriptErrors: boolean;
  /** The game speaks the HTTP routes, which cannot tell it to stop. */
  usesHttp: boolean;
}

export async function prepareProjectFiles(choice: ProjectChoice): Promise<PreparedProject> {
  const project = await readProjectFile(choice.project);
  const { directory, text } = project;
  const configPath = findGameConfig(directory, choice.gameConfig);
  const config =
    configPath === undefined
      ? undefined
      : { ...(await loadGameConfig(configPath)), ...choice.gameConfigOverrides };
  // The config travels in the handshake, so that an edit to it needs no new import.
  const configPaths = configPath === undefined ? [] : [resolve(configPath)];
  const files = await readProjectFiles(directory, [...(choice.excludedPaths ?? []), ...configPaths]);
  const scene = choice.scene ?? config?.scene;
  const usesHttp = !config && isAgentArena(files);
  await overrideSettings(files, project);
  await disableNavigationThreads(files);
  const handshake: Fields = {};
  if (config) handshake.game = await connectGame(files, project, { ...config, scene }, configPath!);
  else if (usesHttp) await connectAgentArena(files, directory);
  else if (mayHaveBridge(files)) await supplyAddon(files);
  else {
    throw new Error(
      `${directory} has no arena.json and no ArenaBridge node. To connect it with no code, run ` +
        `\`arena addon init ${choice.project}\`, which drafts the file. See docs/your-game.md.`,
    );
  }
  return {
    ...project,
    files,
    // The Agent Arena game prints dozens of lines in each tick.
    engineArgs: [...getSceneArguments(project, files, scene), ...(usesHttp ? ['--quiet'] : [])],
    ticksPerSecond:
      getNumberSetting(text, 'physics', 'common/physics_ticks_per_second') || GODOT_TICKS_PER_SECOND,
    config: handshake,
    ignoresScriptErrors: config?.ignore_script_errors ?? false,
    usesHttp,
  };
}
