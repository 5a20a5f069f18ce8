import { expect, test } from 'vitest';
import { z } from 'zod';
import { formatStep } from '../../agent/result-text.ts';
import { positionSchema } from '../../common/geometry.ts';
import { SkillCatalog } from '../../skills/catalog.ts';

const actions = Object.entries({
  move_to: z.object({ target_position: positionSchema }),
  say: z.object({ text: z.string() }),
  give: z.object({ item: z.string(), receiver: z.string() }),
}).map(([name, schema]) => ({ name, description: '', schema }));
const catalog = new SkillCatalog(actions, []);

test.each([
  ['gather gem 3', { type: 'gem', count: 3 }],
  ['gather 3 gem', { type: 'gem', count: 3 }],
  ['gather iron ore 3', { type: 'iron ore', count: 3 }],
  ['gather iron ore', { type: 'iron ore' }],
  ['gather("gem", 3)', { type: 'gem', count: 3 }],
  ['gather count=3, type=gem', { type: 'gem', count: 3 }],
  ['gather({"type": "gem", "count": "3"})', { type: 'gem', count: 3 }],
  ['gather iron ore explore', { type: 'iron ore', explore: true }],
  ['  go_to Old Well 2 ', { target: 'Old Well 2' }],
  ['go_to 宝箱-A', { target: '宝箱-A' }],
  ['go_to (x=1, z=-2)', { target: '(x=1, z=-2)' }],
  ['move_to (x=1, z=-2)', { target_position: { x: 1, y: 5, z: -2 } }],
  ['move_to(1, 0, -2)', { target_position: { x: 1, y: 0, z: -2 } }],
  ['move_to {"x": 1, "z": -2}', { target_position: { x: 1, y: 5, z: -2 } }],
  ['say Hello, world: go (now)!', { text: 'Hello, world: go (now)!' }],
  ['give "red key" ann', { item: 'red key', receiver: 'ann' }],
])('the step %j is parsed', (text, params) => {
  expect(catalog.parseStep(text, 5).params).toEqual(params);
});

test.each([
  ['gather gem 3; go_to exit;', [{ type: 'gem', count: 3 }, { target: 'exit' }]],
  ['plan [gather gem 3; say Hi]', [{ type: 'gem', count: 3 }, { text: 'Hi' }]],
  ['say Hi; go_to exit', [{ text: 'Hi; go_to exit' }]],
])('the list %j is split only if it starts with a skill', (text, expected) => {
  expect(catalog.parseSteps([text], 0).map(({ params }) => params)).toEqual(expected);
});

test('the step limit counts the steps within a list', () => {
  expect(() => catalog.parseSteps(['go_to a;'.repeat(101)], 0)).toThrow('at most 100 steps');
});

test.each([true, false])('a step is shown in a form that parses back, with explore: %s', (explore) => {
  const step = { tool: 'gather', params: { type: 'gem', count: 3, explore } };
  expect(catalog.parseStep(formatStep(step), 0)).toMatchObject(step);
});
