import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { launchGodot } from '../../launcher/godot/launch.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { prepareProject } from '../../launcher/godot/project.ts';
import { startArena } from './arena.ts';
import { createTempDir } from './temp.ts';

const FIXTURE_PROJECT = fileURLToPath(new URL('fixture-project', import.meta.url));
const ADDONS = fileURLToPath(new URL('../../godot-addon/addons', import.meta.url));

let preparedProject;

async function prepareFixtureProject() {
  const source = createTempDir();
  cpSync(FIXTURE_PROJECT, source, { recursive: true });
  cpSync(ADDONS, join(source, 'addons'), { recursive: true });
  const godot = await ensureGodot();
  return { godot, project: await prepareProject(godot, source) };
}

/**
 * Runs GDScript in headless Godot, in a project that holds the addon and nothing else. The script
 * extends fixture-project/fixture.gd, and may be indented as a whole. `exited` rejects on a script
 * error. With `quit` the game ends when its connection does; with `fast` frames run back to back.
 */
export async function startGame(script, { url = '', quit = true, fast = true, args = [] } = {}) {
  const path = join(createTempDir(), 'game.gd');
  const indentation = /^ *(?=\S)/m.exec(script)[0];
  writeFileSync(path, `extends Fixture\n${script.replaceAll(`\n${indentation}`, '\n').trimEnd()}\n`);
  const values = [];
  const output = [];
  const game = launchGodot({
    ...(await (preparedProject ??= prepareFixtureProject())),
    headless: true,
    fixedFps: fast ? 60 : undefined,
    gameArgs: [path, ...args, `--arena-url=${url}`, ...(quit ? ['--arena-quit'] : [])],
    onOutput: (line) =>
      line.startsWith('VALUE ') ? values.push(JSON.parse(line.slice(6))) : output.push(line),
  });
  onTestFinished(() => game.stop());
  return { ...game, values, output };
}

/** Plays a game against a real bridge (one episode by default), and expects no fault and no engine error. */
export async function playGame(script, options, args = []) {
  const arena = await startArena({ episodes: 1, ...options });
  const game = await startGame(script, { url: arena.url, fast: options.clock !== 'realtime', args });
  await game.exited;
  await arena.close();
  expect(arena.faults).toEqual([]);
  expect(game.output.join('\n')).not.toMatch(/ERROR|WARNING/);
  return { arena, values: game.values.filter((value) => !value?.disconnected) };
}
