import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli, runEpisodes } from '../support/cli.ts';
import { writeShortScenario, startMockModel } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

function createDirectoryWith(files) {
  const cwd = createTempDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return cwd;
}

const TYPED = `
  import { defineQueryTool, type Agent } from 'agent-arena-bridge';
  import { openingMessages } from 'agent-arena-bridge/langgraph';
  import { z } from 'zod';
  import { tool } from './choice';
  await Promise.resolve();
  export const queryTools = [
    defineQueryTool({ name: 'echo', description: '', schema: z.object({ n: z.number() }), run: ({ n }) => n }),
  ];
  const agent: Agent = async (turn) => {
    if ((await turn.query('echo', { n: 2 })) === openingMessages(turn).length) return { tool };
  };
  export default agent;`;
const CHOICE = "export const tool: string = 'idle';";
const NOT_ERASABLE = `
  import { Turn } from 'agent-arena-bridge';
  import { tool } from '@lib/choice';
  enum Reason { Rest = 'rest' }
  class Choice { constructor(readonly tool: string, readonly reason: Reason) {} }
  export default (_: Turn) => ({ ...new Choice(tool, Reason.Rest) });`;
const TSCONFIG = '{ "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }';
const PLAIN = "import 'zod'; import 'agent-arena-bridge'; export default () => ({ tool: 'idle' });";

describe('an agent file in a directory with no packages installed', () => {
  test.each([
    ['agent.ts', { 'agent.ts': TYPED, 'choice.ts': CHOICE }],
    [
      'my #1/agent.ts',
      { 'my #1/agent.ts': `\uFEFF${TYPED}`, 'my #1/choice.ts': CHOICE, 'package.json': '{}' },
    ],
    ['agent.js', { 'agent.js': PLAIN }],
    ['full.ts', { 'full.ts': NOT_ERASABLE, 'lib/choice/index.ts': CHOICE, 'tsconfig.json': TSCONFIG }],
    ['agent.cts', { 'agent.cts': "const tool: string = 'idle'; export = () => ({ tool });" }],
    ['agent.cjs', { 'agent.cjs': "module.exports = () => ({ tool: 'idle' });" }],
  ])('%s plays', async (file, files) => {
    const args = ['--agent', `./${file}`, '--scenario', await writeShortScenario(20)];
    const [episode] = await runEpisodes(args, { cwd: createDirectoryWith(files) });
    expect(episode).toMatchObject({ ticks: 20, lost_decisions: 0 });
  });

  test.each([
    ['export default (', /Cannot load the agent agent.ts[^]*agent.ts:1/],
    ['export const other = 1;', /agent.ts exports no agent/],
    ['export default () => {}; export const hooks = [() => {}];', /agent.ts exports invalid hooks/],
    [
      'export default () => {}; export const queryTools = { run() {} };',
      /agent.ts exports invalid queryTools/,
    ],
    [Buffer.from('\uFEFFexport default () => {};', 'utf16le'), /agent.ts is not UTF-8/],
    ["import 'not-installed';", /Cannot find package 'not-installed' imported from .*agent.ts/],
  ])('an invalid file is rejected with its cause: %#', async (text, message) => {
    const cwd = createDirectoryWith({ 'agent.ts': text });
    const { code, stderr } = await runCli(['run', '--headless', '--agent', 'agent.ts'], { cwd });
    expect(stderr).toMatch(message);
    expect(code).toBe(1);
  });
});

test('--model ollama:NAME plays through OLLAMA_HOST, and fallbacks are counted and shown', async () => {
  const idle = { tool: 'idle', params: { reason: 'Resting.' } };
  const model = await startMockModel([{ tool: 'get_recipes' }, idle, 'Hm.', 'Well.', idle]);
  const args = ['--model', 'ollama:tiny:1b', '--scenario', await writeShortScenario(), '--no-memory'];
  const { stdout, stderr } = await runCli(['run', '--headless', '--json', ...args]);
  expect(JSON.parse(stdout)).toMatchObject({ lost_decisions: 0, fallbacks: 1 });
  expect(stderr).toMatch(/fallback \(the model took no valid action\)/);
  expect(model.requests[0].body.model).toBe('tiny:1b');
  expect(model.requests[1].text).toContain('{"recipes":');
});
