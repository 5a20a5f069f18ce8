import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { waitUntil, startArena } from '../../support/arena.ts';
import { connectFakeGame, TRIGGER } from '../../support/fake-game.ts';
import { startGame } from '../../support/godot-game.ts';

const agent = () => ({ tool: 'wait' });

/** Returns the URL of a proxy that makes a game appear to be remote. */
async function startRemoteProxy({ port }) {
  const proxy = createServer((game) => {
    const bridge = connect({ port, host: '127.0.0.1', localAddress: '127.0.0.2' });
    for (const socket of [game, bridge]) socket.on('error', () => {});
    game.pipe(bridge).pipe(game);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return `ws://127.0.0.1:${proxy.address().port}`;
}

async function playAs(id, url) {
  const game = await connectFakeGame(url);
  game.begin(id);
  game.tick({ trigger: TRIGGER.start });
  return game;
}

async function playAndFreeze(id, url) {
  const game = await playAs(id, url);
  await game.reply();
  game.socket.pause();
  return game;
}

async function expectToResume(game) {
  game.socket.resume();
  game.tick({ tick: 1, trigger: TRIGGER.event });
  expect(await game.reply()).toMatchObject({ call: 2, action: 0 });
}

// Only Linux has a second loopback address.
describe.runIf(process.platform === 'linux')('a game on another machine', () => {
  test('that is unresponsive is disconnected only when another game joins with its id', async () => {
    const arena = await startArena({ agent });
    const remoteUrl = await startRemoteProxy(arena);
    const paused = await playAndFreeze('bob', remoteUrl);
    await playAndFreeze('ann', remoteUrl);
    expect(await (await playAs('ann', remoteUrl)).reply()).toMatchObject({ action: 0 });
    expect(arena.episodes).toMatchObject([{ agentId: 'ann', summary: { outcome: 'interrupted' } }]);
    await expectToResume(paused);
  });

  test('that is running in Godot keeps its id', async () => {
    const arena = await startArena({ agent: () => new Promise(() => {}) });
    const script = `
      func _ready() -> void:
      \tadd_bridge()
      \tadd_agent("ann")`;
    await startGame(script, { url: await startRemoteProxy(arena) });
    await waitUntil(() => expect(arena.records('tick')).not.toEqual([]));
    expect((await (await playAs('ann', arena.url)).closed).reason).toContain('already playing');
    expect(arena.episodes).toEqual([]);
  });
});

test('a paused game on this machine keeps its id', async () => {
  const arena = await startArena({ agent });
  const paused = await playAndFreeze('ann', arena.url);
  expect((await (await playAs('ann', arena.url)).closed).reason).toContain('already playing');
  await expectToResume(paused);
});
