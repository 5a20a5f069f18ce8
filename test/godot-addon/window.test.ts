import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { hasDisplay } from '../../launcher/godot/launch.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { parseJsonLines, MAIN, runEpisodes } from '../support/cli.ts';
import { buildOneTickGame, createProject, PROJECT_SETTINGS } from '../support/godot-project.ts';
import { PLAIN_GAME, writeGameConfig } from '../support/plain-game.ts';
import { createTempDir } from '../support/temp.ts';

const canOpenWindow = hasDisplay() || !spawnSync('xvfb-run', ['--help']).error;
if (!canOpenWindow) console.warn('SKIPPED: the window test needs a display or xvfb-run.');

const patch = { clusters: 1, per_cluster: 2, spread: 0.5, shift: 0 };

/** Every shape, under names that the view cannot know. */
const scenario = {
  name: 'glade',
  max_ticks: 220,
  map: { size: 30, obstacles: 3 },
  agent: { speed: 15, view_radius: 6 },
  objective: { plum: 2, reed: 1, lamp: 1 },
  resources: [
    { ...patch, type: 'plum', shape: 'bush', color: '#8040c0' },
    { ...patch, type: 'reed', shape: 'log' },
    { ...patch, type: 'flint', shape: 'rock' },
  ],
  hazards: [
    { type: 'wisp', visible: 1, hidden: 3, damage: 5, shape: 'flame', color: '#40c0ff' },
    { type: 'bog', visible: 1, hidden: 3, damage: 5, shape: 'hole' },
  ],
  stations: [{ type: 'anvil', count: 2, shape: 'anvil' }],
  recipes: [{ item: 'lamp', inputs: { flint: 1 }, station: 'anvil', effect: { view_radius: 9 } }],
};

const teamScenario = {
  name: 'meadow',
  max_ticks: 150,
  map: { size: 30 },
  agent: { speed: 15, view_radius: 8 },
  capture: {
    teams: [
      { name: 'oak', color: '#40c040' },
      { name: 'elm', color: '#c040c0' },
    ],
    team_size: 2,
    points: 1,
    capture_ticks: 5,
    hold_to_win: 60,
  },
};

/** Each call of the result gives the same options, with an empty memory. */
function createOptionsFactory(content, episodes) {
  const file = join(createTempDir(), 'scenario.json');
  writeFileSync(file, JSON.stringify(content));
  return () => ['--scenario', file, '--episodes', episodes, '--memory', createTempDir()];
}

async function runInWindow(options, extraEnv = {}) {
  // Shader and engine errors do not stop a run, and show only in Godot's own log.
  const wrapper = join(createTempDir(), 'godot');
  writeFileSync(wrapper, '#!/bin/sh\nexec "$REAL_GODOT" --log-file "$0.log" "$@"\n', { mode: 0o755 });
  const env = { ...process.env, ...extraEnv, GODOT: wrapper, REAL_GODOT: await ensureGodot() };
  const screen = hasDisplay() ? [] : ['xvfb-run', '-a', '-s', '-screen 0 1280x720x24'];
  const [command, ...args] = [...screen, process.execPath, MAIN, 'run', '--json', ...options];
  const { stdout } = await promisify(execFile)(command, args, { env });

  const log = readFileSync(`${wrapper}.log`, 'utf8');
  expect(log).toMatch(/Compatibility - Using Device/);
  expect(log).not.toMatch(/ERROR/);
  return parseJsonLines(stdout);
}

test.skipIf(!canOpenWindow)('a run in a window equals the headless run, with no error', async () => {
  const options = createOptionsFactory(scenario, '2');
  const headless = await runEpisodes(options());
  // So that the effects of damage, picking up and crafting are all drawn.
  expect(headless.some(({ damage }) => damage > 0)).toBe(true);
  expect(headless.at(-1).cause).toBe('objective');
  expect(await runInWindow(options())).toEqual(headless);
});

test.skipIf(!canOpenWindow)('a team game in a window equals the headless run', async () => {
  const options = createOptionsFactory(teamScenario, '1');
  const byAgent = (lines) => Object.fromEntries(lines.map((line) => [line.agent_id, line]));
  const headless = await runEpisodes(options());
  expect(headless.some(({ score }) => score > 0)).toBe(true);
  expect(byAgent(await runInWindow(options()))).toEqual(byAgent(headless));
});

const WINDOW_GAME = `extends Node2D
var seconds := 0.0
func _ready():
	$Player/Agent.add_action("stand", "", [], func(_action): pass)
	$Player/Agent.decide_every_ticks = 20
	$Bridge.episode_requested.connect(start_episode)
	$Bridge.waiting.connect(func(_seconds): if $Player/Agent.is_playing(): Input.parse_input_event(InputEventKey.new()))
func start_episode(episode):
	$Bridge.start_episode("test", "level", "Play.")
	await get_tree().create_timer(0.5, true, false, true).timeout
	$Player/Agent.score = seconds
	$Bridge.end_episode(ArenaBridge.Cause.TIME)
func _process(delta):
	seconds += delta
func _input(event):
	if event is InputEventKey and Engine.is_in_physics_frame():
		await RenderingServer.frame_post_draw
		FileAccess.open(OS.get_environment("MARKER_FILE"), FileAccess.WRITE).store_string("responsive")
`;

test.skipIf(!canOpenWindow)(
  'a window handles input and draws during a slow decision, which changes nothing',
  async () => {
    const directory = createTempDir();
    const [agent, marker] = [join(directory, 'agent.mjs'), join(directory, 'marker')];
    // In a window, the first decision cannot end until the game has handled a key and drawn.
    writeFileSync(
      agent,
      `import { existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    export default async () => {
      while (process.env.MARKER_FILE && !existsSync(process.env.MARKER_FILE)) await sleep(300);
      return { tool: 'stand' };
    };`,
    );
    const project = createProject({
      ...buildOneTickGame(),
      'main.gd': WINDOW_GAME,
      'project.godot': `${PROJECT_SETTINGS}[rendering]\nrenderer/rendering_method="gl_compatibility"\n`,
    });
    const options = ['--project', project, '--agent', agent, '--no-memory', '--episodes', '2'];
    expect(await runInWindow(options, { MARKER_FILE: marker })).toEqual(await runEpisodes(options));
  },
);

test.skipIf(!canOpenWindow)(
  'a screenshot is a JPEG in a window, and a clear message when headless',
  async () => {
    const directory = createTempDir();
    const [agent, result] = [join(directory, 'agent.mjs'), join(directory, 'result')];
    writeFileSync(
      agent,
      `import { writeFileSync } from 'node:fs';
    export default async (turn) => {
      const content = await turn.query('take_screenshot').then(({ base64 }) => Buffer.from(base64, 'base64'), String);
      writeFileSync(${JSON.stringify(result)}, content);
      return { tool: 'wait' };
    };`,
    );
    const gameConfig = writeGameConfig({ scene: 'res://duel.tscn', screenshots: true, max_seconds: 0.05 });
    const options = ['--project', PLAIN_GAME, '--game-config', gameConfig, '--agent', agent, '--no-memory'];
    await runEpisodes(options);
    expect(readFileSync(result, 'utf8')).toContain('The game runs headless, so nothing is rendered.');
    await runInWindow(options);
    expect(readFileSync(result).toHex()).toMatch(/^ffd8.{4000,}ffd9$/);
  },
);
