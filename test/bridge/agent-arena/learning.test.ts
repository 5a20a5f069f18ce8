import { expect, test } from 'vitest';
import { runCli, parseJsonLines, startCli } from '../../support/cli.ts';
import { playHttpGame, createGameObject } from '../../support/http-game.ts';
import { createTempDir } from '../../support/temp.ts';

const createCluster = (type, x, z) =>
  [0, 1, 2].map((n) => createGameObject(`${type}_${x}_${z}_${n}`, type, x + 3 * n, z + 2 * (n % 2)));
const createLava = (name, x, z) => createGameObject(name, 'lava', x, z, { radius: 5, damage: 100 });

/** Four patches far out of view. Lava kills at once, from much further than the bridge guesses. */
const LARGE_MAP = {
  half: 60,
  view: 12,
  stride: 2,
  maxTicks: 350,
  resources: [
    ...createCluster('crystal', 34, -30),
    ...createCluster('crystal', -40, 22),
    ...createCluster('kelp', 20, 38),
    ...createCluster('ore', -30, -36),
  ],
  hazards: [createLava('Lava1', 17, -15), createLava('Lava2', -20, 11), createLava('Lava3', 10, 20)],
  obstacles: [
    createGameObject('Boulder1', '', 28, 5, { radius: 2 }),
    createGameObject('Boulder2', '', -8, 30, { radius: 3 }),
  ],
};

/** One run of `arena serve` with the default agent, ended by a signal. */
async function runServeSession(args, world, episodes, signal) {
  const server = startCli(['serve', '--port', 0, '--json', ...args]);
  const [, port] = await server.waitFor(/127\.0\.0\.1:(\d+)/);
  const games = [];
  for (let episode = 0; episode < episodes; episode++) games.push(await playHttpGame(port, world));
  server.child.kill(signal);
  const { code, stdout, stderr } = await server.done;
  expect(code, stderr).toBe(0);
  return { games, lines: parseJsonLines(stdout), stderr };
}

const getDistance = ({ x, z }, [toX, , toZ]) => Math.hypot(x - toX, z - toZ);

test('on a large map, what killed is avoided and what was found is remembered, across a restart', async () => {
  const memory = createTempDir();
  const first = await runServeSession(['--memory', memory], LARGE_MAP, 1, 'SIGINT');
  expect(first.lines).toMatchObject([{ agent_id: 'scout', episode: 1, cause: 'death', score_derived: true }]);
  expect(first.stderr).toContain('score 0 (derived)');

  const later = await runServeSession(['--memory', memory], LARGE_MAP, 3, 'SIGTERM');
  expect(later.games.flatMap(({ hurtBy }) => [...hurtBy])).toEqual([]);
  expect(later.lines.map(({ episode }) => episode)).toEqual([2, 3, 4]);
  expect(later.games.at(-1).collected).toBe(12);
  expect(later.lines.at(-1)).toMatchObject({ score: 100, outcome: 'success', damage: 0 });
  expect(later.lines.at(-1).ticks).toBeLessThanOrEqual(later.lines[0].ticks);
  expect(later.lines.at(-1).decisions).toBeLessThan(later.lines.at(-1).ticks / 3);

  const run = async (...args) => JSON.parse((await runCli([...args, '--memory', memory])).stdout);
  const { locations } = await run('query', 'recall_location', '{"name":"kelp"}');
  expect(getDistance(locations[0].position, [23, 0, 38.7])).toBeLessThan(2);
  const { episodes } = await run('query', 'get_episode_summary', '{"count":1}');
  expect(episodes[0]).toMatchObject({ score_derived: true, collected: { crystal: 6, kelp: 3, ore: 3 } });
  const ore = await run('ask', 'Where did I find ore?', '--json');
  expect(getDistance(ore.evidence[0].position, [-27, 0, -35.3])).toBeLessThan(6);
  const killer = LARGE_MAP.hazards.find(({ name }) => first.games[0].hurtBy.has(name));
  const death = await run('ask', 'What killed me?', '--json');
  expect(getDistance(death.evidence[0].position, killer.position)).toBeLessThan(1);
});

test('from a corner, with long jumps and no damage reports, it finds the edges and still learns', async () => {
  const world = { ...LARGE_MAP, start: [-58, 0, -58], stride: 25, maxTicks: 150, reportsDamage: false };
  const { games } = await runServeSession(['--memory', createTempDir()], world, 5, 'SIGINT');
  expect(games[0].collected).toBeLessThan(12);
  expect(games.at(-1)).toMatchObject({ collected: 12, health: 100 });
});

test('a hidden hazard that killed the agent is avoided', async () => {
  const world = {
    resources: [createGameObject('Gem', 'gem', 9.5, 0)],
    hazards: [createGameObject('Mine', 'mine', 4.5, 0, { radius: 1.5, damage: 100, hidden: true })],
    start: [-0.4, 0, 0],
  };
  const { games } = await runServeSession(['--memory', createTempDir()], world, 2, 'SIGINT');
  expect(games).toMatchObject([
    { collected: 0, health: 0 },
    { collected: 1, health: 100 },
  ]);
});

test('--map separates the places of two maps', async () => {
  const memory = createTempDir();
  const play = (map, type) =>
    runServeSession(
      ['--memory', memory, '--map', map],
      { resources: [createGameObject('It', type, 6, 0)] },
      1,
      'SIGINT',
    );
  await play('cave', 'gem');
  await play('beach', 'shell');
  const { stdout } = await runCli([
    'query',
    'query_spatial_memory',
    '{"position":{"x":0,"z":0},"radius":50}',
    '--memory',
    memory,
  ]);
  expect(JSON.parse(stdout).locations.map(({ type }) => type)).toEqual(['shell']);
});
