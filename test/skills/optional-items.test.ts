import { expect, test } from 'vitest';
import { formatStep } from '../../agent/result-text.ts';
import { createScriptedAgent } from '../support/arena.ts';
import { playField } from '../support/field-game.ts';

const describeItem = (item) => ({ item, inputs: { wood: 1 }, station: 'bench', description: 'It helps.' });
const addCraftAction = (name) =>
  `agent.add_action("${name}", "", [ArenaParam.text("item", "")], func(action): agent.inventory = {"lamp": 1}; action.done())`;
const GATHER_PLAN = 'plan [gather gem 1; gather ore 1]';

test.each([
  ['a described item', [describeItem('lamp')], 'plan [gather gem 1; gather ore 1; craft lamp optional]'],
  ['no undescribed item', [{ item: 'lamp', inputs: { wood: 1 } }], GATHER_PLAN],
  ['none of many items', ['lamp', 'hat', 'boot'].map(describeItem), GATHER_PLAN],
  ["no item if the game's action is named craft", [describeItem('lamp')], GATHER_PLAN, 'craft'],
])('the offered plan crafts %s', async (_, recipes, expected, actionName = 'craft_item') => {
  let options;
  const agent = createScriptedAgent((turn) => {
    options = turn.options;
    return { tool: 'finish' };
  });
  await playField(agent, [], { needs: { gem: 1, ore: 1 }, recipes, actions: addCraftAction(actionName) });
  expect(formatStep(options[0])).toBe(expected);
});

test.each([
  ['is made if the alternative is to explore', [], 1],
  ['is not made if all that is needed is known', [['gem', 'resource', 42, 5]], 0],
])('an optional item whose station is far %s', async (_, gems, expectedCount) => {
  const objects = [['bench', 'station', 0, 1], ['wood', 'resource', 40, 0], ...gems];
  const steps = ['go_to 40 0', 'gather gem 1', 'craft lamp optional'];
  const resume = ({ observation }) => ({
    tool: observation.plan.status === 'stopped' ? 'continue' : 'finish',
  });
  const agent = createScriptedAgent({ tool: 'plan', params: { steps } }, ...Array(4).fill(resume));
  const options = { recipes: [describeItem('lamp')], actions: addCraftAction('craft_item') };
  const { records } = await playField(agent, objects, options);
  expect(records('step').filter(({ action }) => action.tool === 'craft_item')).toHaveLength(expectedCount);
});
