import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installAddon } from '../../launcher/addon/install.ts';
import { runChild } from '../../launcher/godot/child-process.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { ARENA_PROJECT } from '../../scenarios/load.ts';
import { runCli } from '../support/cli.ts';
import {
  createProject,
  readReleasedAddon,
  PROJECT_SETTINGS,
  readDirectoryTree,
} from '../support/godot-project.ts';
import { createTempDir } from '../support/temp.ts';

const ADDON_DIRECTORY = 'addons/agent_arena';
const OWN_PLUGIN = `res://${ADDON_DIRECTORY}/plugin.cfg`;
const OTHER_PLUGIN = 'res://addons/other (old)/plugin.cfg';
const buildSettings = (list) =>
  `${PROJECT_SETTINGS}\n[editor_plugins]\n\nenabled=PackedStringArray(${list})\n\n[input]\n`;

test('installs, reports its changes, and changes nothing the second time', async () => {
  const project = createProject({});
  const first = await runCli(['addon', 'install', project]);
  expect(first.stdout).toMatch(/Added \d+ files[^]*Enabled the plugin[^]*your-game\.md/);
  expect(readDirectoryTree(join(project, ADDON_DIRECTORY))).toEqual(
    readDirectoryTree(join(ARENA_PROJECT, ADDON_DIRECTORY)),
  );
  const installed = readDirectoryTree(project);
  const second = await runCli(['addon', 'install', join(project, 'project.godot')]);
  expect(second).toMatchObject({ code: 0, stdout: expect.stringMatching(/up to date[^]*already enabled/) });
  expect(readDirectoryTree(project)).toEqual(installed);
});

test("an update keeps the user's edits in a backup, and their files and ids in place", async () => {
  const project = createProject({});
  await installAddon(project);
  const getAddonPath = (name) => join(project, ADDON_DIRECTORY, name);
  appendFileSync(getAddonPath('arena_call.gd'), '# Mine.\n');
  writeFileSync(
    getAddonPath('arena_param.gd'),
    readFileSync(getAddonPath('arena_param.gd'), 'utf8').replaceAll('\n', '\r\n'),
  );
  writeFileSync(getAddonPath('arena_agent.gd.uid'), 'uid://mine\n');
  writeFileSync(getAddonPath('extra.gd'), 'extends Node\n');
  const before = readDirectoryTree(getAddonPath(''));

  const { replaced, backup } = await installAddon(project);
  expect(replaced).toEqual(['arena_call.gd']);
  expect(readDirectoryTree(backup)).toEqual({ 'arena_call.gd': before['arena_call.gd'] });
  expect(readDirectoryTree(getAddonPath(''))).toEqual({
    ...before,
    'arena_call.gd': expect.not.stringContaining('Mine.'),
  });
});

test('an update of the released addon leaves exactly the current one, and backs up the rest', async () => {
  const project = createProject(readReleasedAddon());
  const released = readDirectoryTree(join(project, ADDON_DIRECTORY));
  const { stdout } = await runCli(['addon', 'install', project]);
  expect(readDirectoryTree(join(project, ADDON_DIRECTORY))).toEqual(
    readDirectoryTree(join(ARENA_PROJECT, ADDON_DIRECTORY)),
  );
  const backup = readDirectoryTree(/previous files are in (.*)\./.exec(stdout)[1]);
  expect(released).toMatchObject(backup);
  expect(backup).toHaveProperty([join('internal', 'play.gd')]);
});

test('a linked addon is not modified', async () => {
  const [project, elsewhere] = [createProject({}), createTempDir()];
  mkdirSync(join(project, 'addons'));
  symlinkSync(elsewhere, join(project, ADDON_DIRECTORY));
  expect(await installAddon(project)).toMatchObject({ isLinked: true, enabled: true });
  expect(readdirSync(elsewhere)).toEqual([]);
});

test.each([
  ['no last line end', PROJECT_SETTINGS.trimEnd(), []],
  ['an empty list', buildSettings(''), []],
  ['another plugin and CRLF', buildSettings(`"${OTHER_PLUGIN}"`).replaceAll('\n', '\r\n'), [OTHER_PLUGIN]],
  [
    'a BOM and a comment',
    `\uFEFF; Engine configuration file.\n; It's "odd\n${buildSettings(`"${OTHER_PLUGIN}"`)}`,
    [OTHER_PLUGIN],
  ],
  ['a list over several lines', buildSettings(`\n"${OTHER_PLUGIN}"\n`), [OTHER_PLUGIN]],
  [
    'a commented list',
    `${PROJECT_SETTINGS}[editor_plugins]\n;enabled=PackedStringArray("${OWN_PLUGIN}")\n`,
    [],
  ],
  [
    'a description that looks like a list',
    `${PROJECT_SETTINGS}config/description="星 \\"\n[editor_plugins]\nenabled=PackedStringArray()\n"\n`,
    [],
  ],
])('Godot reads the plugin from a project.godot with %s', async (_, text, others) => {
  const project = createProject({
    'project.godot': text,
    'check.gd':
      'extends SceneTree\nfunc _init():\n\tprint(JSON.stringify(ProjectSettings.get_setting("editor_plugins/enabled")))\n\tquit()\n',
  });
  await installAddon(project);
  expect((await installAddon(project)).enabled).toBe(false);

  // The edit is one insertion, with the file's own line ends.
  const edited = readFileSync(join(project, 'project.godot'), 'utf8');
  let prefixLength = 0;
  while (prefixLength < text.length && text[prefixLength] === edited[prefixLength]) prefixLength++;
  expect(edited.endsWith(text.slice(prefixLength))).toBe(true);
  expect(/(?<!\r)\n/.test(edited)).toBe(!text.includes('\r'));

  const lines = [];
  const args = ['--headless', '--path', project, '--script', 'check.gd'];
  await runChild(await ensureGodot(), args, { onLine: (line) => lines.push(line) });
  expect(JSON.parse(lines.at(-1))).toEqual([...others, OWN_PLUGIN]);
});

test.each([
  ['config_version=4\n', 'is a Godot 3 project'],
  [`${PROJECT_SETTINGS}[editor_plugins]\nenabled=PackedStringArray("cut off`, 'on line 8'],
  [Buffer.from(PROJECT_SETTINGS, 'utf16le'), 'Save it as UTF-8'],
])('a project.godot that cannot be edited is refused, and nothing changes', async (text, message) => {
  const project = createProject({ 'project.godot': text });
  const before = readDirectoryTree(project);
  await expect(installAddon(project)).rejects.toThrow(message);
  expect(readDirectoryTree(project)).toEqual(before);
});

test('a directory that is no project is refused', async () => {
  const directory = createTempDir();
  const { code, stderr } = await runCli(['addon', 'install', directory]);
  expect([code, readdirSync(directory)]).toEqual([1, []]);
  expect(stderr).toContain('Pass the directory that contains project.godot');
});
