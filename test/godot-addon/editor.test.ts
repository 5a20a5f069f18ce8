import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runChild } from '../../launcher/godot/child-process.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { ARENA_PROJECT } from '../../scenarios/load.ts';
import { createTempDir } from '../support/temp.ts';

const ADDON_DIRECTORY = 'addons/agent_arena';
const listAddonFiles = (project) =>
  readdirSync(join(project, ADDON_DIRECTORY), { recursive: true, encoding: 'utf8' }).sort();

test('the addon opens in the editor with no error or warning, and no file is added to it', async () => {
  const project = createTempDir();
  cpSync(ARENA_PROJECT, project, { recursive: true, filter: (path) => !path.endsWith('/.godot') });
  const godot = await ensureGodot();
  const lines = [];
  const run = (...args) =>
    runChild(godot, ['--headless', '--path', project, ...args], { onLine: (line) => lines.push(line) });
  await run('--import');
  // A new script's .uid file is made by the editor, and belongs in the repository.
  expect(listAddonFiles(project)).toEqual(listAddonFiles(ARENA_PROJECT));

  // Outside the script editor, only the debugger prints GDScript's warnings.
  const scripts = listAddonFiles(project).filter((name) => name.endsWith('.gd'));
  const loads = scripts
    .map((name) => `\tload(${JSON.stringify(`res://${ADDON_DIRECTORY}/${name}`)})\n`)
    .join('');
  writeFileSync(join(project, 'check.gd'), `extends SceneTree\nfunc _init() -> void:\n${loads}\tquit()\n`);
  await run('--debug', '--script', 'check.gd');
  expect(lines.join('\n')).not.toMatch(/ERROR|WARNING/);
});
