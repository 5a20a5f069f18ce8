import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { chooseRandomAction } from '../../agent/random-agent.ts';
import { findFirstDifference } from '../../evaluation/check-game.ts';
import { rewriteScript } from '../../launcher/game-config/script-rewrites.ts';
import { buildScene, createProject, readDirectoryTree } from '../support/godot-project.ts';
import { PLAIN_GAME, playScene, waitTicks } from '../support/plain-game.ts';

test('a game that randomizes itself repeats from its seed at any thinking speed, and is not edited', async () => {
  const before = readDirectoryTree(PLAIN_GAME);
  const config = {
    agent: { select: 'name:Player' },
    objects: [{ type: 'spark', select: 'group:sparks' }],
    max_seconds: 3,
  };
  const play = async (seed, agent) => (await playScene('room', config, { seed, agent, episodes: 2 })).records;
  const instant = (turn) => chooseRandomAction(turn, 'test');
  const records = await play(1, instant);
  const sparks = records.flatMap(({ seen = [] }) => seen.map(({ position }) => position.x));
  // Both episodes have sparks, each at its own position.
  expect(new Set(sparks).size).toBeGreaterThan(8);
  expect(findFirstDifference(records, await play(1, (turn) => sleep(25, instant(turn))))).toBeUndefined();
  expect(findFirstDifference(records, await play(2, instant))).toBeGreaterThan(0);
  expect(readDirectoryTree(PLAIN_GAME)).toEqual(before);
});

test('a reset leaves the saves of a concurrent run alone, and no save outlives its run', async () => {
  const project = createProject({
    'main.tscn': buildScene(['Start', 'Button']),
    'main.gd': `extends Node2D
var path = "user://save_%d" % OS.get_process_id()
func _ready():
	FileAccess.open(path, FileAccess.WRITE)
	print("saves: ", OS.get_user_data_dir())
func has_save():
	return FileAccess.file_exists(path)
`,
  });
  const directories = new Set();
  const onOutput = (line) => line.startsWith('saves: ') && directories.add(line.slice('saves: '.length));
  const config = { score: 'scene.has_save()', max_seconds: 0.5 };
  const play = (agent) => playScene('main', config, { project, agent, onOutput, deadlineMs: 120_000 });
  const wait = () => waitTicks(60);
  const { summaries } = await play(() => play(wait).then(wait));
  expect(summaries).toMatchObject([{ score: 1 }]);
  expect([...directories].map(existsSync)).toEqual([false, false]);
});

test.each([
  ['\trandomize() # randomize()', '\tpass # randomize()'],
  ['print("get_tree().quit()")', 'print("get_tree().quit()")'],
  ['var t = Time.get_ticks_msec()', 'var t = AgentArenaShims.get_ticks_msec()'],
  [
    'func randomize():\n\tdeck.randomize()\n\trandomize()',
    'func randomize():\n\tdeck.randomize()\n\trandomize()',
  ],
])('the copy of %j is %j', (source, expected) => {
  expect(rewriteScript(source)).toBe(expected);
});
