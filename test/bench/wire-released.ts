// npm run -s bench -- wire-released DIRECTORY
// The wire benchmark against another version's bridge and addon. DIRECTORY is a built checkout of it.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compareWithBaseline, playAddon, prepareScene } from './wire/harness.ts';

export default async function* (directory) {
  if (!directory) throw new Error('Pass the directory of a built checkout.');
  const { createArena } = await import(pathToFileURL(resolve(directory, 'dist', 'index.js')).href);
  const project = await prepareScene(resolve(directory, 'godot-addon'));
  const playReleased = (scene, counter, measure) =>
    playAddon(
      scene,
      { agent: (turn) => counter.decide(turn.observation) },
      measure,
      { project },
      createArena,
    );
  for (const agents of [1, 64]) yield await compareWithBaseline({ agents }, playReleased);
}
