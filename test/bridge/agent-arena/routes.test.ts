import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createArena } from '../../../index.ts';
import { MAX_BODY_BYTES } from '../../../bridge/agent-arena/schemas.ts';
import simpleAgent from '../../../starters/simple.ts';
import { waitUntil } from '../../support/arena.ts';
import { expectPlayable, playHttpGame, postJson, createGameObject } from '../../support/http-game.ts';
import { createTempDir } from '../../support/temp.ts';

const idle = () => ({ tool: 'idle' });
const createMove = (x, z) => ({ tool: 'move_to', params: { target_position: { x, z } } });

/** Takes each of `choices` in turn, whenever the one before has ended. */
function createScriptedAgent(...choices) {
  return ({ observation }) => observation.current_action ?? choices.shift() ?? idle();
}

async function startBridge(agent = idle, options = {}) {
  const arena = await createArena({ agent, memory: false, ...options });
  onTestFinished(() => arena.close());
  const seen = { records: [], summaries: [], faults: [] };
  arena.on('record', (record) => seen.records.push(record));
  arena.on('episode', ({ summary }) => seen.summaries.push(summary));
  arena.on('fault', (message) => seen.faults.push(message));
  const send = (path, body) => postJson(arena.port, path, { agent_id: 'a', ...body });
  const defaults = { position: [0, 0, 0], health: 100, perception_radius: 10 };
  return {
    ...seen,
    arena,
    send,
    observe: async (tick, more = {}) =>
      expectPlayable(await send('/observe', { tick, ...defaults, ...more })),
    getRecords: (type) => seen.records.filter((record) => record.type === type),
    stop: async () => {
      await arena.close();
      return seen.summaries;
    },
  };
}

describe('episodes', () => {
  test('end when the tick decreases or the bridge stops, and not on a gap or a repeat', async () => {
    const { observe, stop } = await startBridge();
    for (const tick of [1, 2, 2, 900, 1, 2]) await observe(tick);
    expect(await stop()).toMatchObject([
      { episode: 1, ticks: 900, cause: 'time', score_derived: true, map: 'default' },
      { episode: 2, ticks: 2, cause: 'interrupted' },
    ]);
  });

  test('take the map, scenario and goal that a game names, and pass on its own fields', async () => {
    const agent = vi.fn(idle);
    const { observe, stop } = await startBridge(agent);
    const objective = { description: 'Mine.' };
    await observe(1, { scenario_name: 'mining', objective, custom: { air: 7, deep: { a: { b: 1 } } } });
    await observe(2, { scenario_name: 'mining', map_name: 'shaft' });
    expect(await stop()).toMatchObject([
      { scenario: 'mining', map: 'mining', goal: 'Mine.' },
      { map: 'shaft' },
    ]);
    expect(agent.mock.calls[0][0].observation.fields).toEqual({ air: 7 });
  });

  test('count the last pickup, which is never reported, and the win', async () => {
    const collect = (name) => ({ tool: 'collect', params: { target_name: name } });
    const { arena, observe, summaries, stop, getRecords } = await startBridge(
      createScriptedAgent(collect('A'), collect('B')),
    );
    await playHttpGame(arena.port, {
      resources: [createGameObject('A', 'gem', 5, 0), createGameObject('B', 'nut', 5, 6)],
    });
    // The game sends nothing after a win, so the episode must not wait for a reset.
    await waitUntil(() => expect(summaries).toHaveLength(1));
    await observe(900, { agent_id: 'scout' });
    expect(await stop()).toMatchObject([{ outcome: 'success', score: 100, collected: { gem: 1, nut: 1 } }]);
    expect(getRecords('completion')[0]).toMatchObject({ status: 'done' });
  });

  test('are won by the simple starter, although the game lists no needs', async () => {
    const { arena, stop } = await startBridge(simpleAgent);
    await playHttpGame(arena.port, {
      resources: [createGameObject('A', 'gem', 5, 0), createGameObject('B', 'nut', -4, 3)],
      maxTicks: 30,
    });
    expect(await stop()).toMatchObject([{ outcome: 'success' }]);
  });

  test('do not count an uncollected item within the default pickup radius', async () => {
    const { observe, stop } = await startBridge();
    for (const tick of [1, 2])
      await observe(tick, { nearby_resources: [createGameObject('A', 'gem', 1.8, 0)] });
    expect((await stop())[0].collected).toEqual({});
  });

  test('record a pickup at its own position, however far the agent has moved since', async () => {
    const { observe, stop } = await startBridge();
    await observe(1, { position: [20, 0, 20], nearby_resources: [createGameObject('A', 'gem', 21, 20)] });
    await observe(2, { position: [-30, 0, 0], inventory: [{ id: '1', name: 'gem', quantity: 1 }] });
    const [{ key_events: events, score }] = await stop();
    expect(events.find(({ kind }) => kind === 'collected').position).toMatchObject({ x: 21, z: 20 });
    expect(score).toBe(10);
  });

  test('separate a pickup from a craft in the same observation', async () => {
    const { observe, stop } = await startBridge();
    const recipes = { rope: { inputs: { vine: 2 } } };
    await observe(1, { custom: { inventory: { vine: 2 }, recipes } });
    await observe(2, {
      custom: { inventory: { rope: 1, gem: 1 }, recipes },
      tool_result: { tool: 'craft_item', success: true, result: { item: 'rope' } },
    });
    const [{ collected, crafted }] = await stop();
    expect({ collected, crafted }).toEqual({ collected: { gem: 1 }, crafted: ['rope'] });
  });

  test('attribute a death to its hazard, although the game continues and health carries over', async () => {
    const { observe, stop } = await startBridge();
    const pit = { nearby_hazards: [createGameObject('Pit', 'pit', 5, 0)] };
    await observe(1, pit);
    await observe(2, { ...pit, position: [12, 0, 0], health: 0 });
    await observe(60, { position: [40, 0, 40], health: 0 });
    await observe(1, { health: 0 });
    const [first, second] = await stop();
    expect(first).toMatchObject({ cause: 'death', damage: 100 });
    expect(first.key_events.filter(({ kind }) => kind === 'died')).toMatchObject([
      { subject: 'pit', position: { x: 5, z: 0 } },
    ]);
    expect(second).toMatchObject({ cause: 'interrupted', damage: 0 });
  });

  test('count damage once, including fatal damage after the last observation', async () => {
    const { observe, send, stop } = await startBridge();
    const sendDamage = (tick, amount) =>
      send('/experience', { tick, event_type: 'trapped', object_name: 'Snare', damage_taken: amount });
    await observe(5);
    await sendDamage(5, 25);
    await observe(6, { health: 75 });
    await sendDamage(6, 75);
    await observe(1);
    expect(await stop()).toMatchObject([{ cause: 'death', damage: 100 }, { damage: 0 }]);
  });
});

describe('actions', () => {
  test('the agent is asked on arrival, on a sighting and on damage, not on every tick', async () => {
    const { arena, getRecords } = await startBridge(createScriptedAgent(createMove(30, 0)));
    const hazards = [createGameObject('Thorn', 'thorn', 20, 0, { radius: 1.5, damage: 1 })];
    await playHttpGame(arena.port, { hazards, maxTicks: 32 });
    expect(getRecords('decision').map(({ trigger }) => trigger)).toEqual([
      'start',
      'sighting',
      'event',
      'completion',
    ]);
  });

  test('a sighting does not replace a pending completion, which has a higher priority', async () => {
    const collect = { tool: 'collect', params: { target_name: 'Missing' } };
    const { observe, getRecords } = await startBridge(createScriptedAgent(collect));
    await observe(1);
    await observe(2, { nearby_hazards: [createGameObject('Pit', 'pit', 9, 0)] });
    expect(getRecords('decision').map(({ trigger }) => trigger)).toEqual(['start', 'completion']);
  });

  test('a move goes no further than the agent can see, and idle stops it', async () => {
    const choices = [createMove(100, 0)];
    const { observe } = await startBridge(() => choices.shift() ?? idle());
    expect((await observe(1)).params.target_position[0]).toBeCloseTo(7);
    const here = { position: [3, 0, 0], nearby_hazards: [createGameObject('Pit', 'pit', 9, 0)] };
    expect((await observe(2, here)).params).toEqual({ target_position: [3, 0, 0] });
    expect((await observe(3, here)).tool).toBe('idle');
  });

  test('a move detours around an obstacle that it hits head-on', async () => {
    const { arena, getRecords } = await startBridge(createScriptedAgent(createMove(10, 0)));
    const obstacles = [createGameObject('Rock12', '', 5, 0, { radius: 2 })];
    const { position } = await playHttpGame(arena.port, { obstacles, stride: 0.5, maxTicks: 60 });
    expect(Math.hypot(position[0] - 10, position[2])).toBeLessThan(0.6);
    expect(getRecords('sight')[0].seen).toMatchObject([{ name: 'Rock12', type: 'rock', kind: 'obstacle' }]);
  });

  test('a move does not fail because an older one went on while the agent decided', async () => {
    const { observe, getRecords } = await startBridge(createScriptedAgent(createMove(5, 0)));
    await observe(1);
    for (let tick = 2; tick < 10; tick++) await observe(tick, { position: [-7 + 0.2 * tick, 0, 0] });
    expect(getRecords('completion')).toEqual([]);
  });

  test('a move fails at the edge of the map, and says where that is', async () => {
    const { arena, getRecords } = await startBridge(createScriptedAgent(createMove(0, -30)));
    await playHttpGame(arena.port, { half: 8, maxTicks: 20 });
    expect(getRecords('completion')[0]).toMatchObject({ status: 'failed', data: { edges: { north: -8 } } });
  });

  test("explore uses the game's first hazard-free suggestion, or else its own target", async () => {
    const { observe } = await startBridge(({ observation: { tick } }) => ({
      tool: 'explore',
      params: tick === 1 ? {} : { direction: 'north' },
    }));
    const exploration = { explore_targets: [{ position: [6, 0, 0] }, { position: [-6, 0, 0] }] };
    const first = await observe(1, { exploration, nearby_hazards: [createGameObject('Pit', 'pit', 4, 0)] });
    expect(first.params.target_position).toEqual([-6, 0, 0]);
    const [x, , z] = (await observe(2, { position: [-6, 0, 0] })).params.target_position;
    expect([x, Math.sign(z)]).toEqual([-6, -1]);
  });

  test("explore goes no further than the game's frontiers", async () => {
    const { observe, getRecords } = await startBridge(() => ({ tool: 'explore' }));
    const first = await observe(1, { exploration: { frontiers_by_direction: { north: 3 } } });
    expect(first.params.target_position).toEqual([0, 0, -3]);
    for (const tick of [2, 3])
      await observe(tick, { position: [0, 0, -3], exploration: { frontiers_by_direction: {} } });
    expect(getRecords('completion')[1]).toMatchObject({
      status: 'failed',
      reason: 'Nothing is left to explore.',
    });
  });

  test("only the inventory proves a craft or a pickup, and the game's error is passed on", async () => {
    const craft = { tool: 'craft_item', params: { recipe: 'rope' } };
    const collect = { tool: 'collect', params: { target_name: 'A' } };
    const { observe, getRecords } = await startBridge(createScriptedAgent(craft, craft, collect));
    const item = { nearby_resources: [createGameObject('A', 'gem', 0.2, 0)] };
    const result = (tool, success, error = '') => ({ ...item, tool_result: { tool, success, error } });
    expect(await observe(1, item)).toMatchObject(craft);
    await observe(2, result('craft_item', true));
    await observe(3, result('craft_item', false, 'Missing vine'));
    for (const tick of [4, 5, 6]) await observe(tick, result('collect', true));
    expect(getRecords('completion').map(({ status, reason }) => [status, reason].join(': '))).toEqual([
      'failed: The game did not make it.',
      'failed: Missing vine',
      'failed: The game did not pick it up.',
    ]);
  });

  test('a decision slower than the response timeout runs on a later tick', async () => {
    let decide;
    const agent = vi.fn(() => new Promise((resolve) => (decide = resolve)));
    const { observe, getRecords } = await startBridge(agent, { responseTimeoutMs: 20 });
    for (const tick of [1, 2]) expect((await observe(tick)).reasoning).toBe('Still deciding.');
    const craft = { tool: 'craft_item', params: { recipe: 'rope' } };
    decide(craft);
    await vi.waitFor(() => expect(getRecords('decision')).toHaveLength(1));
    expect(await observe(3)).toMatchObject(craft);
    expect(agent).toHaveBeenCalledTimes(1);
  });

  test('stopping answers a waiting game and stores the episode', async () => {
    const agent = vi.fn(() => new Promise(() => {}));
    const { observe, stop } = await startBridge(agent, { memory: createTempDir() });
    const waiting = observe(1);
    await vi.waitFor(() => expect(agent).toHaveBeenCalled());
    expect(await stop()).toMatchObject([{ cause: 'interrupted' }]);
    expect((await waiting).tool).toBe('idle');
  });

  test('a failing agent, or one with no episodes left, still gets a valid reply', async () => {
    const { observe } = await startBridge(() => ({ tool: 'fly' }), { episodes: 1 });
    expect((await observe(2)).reasoning).toMatch(/Decision lost: There is no action "fly"/);
    expect((await observe(1)).reasoning).toBe('All episodes are played.');
  });
});

describe('requests', () => {
  test('/tick plays several agents, and / counts them', async () => {
    const { arena, send } = await startBridge(({ agentId }) => createMove(agentId.length, 0));
    const agents = ['x', 'yy'].map((id) => ({ agent_id: id, observations: { position: [0, 0, 0] } }));
    const { body } = await send('/tick', { tick: 1, agents });
    expect(body.actions.map(({ agent_id: id, action }) => [id, action.params.target_position[0]])).toEqual([
      ['x', 1],
      ['yy', 2],
    ]);
    const get = async (path) => (await fetch(`http://127.0.0.1:${arena.port}${path}`)).json();
    expect(await get('/')).toEqual({ status: 'running', metrics: { total_ticks: 1, total_observations: 2 } });
    expect(await get('/health')).toEqual({ status: 'ok' });
    expect((await send('/tools/execute', { tool: 'move_to' })).body.success).toBe(true);
    expect((await send('/tools/execute', { tool: 'fly' })).body.success).toBe(false);
  });

  const valid = '{"agent_id":"a","tick":1,"position":[0,0,0]}';
  const huge = ' '.repeat(MAX_BODY_BYTES + 1);
  test.each([
    ['not JSON', { body: '{"tick"' }, 400, /not valid JSON/],
    ['no position', { body: '{"agent_id":"a","tick":1}' }, 422, /position: expected \[x, y, z\]/],
    ['an infinite position', { body: valid.replace('[0', '[1e999') }, 422, /position\.0/],
    [
      'a long list',
      { body: valid.replace('}', `,"nearby_hazards":[${Array(1001).fill(0).join()}]}`) },
      422,
      /1000/,
    ],
    ['too large', { body: huge }, 413, /over the limit of 1048576 bytes/],
    [
      'too large, in chunks',
      { body: huge, headers: { 'transfer-encoding': 'chunked' } },
      413,
      /over the limit/,
    ],
    ['the wrong method', { method: 'GET' }, 405, /Use POST/],
    ['an unknown path', { path: '/echo' }, 404, /\/observe/],
    ["another site's Origin", { body: valid, headers: { origin: 'http://example.test' } }, 403, /Origin/],
    ["another site's Host", { body: valid, headers: { host: 'example.test' } }, 403, /Host/],
  ])('%s is rejected with its cause, and has no effect', async (_, { body, ...options }, status, cause) => {
    const { arena, observe, stop } = await startBridge();
    await observe(5);
    const sent = request({
      host: '127.0.0.1',
      port: arena.port,
      path: '/observe',
      method: 'POST',
      ...options,
    });
    const [response] = await once(sent.end(body), 'response');
    expect(response.statusCode).toBe(status);
    expect(JSON.parse((await response.toArray()).join('')).detail).toMatch(cause);
    await observe(6);
    expect(await stop()).toMatchObject([{ ticks: 6 }]);
  });

  test('an agent whose memory is locked gets a 503, and plays once it is released', async () => {
    const memory = createTempDir();
    const holder = await startBridge(idle, { memory });
    await holder.observe(1);
    const { send, observe, faults } = await startBridge(idle, { memory });
    const { status, body } = await send('/observe', { tick: 1, position: [0, 0, 0] });
    expect(status).toBe(503);
    expect(faults).toEqual([`/observe was rejected: ${body.detail}`]);
    await holder.stop();
    await observe(2);
  });
});
