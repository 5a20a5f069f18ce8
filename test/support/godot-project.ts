import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { createTempDir } from './temp.ts';

export const PROJECT_SETTINGS =
  'config_version=5\n\n[application]\n\nconfig/name="Mine"\nrun/main_scene="res://main.tscn"\n';

const SCRIPTS = { ArenaBridge: 'bridge', ArenaAgent: 'agent', ArenaPerceivable: 'perceivable' };

/** The files of the addon as released in 0.1.0, by their path in a project. */
export const readReleasedAddon = () =>
  unzipSync(readFileSync(new URL('../fixtures/addon-0.1.0.zip', import.meta.url)));

/** A user's project in a temporary directory. */
export function createProject(files) {
  const directory = createTempDir();
  for (const [name, content] of Object.entries({ 'project.godot': PROJECT_SETTINGS, ...files })) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** A .tscn whose root runs main.gd. Each node is `[path, type, ...property lines]`. */
export function buildScene(...nodes) {
  const paths = [
    'main.gd',
    ...new Set(nodes.flatMap(([, type]) => (type in SCRIPTS ? getScriptPath(type) : []))),
  ];
  const attach = (path) => `script = ExtResource("${paths.indexOf(path) + 1}")`;
  return [
    '[gd_scene format=3]',
    ...paths.map((path, index) => `[ext_resource type="Script" path="res://${path}" id="${index + 1}"]`),
    '[node name="Main" type="Node2D"]',
    attach('main.gd'),
    ...nodes.flatMap(([path, type, ...properties]) => [
      `[node name="${path.split('/').at(-1)}" type="${type in SCRIPTS ? 'Node' : type}" parent="${dirname(path)}"]`,
      ...(type in SCRIPTS ? [attach(getScriptPath(type))] : []),
      ...properties,
    ]),
    '',
  ].join('\n');
}

/** The files of a game that ends each episode after one tick, with `score` as its score. */
export const buildOneTickGame = (score = '1') => ({
  'main.tscn': buildScene(['Bridge', 'ArenaBridge'], ['Player', 'Node2D'], ['Player/Agent', 'ArenaAgent']),
  'main.gd': `extends Node2D
func _ready():
	$Player/Agent.score = ${score}
	$Player/Agent.add_action("finish", "", [], func(_action): $Bridge.end_episode(ArenaBridge.Cause.TIME))
	$Bridge.episode_requested.connect(func(_episode): $Bridge.start_episode("test", "level", "Play."))
`,
});

const getScriptPath = (type) => `addons/agent_arena/arena_${SCRIPTS[type]}.gd`;

/** Every file and directory with its bytes, to show that nothing changed. */
export function readDirectoryTree(directory) {
  return Object.fromEntries(
    readdirSync(directory, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [path.slice(directory.length + 1), entry.isFile() ? readFileSync(path, 'latin1') : null];
    }),
  );
}
