import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installAddon } from '../../../launcher/addon/install.ts';
import { runChild } from '../../../launcher/godot/child-process.ts';
import { ensureGodot } from '../../../launcher/godot/locate.ts';
import { playProject } from '../../../runtime/play-project.ts';
import { createScriptedAgent, startArena } from '../../support/arena.ts';
import {
  buildOneTickGame,
  createProject,
  PROJECT_SETTINGS,
  readReleasedAddon,
} from '../../support/godot-project.ts';
import { createTempDir } from '../../support/temp.ts';

async function getNameInRun(project) {
  const names = [];
  const onArena = (arena) => arena.on('joined', (_, game) => names.push(game));
  await playProject({ project, agent: createScriptedAgent(), memory: false, onArena });
  return names[0];
}

test('a project with no name or the default one has its own, with either addon, in a run and in the editor', async () => {
  const released = createProject({
    ...buildOneTickGame(),
    ...readReleasedAddon(),
    'project.godot': PROJECT_SETTINGS.replace('config/name="Mine"', ''),
  });
  const project = createProject({
    ...buildOneTickGame(),
    'project.godot': PROJECT_SETTINGS.replace('Mine', 'New Game Project'),
  });
  await installAddon(project);
  const link = join(createTempDir(), 'link');
  symlinkSync(project, link, 'junction');
  const [otherName, name] = await Promise.all([released, link].map(getNameInRun));
  expect(otherName).toMatch(/^Unnamed game \w{12}$/);
  expect(name).toMatch(/^New Game Project \w{12}$/);
  expect(name.slice(-12)).not.toBe(otherName.slice(-12));

  const arena = await startArena({ agent: createScriptedAgent(), episodes: 1 });
  const godot = await ensureGodot();
  await runChild(godot, ['--headless', '--path', link, '--import']);
  await runChild(godot, ['--headless', '--path', link, '--', `--arena-url=${arena.url}`, '--arena-quit']);
  expect(arena.records('start')).toMatchObject([{ game: name }]);
});
