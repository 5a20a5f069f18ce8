import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';

const GAME = `
  var agent: ArenaAgent
  func _ready():
    add_bridge()
    agent = add_agent("ann")
    agent.add_action("refuse", "", [], func(action): action.fail("It is locked.", {"key": "brass"}))
    agent.add_action("twice", "", [], func(action): action.done({"n": 1}); action.fail("no"); action.done({"n": 2}))
    agent.add_action("interrupted", "", [], interrupted)
    agent.add_action("end_later", "", [], end_later)
    agent.add_action("end_now", "", [], func(_action): agent.end_episode(ArenaBridge.Cause.DEATH))
    agent.add_action("end_on_cancel", "", [], end_on_cancel)
    agent.add_action("slow", "", [], slow)
    agent.add_action("emit_call", "", [], func(_action): emit_value("emit_call"))
  func wait_ticks(count):
    for _tick in count:
      await agent.ticked
  func slow(action):
    await wait_ticks(4)
    action.done()
  func interrupted(action):
    action.cancelled.connect(func(): emit_value("cancelled"))
    await wait_ticks(2)
    agent.report("bell", "A bell rings.")
    await wait_ticks(1)
    action.done()
  func end_later(action):
    action.cancelled.connect(func(): agent.get_parent().position.x = 50)
    await wait_ticks(2)
    agent.end_episode(ArenaBridge.Cause.TIME)
  func end_on_cancel(action):
    action.cancelled.connect(func(): agent.end_episode(ArenaBridge.Cause.DEFEAT))
    agent.report("bell", "A bell rings.")
`;

test('each call ends once: done, failed, replaced, or cancelled when the episode ends', async () => {
  const agent = createScriptedAgent('wait', 'refuse', 'twice', 'slow', 'interrupted', 'wait', 'end_later');
  const { arena, values } = await playGame(GAME, { agent });
  expect(arena.records('completion')).toMatchObject([
    { call: 1, status: 'done', duration: 1 },
    { call: 2, status: 'failed', duration: 1, reason: 'It is locked.', data: { key: 'brass' } },
    { call: 3, status: 'done', duration: 1, data: { n: 1 } },
    { call: 4, status: 'done', duration: 5 },
    { call: 5, status: 'cancelled', duration: 3 },
    { call: 6, status: 'done', duration: 1 },
    { call: 7, status: 'cancelled', duration: 3, reason: 'the episode ended' },
  ]);
  expect(values).toEqual(['cancelled']);
  expect(agent.turns[2].observation.last_result).toMatchObject({ tool: 'refuse', reason: 'It is locked.' });
  expect(agent.turns[5].trigger).toBe('event');
  expect(agent.turns[5].observation.current_action.tool).toBe('interrupted');
  // What a listener to `cancelled` does is no part of the episode.
  expect(arena.records('tick').at(-1).position.x).toBe(0);
});

test.each(['lockstep', 'realtime'])('a handler may end the episode (%s)', async (clock) => {
  const agent = (turn) => ({ tool: turn.episode === 1 ? 'end_now' : 'finish' });
  const { arena } = await playGame(GAME, { agent, clock, episodes: 2 });
  expect(arena.records('end').map(({ cause }) => cause)).toEqual(['death', 'objective']);
  expect(arena.records('completion')).toMatchObject([
    { call: 1, status: 'cancelled', duration: 1 },
    { call: 1, status: 'done', duration: 1 },
  ]);
});

test('an action is not run if cancelling the one before ended the episode', async () => {
  const { arena, values } = await playGame(GAME, {
    agent: createScriptedAgent('end_on_cancel', 'emit_call'),
  });
  expect(values).toEqual([]);
  expect(arena.records('completion').map(({ call, status }) => [call, status])).toEqual([
    [1, 'cancelled'],
    [2, 'cancelled'],
  ]);
});

test('a throw, a bad action and a missed deadline each cost one decision', async () => {
  const throwError = () => Promise.reject(new Error('agent error'));
  const agent = createScriptedAgent(throwError, 'fly', () => new Promise(() => {}), 'wait');
  const { arena } = await playGame(GAME, { agent, deadlineMs: 50 });
  expect(arena.records('decision').map(({ action, error }) => action?.tool ?? error)).toEqual([
    'agent error',
    expect.stringContaining('There is no action "fly"'),
    expect.stringContaining('deadline of 50 ms'),
    'wait',
    'finish',
  ]);
  expect(agent.turns[2].signal.aborted).toBe(true);
  expect(arena.episodes[0].summary).toMatchObject({ lost_decisions: 3, cause: 'objective' });
});

test.each([
  ['Node3D', 'Vector3(1.5, 2, -3)'],
  ['Node2D', 'Vector2(1.5, -3)'],
])('parameters keep their types, and long ids their digits (%s)', async (body, point) => {
  const game = `
    func _ready():
      add_bridge()
      var agent := add_agent("ann", ${body}.new())
      agent.fields = {"id": 9007199254740993}
      agent.add_action("use", "", [
        ArenaParam.integer("count", ""), ArenaParam.number("share", ""), ArenaParam.text("id", ""),
        ArenaParam.position("skipped", "").optional(), ArenaParam.text("omitted", "").optional(),
        ArenaParam.boolean("fast", ""), ArenaParam.position("to", "")], use)
    func use(action):
      emit_value(action.params.values().map(var_to_str))
      action.done()
  `;
  const params = { count: 3, share: 2, id: '9007199254740993', fast: false, to: { x: 1.5, y: 2, z: -3 } };
  const agent = createScriptedAgent({ tool: 'use', params });
  const { values } = await playGame(game, { agent });
  expect(values).toEqual([['3', '2.0', '"9007199254740993"', 'false', point]]);
  expect(agent.turns[0].observation.fields).toEqual({ id: '9007199254740993' });
});

test('100 agents, sent in several batches, act in order with their own values', async () => {
  const game = `
    func _ready():
      add_bridge()
      for index in 100:
        var params := [ArenaParam.text("word", ""), ArenaParam.integer("count", "")]
        add_agent(str(index)).add_action("echo", "", params, func(action): emit_value([index, action.params]); action.done())
  `;
  const agent = async ({ agentId, observation }) => {
    await sleep(Number(agentId) % 3);
    const params = { word: `w${agentId}`, count: Number(agentId) };
    return observation.tick === 0 ? { tool: 'echo', params } : { tool: 'finish' };
  };
  const { values } = await playGame(game, { agent });
  expect(values).toEqual(Array.from({ length: 100 }, (_, count) => [count, { word: `w${count}`, count }]));
});

test('a timer bound to an old call cannot end a later one', async () => {
  const game = `
    signal timeout
    func _ready():
      add_bridge()
      var agent := add_agent("ann")
      agent.add_action("quick", "", [], func(action): timeout.connect(action.fail.bind("late")); action.done())
      agent.add_action("ring", "", [], func(action): timeout.emit(); action.done())
  `;
  const { arena } = await playGame(game, { agent: createScriptedAgent('quick', 'ring', 'ring') });
  expect(arena.records('completion').map(({ status }) => status)).toEqual(Array(4).fill('done'));
});

test.each(['lockstep', 'realtime'])(
  'each call has only its own action and parameters (%s)',
  async (clock) => {
    const game = `
    var calls := []
    func _ready():
      add_bridge()
      var agent := add_agent("ann")
      var record_call := func(action): calls.append(action); action.done()
      agent.add_action("go", "", [ArenaParam.integer("x", "").optional(), ArenaParam.text("y", "").optional()], record_call)
      agent.add_action("say", "", [ArenaParam.text("word", "")], record_call)
      agent.add_action("tell", "", [], func(action): emit_value(calls.map(func(it): return [it.action, it.params])); action.done())
  `;
    const sent = [
      ['go', { x: 1, y: 'a' }],
      ['go', { y: 'b' }],
      ['go', {}],
      ['say', { word: 'hi' }],
      ['go', { x: 2 }],
      ['go', { x: 3, y: 'c' }],
    ];
    const steps = sent.map(([tool, params]) => ({ tool, params }));
    const { values } = await playGame(game, {
      agent: createScriptedAgent(...steps.toSpliced(3, 0, 'fly'), 'tell'),
      clock,
    });
    expect(values).toEqual([sent]);
  },
);
