import { expect, test } from 'vitest';
import { playProject } from '../../../runtime/play-project.ts';
import { createScriptedAgent } from '../../support/arena.ts';
import {
  buildOneTickGame,
  buildScene,
  createProject,
  PROJECT_SETTINGS,
} from '../../support/godot-project.ts';

const GAME = buildOneTickGame();
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>';

const play = (project, options = {}) =>
  playProject({ project, agent: createScriptedAgent(), memory: false, ...options });

test('an unused .blend file, warnings as errors and a newer project version do not stop a game', async () => {
  const project = createProject({
    ...GAME,
    'main.gd': `${GAME['main.gd']}const ICON = preload("res://icon.svg")\n`,
    'icon.svg': SVG,
    'art/unused.blend': 'BLENDER-v400',
    'project.godot': `${PROJECT_SETTINGS}config/features=PackedStringArray("4.999", "Mobile")
[debug]
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
gdscript/warnings/unsafe_method_access=2
`,
  });
  const warnings = [];
  const onArena = (arena) => arena.on('warning', (message) => warnings.push(message));
  expect(await play(project, { onArena })).toHaveLength(1);
  expect(warnings).toEqual([expect.stringMatching(/made for Godot 4\.999, but runs on 4\.\d+/)]);
});

test('a .blend file that the game uses is named', async () => {
  const project = createProject({
    ...GAME,
    'ship.gd': 'const A = preload("ship.blend")',
    'ship.blend': 'BLENDER',
  });
  await expect(play(project)).rejects.toThrow(/^Godot needs Blender to import ship\.blend/);
});

test('the first line of a failure gives its cause, not the script that it affected', async () => {
  // One project, so that it is imported once. Each case is a scene with its own script.
  const cases = {
    pointer: ['const A = preload("res://a.png")', /^res:\/\/a\.png could not be imported.*git lfs pull/],
    dependency: ['var broken = Broken.new()', /^Godot script error at res:\/\/broken\.gd:3: /],
    csharp: ['func _ready(): load("res://Player.cs").new()', /^`arena run` does not build C#/],
    handler: [
      GAME['main.gd'].replace('extends Node2D', '').replace('func(_action)', 'func()'),
      /^An action handler must take one argument[^]*inside the addon/,
    ],
    bridges: [
      `${GAME['main.gd'].replace('extends Node2D', '')}\tadd_child(ArenaBridge.new())`,
      /^Godot reported:\n.*are both ArenaBridge nodes/,
    ],
  };
  const project = createProject({
    ...GAME,
    'a.png': 'version https://git-lfs.github.com/spec/v1\n',
    'broken.gd': 'class_name Broken\nfunc f():\n\tvar = 1\n',
    'Player.cs': 'class Player {}',
    ...Object.fromEntries(
      Object.entries(cases).flatMap(([name, [code]]) => [
        [`${name}.gd`, `extends Node2D\n${code}\n`],
        [`${name}.tscn`, GAME['main.tscn'].replace('main.gd', `${name}.gd`)],
      ]),
    ),
  });
  for (const [name, [, message]] of Object.entries(cases)) {
    await expect(play(project, { scene: `${name}.tscn` }), name).rejects.toThrow(message);
  }
});

test("an extension that is not built, a missing autoload and a class named like the addon's are all named", async () => {
  const project = createProject({
    'main.tscn': buildScene(['Bridge', 'ArenaBridge']),
    'main.gd': 'extends Node2D\nvar simulation: Simulation\n',
    'project.godot': `${PROJECT_SETTINGS}[autoload]\nSaves="*res://saves.gd"\n`,
    'simulation.gdextension':
      '[configuration]\nentry_symbol="start"\ncompatibility_minimum="4.4"\n[libraries]\n',
    'call.gd': 'class_name ArenaCall\n',
  });
  await expect(play(project)).rejects.toThrow(
    /^res:\/\/call\.gd and .* ArenaCall.*\nA GDExtension did not load[^]*saves\.gd/,
  );
});

test('a main scene id that no scene has is refused', async () => {
  const settings = PROJECT_SETTINGS.replace('res://main.tscn', 'uid://c8xk2m4n6p');
  await expect(play(createProject({ ...GAME, 'project.godot': settings }))).rejects.toThrow(
    "main scene's id",
  );
});
