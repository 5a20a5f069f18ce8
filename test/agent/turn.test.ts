import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createActionTools } from '../../agent/tool-registry.ts';
import { defineQueryTool } from '../../index.ts';
import { buildObject, decide } from '../../testing/index.ts';

const actions = { step: z.object({ length: z.number() }), idle: z.object({}) };
const idle = { tool: 'idle' };

test("an agent that edits a query's result changes neither memory nor the log", async () => {
  const decision = await decide(
    async (turn) => {
      (await turn.query('get_strategy_notes')).strategies.push('planted');
      await turn.query('get_strategy_notes');
      return idle;
    },
    { actions },
  );
  expect(decision.queries.map(({ result }) => result.strategies)).toEqual([[], []]);
});

describe('one action', () => {
  test('is validated, stripped of undeclared parameters, and recorded', async () => {
    const decision = await decide(() => ({ tool: 'step', params: { length: 1, extra: 2 }, reason: 'On.' }), {
      actions,
    });
    expect(decision.action).toEqual({ tool: 'step', params: { length: 1 }, reason: 'On.' });
    expect(decision).toMatchObject({ context: undefined, error: undefined, queries: [] });
  });

  test('is rejected if an unknown key may be a misspelling of an omitted one', async () => {
    const explore = { explore: z.object({ direction: z.string().optional() }) };
    const { error } = await decide(() => ({ tool: 'explore', params: { dir: 'north' } }), {
      actions: explore,
    });
    expect(error).toContain('"dir" is unknown; use direction, or omit it');
  });

  test('is not replaced by a second one', async () => {
    const agent = (turn) => {
      turn.act(idle);
      turn.act({ tool: 'step', params: { length: 1 } });
    };
    expect(await decide(agent, { actions })).toMatchObject({
      action: idle,
      error: expect.stringContaining('Only one action'),
    });
  });

  test.each([
    [() => undefined, 'the agent returned no action'],
    [async () => ({ tool: 'fly' }), 'There is no action "fly". Use one of: step, idle, plan, continue.'],
    [() => ({ tool: 'step', params: { length: NaN } }), 'Invalid input for step (length:'],
    [() => 'idle', 'An action is { tool, params, reason }, and this one is of type string.'],
    [() => ({ tool: 'step', parameters: { length: 1 } }), 'this one is { tool, parameters }.'],
    [() => Promise.reject(new Error('broken')), 'broken'],
    [(turn) => turn.observaton.visible, 'turn.test.ts:'],
  ])('is required, or the decision is lost with its cause: %#', async (agent, error) => {
    expect(await decide(agent, { actions })).toMatchObject({
      action: undefined,
      error: expect.stringContaining(error),
    });
  });
});

test('the deadline aborts the signal, and later calls are rejected', async () => {
  let expiredTurn;
  const decision = await decide((turn) => new Promise(() => (expiredTurn = turn)), {
    actions,
    deadlineMs: 1,
  });
  expect(decision.error).toBe('no action within the deadline of 1 ms');
  expect(expiredTurn.signal.aborted).toBe(true);
  expect(() => expiredTurn.act(idle)).toThrow('This turn is over');
  await expect(expiredTurn.query('get_recipes')).rejects.toThrow('This turn is over');
});

test('queries are recorded with their errors, and capped', async () => {
  const agent = async (turn) => {
    await turn.query('recall_location', {}).catch(() => {});
    for (;;) await turn.query('get_recipes');
  };
  const { queries, error } = await decide(agent, { actions });
  expect(queries[0].error).toMatch(/Invalid input for recall_location \(name:/);
  expect([queries.length, error]).toEqual([32, expect.stringContaining('has used its 32 queries')]);
});

test("a user's query tool can build on the others", async () => {
  const keys = defineQueryTool({
    name: 'keys',
    description: '',
    schema: z.object({}),
    run: async (_, memory) => (await memory.query('recall_location', { name: 'key' })).locations.length,
  });
  const observation = { visible: [buildObject({ type: 'key' })] };
  const { queries } = await decide((turn) => turn.query('keys').then(() => idle), {
    actions,
    observation,
    queryTools: [keys],
  });
  expect(queries).toEqual([{ tool: 'keys', input: {}, result: 1 }]);
});

test('reports accumulate', async () => {
  const agent = (turn) => {
    turn.report({ tokens: { input: 1, output: 2 }, mistakes: ['a'] });
    turn.report({ tokens: { input: 10, output: 20 }, mistakes: ['b'], trace: 'id' });
    return idle;
  };
  expect(await decide(agent, { actions })).toMatchObject({
    tokens: { input: 11, output: 22 },
    mistakes: ['a', 'b'],
    trace: 'id',
  });
});

test('an invalid parameter schema is rejected by name', () => {
  const params = [{ name: 'size', required: true, schema: { type: 'huge' } }];
  expect(() => createActionTools([{ name: 'grow', description: '', params }])).toThrow('grow.size');
});
