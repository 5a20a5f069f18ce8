import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { readProjectFile } from '../../launcher/addon/project-file.ts';
import { draftGameConfig } from '../../launcher/game-config/draft.ts';
import { readProjectFiles } from '../../launcher/godot/project.ts';
import { createProject, PROJECT_SETTINGS } from '../support/godot-project.ts';

const SCENE = `[gd_scene format=3]
[ext_resource type="Script" path="res://hero.gd" id="1"]
[node name="Main" type="Node2D"]
[node name="Hero" type="CharacterBody2D" parent="."]
script = ExtResource("1")
`;

test.each([
  [
    ['pickup', 'walkLeft', 'walkRight', 'walkUp', 'walkDown'],
    ['walkLeft', 'walkRight', 'walkUp', 'walkDown'],
  ],
  [['left_up', 'left_down', 'right_up', 'right_down'], undefined],
])('for the inputs %j, the draft of move_to is %j', async (inputs, expected) => {
  const directory = createProject({
    'project.godot': `${PROJECT_SETTINGS}[input]\n${inputs.map((input) => `${input}={\n}\n`).join('')}`,
    'main.tscn': SCENE,
    'hero.gd': `extends CharacterBody2D\nfunc _process(_delta):\n${inputs.map((input) => `\tInput.is_action_pressed("${input}")\n`).join('')}`,
  });
  const draft = parse(
    draftGameConfig(await readProjectFile(directory), await readProjectFiles(directory), ''),
  );
  expect([draft.agent, draft.move_to]).toEqual([{ select: 'name:Hero' }, expected]);
});

test.each([
  ['signal died', 'Spikes', 'seconds'],
  ['signal died', 'LevelExit', undefined],
  ['', 'Spikes', undefined],
])('with %j and an area named %s, the draft of score is %j', async (declaration, area, expected) => {
  const directory = createProject({
    'project.godot': PROJECT_SETTINGS,
    'main.tscn': `${SCENE}[node name="${area}" type="Area2D" parent="."]\n`,
    'hero.gd': `extends CharacterBody2D\n${declaration}\nfunc _process(_delta):\n\tInput.is_action_pressed("ui_left")\n`,
  });
  const draft = parse(
    draftGameConfig(await readProjectFile(directory), await readProjectFiles(directory), ''),
  );
  expect([draft.objects.length, draft.score]).toEqual([1, expected]);
});
