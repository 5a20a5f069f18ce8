// Replays the real Agent Arena game's traffic, which is kept outside the project. .ci/run runs this.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEpisodeLog } from '../../index.ts';
import { getLogPath } from '../../memory/log/files.ts';
import { runCli, parseJsonLines, startCli } from '../support/cli.ts';
import { expectPlayable } from '../support/http-game.ts';
import { createTempDir } from '../support/temp.ts';

const RECORDINGS_DIRECTORY = process.env.AGENT_ARENA_RECORDINGS;
if (!RECORDINGS_DIRECTORY)
  throw new Error('Set AGENT_ARENA_RECORDINGS to the directory that contains the recordings.');

async function replay(name) {
  const memory = createTempDir();
  const server = startCli(['serve', '--port', 0, '--json', '--memory', memory]);
  const [, port] = await server.waitFor(/127\.0\.0\.1:(\d+)/);
  for (const { method, path, request } of parseJsonLines(
    readFileSync(join(RECORDINGS_DIRECTORY, `${name}.jsonl`), 'utf8'),
  )) {
    const sent = method === 'POST' ? { method, body: JSON.stringify(request) } : {};
    const response = await fetch(`http://127.0.0.1:${port}${path}`, sent);
    const reply = { status: response.status, body: await response.json() };
    if (path === '/observe') expectPlayable(reply);
    expect(reply.status, JSON.stringify(reply.body)).toBe(200);
  }
  server.child.kill('SIGINT');
  const { code, stdout, stderr } = await server.done;
  expect(code, stderr).toBe(0);

  const query = async (tool, input) =>
    JSON.parse((await runCli(['query', tool, JSON.stringify(input), '--memory', memory])).stdout);
  const episodes = (await query('get_episode_summary', { count: 10 })).episodes.toReversed();
  expect(parseJsonLines(stdout)).toHaveLength(episodes.length);
  expect(episodes.map(({ lost_decisions: lost }) => lost)).toEqual(episodes.map(() => 0));
  const { locations } = await query('query_spatial_memory', { position: { x: 0, z: 0 }, radius: 1000 });
  const getPlaces = (type) =>
    locations
      .filter((location) => location.type === type)
      .map(({ position: { x, z } }) => `${Math.round(x)},${Math.round(z)}`)
      .sort();
  return { episodes, locations, getPlaces, memory };
}

test('a scripted tour: three episodes, a craft and a win', async () => {
  const { episodes, getPlaces } = await replay('foraging-scripted-tour');
  expect(episodes).toMatchObject([
    { outcome: 'partial', score: 28.57, damage: 0, crafted: ['torch'] },
    { outcome: 'success', score: 100, damage: 0, crafted: [] },
    { outcome: 'interrupted', score: 0, damage: 0, crafted: [] },
  ]);
  expect(episodes.map(({ collected }) => collected)).toEqual([
    { wood: 1, stone: 1 },
    { berry: 3, wood: 2, stone: 2 },
    {},
  ]);
  expect(getPlaces('berry')).toEqual(['-1,-5', '-5,3', '4,-6']);
  expect(getPlaces('stone')).toEqual(['-8,-3', '7,4']);
  expect(getPlaces('wood')).toEqual(['-4,8', '9,-2']);
  expect(getPlaces('pit')).toEqual(['-3,-3', '1,1']);
  expect(getPlaces('workbench')).toEqual(['12,10']);
  expect(getPlaces('anvil')).toEqual(['-10,-8']);
  expect(getPlaces('tree')).toEqual(['8,6']);
});

test('hazards: one death, and damage after health has reached 0', async () => {
  const { episodes, locations } = await replay('foraging-hazards-patched');
  expect(episodes.map(({ cause }) => cause)).toEqual(['death', 'time', 'interrupted']);
  // The game reports five falls of 25 in the first episode, with a little more for the time in the pit.
  expect(episodes[0].damage).toBeGreaterThanOrEqual(125);
  expect(episodes[0].damage).toBeLessThan(140);
  expect(episodes.slice(1).map(({ damage }) => damage)).toEqual([25, 25]);
  expect(episodes.map(({ collected }) => collected)).toEqual([{ berry: 1 }, { berry: 1 }, { berry: 1 }]);
  expect(locations.filter(({ damage }) => damage > 0)).toMatchObject([
    { type: 'pit', position: { x: 1, z: 1 }, deaths: 1 },
  ]);
});

test('stuck: the move fails, and the obstacle is remembered', async () => {
  const { episodes, getPlaces, memory } = await replay('foraging-stuck');
  expect(episodes).toMatchObject([{ outcome: 'interrupted', score: 0, damage: 0, ticks: 16 }]);
  expect(getPlaces('tree')).toEqual(['-3,0']);
  const records = await readEpisodeLog(getLogPath(join(memory, 'foraging_agent_001'), 1));
  expect(records).toContainEqual(
    expect.objectContaining({ status: 'failed', reason: 'The way is blocked by Tree1.' }),
  );
});
