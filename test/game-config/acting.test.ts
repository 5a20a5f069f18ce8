import { expect, test } from 'vitest';
import { DIRECTIONS, moveTo, playSteps, pressButton, pressInputs } from '../support/plain-game.ts';

const agent = { select: 'name:Player' };
const getToolNames = ({ actionTools }) => actionTools.map(({ name }) => name);
const near = (x, z, digits = -1) => ({ x: expect.closeTo(x, digits), z: expect.closeTo(z, digits) });

test('holds, taps and sequences reach polling, edges and handlers alike', async () => {
  const config = {
    agent,
    inputs: [...DIRECTIONS, 'jump', 'key:E'],
    mouse: true,
    analog: true,
    fields: { counts: 'agent.counts.duplicate()', click: 'str(agent.click_position)' },
    score: "count_signal('name:Player', 'jumped')",
  };
  const steps = [{ hold: ['jump'], ticks: 2 }, { hold: ['jump'], ticks: 3 }, { tap: ['jump'] }];
  const { after, summaries } = await playSteps('room', config, [
    pressInputs({ hold: ['jump'], ticks: 5 }),
    pressInputs({ tap: ['jump', 'key:E'], ticks: 5 }),
    { tool: 'input_sequence', params: { steps } },
    pressInputs({ hold: ['move_left'], ticks: 10 }),
    pressInputs({ hold: ['move_left'], strengths: [0.6], ticks: 10 }),
    pressInputs({ tap: ['mouse:left'], pointer: { x: 300, y: 0, z: 200 } }),
  ]);
  const buildCounts = (polled, edges, key) => ({
    polled,
    just_pressed: edges,
    input: edges,
    unhandled: edges,
    key,
  });
  expect(after.slice(0, 3).map(({ fields }) => fields.counts)).toEqual([
    buildCounts(5, 1, 0),
    buildCounts(6, 2, 1),
    buildCounts(12, 4, 1),
  ]);
  // 2 px a tick, and half of that at 0.6, given the dead zone of 0.2.
  expect(after.slice(3, 5).map(({ position }) => position)).toMatchObject([
    near(90, 110, 2),
    near(80, 110, 2),
  ]);
  expect(after[5].fields.click).toBe('(300.0, 200.0)');
  expect(summaries).toMatchObject([{ score: 4, cause: 'time', ticks: 1200 }]);
});

test('an agent walks around a wall, outlives its scene and wins in a menu, twice', async () => {
  const config = {
    agent,
    move_to: DIRECTIONS,
    excluded_buttons: ['Erase*'],
    score: 'Progress.coins',
    win: "has_text('victory')",
  };
  const steps = [moveTo(210, 110), moveTo(30, 210), 'wait', ...['Flee', 'attack', 'Attack'].map(pressButton)];
  const { first, after, turns, summaries } = await playSteps('room', config, steps, { episodes: 2 });
  expect(first.screen).toMatchObject({ texts: [{ name: 'Coins', text: 'Coins: 0' }], buttons: [] });
  expect(turns[0].actionTools[0].inputs).toEqual([...DIRECTIONS, 'jump']);
  expect(getToolNames(turns[0])).toEqual(['press_inputs', 'input_sequence', 'move_to', 'wait']);
  expect(after[0]).toMatchObject({ position: near(210, 110), score: 1, last_result: { status: 'done' } });

  expect(getToolNames(turns[3])).toEqual(['press_inputs', 'input_sequence', 'press_button', 'wait']);
  expect(after[2]).toMatchObject({
    body: { present: false },
    screen: {
      texts: [{ text: 'Your move' }, { text: 'Ogre' }],
      buttons: [{ text: 'Attack' }, { text: 'Flee', enabled: false }, { text: 'Quit' }],
      bars: [{ label: 'Ogre', value: 10, max: 10 }],
    },
  });
  expect(turns[3].context).toMatch(
    /- "Your move"\n[^]*- bar "Life" of "Ogre": 10 of 10\n[^]*- button "Flee", disabled/,
  );
  expect(after[3].last_result).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('"Attack"'),
  });
  // The press ends once the attack's tween has.
  expect(after[4].screen).toMatchObject({ settled: true, bars: [{ value: 5 }] });
  // The autoload's coin is not carried over.
  expect(summaries).toMatchObject(Array(2).fill({ cause: 'objective', score: 1 }));
});

test('a game of menus alone runs its start steps, and quitting ends only the episode', async () => {
  const config = { inputs: [], start: "press('Attack')", health: "find('name:Life').value" };
  const { turns, summaries } = await playSteps('duel', config, ['wait', 'wait', pressButton('Quit')], {
    episodes: 2,
  });
  expect(getToolNames(turns[0])).toEqual(['press_button', 'wait']);
  // Only the start of the decrease interrupts.
  expect(turns.slice(1, 3)).toMatchObject([{ trigger: 'event' }, { observation: { health: 5 } }]);
  expect(summaries).toMatchObject(Array(2).fill({ cause: 'defeat' }));
});

test('move_to steps through a tile map that has no collision', async () => {
  const config = { agent, move_to: DIRECTIONS, terrain: { solid_tiles: 'name:Walls', grid_radius: 1 } };
  const { first, after } = await playSteps('maze', config, [moveTo(70, 30), moveTo(110, 30)]);
  expect(first.terrain.rows).toEqual(['###', '#.#', '#.#']);
  expect(after[0]).toMatchObject({ position: { x: 70, z: 30 }, last_result: { status: 'done' } });
  expect(after[1].last_result).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('no path'),
  });
});

test('move_to fails when the body is stuck', async () => {
  const { after } = await playSteps('room', { agent, move_to: DIRECTIONS, terrain: false }, [
    moveTo(210, 110),
  ]);
  expect(after[0].last_result).toMatchObject({ status: 'failed', reason: expect.stringContaining('stuck') });
  expect(after[0]).not.toHaveProperty('terrain');
});

test("move_to sets a navigation agent's target", async () => {
  const steps = [moveTo(180, 180), moveTo(180, 20)];
  const { after } = await playSteps('path', { agent, move_to: true }, steps);
  expect(after[0]).toMatchObject({ position: near(180, 180), last_result: { status: 'done' } });
  expect(after[1].last_result).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('cannot be reached'),
  });
});
