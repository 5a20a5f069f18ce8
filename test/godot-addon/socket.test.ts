import { once } from 'node:events';
import { createServer } from 'node:net';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { waitUntil, createScriptedAgent, startArena } from '../support/arena.ts';
import { startFakeBridge, WELCOME } from '../support/fake-bridge.ts';
import { codec, toBytes } from '../support/fake-game.ts';
import { playGame, startGame } from '../support/godot-game.ts';
import { createTempDir } from '../support/temp.ts';

const GAME = `
  var agent: ArenaAgent
  func _ready():
    add_bridge()
    agent = add_agent("ann")
    agent.add_action("echo", "", [ArenaParam.text("text", "")], func(action): action.done(action.params))
    agent.add_action("go", "", [ArenaParam.position("to", ""), ArenaParam.integer("pace", "")], func(it): it.done())
`;
const buildGameWithAction = (code) =>
  `${GAME}    agent.add_action("do", "", [], func(action): ${code}; action.done())\n`;
const echo = (text) => ({ tool: 'echo', params: { text } });

test('large messages arrive both ways', async () => {
  const texts = [32, 128, 32, 4000].map((kilobytes) => 'é'.repeat(kilobytes * 512));
  const { arena } = await playGame(GAME, { agent: createScriptedAgent(...texts.map(echo)) });
  const echoed = arena.records('completion').map(({ data }) => data?.text);
  expect(texts.map((text, index) => echoed[index] === text)).toEqual([true, true, true, true]);
});

test.each([
  ['from the game', buildGameWithAction('agent.fields = {"map": "x".repeat(5_000_000)}'), 'do'],
  ['to the game', GAME, echo('x'.repeat(5_000_000))],
])('a message %s that is over the limit is reported on both sides', async (_, script, step) => {
  const arena = await startArena({ agent: createScriptedAgent(step) });
  const game = await startGame(script, arena);
  const message = /over the limit of 4194304\. Send smaller/;
  await expect(game.exited).rejects.toThrow(message);
  await waitUntil(() => expect(arena.faults).toEqual([expect.stringMatching(message)]));
});

test('none of 5,000 messages is lost while Godot stalls', async () => {
  const server = await startFakeBridge(({ type }, send) => {
    if (type === 'hello') send(WELCOME);
    if (type !== 'ready') return;
    for (let episode = 1; episode <= 5000; episode++) send({ type: 'next_episode', episode });
  });
  const script = `${GAME}
  var received := []
  func start_episode(episode):
    received.append(episode)
    if episode == 1: OS.delay_msec(2000)
    if episode == 5000: emit_value(received)
  `;
  const game = await startGame(script, server);
  await waitUntil(() => expect(game.values).toHaveLength(1));
  expect(game.values[0]).toEqual(Array.from({ length: 5000 }, (_, index) => index + 1));
});

test('none of 5,000 ticks is lost while the bridge stalls', async () => {
  const script = `${GAME}
    agent.add_action("long", "", [], func(_action): pass)
  func _physics_process(_delta):
    agent.score += int(agent.is_playing())
    if agent.score == 5000: agent.end_episode(ArenaBridge.Cause.TIME)
  `;
  const arena = await startArena({ agent: createScriptedAgent('long'), episodes: 1 });
  arena.on('record', ({ type, tick }) => {
    if (type === 'tick' && tick === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  });
  await (
    await startGame(script, arena)
  ).exited;
  expect(arena.records('tick').map(({ tick }) => tick)).toEqual([...Array(5001).keys()]);
});

test.each([
  ['closes with a reason', (_, socket) => socket.close(4001, 'Update the addon.'), 'Update the addon.'],
  ['uses another version', (send) => send({ ...WELCOME, protocol: 3 }), 'uses 3. Update the older one.'],
  ['is another program', (_, socket) => socket.send('hello'), 'malformed message. Is `arena serve` running'],
  ['drops the connection', (_, socket) => socket.terminate(), 'The connection to the bridge was lost.'],
])('the game shows the cause when the server %s', async (_, respond, cause) => {
  const game = await startGame(GAME, await startFakeBridge((_hello, send, socket) => respond(send, socket)));
  await expect(game.exited).rejects.toThrow(cause);
  expect(game.values).toEqual([{ disconnected: expect.stringContaining(cause) }]);
});

test('a silent server gets a bounded wait and a message', async () => {
  const silentServer = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silentServer.close());
  await once(silentServer, 'listening');
  const servers = [
    { url: `ws://127.0.0.1:${silentServer.address().port}` },
    await startFakeBridge(() => {}),
    await startFakeBridge(({ type }, send) => type === 'hello' && send(WELCOME)),
  ];
  const script = `${GAME}
    bridge.silence_seconds = 2
    start_episode(1)
  `;
  const games = [];
  for (const { url } of servers) games.push(await startGame(script, { url, fast: false }));
  for (const game of games) {
    await expect(game.exited).rejects.toThrow(/Is `arena serve` running there|Start one with `arena serve`/);
  }
});

test('an agent that takes longer than silence_seconds is waited for', async () => {
  const slow = () => new Promise((resolve) => setTimeout(resolve, 4000, { tool: 'finish' }));
  const { arena } = await playGame(`${GAME}    bridge.silence_seconds = 3`, {
    agent: createScriptedAgent(slow),
  });
  expect(arena.records('end')).toMatchObject([{ cause: 'objective' }]);
});

test.each([
  ['agent.get_parent().position.x = NAN', /NaN as an agent's position\. Keep every number finite/],
  ['agent.health = INF', /Infinity as an agent's health\. Keep every number finite/],
  ['get_node("coin").position.z = -INF', /as an object's position\. Keep every number finite/],
  ['agent.fields = {"speed": NAN}', /state\.fields\.speed.*finite/],
])('after %s there is a clear error, and nothing non-finite is stored', async (code, message) => {
  const arena = await startArena({ agent: createScriptedAgent('do'), memory: createTempDir() });
  const game = await startGame(`${buildGameWithAction(code)}    add_object("coin", Vector3.ONE)`, arena);
  await expect(game.exited).rejects.toThrow('exited with code 1');
  await arena.close();
  expect(arena.faults).toEqual([expect.stringMatching(message)]);
  const log = await readEpisodeLog(arena.episodes[0].logPath);
  expect(log.at(-1)).toMatchObject({ type: 'end', cause: 'interrupted' });
  JSON.stringify(log, (_, value) => {
    expect(typeof value !== 'number' || Number.isFinite(value)).toBe(true);
    return value;
  });
});

test('no bad message from a server is a script error or a hang', async () => {
  const number = fc.oneof(fc.integer({ min: -2, max: 4 }), fc.constantFrom(0, 1, NaN, Infinity, 1e300));
  const anything = fc.jsonValue({ maxDepth: 2 });
  const marker = fc.record({ type: anything, position: anything }, { requiredKeys: [] });
  const numbers = fc.array(number, { maxLength: 12 });
  const replies = (head) =>
    fc.tuple(
      numbers.map((tail) => toBytes([...head, ...tail])),
      fc.array(anything, { maxLength: 2 }),
    );
  const message = fc.oneof(
    replies([]),
    replies([0, 1, 1]),
    replies([0, 1, 1, 3]),
    fc.record({ type: fc.constant('reason'), slot: number, serial: number, text: anything }),
    fc.record({ type: fc.constant('markers'), slot: number, markers: fc.oneof(anything, fc.array(marker)) }),
    fc.record({ type: fc.constantFrom('next_episode', 'welcome'), episode: anything, config: anything }),
    fc.uint8Array({ minLength: 1 }).map((bytes) => Buffer.from(bytes)),
    anything,
  );
  const messages = await fc.sample(message, { seed: 1, numRuns: 200 });
  messages.push(
    Buffer.from('ddffffffff', 'hex'),
    Buffer.alloc(100_000, 0x91),
    codec.pack([Buffer.alloc(3), []]),
  );
  const server = await startFakeBridge((received, send, socket) => {
    if (received.type === 'hello') send(WELCOME);
    if (!Array.isArray(received) || socket.used) return;
    socket.used = true;
    send(messages.shift());
    send(Buffer.from([0xc1]));
  });
  // A new bridge connects at once, where the old one would wait a second.
  const script = `${GAME}
    for _message in ${messages.length}:
      start_episode(1)
      await bridge.disconnected
      await get_tree().process_frame
      bridge.free()
      add_bridge()
    get_tree().quit()
  `;
  const game = await startGame(script, { url: server.url, quit: false });
  await game.exited;
  expect(messages).toEqual([]);
  expect(game.values.filter(({ disconnected }) => !disconnected.includes('malformed'))).toEqual([]);
});

// Nagle's algorithm would hold each second message for 40 ms, and this past the test's time limit.
test('5,000 round trips of two small messages each complete', async () => {
  const server = await startFakeBridge((received, send) => {
    if (received.type === 'hello') send({ ...WELCOME, clock: 'realtime' });
    if (received.type === 'start') {
      send({ type: 'heartbeat' });
      send({ type: 'markers', slot: 0, markers: [] });
    }
  });
  const script = `${GAME}
    for _trip in 5000:
      start_episode(1)
      await agent.remembered
    get_tree().quit()
  `;
  await expect((await startGame(script, server)).exited).resolves.toBeUndefined();
});

test('a first frame that exceeds the handshake timeout is no error', async () => {
  const game = `${GAME}    await get_tree().process_frame\n    OS.delay_msec(5500)`;
  const { arena } = await playGame(game, { agent: createScriptedAgent() });
  expect(arena.records('end')).toMatchObject([{ cause: 'objective' }]);
});

test('a game that quits straight after large messages still ends its episodes', async () => {
  const game = `${buildGameWithAction('flood()')}
  func flood():
    for _episode in 4:
      agent.report("news", "x".repeat(3_000_000))
      agent.end_episode(ArenaBridge.Cause.TIME)
      agent.start_episode()
    get_tree().quit()
  `;
  const arena = await startArena({ agent: createScriptedAgent('do') });
  const { exited } = await startGame(game, arena);
  await exited;
  await waitUntil(() => expect(arena.records('end', { episode: 4 })).toMatchObject([{ cause: 'time' }]));
});
