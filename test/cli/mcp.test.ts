// `arena mcp`, driven by the official client.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { launchGodot } from '../../launcher/godot/launch.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { prepareProject } from '../../launcher/godot/project.ts';
import { ARENA_PROJECT } from '../../scenarios/load.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { runCli, runEpisodes } from '../support/cli.ts';
import { writeShortScenario } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const TOOLS = `
  import { z } from 'zod';
  console.log('This must not reach the client.');
  export const queryTools = [{
    name: 'count_episodes', description: 'How many were played.', schema: z.object({}),
    run: async (_, memory) => (await memory.query('get_episode_summary', { count: 99 })).episodes.length,
  }];`;

async function connect(args) {
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const command = {
    command: process.execPath,
    args: [MAIN, 'mcp', ...args],
    env: process.env,
    stderr: 'ignore',
  };
  await client.connect(new StdioClientTransport(command));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    expect(isError).toBe(content[0].text.startsWith('Error: '));
    return content[0].text;
  };
  const listToolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, call, listToolNames, errors };
}

test('each action returns its result and the next observation, through a whole episode', async () => {
  const memory = createTempDir();
  const game = ['--play', '--headless', '--scenario', await writeShortScenario()];
  const { client, call } = await connect([...game, '--memory', memory]);
  expect(await call('idle')).toContain('Call observe first');
  expect(await call('observe')).toMatch(/^Agent forager, episode 1.\nGoal: /);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['observe', 'recall_location']));
  expect(tools.find(({ name }) => name === 'move_to').annotations).toEqual({
    readOnlyHint: false,
    destructiveHint: false,
    openWorldHint: false,
  });
  expect(await call('move_to', {})).toMatch(/Error: Invalid input for move_to \(target_position/);

  const turnId = (await call('observe')).match(/turn_id: (\w+)/)[1];
  expect(tools.find(({ name }) => name === 'idle').inputSchema.required).toEqual(['turn_id']);
  const { content, structuredContent } = await client.callTool({
    name: 'idle',
    arguments: { turn_id: turnId },
  });
  // The second action of one reply.
  expect(await call('idle', { turn_id: turnId })).toContain('idle was not run');
  expect(content[0].text).toContain('idle done');
  expect(structuredContent).toMatchObject({
    text: content[0].text,
    episode: 1,
    result: { tool: 'idle', status: 'done' },
    observation: { tick: 10 },
  });
  expect(await call('observe')).toBe(content[0].text);

  let actionCount = 1;
  let result = content[0].text;
  for (; result.includes('Goal: '); actionCount++) {
    expect(JSON.parse(await call('get_episode_summary', { count: '1' })).current.episode).toBe(1);
    result = await call('idle', { reason: 'Waiting.' });
  }
  expect(result).toMatch(/^Finished: forager, episode 1: score.*\nCall observe/);
  expect(await call('idle')).toContain('Call observe first');
  await call('write_note', { text: 'Idling scores nothing.' });
  expect(await call('observe')).toMatch(/Note 1 \(mine, episode 1\): Idling/);
  expect(await call('observe')).toMatch(/^Finished: .*\nAgent forager, episode 2/);
  await client.close();
  const { episodes } = await (await openMemory({ memory })).query('get_episode_summary');
  expect(episodes).toMatchObject([{ ticks: 60, decisions: actionCount, lost_decisions: 0 }]);
});

test("an episode's last action says what was collected and crafted", async () => {
  const game = ['--play', '--headless', '--episodes', '1', '--seed', '27'];
  const { call } = await connect([...game, '--memory', createTempDir()]);
  const offeredPlan = /^Options: (plan \[.*?])/m.exec(await call('observe'))[1];
  let result = await call('plan', { steps: [offeredPlan] });
  while (result.includes('Goal: ')) result = await call('continue');
  expect(result).toMatch(/^Finished: .* Collected .*\d+ berry.*\. Crafted torch\.$/m);
});

test("with no game it serves stored memory as it grows, with the user's own tools", async () => {
  const memory = createTempDir();
  const tools = join(createTempDir(), 'tools.ts');
  writeFileSync(tools, TOOLS);
  const play = ['--agent', 'simple', '--memory', memory, '--scenario', await writeShortScenario()];
  await runEpisodes(play);
  const { call, listToolNames, errors } = await connect(['--memory', memory, '--tools', tools]);
  expect(await listToolNames()).toContain('ask_experience');
  expect(await listToolNames()).not.toContain('move_to');
  expect(await call('observe')).toContain('No game is running');
  expect(await call('count_episodes')).toBe('1');
  await runEpisodes(play);
  expect(await call('count_episodes')).toBe('2');
  expect(errors).toEqual([]);
});

test('a client that listed tools before the game connected can act, and disconnecting stores the open episode', async () => {
  const memory = createTempDir();
  const { client, call, listToolNames } = await connect(['--memory', memory, '--port', '0']);
  const toolsChanged = new Promise((resolve) =>
    client.setNotificationHandler('notifications/tools/list_changed', resolve),
  );
  expect(await listToolNames()).toEqual(['observe', 'take_action']);
  const [url] = (await call('observe')).match(/ws:\S+\d/);
  const godot = await ensureGodot();
  const project = await prepareProject(godot, ARENA_PROJECT);
  const game = launchGodot({ godot, project, headless: true, gameArgs: [`--arena-url=${url}`] });
  onTestFinished(() => game.stop());

  await toolsChanged;
  expect(await call('observe')).toMatch(/through take_action[^]*"tool":"move_to".*target_position/);
  expect(await call('take_action', { tool: 'get_recipes' })).toContain('"recipes"');
  expect(await call('take_action', { tool: 'move_to', params: {} })).toContain('Invalid input for move_to');
  const result = await call('take_action', { tool: 'idle', reason: 'Waiting.' });
  expect(result).toContain('idle done');
  expect(result).not.toContain('take_action');
  expect(await listToolNames()).toContain('idle');
  await client.close();
  await vi.waitFor(async () => {
    const { episodes } = await (await openMemory({ memory })).query('get_episode_summary');
    expect(episodes).toMatchObject([{ outcome: 'interrupted' }]);
  }, 30_000);
});

test('with neither game nor memory it says what to do', async () => {
  const { code, stderr } = await runCli(['mcp', '--memory', createTempDir()]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('holds no memory')]);
});

test('--play rejects a team game', async () => {
  const { code, stderr } = await runCli([
    'mcp',
    '--play',
    '--scenario',
    'team_capture',
    '--memory',
    createTempDir(),
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('is a team game')]);
});
