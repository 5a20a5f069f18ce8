// Prepares a project's copy to be played as its arena.json describes.
import { posix, sep } from 'node:path';
import type { Fields } from '../../protocol/world.ts';
import { getStringSetting, type ProjectFile } from '../addon/project-file.ts';
import { addAutoload, getGameName, hasOwnBridge, supplyAddon } from '../addon/run-copy.ts';
import { rewriteScripts } from '../addon/scripts.ts';
import type { ProjectFiles } from '../godot/project.ts';
import { createConfigError } from './load.ts';
import { ProjectIndex } from './project-index.ts';
import type { GameConfig } from './schema.ts';
import { rewriteScript } from './script-rewrites.ts';
import { findSelectorProblems } from './selectors.ts';

const RUNNER_SCRIPT = 'res://addons/agent_arena/runner/game_runner.gd';
const MAX_NAME_LENGTH = 200;

/** Edits `files`, and returns the settings that the addon's runner reads from the handshake. */
export async function connectGame(
  files: ProjectFiles,
  project: ProjectFile,
  config: GameConfig,
  configPath: string,
): Promise<Fields> {
  if (hasOwnBridge(files)) {
    throw createConfigError(configPath, [
      'the game has its own ArenaBridge. Remove the node, or the file, so that one of them connects it.',
    ]);
  }
  const index = new ProjectIndex(files);
  const problems = findSelectorProblems(config, index);
  if (problems.length > 0) throw createConfigError(configPath, problems);

  // An installed addon may be of another version.
  for (const name of files.keys()) if (name.includes(`${sep}agent_arena${sep}`)) files.delete(name);
  // Before the addon is added, whose own calls must stay.
  rewriteScripts(files, rewriteScript);
  await supplyAddon(files);
  addAutoload(files, 'AgentArenaRunner', RUNNER_SCRIPT);

  const gameName = (await getGameName(project)).slice(0, MAX_NAME_LENGTH);
  const scene = config.scene ?? getStringSetting(project.text, 'application', 'run/main_scene') ?? '';
  const { terrain, start, bounds } = config;
  const settings = {
    ...config,
    $schema: undefined,
    file: configPath,
    agent_id:
      config.agent_id ??
      (gameName
        .toLowerCase()
        .match(/[\p{L}\p{N}\p{M}]+/gu)
        ?.join('-') ||
        'player'),
    scenario: gameName,
    map: (index.findScene(scene)?.path ?? posix.normalize(scene))
      .replace(/^res:\/+/, '')
      .slice(-MAX_NAME_LENGTH),
    start: [start].flat(),
    terrain: terrain === true ? {} : terrain || undefined,
    bounds: bounds && {
      min: { x: bounds[0], y: 0, z: bounds[1] },
      max: { x: bounds[2], y: 0, z: bounds[3] },
    },
  };
  return JSON.parse(JSON.stringify(settings)) as Fields;
}
