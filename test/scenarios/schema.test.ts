import { expect, test } from 'vitest';
import { describeIssues } from '../../common/errors.ts';
import { scenarioSchema } from '../../scenarios/schema.ts';
import { listBundledScenarios, loadScenario, getMapName } from '../../scenarios/load.ts';

const chain = await loadScenario('crafting_chain');
const match = await loadScenario('team_capture');
const withTeams = (...names) => ({
  ...match,
  capture: { ...match.capture, teams: names.map((name) => ({ name, color: '#112233' })) },
});

const withInputs = (item, inputs) => ({
  ...chain,
  recipes: chain.recipes.map((recipe) => (recipe.item === item ? { ...recipe, inputs } : recipe)),
});

test('an objective may require every resource that can spawn', () => {
  expect(scenarioSchema.safeParse({ ...chain, objective: { sword: 2, ingot: 1 } }).success).toBe(true);
});

test('what `arena scenario` prints reads back as the same scenario', async () => {
  for (const name of await listBundledScenarios()) {
    const scenario = await loadScenario(name);
    expect(scenarioSchema.parse(JSON.parse(JSON.stringify(scenario)))).toEqual(scenario);
  }
});

test.each([
  ['name at least one item', { ...chain, objective: {} }],
  ['must be less than max_ticks', { ...chain, par_ticks: chain.max_ticks }],
  ['cannot be combined', { ...chain, capture: match.capture }],
  ['form a cycle', withInputs('ingot', { rod: 1 })],
  ['some of handle form a cycle', withInputs('handle', { handle: 1 })],
  ['requires 11 ore, but at most 10 spawn', { ...chain, objective: { sword: 2, ingot: 1, ore: 1 } }],
  ['defined twice', withTeams('oak', 'oak')],
  ['lowercase letters', withTeams('oak', '../elm')],
  ['this name is reserved', withTeams('oak', 'nobody')],
])('a scenario is rejected with "%s"', (message, scenario) => {
  expect(describeIssues(scenarioSchema.safeParse(scenario).error)).toContain(message);
});

test('an edit that moves the points makes another map, and a new rule does not', () => {
  const getEditedMapName = (change) => getMapName({ ...match, capture: { ...match.capture, ...change } }, 1);
  expect(getEditedMapName({ points: 4 })).not.toBe(getEditedMapName({}));
  expect(getEditedMapName({ hold_to_win: 5 })).toBe(getEditedMapName({}));
});
