import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, runEpisodes } from '../support/cli.ts';
import { createTempDir } from '../support/temp.ts';

const TEAM_GAME = ['--scenario', 'team_capture'];

test('the default agent learns the crafting chain, and an episode of it replays', async () => {
  const memory = ['--memory', createTempDir()];
  const episodes = await runEpisodes(['--scenario', 'crafting_chain', '--episodes', 3, ...memory]);
  expect(episodes.map(({ outcome }) => outcome)).toEqual(['success', 'success', 'success']);
  expect(episodes[2].ticks).toBeLessThan(0.7 * episodes[0].ticks);

  const { recipes } = JSON.parse((await runCli(['query', 'get_recipes', ...memory])).stdout);
  expect(Object.fromEntries(recipes.map(({ item, station, inputs }) => [item, [station, inputs]]))).toEqual({
    ingot: ['furnace', { ore: 2, coal: 1 }],
    rod: ['anvil', { ingot: 2 }],
    handle: ['workbench', { wood: 2 }],
    sword: ['workbench', { rod: 1, handle: 1 }],
  });
  const replay = await runCli(['replay', 2, '--headless', '--json', ...memory]);
  expect(JSON.parse(replay.stdout)).toMatchObject({ ticks: episodes[1].ticks, score: episodes[1].score });
});

test('a team with memory learns to beat one without, and its games cannot be replayed', async () => {
  const memory = createTempDir();
  const lines = await runEpisodes([
    ...TEAM_GAME,
    '--episodes',
    3,
    '--memory',
    memory,
    '--team-memory',
    'red=none',
  ]);
  expect(lines).toHaveLength(18);
  const winners = lines.filter(({ episode, outcome }) => episode === 3 && outcome === 'success');
  expect(winners.map((line) => line.agent_id).sort()).toEqual(['blue_1', 'blue_2', 'blue_3']);
  expect(readdirSync(memory).sort()).toEqual(['blue_1', 'blue_2', 'blue_3']);

  const replay = await runCli(['replay', 1, '--headless', '--agent-id', 'blue_1', '--memory', memory]);
  expect(replay).toMatchObject({ code: 1, stderr: expect.stringContaining('was a team game') });
});

test('each team can run its own agent, with its own hooks', async () => {
  const file = join(createTempDir(), 'statue.mjs');
  writeFileSync(
    file,
    `export default () => ({ tool: 'idle' });
     export const hooks = [{ name: 'tell', run: ({ agentId }) => console.error('hook of', agentId) }];`,
  );
  const { code, stdout, stderr } = await runCli([
    'run',
    '--headless',
    '--no-memory',
    ...TEAM_GAME,
    '--team-agent',
    `red=${file}`,
  ]);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/red +0\.0 +blue 100\.0 +blue won\nWins: red 0, blue 1/);
  expect(stderr.match(/hook of \w+/g).sort()).toEqual(['hook of red_1', 'hook of red_2', 'hook of red_3']);
});

test.each([
  [['run', '--team-agent', 'red=simple'], 'foraging has no team "red"'],
  [['run', ...TEAM_GAME, '--team-agent', 'green=simple'], 'Use red or blue'],
  [['run', ...TEAM_GAME, '--team-agent', 'simple'], 'takes TEAM=VALUE'],
  [['run', ...TEAM_GAME, '--team-memory', 'red=own', '--team-memory', 'red=none'], 'twice'],
  [['run', ...TEAM_GAME, '--team-memory', 'red=all'], 'own, shared, none'],
  [['run', ...TEAM_GAME, '--team-memory', 'red=shared', '--no-memory'], 'leaves red no memory'],
  [['run', ...TEAM_GAME, '--agent-id', 'ada'], 'Leave --agent-id out'],
  [['eval', ...TEAM_GAME], 'is a team game'],
])('%j is rejected', async (args, message) => {
  const cwd = createTempDir();
  expect(await runCli(args, { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(readdirSync(cwd)).toEqual([]);
});
