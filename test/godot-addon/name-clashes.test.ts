import { expect, test } from 'vitest';
import { readAddonFiles } from '../../launcher/addon/install.ts';
import { playProject } from '../../runtime/play-project.ts';
import { createScriptedAgent } from '../support/arena.ts';
import { buildOneTickGame, createProject, PROJECT_SETTINGS } from '../support/godot-project.ts';

/** The constants, enums and inner classes that the addon declares, without any leading underscore. */
async function listDeclaredNames() {
  const source = [...(await readAddonFiles()).values()].join('\n');
  const names = Array.from(source.matchAll(/^(?:const|enum|class) _?(\w+)/gm), ([, name]) => name);
  return [...new Set([...names, 'Link'])];
}

const asAutoloads = (names) => ({
  'empty.gd': 'extends Node\n',
  'project.godot': `${PROJECT_SETTINGS}[autoload]\n${names.map((name) => `${name}="*res://empty.gd"\n`).join('')}`,
});
const asClasses = (names) =>
  Object.fromEntries(names.map((name, index) => [`class_${index}.gd`, `class_name ${name}\nextends Node\n`]));

test.each([
  ['autoloads', asAutoloads],
  ['classes', asClasses],
])("a game's %s may have any name that the addon uses inside its own classes", async (_, declare) => {
  const names = await listDeclaredNames();
  expect(names).toEqual(expect.arrayContaining(['State', 'Clock', 'Kind', 'Status', 'Action']));
  const project = createProject({ ...buildOneTickGame(), ...declare(names) });
  const episodes = await playProject({ project, agent: createScriptedAgent(), memory: false });
  expect(episodes).toMatchObject([{ summary: { cause: 'time' } }]);
});
