import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { runCli, parseJsonLines, startCli } from '../support/cli.ts';
import { connectFakeGame, TRIGGER } from '../support/fake-game.ts';
import { startMockModel } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const KEY = 'sk-test-0123456789abcdef';

function writeAgentFile(source) {
  const path = join(createTempDir(), 'agent.mjs');
  writeFileSync(path, source);
  return path;
}

/** Serves one short episode to a fake game, and returns all that was printed and stored. */
async function serveEpisode(flags, { env, agentId = 'ann', info, detail = '' } = {}) {
  const memory = createTempDir();
  const bridge = startCli(['serve', '--port', 0, '--json', '--memory', memory, ...flags], { env });
  const game = await connectFakeGame((await bridge.waitFor(/ws:\/\/[\d.]+:\d+/))[0]);
  game.hello();
  game.join(agentId);
  game.start(info);
  for (const tick of [0, 1]) {
    game.tick({ tick, trigger: TRIGGER.event });
    await game.reply();
  }
  game.end({ score: 3, detail });
  await bridge.waitFor(/"episode":1/);
  bridge.child.kill('SIGTERM');
  const output = await bridge.done;
  const paths = readdirSync(memory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const readText = async (path) =>
    path.endsWith('.msgpack') ? JSON.stringify(await readEpisodeLog(path)) : readFileSync(path, 'utf8');
  const stored = (await Promise.all(paths.map(readText))).join('\n');
  return { ...output, memory, stored };
}

test("an agent's uncaught error is logged, and its episode is played and stored", async () => {
  const agent = writeAgentFile(`
    export default async () => {
      Promise.reject(new Error('forgot to await'));
      setTimeout(() => { throw new Error('thrown in a timer'); });
      await new Promise((resolve) => setTimeout(resolve, 20));
      return { tool: 'wait' };
    };`);
  const { code, stdout, stderr } = await serveEpisode(['--agent', agent]);
  expect(stderr).toMatch(/forgot to await\n.*agent\.mjs[^]*thrown in a timer/);
  expect([code, parseJsonLines(stdout)]).toMatchObject([0, [{ score: 3, cause: 'time', lost_decisions: 0 }]]);
});

test('serve fails if it cannot store the open episode when it stops', async () => {
  const memory = createTempDir();
  const bridge = startCli(['serve', '--port', 0, '--agent', 'simple', '--memory', memory]);
  const game = await connectFakeGame((await bridge.waitFor(/ws:\/\/[\d.]+:\d+/))[0]);
  game.begin();
  game.tick({ trigger: TRIGGER.start });
  await game.reply();
  rmSync(memory, { recursive: true, maxRetries: 3 });
  bridge.child.kill('SIGTERM');
  expect(await bridge.done).toMatchObject({ code: 1, stderr: expect.stringContaining('Error:') });
});

test("a key in an agent's errors, reasons, reports and tool results is neither printed nor stored", async () => {
  const agent = writeAgentFile(`
    import { z } from 'zod';
    const key = process.env.WEATHER_API_KEY;
    const fail = () => { throw new Error('Bad key ' + key + ' at https://me:hunter2@db.example'); };
    export const hooks = [{ name: 'upload', run: fail }];
    export const queryTools = [
      { name: 'echo', description: 'Echoes.', schema: z.object({}), run: () => ({ url: '?key=' + key }) },
      { name: 'fails', description: 'Fails.', schema: z.object({}), run: fail },
    ];
    export default async (turn) => {
      if (turn.observation.tick === 1) fail();
      setTimeout(fail);
      await turn.query('echo');
      await turn.query('fails').catch(() => {});
      turn.report({ trace: 'trace=' + key, fallback: 'fell on ' + key, mistakes: ['said ' + key] });
      return { tool: 'wait', reason: 'I used ' + key };
    };`);
  const { stdout, stderr, stored } = await serveEpisode(['--agent', agent], {
    env: { WEATHER_API_KEY: KEY },
  });
  expect(stderr).toContain('Bad key … at https://…@db.example');
  for (const text of ['Bad key …', '?key=…', 'I used …', 'trace=…', 'fell on …', 'said …'])
    expect(stored).toContain(text);
  expect(stdout + stderr + stored).not.toMatch(new RegExp(`${KEY}|hunter2`));
});

test.each(['langgraph', 'vercel', 'openai-agents'])(
  '%s neither prints nor stores a key that the server quotes',
  async (starter) => {
    await startMockModel(({ headers }) => {
      throw new Error(`Incorrect key: ${headers.authorization}`);
    });
    const flags = ['--agent', starter, '--model', 'openai:any', '--reflect'];
    const { stdout, stderr, stored } = await serveEpisode(flags, { env: { OPENAI_API_KEY: KEY } });
    expect(stored).toContain('Incorrect key: Bearer …');
    expect(stdout + stderr + stored).not.toContain(KEY);
  },
);

test("a game's text sends no control code to the terminal, in play or from memory", async () => {
  const text = 'a\x1b]0;title\x07\x1b[2J\x9b31m\rb';
  const info = { scenario: text, map: text, goal: text };
  const played = await serveEpisode(['--agent', 'simple'], { agentId: text, info, detail: text });
  const commands = [
    ['memory', 'show'],
    ['query', 'get_episode_summary'],
    ['ask', 'How did it end?'],
  ];
  const outputs = await Promise.all(commands.map((args) => runCli([...args, '--memory', played.memory])));
  for (const { code, stdout, stderr } of [played, ...outputs]) {
    expect(code, stderr).toBe(0);
    expect(stdout + stderr).not.toMatch(/(?![\n\t])\p{Cc}/u);
  }
  expect(parseJsonLines(played.stdout)[0].agent_id).toBe(text);
});
