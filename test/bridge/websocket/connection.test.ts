import { once } from 'node:events';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEpisodeLog } from '../../../memory/log/files.ts';
import { waitUntil, createScriptedAgent, startArena } from '../../support/arena.ts';
import {
  codec,
  connectFakeGame,
  encodeRow,
  STATUS,
  toBytes,
  TRIGGER,
  WAIT,
} from '../../support/fake-game.ts';
import { createTempDir } from '../../support/temp.ts';

const agent = () => ({ tool: 'wait' });
const ask = (tick) => [toBytes(encodeRow({ tick, trigger: TRIGGER.event })), toBytes([]), []];

test.each([
  [0, "Update the game's addon."],
  [3, 'Update agent-arena-bridge.'],
])('protocol %i is refused with both versions and the remedy', async (protocol, remedy) => {
  const arena = await startArena({ agent });
  const game = await connectFakeGame(arena.url);
  game.send({ type: 'hello', protocol });
  const reason = `The game uses protocol ${protocol} and the bridge uses 2. ${remedy}`;
  expect(await game.closed).toEqual({ code: 4001, reason });
  expect(arena.faults).toEqual([reason]);
});

test('the first message must be a hello', async () => {
  const game = await connectFakeGame((await startArena({ agent })).url);
  game.join();
  expect(await game.closed).toEqual({ code: 4002, reason: expect.stringContaining('must be a hello') });
});

test.each([
  ['a text frame', (game) => game.socket.send('{}'), /text frame\. Send MessagePack/],
  ['truncated bytes', (game) => game.socket.send(Buffer.of(0x92, 1)), /not valid MessagePack\. See docs/],
  ['an unknown type', (game) => game.send({ type: 'dance' }), /Bad message \(type: .*See docs/],
  ['a bad field', (game) => game.end({ score: 'high' }), /Bad message \(score: .*See docs/],
  ['a second hello', (game) => game.hello(), /hello twice\. Send it once/],
  ['a slot in use', (game) => game.join('bob'), /Slot 0 joined twice\. Use a new slot/],
  ['an unknown slot', (game) => game.tick({ slot: 3 }), /slot 3\. Send a join first/],
  ['a short tick', (game) => game.send([toBytes([0, 1]), toBytes([]), []]), /ends before .*position\. See/],
  [
    'a fractional tick number',
    (game) => game.tick({ tick: 1.5 }),
    /1\.5 as a tick number\. It must be a non-negative integer/,
  ],
  [
    'an unknown object',
    (game) => game.tick({ tick: 1, visible: [8] }),
    /object handle 8 without describing it/,
  ],
  ['a bad note', (game) => game.tick({}, { notes: [{ type: 'gone' }] }), /Bad note.*handle.*docs/],
  [
    'a second completion',
    (game) => game.tick({ tick: 1, completions: Array(2).fill([1, STATUS.done, 1]) }),
    /call 1, which is not pending\. Complete each call once/,
  ],
  [
    'a second request',
    (game) => [ask(1), ask(2)].forEach(game.send),
    /requested a decision twice\. Wait for the reply/,
  ],
  ['5 MB', (game) => game.socket.send(Buffer.alloc(5e6)), /over the limit of 4194304 bytes\. Send less/],
])('%s ends the connection with cause and remedy, and loses nothing', async (_, sendInvalid, message) => {
  const steps = createScriptedAgent('wait', () => new Promise(() => {}));
  const arena = await startArena({ agent: steps, memory: createTempDir() });
  const game = await connectFakeGame(arena.url);
  game.begin();
  game.tick({ score: 7, trigger: TRIGGER.start });
  await game.reply();
  sendInvalid(game);
  expect([4002, 1009]).toContain((await game.closed).code);

  const next = await connectFakeGame(arena.url);
  next.hello();
  next.join();
  next.send({ type: 'ready' });
  expect(await next.next('next_episode')).toMatchObject({ episode: 2 });
  expect(arena.faults).toEqual([expect.stringMatching(message)]);
  const log = await readEpisodeLog(arena.episodes[0].logPath);
  expect(log[1]).toMatchObject({ type: 'tick', score: 7 });
  expect(log.filter(({ type }) => type === 'completion')).toHaveLength(1);
  expect(log.at(-1)).toMatchObject({ type: 'end', cause: 'interrupted' });
});

test.each([
  ['no actions', [], 'Call add_action'],
  ['two actions of one name', [WAIT, WAIT], 'Rename the action'],
  ['a bad schema', [{ ...WAIT, params: [{ name: 'p', required: true, schema: { type: 'x' } }] }], 'wait.p'],
])('an agent with %s is refused', async (_, actions, remedy) => {
  const game = await connectFakeGame((await startArena({ agent })).url);
  game.hello();
  game.join('ann', { actions });
  game.start();
  expect(await game.closed).toEqual({ code: 4003, reason: expect.stringContaining(remedy) });
});

test('a long close reason is cut between characters', async () => {
  const arena = await startArena({ agent });
  const game = await connectFakeGame(arena.url);
  game.hello();
  game.join('森'.repeat(100), { actions: [] });
  expect((await game.closed).reason).toMatch(/^Agent "森+$/);
  expect(arena.faults).toEqual([expect.stringContaining('Call add_action')]);
});

test('config reaches the game as plain MessagePack', async () => {
  const arena = await startArena({ agent, clock: 'realtime', config: { seed: 3, level: undefined } });
  const game = await connectFakeGame(arena.url);
  game.hello();
  const welcome = { type: 'welcome', protocol: 1, clock: 'realtime', config: { seed: 3 } };
  expect(await game.next('welcome')).toStrictEqual(welcome);
});

test('vitals hold until they are sent again, and only within their episode', async () => {
  const arena = await startArena({ agent });
  const game = await connectFakeGame(arena.url);
  const bareRow = (tick) => game.send([toBytes([0, tick, 0, 0, 0, TRIGGER.none]), toBytes([]), []]);
  game.begin();
  game.tick({ health: 40, view: 3, score: 7 });
  bareRow(1);
  game.start();
  bareRow(0);
  expect((await game.closed).reason).toMatch(/no vitals\. Send them before its first row/);
  expect(arena.records('tick')).toMatchObject(Array(2).fill({ health: 40, view_radius: 3, score: 7 }));
});

test('an object may move and be removed in one tick', async () => {
  const arena = await startArena({ agent });
  const game = await connectFakeGame(arena.url);
  const position = { x: 1, y: 0, z: 1 };
  const object = { name: 'bat', type: 'bat', kind: 'hazard', position, radius: 1, concealed: false };
  game.begin();
  game.tick({ visible: [1] }, { notes: [{ type: 'object', handle: 1, object }] });
  game.tick({ tick: 1, visible: [] }, { moved: [1, 2, 0, 2], notes: [{ type: 'gone', handle: 1 }] });
  game.end({ cause: 'objective' });
  await waitUntil(() => expect(arena.episodes).toMatchObject([{ summary: { outcome: 'success' } }]));
});

test('only a game with a window is sent reasons and markers', async () => {
  const arena = await startArena({ agent: () => ({ tool: 'wait', reason: 'Resting.' }) });
  for (const display of [false, true]) {
    const game = await connectFakeGame(arena.url);
    game.hello({ display });
    game.join(`watched-${display}`);
    game.start();
    game.send(ask(4));
    expect(await game.reply()).toEqual({ slot: 0, serial: 1, call: 1, action: 0, numbers: [], values: [] });
    const shown = [
      { type: 'markers', slot: 0, markers: [] },
      { type: 'reason', slot: 0, serial: 1, text: 'Resting.' },
    ];
    expect(game.inbox.filter(({ slot }) => slot === 0)).toEqual(display ? shown : []);
  }
});

test('a hook that fails is reported by name, and the others still run', async () => {
  const ran = [];
  const hooks = [
    { name: 'upload', run: () => Promise.reject(new Error('offline')) },
    { name: 'parse', run: () => JSON.parse('') },
    { name: 'note', run: ({ summary }) => void ran.push(summary.score) },
  ];
  const arena = await startArena({ agent, hooks, memory: createTempDir() });
  const failures = [];
  arena.on('hookFailed', (failure) => failures.push(failure));
  const game = await connectFakeGame(arena.url);
  game.begin();
  game.tick();
  game.end({ score: 12 });
  game.send({ type: 'ready' });
  expect(await game.next('next_episode')).toMatchObject({ episode: 2 });
  expect(failures).toMatchObject([{ hook: 'upload', message: 'offline' }, { hook: 'parse' }]);
  expect(ran).toEqual([12]);
});

test('episodes that arrive faster than they are stored keep their order', async () => {
  const arena = await startArena({ agent, memory: createTempDir() });
  const game = await connectFakeGame(arena.url);
  game.hello();
  game.join();
  for (let score = 1; score <= 10; score++) {
    game.start();
    game.send(ask(0));
    game.end({ score });
  }
  await waitUntil(() => expect(arena.episodes).toHaveLength(10));
  for (const [index, { summary }] of arena.episodes.entries()) {
    expect(summary).toMatchObject({ episode: index + 1, score: index + 1 });
  }
});

test('corrupt messages never stop the bridge or leave an episode open', async () => {
  const position = { x: 1, y: 0, z: 1 };
  const object = { name: 'coin', type: 'coin', kind: 'resource', position, radius: 0, concealed: false };
  const notes = [
    { type: 'object', handle: 1, object },
    { type: 'event', slot: 0, event: { event: 'damage', amount: 5, position } },
  ];
  const tick = codec.pack([toBytes(encodeRow({ visible: [1], trigger: 5 })), toBytes([1, 2, 0, 2]), notes]);
  const edits = fc.array(fc.tuple(fc.nat(tick.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const arena = await startArena({ agent });
  for (const [index, changes] of (await fc.sample(edits, { seed: 1, numRuns: 300 })).entries()) {
    const corrupt = Buffer.from(tick);
    for (const [at, byte] of changes) corrupt[at] = byte;
    const game = await connectFakeGame(arena.url);
    game.begin(`agent-${index}`);
    game.socket.send(corrupt);
    game.socket.send('the end');
    expect((await game.closed).code).toBe(4002);
  }
  await waitUntil(() => expect(arena.episodes).toHaveLength(300));
});

test('an episode with no tick, or with no view, leaves memory that opens cleanly', async () => {
  const arena = await startArena({ agent, memory: createTempDir() });
  const warnings = [];
  arena.on('warning', (message) => warnings.push(message));
  arena.on('hookFailed', (failure) => warnings.push(failure));
  for (const ticks of [0, 2, 0]) {
    const game = await connectFakeGame(arena.url);
    game.begin();
    for (let tick = 0; tick < ticks; tick++) game.tick({ tick, at: [tick, 0, 0], view: 0 });
    game.socket.close();
    await once(arena, 'episode');
  }
  expect([...warnings, ...arena.faults]).toEqual([]);
});
