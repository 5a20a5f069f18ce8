import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareProjectFiles } from '../../launcher/prepare-project.ts';
import { createProject } from '../support/godot-project.ts';

const SERVICE = join('scripts', 'autoload', 'ipc_service.gd');
const LIBRARY = join('bin', 'game.so');
const CHECKOUT = {
  'main.tscn': '',
  'agent_arena.gdextension': ['linux', 'macos', 'windows']
    .map((platform) => `${platform}.debug = "res://bin/game.so"\n`)
    .join(''),
  [SERVICE]: 'var server_url := "http://127.0.0.1:5000"',
};

test('a checkout of Agent Arena with no built extension is told what is missing', async () => {
  const project = createProject(CHECKOUT);
  await expect(prepareProjectFiles({ project })).rejects.toThrow(
    `not built: ${join(project, LIBRARY)} is missing`,
  );
});

test("a built one gets the driver and the run's address, and loses its C++ sources", async () => {
  const { files } = await prepareProjectFiles({
    project: createProject({ ...CHECKOUT, [LIBRARY]: '', 'godot/a.obj': '' }),
  });
  expect(files.get('project.godot').toString()).toContain('="*res://agent_arena_driver.gd"');
  expect(files.get(SERVICE).toString()).toBe(
    'var server_url := preload("res://agent_arena_driver.gd").get_url() + ""',
  );
  expect(files.has(join('godot', 'a.obj'))).toBe(false);
});
