import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseJsonLines, runCli } from '../support/cli.ts';
import { buildOneTickGame, createProject } from '../support/godot-project.ts';
import { startMockModel, writeShortScenario } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const idle = { tool: 'idle' };

/** Returns a function that runs `arena eval` on a short scenario, in a directory with `files`. */
async function prepareEvaluation(files = {}, maxTicks = 30) {
  const cwd = createTempDir();
  const writeFile = (name, text) => writeFileSync(join(cwd, name), text);
  for (const [name, text] of Object.entries(files)) writeFile(name, text);
  const defaults = ['--scenario', await writeShortScenario(maxTicks), '--seeds', 1, '--episodes', 1];
  const readOutput = (name) => readFileSync(join(cwd, 'eval_results', name), 'utf8');
  return {
    cwd,
    writeFile,
    readOutput,
    runEval: (...args) => runCli(['eval', ...defaults, ...args], { cwd }),
  };
}

test.each([
  ['fails for good', (count) => count > 1, /model is unavailable.*out of credit/],
  [
    'fails every other request',
    (count) => count % 2 === 1 && count < 10,
    /failed in 5 of \d+ decisions.*out of credit/,
  ],
])(
  "a model that %s stops the evaluation, and the planner's score is not stored",
  async (_, isFailure, message) => {
    const { requests } = await startMockModel(() =>
      isFailure(requests.length) ? Promise.reject(new Error('out of credit')) : idle,
    );
    const { cwd, runEval } = await prepareEvaluation({}, 500);
    expect(await runEval('--model', 'openai:a', '--settings', 'none')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    });
    expect(existsSync(join(cwd, 'eval_results', 'jobs.jsonl'))).toBe(false);
  },
);

test('several models are estimated, run and compared in one table, and their decisions are not paid for twice', async () => {
  const { requests } = await startMockModel([idle]);
  const { runEval, readOutput } = await prepareEvaluation();
  const args = [
    '--model',
    'openai:a',
    '--model',
    'openai:b',
    'none',
    '--settings',
    'none',
    '--temperature',
    0.5,
  ];
  const { code, stdout, stderr } = await runEval(...args);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(
    /Estimate.* [\d,]+ input tokens[^]*Total: 6 model calls, 600 input and 60 output tokens/,
  );
  expect(stdout).toMatch(
    /openai:a, none .*\| 3 +\| 300 +\| 30 [^]*no model, none[^]*openai:b, none +\| openai:a, none .*unclear/,
  );
  expect(new Set(requests.map(({ body }) => `${body.model} ${body.temperature}`))).toEqual(
    new Set(['a 0.5', 'b 0.5']),
  );

  expect((await runEval(...args, '--trajectories')).stderr).toContain('2 are done already');
  expect(requests).toHaveLength(6);
  expect(parseJsonLines(readOutput('trajectories.jsonl')).length).toBeGreaterThan(6);
});

test('--token-budget spans the jobs, and those that finished are kept', async () => {
  const { requests } = await startMockModel([idle]);
  const { runEval, readOutput } = await prepareEvaluation();
  const { code, stderr } = await runEval(
    '--model',
    'openai:a',
    '--settings',
    'none',
    '--seeds',
    3,
    '--jobs',
    1,
    '--token-budget',
    500,
  );
  expect([code, requests.length]).toEqual([1, 5]);
  expect(stderr).toMatch(/Total: 5 model calls[^]*token budget is exhausted.*resume/);
  expect(parseJsonLines(readOutput('jobs.jsonl'))).toHaveLength(1);
});

test('an edit to a file that the agent imports or reads runs its jobs again', async () => {
  const { runEval, writeFile } = await prepareEvaluation({
    'agent.ts': `
      import { readFileSync } from 'node:fs';
      readFileSync(new URL('./prompt.md', import.meta.url));
      export default async () => (await import('./choice')).choice;`,
    'choice.ts': "import tool from './tool.cjs'; export const choice = { tool };",
    'tool.cjs': "module.exports = require('./name');",
    'name.js': "module.exports = 'idle';",
    'prompt.md': 'One.',
  });
  const isReused = async () => {
    const { code, stderr } = await runEval('--agent', 'agent.ts', '--settings', 'none');
    expect(code, stderr).toBe(0);
    return stderr.includes('done already');
  };
  expect([await isReused(), await isReused()]).toEqual([false, true]);
  writeFile('name.js', "module.exports = 'explore';");
  expect(await isReused()).toBe(false);
  writeFile('prompt.md', 'Two.');
  expect(await isReused()).toBe(false);
});

test('each job has its own directory and agent id, and is told its seed and setting', async () => {
  const { cwd, runEval } = await prepareEvaluation({
    'agent.mjs': `
      import { appendFileSync } from 'node:fs';
      export const createAgent = ({ job }) => (turn) => {
        const line = JSON.stringify({ ...job, id: turn.agentId, cwd: process.cwd() });
        if (turn.trigger === 'start') appendFileSync('state', line + '\\n');
        return { tool: 'idle' };
      };`,
  });
  const args = ['--agent', 'agent.mjs', '--settings', 'none', '--settings', 'full', '--first-seed', 4];
  const readStates = () =>
    readdirSync(join(cwd, 'eval_results', 'jobs')).flatMap((key) =>
      parseJsonLines(readFileSync(join(cwd, 'eval_results', 'jobs', key, 'state'), 'utf8')),
    );
  await runEval(...args);
  const states = readStates();
  expect(states).toMatchObject(['full', 'none'].map((setting) => ({ setting, seed: 4, world: 'stable' })));
  expect(states[0].directory).toBe(states[0].cwd);
  await runEval(...args, '--fresh');
  const ids = [...states, ...readStates()].map(({ id }) => id);
  expect([ids.length, new Set(ids).size]).toEqual([4, 4]);
});

test("the docs' custom memory is compared under its name, and trajectories have the context that no agent read", async () => {
  const [source] = /^\/\/ last-seen\.ts\n[^]*?(?=^```)/m.exec(readFileSync('docs/evaluation.md', 'utf8'));
  const { runEval, readOutput } = await prepareEvaluation({ 'last-seen.ts': source }, 300);
  const args = ['--agent', 'simple', '--settings', 'none,last-seen.ts', '--episodes', 2];
  const { code, stdout, stderr } = await runEval(...args, '--trajectories', 'partial');
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/\| last-seen +\| none /);

  const lines = parseJsonLines(readOutput('trajectories.jsonl'));
  const { runs } = JSON.parse(readOutput('results.json'));
  const partialEpisodes = runs
    .flatMap(({ episodes }) => episodes)
    .filter(({ outcome }) => outcome === 'partial');
  expect(lines).toHaveLength(partialEpisodes.reduce((total, { decisions }) => total + decisions, 0));
  const { messages, tools } = lines.at(-1);
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant']);
  expect(messages[1].content).toMatch(/^Goal: [^]*last seen at[^]*Best score so far/);
  const { name, arguments: input } = messages.at(-1).tool_calls[0].function;
  expect(tools.map((tool) => tool.function.name)).toContain(name);
  expect(JSON.parse(input).reason).toBeTypeOf('string');
  expect((await runEval(...args, '--trajectories', 'success')).stderr).toContain('Wrote 0 decisions');
});

test("a custom memory's tool replaces the bridge's, its hook gets the log, and other tools recall nothing", async () => {
  const { runEval } = await prepareEvaluation({
    'memory.mjs': `
      import { readEpisodeLog } from 'agent-arena-bridge';
      import { z } from 'zod';
      const logs = [];
      export const hooks = [{ name: 'read', run: async ({ logPath }) => logs.push(await readEpisodeLog(logPath)) }];
      export const queryTools = [{ name: 'get_recipes', description: '', schema: z.object({}), run: () => logs.length }];`,
    'agent.mjs': `
      export default async (turn) => {
        const { episodes } = await turn.query('get_episode_summary');
        console.error('episode', turn.episode, JSON.stringify([await turn.query('get_recipes'), episodes]));
        return { tool: 'idle' };
      };`,
  });
  const { stderr } = await runEval('--agent', 'agent.mjs', '--settings', 'memory.mjs', '--episodes', 2);
  expect(stderr).toMatch(/episode .*2.* \[1,\[\]\]/);
});

test('a custom memory that throws stops the evaluation', async () => {
  const { runEval } = await prepareEvaluation({
    'broken.mjs': "export function briefing() { throw new Error('no table'); }",
  });
  expect(await runEval('--settings', 'broken.mjs')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('broken.mjs failed: no table'),
  });
});

test("--project keeps the game's own score scale, isolates its saves, and notices an edit", async () => {
  const files = buildOneTickGame('-1 if FileAccess.file_exists("user://save") else 500');
  files['main.gd'] += '\tFileAccess.open("user://save", FileAccess.WRITE)\n';
  const cwd = createProject({ ...files, 'agent.mjs': "export default () => ({ tool: 'finish' });" });
  const args = [
    'eval',
    '--project',
    '.',
    '--agent',
    'agent.mjs',
    '--settings',
    'full',
    '--seeds',
    2,
    '--episodes',
    1,
    '--jobs',
    1,
  ];
  const { stdout, stderr } = await runCli(args, { cwd });
  expect(stdout, stderr).toContain('500.0 (500 to 500)');
  expect(readFileSync(join(cwd, 'eval_results', 'curves.svg'), 'utf8')).toContain('>800</text>');
  expect((await runCli(args, { cwd })).stderr).toContain('2 are done already');
  writeFileSync(join(cwd, 'main.gd'), files['main.gd'].replace('500', '-30'));
  expect((await runCli(args, { cwd })).stdout).toContain('-30.0 (-30 to -30)');
  expect((await runCli([...args, '--worlds', 'new'], { cwd })).stderr).toContain('bundled arena');
});
