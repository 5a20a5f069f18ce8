import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { readManifest } from '../../adapters/peers.ts';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { getLogPath } from '../../memory/log/files.ts';
import { isRunning } from '../../common/is-running.ts';
import { runCli, parseJsonLines, MAIN, runEpisodes, startCli } from '../support/cli.ts';
import { writeShortScenario } from '../support/model.ts';
import { readJsonFiles } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

function writeTempFile(name, text) {
  const path = join(createTempDir(), name);
  writeFileSync(path, text);
  return path;
}

test('two episodes, a restart and three more equal five in one run, and every query tool answers', async () => {
  const [singleRunMemory, splitRunMemory] = [createTempDir(), createTempDir()];
  const five = await runEpisodes(['--episodes', 5, '--seed', 3, '--memory', singleRunMemory]);
  const two = await runEpisodes(['--episodes', 2, '--seed', 3, '--memory', splitRunMemory]);
  const three = await runEpisodes(['--episodes', 3, '--seed', 3, '--memory', splitRunMemory]);
  expect(five.map(({ episode }) => episode)).toEqual([1, 2, 3, 4, 5]);
  expect([...two, ...three]).toEqual(five);
  expect(readJsonFiles(join(splitRunMemory, 'forager'))).toEqual(
    readJsonFiles(join(singleRunMemory, 'forager')),
  );

  const records = await readEpisodeLog(getLogPath(join(singleRunMemory, 'forager'), 5));
  expect(records.flatMap(({ queries = [] }) => queries.map(({ tool }) => tool))).toContain('ask_experience');

  const query = async (tool, input = {}) =>
    JSON.parse((await runCli(['query', tool, JSON.stringify(input), '--memory', singleRunMemory])).stdout);
  const { episodes } = await query('get_episode_summary', { count: 2 });
  expect(episodes).toMatchObject(
    [five[4], five[3]].map(({ episode, score, outcome, ticks }) => ({ episode, score, outcome, ticks })),
  );
  const { locations } = await query('recall_location', { name: 'berry' });
  expect(locations[0]).toMatchObject({ type: 'berry', source: 'past' });
  expect(locations[0].episodes_seen).toBeGreaterThan(2);
  expect(
    (await query('query_spatial_memory', { position: locations[0].position, radius: 1 })).locations,
  ).toEqual([locations[0]]);
  expect((await query('get_strategy_notes')).strategies[0].confirmations).toBeGreaterThan(0);
  expect((await query('get_recipes')).recipes).toMatchObject([
    { item: 'torch', inputs: { wood: 1, stone: 1 } },
  ]);
  expect((await query('get_experiences', { count: 2 })).experiences).toMatchObject([
    { episode: 5 },
    { episode: 5 },
  ]);
  expect((await query('get_unexplored')).explored_ever).toBeGreaterThan(0.3);
  expect((await query('get_similar_episodes')).episodes[0].episode).toBe(5);
  const traced = await query('get_episode', { episode: 5 });
  expect(traced.steps).toSatisfy((steps) => steps.length > five[4].decisions);
  expect(traced.led_by.map(({ episode }) => episode)).toContain(4);
  expect((await query('ask_experience', { question: 'Where are the berries?' })).evidence[0].text).toContain(
    'berry',
  );
  expect((await query('ask_experience', { question: 'How do I tame a dragon?' })).evidence).toEqual([]);
});

test('a run without --json names the planner, and shows the curve and what was learned', async () => {
  const cwd = createTempDir();
  const { code, stdout, stderr } = await runCli(['run', '--headless', '--episodes', 2], { cwd });
  expect(code, stderr).toBe(0);
  expect(stderr).toContain('a rule-based planner decides');
  expect(stdout).toMatch(/Score by episode[^]*Places learned[^]*berry in the/);
  expect(readJsonFiles(join(cwd, 'persistent_memory', 'forager'))).toMatchObject(
    Array(3).fill({ format_version: 2 }),
  );
});

test('with --no-memory nothing is stored, and the first episode is the same', async () => {
  const cwd = createTempDir();
  const [first] = await runEpisodes(['--no-memory'], { cwd });
  expect(existsSync(join(cwd, 'persistent_memory'))).toBe(false);
  expect(await runEpisodes([], { cwd })).toEqual([first]);
});

test('a printed scenario can be edited, saved by any editor and played', async () => {
  expect((await runCli(['scenario'])).stdout).toMatch(/^foraging /m);
  const scenario = { ...JSON.parse((await runCli(['scenario', 'foraging'])).stdout), max_ticks: 40 };
  const file = writeTempFile(
    'short.json',
    `\uFEFF// Mine\r\n${JSON.stringify(scenario, null, 2).replaceAll('\n', '\r\n')}`,
  );
  expect(await runEpisodes(['--scenario', file, '--no-memory'])).toMatchObject([
    { ticks: 40, cause: 'time' },
  ]);
});

test("with --json, an agent's own output stays off stdout", async () => {
  const agent = writeTempFile(
    'chatty.mjs',
    `export default () => (console.log('Hello.'), { tool: 'idle' });`,
  );
  const { stdout, stderr } = await runCli(['run', '--headless', '--json', '--no-memory', '--agent', agent]);
  expect(parseJsonLines(stdout)).toMatchObject([{ episode: 1 }]);
  expect(stderr).toContain('Hello.');
});

test('a run fails if every decision was lost, and not if only some were', async () => {
  const play = async (source) =>
    runCli([
      'run',
      '--headless',
      '--no-memory',
      '--scenario',
      await writeShortScenario(),
      '--agent',
      writeTempFile('agent.mjs', source),
    ]);
  expect(await play(`export default () => ({ tool: 'fly' });`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/decision lost: .*fly[^]*forager lost every decision/),
  });
  const mostlyLost = await play(
    `export default (turn) => ({ tool: turn.observation.tick ? 'fly' : 'idle' });`,
  );
  expect(mostlyLost).toMatchObject({ code: 0, stderr: expect.stringContaining('decision lost') });
});

test('--version prints the version', async () => {
  expect((await runCli(['--version'])).stdout).toBe(`${readManifest().version}\n`);
});

test.runIf(existsSync('/dev/full'))('output that cannot be written is a failure', () => {
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  const { status, stderr } = spawnSync(process.execPath, [MAIN, 'scenario', 'foraging'], { stdio });
  closeSync(stdio[1]);
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/cannot be written.*ENOSPC/)]);
});

describe('an interrupted run', () => {
  // It stops answering in the second episode, and tells which process is Godot.
  const STALLING_AGENT = `
    import { execFileSync } from 'node:child_process';
    export default (turn) => {
      if (turn.episode === 1) return { tool: 'idle' };
      const children = execFileSync('ps', ['-o', 'pid,args', '--ppid', String(process.pid)], { encoding: 'utf8' });
      console.error('godot is ' + /(\\d+) .*--arena-url/.exec(children)[1] + '.');
      return new Promise(() => {});
    };`;

  async function startStalledRun() {
    const memory = createTempDir();
    const run = startCli([
      'run',
      '--headless',
      '--json',
      '--episodes',
      3,
      '--agent',
      writeTempFile('stall.mjs', STALLING_AGENT),
      '--memory',
      memory,
    ]);
    const [, godot] = await run.waitFor(/godot is (\d+)\./);
    const waitForGodotExit = () =>
      vi.waitFor(() => expect(isRunning(Number(godot))).toBe(false), { timeout: 30_000 });
    return { memory, run, waitForGodotExit };
  }

  test.runIf(process.platform === 'linux')('by SIGTERM stores the open episode as interrupted', async () => {
    const { run, waitForGodotExit } = await startStalledRun();
    run.child.kill('SIGTERM');
    const { code, stdout } = await run.done;
    expect(code).toBe(143);
    expect(parseJsonLines(stdout)).toMatchObject([{ cause: 'time' }, { episode: 2, outcome: 'interrupted' }]);
    await waitForGodotExit();
  });

  test.runIf(process.platform === 'linux')(
    'by SIGKILL leaves no Godot process, and the next run resumes',
    async () => {
      const { memory, run, waitForGodotExit } = await startStalledRun();
      run.child.kill('SIGKILL');
      await waitForGodotExit();
      const [next] = await runEpisodes(['--memory', memory]);
      const { episodes } = readJsonFiles(join(memory, 'forager'))[0];
      expect(episodes[0]).toMatchObject({ episode: 1, cause: 'time' });
      expect(episodes.at(-1)).toMatchObject({ episode: next.episode, score: next.score });
    },
  );
});

test.each([
  [['run', '--epsiodes', '2'], /unknown option '--epsiodes'[^]*--episodes/],
  [['run', '--episodes', 'two'], /Expected an integer/],
  [['run', '--scenario', 'nowhere'], /Cannot read the scenario "nowhere".*foraging/],
  [['run', '--agent', 'nobody'], /no agent "nobody".*langgraph/],
  [['run', '--model', 'qwen'], /not a model.*ollama:NAME/],
  [['run', '--memory', ''], /--memory.*Expected a directory/],
  [['serve', '--host', '0.0.0.0'], /loopback/],
  [['query', 'get_recipes'], /holds no memory.*arena run/],
  [['query', 'recall_location', '{name'], /not JSON/],
])('%j fails with the cause and the fix', async (args, message) => {
  const cwd = createTempDir();
  expect(await runCli(args, { cwd })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(cwd, 'persistent_memory'))).toBe(false);
});
