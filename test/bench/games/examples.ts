// The public games that examples/games has configs for. They are not part of this repository.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '../../../common/package-root.ts';

/** By config name: the directory names that a checkout of the game may have. */
const GAMES = {
  'dodge-the-creeps': ['dodge_the_creeps', 'godot-demo-projects/2d/dodge_the_creeps'],
  '2d-platformer': ['platformer', 'godot-demo-projects/2d/platformer'],
  '3d-platformer': ['kenney_platformer', 'Starter-Kit-3D-Platformer'],
  jrpg: ['role_playing_game', 'godot-demo-projects/2d/role_playing_game'],
};

export function listExampleGames(directory, onlyName) {
  if (!directory)
    throw new Error('Pass the directory that contains the games. See examples/games/README.md.');
  return Object.entries(GAMES)
    .filter(([name]) => name === (onlyName ?? name))
    .map(([name, candidates]) => {
      const project = candidates.map((candidate) => resolve(directory, candidate)).find(existsSync);
      if (!project) throw new Error(`${directory} has neither ${candidates.join(' nor ')}.`);
      return { name, project, gameConfig: join(PACKAGE_ROOT, 'examples', 'games', `${name}.json`) };
    });
}
