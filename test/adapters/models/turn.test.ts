import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { modelTools } from '../../../adapters/models/tools.ts';
import { answerText, callTool, setLimits, withFallback } from '../../../adapters/models/turn.ts';
import { formatQueryResult } from '../../../agent/result-text.ts';
import { findTextToolCalls } from '../../../adapters/models/text-tool-calls.ts';
import { formatPosition, positionSchema } from '../../../common/geometry.ts';
import { decide } from '../../../testing/index.ts';

const actions = {
  go: z.object({ to: positionSchema }),
  set: z.object({
    count: z.int().min(1).max(5).optional(),
    on: z.boolean().optional(),
    side: z.enum(['left', 'right']).optional(),
    label: z.string().optional(),
    list: z.array(z.number()).optional(),
    only: z.literal('this').optional(),
  }),
};
const call = (name, input) => decide((turn) => callTool(turn, name, input).then(() => {}), { actions });
const expectedParams = { to: { x: 1, y: 0, z: -2.5 } };

describe('malformed model inputs', () => {
  test.each([
    ['go', { to: { x: '1', z: '-2.5' } }, expectedParams],
    ['go', { to: [1, -2.5] }, expectedParams],
    ['go', { to: '[1, 0, -2.5]' }, expectedParams],
    ['go', { to: formatPosition(expectedParams.to) }, expectedParams],
    ['go', JSON.stringify(expectedParams), expectedParams],
    [
      'set',
      { count: '3', on: 'False', side: 'LEFT', label: 7, list: '4' },
      { count: 3, on: false, side: 'left', label: '7', list: [4] },
    ],
    ['set', { count: null, side: '', label: '' }, { label: '' }],
    ['set', { label: '007' }, { label: '007' }],
  ])('are coerced: %s %j', async (name, input, params) => {
    expect((await call(name, input)).action.params).toEqual(params);
  });

  test.each([
    ['go', { to: { x: '', z: 1 } }],
    ['go', { to: { x: null, z: 1 } }],
    ['go', { to: 'north, quickly' }],
    ['set', { count: '2.5' }],
    ['set', { on: 'maybe' }],
    ['set', 'count=1'],
  ])('are rejected if ambiguous: %s %j', async (name, input) => {
    const { action, mistakes } = await call(name, input);
    expect([action, mistakes]).toEqual([undefined, [expect.stringMatching(/call (it )?again/i)]]);
  });

  test('never produce an action that violates its schema', async () => {
    const inputs = fc.dictionary(
      fc.constantFrom('to', 'count', 'on', 'side', 'list', 'constructor'),
      fc.jsonValue(),
    );
    const property = fc.property(fc.constantFrom('go', 'set'), inputs, async (name, input) => {
      const { action, mistakes } = await call(name, input);
      expect(action ? actions[name].safeParse(action.params).success : mistakes.length === 1).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

test.each([
  [{ x: 1, z: 2 }, 1.5],
  ['(x=1, z=2)', 1.5],
  [{ x: 1, y: 0, z: 2 }, 0],
])('the height of the position %j is %d for an agent at y=1.5', async (to, y) => {
  const observation = { position: { x: 0, y: 1.5, z: 0 } };
  const { action } = await decide((turn) => callTool(turn, 'go', { to }), { actions, observation });
  expect(action.params.to).toEqual({ x: 1, y, z: 2 });
});

describe('a call written as text', () => {
  const expectedCalls = [{ name: 'go', input: { to: 'a}b' } }];
  test.each([
    '<tool_call>\n{"name": "go", "arguments": {"to": "a}b"}}\n</tool_call>',
    'I will {try}: [{"type": "function", "function": {"name": "go", "parameters": {"to": "a}b"}}}]',
    '<function=go>{"to": "a}b"}</function>',
    '<think>set({"count": 1})</think> go({"to": "a}b"})',
    'set({"count": 1})</think> go({"to": "a}b"}) <thinking>or set({"count": 2})',
    '[THINK]set({"count": 1})[/THINK] go({"to": "a}b"})',
  ])('is found in %s', (text) => expect(findTextToolCalls(text, ['go', 'set'])).toEqual(expectedCalls));

  test.each(['I should not go.', '{"name": "fly"}', '{"name": "go", "arguments": {', '{'.repeat(100_000)])(
    'is not found in text %#',
    (text) => expect(findTextToolCalls(text, ['go'])).toEqual([]),
  );

  test('may be a query, whose result goes back to the model', async () => {
    let responses;
    await decide(async (turn) => void (responses = await answerText(turn, 'get_recipes({})')), { actions });
    expect(responses).toBe(
      'get_recipes: {"recipes":[]}\nCall one action tool now: gather, go_to, plan, continue, go, set.',
    );
  });
});

test('query results share one budget, which a turn can raise', async () => {
  const answers = { get_recipes: { recipes: Array(500).fill('a long name') } };
  const responses = [];
  const agent = (limits) => async (turn) => {
    setLimits(turn, limits);
    for (let count = 0; count < 3; count++) responses.push(await callTool(turn, 'get_recipes', {}));
  };
  await decide(agent({ totalResultChars: 800 }), { actions, answers });
  expect(responses).toEqual([
    expect.stringContaining('Shortened'),
    ...Array(2).fill(expect.stringContaining('no queries left')),
  ]);
  await decide(agent({ resultChars: 1e4, totalResultChars: 1e5 }), { actions, answers });
  expect(JSON.parse(responses.at(-1))).toEqual(answers.get_recipes);
});

test('a result always fits its limit, with no split surrogate pair', async () => {
  const results = fc.oneof(
    fc.jsonValue(),
    fc.nat(200).map((count) => '🔑'.repeat(count)),
  );
  const property = fc.property(results, fc.integer({ min: 60, max: 200 }), (result, limit) => {
    const text = formatQueryResult(result, limit);
    expect([text.length <= limit, text.isWellFormed()]).toEqual([true, true]);
  });
  await fc.assert(property, { seed: 1 });
});

test('constraints use keywords that Ollama keeps, and tools are memoized', async () => {
  let toolLists;
  await decide((turn) => void (toolLists = [modelTools(turn), modelTools(turn)]), { actions });
  expect(toolLists[0]).toBe(toolLists[1]);
  expect(toolLists[0].at(-1).parameters.properties).toMatchObject({
    count: { description: 'From 1 to 5.' },
    only: { enum: ['this'] },
  });
});

test('a fallback is marked only when the fallback agent decides', async () => {
  const fallbackAgent = () => ({ tool: 'set' });
  const play = (agent) => decide(withFallback(agent, fallbackAgent), { actions });
  expect((await play(() => ({ tool: 'go', params: expectedParams }))).fallback).toBeUndefined();
  expect(await play(() => ({ tool: 'go' }))).toMatchObject({
    action: { tool: 'set' },
    fallback: expect.stringContaining('Invalid input'),
  });
});
