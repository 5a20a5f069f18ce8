import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  MAX_AGENTS,
  MAX_GAMES,
  MAX_SOCKETS,
  MAX_WAITING_EPISODES,
  MAX_WAITING_RECORDS,
} from '../../protocol/limits.ts';
import { waitUntil, startArena } from '../support/arena.ts';
import { startCli } from '../support/cli.ts';
import { connectFakeGame, encodeRow, toBytes, TRIGGER } from '../support/fake-game.ts';
import { createTempDir } from '../support/temp.ts';

const AGENT = `
  export default () => ({ tool: 'wait' });
  export const hooks = [{ name: 'stuck', run: ({ agentId }) => agentId === 'stuck' && new Promise(() => {}) }];`;

/** A bridge in its own process, with a heap of 256 MB. */
async function startHeapLimitedBridge() {
  const agent = join(createTempDir(), 'agent.mjs');
  writeFileSync(agent, AGENT);
  const bridge = startCli(['serve', '--port', 0, '--no-memory', '--agent', agent], {
    env: { NODE_OPTIONS: '--max-old-space-size=256' },
  });
  const [url, port] = await bridge.waitFor(/ws:\/\/[\d.]+:(\d+)/);
  return { url, port: Number(port) };
}

async function expectToPlay(url) {
  const game = await connectFakeGame(url);
  game.begin('next');
  game.tick({ trigger: TRIGGER.start });
  expect(await game.reply()).toMatchObject({ action: 0 });
}

const createNestedArray = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0);
const createStateNote = (value) => ({
  notes: [
    {
      type: 'state',
      slot: 0,
      state: { max_health: 1, sees_concealed: false, inventory: {}, fields: { value } },
    },
  ],
});

const OVER_LIMIT_INPUTS = {
  'nesting of 1,000': [
    (game) => game.tick({}, createStateNote(createNestedArray(1000))),
    /nested over 64 deep/,
  ],
  'nesting of 4 million': [(game) => game.socket.send(Buffer.alloc(4e6, 0x91)), /not valid MessagePack/],
  'a list that claims 4 billion items': [
    (game) => game.socket.send(Buffer.of(0xdd, 0xff, 0xff, 0xff, 0xff)),
    /not valid MessagePack/,
  ],
  'a million bad notes': [(game) => game.tick({}, { notes: Array(1e6).fill(0) }), /Bad note/],
  'a million bad actions': [
    (game) => game.join('bob', { slot: 1, actions: Array(1e6).fill(0) }),
    /Bad message/,
  ],
  'a field of 400,000 NaNs': [(game) => game.tick({}, createStateNote(Array(4e5).fill(NaN))), /Bad note/],
  'too many agents': [
    (game) => {
      for (let slot = 1; slot <= MAX_AGENTS; slot++) game.join(`agent-${slot}`, { slot });
    },
    /1024 agents are playing already/,
  ],
  'too many waiting episodes': [
    (game) => {
      for (let count = 0; count <= MAX_WAITING_EPISODES + 1; count++) game.start();
    },
    /1000 episodes wait/,
  ],
  'too many waiting ticks': [
    (game) => {
      game.start();
      const ticks = toBytes(Array.from({ length: 10_000 }, (_, tick) => encodeRow({ tick })).flat());
      for (let sent = 0; sent <= MAX_WAITING_RECORDS; sent += 10_000) game.send([ticks, toBytes([]), []]);
    },
    /250000 records wait/,
  ],
};

test.each(Object.keys(OVER_LIMIT_INPUTS))(
  'a bridge with a small heap rejects %s, and keeps serving',
  async (name) => {
    const [sendInput, reason] = OVER_LIMIT_INPUTS[name];
    const { url } = await startHeapLimitedBridge();
    const game = await connectFakeGame(url);
    game.begin('stuck');
    sendInput(game);
    expect((await game.closed).reason).toMatch(reason);
    await expectToPlay(url);
  },
);

test('a position or a view as large as a float can be does not hang memory', async () => {
  const bridge = startCli(['serve', '--port', 0, '--agent', 'simple', '--memory', createTempDir()]);
  const game = await connectFakeGame((await bridge.waitFor(/ws:\/\/[\d.]+:\d+/))[0]);
  game.begin();
  game.tick();
  game.tick({ tick: 1, at: [3e38, 0, -3e38], trigger: TRIGGER.event });
  game.tick({ tick: 2, view: 3e38 });
  game.end({ score: 1 });
  await bridge.waitFor(/episode 1: score 1/);
  expect(bridge.output.stderr).not.toContain('Hook');
});

test('nesting within the limit is accepted, and HTTP rejects deeper nesting too', async () => {
  const arena = await startArena({ agent: () => ({ tool: 'wait' }) });
  const game = await connectFakeGame(arena.url);
  game.begin();
  game.tick({ trigger: TRIGGER.start }, createStateNote(createNestedArray(60)));
  await game.reply();
  const body = '['.repeat(400_000) + ']'.repeat(400_000);
  const response = await fetch(`http://127.0.0.1:${arena.port}/observe`, { method: 'POST', body });
  expect([response.status, await response.text()]).toEqual([422, expect.stringContaining('nested over 64')]);
});

test('a game over the limit is rejected with the reason, and accepted once another has left', async () => {
  const { url } = await startHeapLimitedBridge();
  const games = [];
  while (games.length < MAX_GAMES) {
    games.push(await connectFakeGame(url));
    games.at(-1).hello();
  }
  const { reason } = await (await connectFakeGame(url)).closed;
  expect(reason).toMatch(/256 games are connected/);
  games[0].socket.close();
  await games[0].closed;
  await expectToPlay(url);
});

test('a socket over the limit is closed immediately', async () => {
  const { port } = await startHeapLimitedBridge();
  const sockets = [];
  onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
  while (sockets.length <= MAX_SOCKETS) {
    sockets.push(connect(port, '127.0.0.1'));
    await once(sockets.at(-1), 'connect');
  }
  expect(await sockets.at(-1).toArray()).toEqual([]);
  expect(sockets[0].readyState).toBe('open');
});

test('a game that never reads its replies is disconnected', async () => {
  const words = 'x'.repeat(3e6);
  const arena = await startArena({ agent: () => ({ tool: 'say', params: { words } }) });
  const game = await connectFakeGame(arena.url);
  game.hello();
  const params = [{ name: 'words', required: true, schema: { type: 'string' } }];
  game.join('ann', { actions: [{ name: 'say', description: 'Speak.', params }] });
  game.start();
  game.socket.pause();
  let tick = 0;
  await waitUntil(() => {
    if (arena.records('decision').length === tick) game.tick({ tick: tick++, trigger: TRIGGER.event });
    expect(arena.faults).toEqual([expect.stringContaining('stopped reading')]);
  });
});
