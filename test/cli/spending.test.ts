import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openMemory } from '../../index.ts';
import { parseJsonLines, runCli, runEpisodes } from '../support/cli.ts';
import { startMockModel, writeShortScenario } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const idle = { tool: 'idle' };

async function runWithModel(maxTicks, ...args) {
  const scenario = await writeShortScenario(maxTicks);
  const result = await runCli([
    'run',
    '--headless',
    '--json',
    '--model',
    'openai:mock',
    '--scenario',
    scenario,
    ...args,
  ]);
  return { ...result, lines: parseJsonLines(result.stdout) };
}

test('--token-budget stops within a turn, stores the episode as interrupted, and fails', async () => {
  const { requests } = await startMockModel(({ replies }) =>
    replies === 0 ? { tool: 'get_recipes' } : idle,
  );
  const memory = createTempDir();
  const { code, stderr, lines } = await runWithModel(
    20,
    '--episodes',
    3,
    '--token-budget',
    700,
    '--memory',
    memory,
    '--temperature',
    0,
  );
  expect([code, requests.length, requests[0].body.temperature]).toEqual([1, 7, 0]);
  expect(stderr).toMatch(/Total: 7 model calls, 700 input and 70 output tokens[^]*token budget is exhausted/);
  const expected = [
    { outcome: 'failure', model_calls: 4, input_tokens: 400, output_tokens: 40 },
    { outcome: 'interrupted', model_calls: 3, input_tokens: 300, output_tokens: 30, fallbacks: 0 },
  ];
  expect(lines).toMatchObject(expected);
  const { episodes } = await (await openMemory({ memory })).query('get_episode_summary');
  expect(episodes.toReversed()).toMatchObject(expected);
});

test.each([
  ['for five decisions', 1000, { outcome: 'interrupted', fallbacks: 5 }],
  ['until the run ends', 15, { cause: 'time' }],
])('a run fails if its model is unavailable %s', async (_, maxTicks, expected) => {
  const { requests } = await startMockModel(() =>
    requests.length > 1 ? Promise.reject(new Error('out of credit')) : idle,
  );
  const { code, stderr, lines } = await runWithModel(maxTicks, '--no-memory');
  expect([code, lines]).toMatchObject([1, [expected]]);
  expect(stderr).toMatch(/model is unavailable.*out of credit/);
});

test("a run succeeds with an agent's own fallbacks", async () => {
  const agent = join(createTempDir(), 'agent.mjs');
  writeFileSync(agent, "export default (turn) => (turn.report({ fallback: 'unsure' }), { tool: 'idle' });");
  const args = ['--agent', agent, '--no-memory', '--scenario', await writeShortScenario(100)];
  expect(await runEpisodes(args)).toMatchObject([{ fallbacks: 10 }]);
});

test('a run succeeds if its model recovers', async () => {
  const { requests } = await startMockModel(() =>
    requests.length === 1 ? Promise.reject(new Error('overloaded')) : idle,
  );
  expect(await runWithModel(400, '--no-memory')).toMatchObject({ code: 0, lines: [{ fallbacks: 1 }] });
});
