import { expect, test } from 'vitest';
import { installAddon } from '../../launcher/addon/install.ts';
import { runChild } from '../../launcher/godot/child-process.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { createProject, buildScene, PROJECT_SETTINGS } from '../support/godot-project.ts';

const PROBE = `@tool
extends EditorPlugin
func _enter_tree():
	await get_tree().process_frame
	var found = {"url": ProjectSettings.get_setting("agent_arena/bridge_url")}
	for path in ["main", "part", "whole"]:
		if path == "whole":
			ProjectSettings.set_setting("application/run/main_scene", "res://whole.tscn")
		var root = load("res://%s.tscn" % path).instantiate()
		for node in root.find_children("*"):
			if node is ArenaAgent or node is ArenaPerceivable:
				found["%s/%s" % [path, root.get_path_to(node)]] = node._get_configuration_warnings()
		root.free()
	print("FOUND ", JSON.stringify(found))
`;
const createPlayerNodes = (name, ...properties) => [
  [name, 'Node2D'],
  [`${name}/Agent`, 'ArenaAgent', ...properties],
];

test('the editor has the setting, and warns of what is missing and of nothing else', async () => {
  const project = createProject({
    'project.godot': `${PROJECT_SETTINGS}[editor_plugins]\nenabled=PackedStringArray("res://addons/probe/plugin.cfg")\n`,
    'addons/probe/plugin.cfg':
      '[plugin]\nname="Probe"\ndescription=""\nauthor=""\nversion="1"\nscript="probe.gd"\n',
    'addons/probe/probe.gd': PROBE,
    'main.gd': 'extends Node2D\n',
    'main.tscn': buildScene(
      ...createPlayerNodes('Ann'),
      ...createPlayerNodes('Bob', 'agent_id = "Ann"', 'view_radius = 200.0'),
      ['Plain', 'Node'],
      ['Plain/Agent', 'ArenaAgent'],
      ['Plain/Seen', 'ArenaPerceivable', 'kind = 1'],
    ),
    'part.tscn': buildScene(...createPlayerNodes('Ann', 'view_radius = 200.0')),
    'whole.tscn': buildScene(['Bridge', 'ArenaBridge'], ...createPlayerNodes('Ann', 'view_radius = 200.0'), [
      'Ann/Seen',
      'ArenaPerceivable',
      'type = "player"',
    ]),
  });
  await installAddon(project);
  const lines = [];
  const args = ['--headless', '--path', project, '--import'];
  await runChild(await ensureGodot(), args, { onLine: (line) => lines.push(line) });
  expect(lines.join('\n')).not.toMatch(/ERROR/);

  const containing = (...texts) => texts.map((text) => expect.stringContaining(text));
  expect(JSON.parse(lines.find((line) => line.startsWith('FOUND ')).slice(6))).toEqual({
    url: 'ws://127.0.0.1:5000',
    'main/Ann/Agent': containing('in pixels', 'same id', 'Add an ArenaBridge'),
    'main/Bob/Agent': containing('same id', 'Add an ArenaBridge'),
    'main/Plain/Agent': containing('Add an ArenaBridge'),
    'main/Plain/Seen': containing('Node2D or Node3D', 'Set Type', 'Set Radius'),
    'part/Ann/Agent': [],
    'whole/Ann/Agent': [],
    'whole/Ann/Seen': [],
  });
});
