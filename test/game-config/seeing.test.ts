import { expect, test } from 'vitest';
import { DIRECTIONS, moveTo, playSteps, pressInputs, waitTicks } from '../support/plain-game.ts';

const objects = [{ type: 'coin', select: 'group:coins' }];

test('in 2D, a wall shows in the grid and the rays, and hides what is behind it', async () => {
  const config = {
    agent: { select: 'name:Player', view_radius: 200, walls_block_view: true },
    objects,
    terrain: { grid_radius: 3, rays: 4 },
    move_to: DIRECTIONS,
  };
  const { first, after, turns } = await playSteps('room', config, [moveTo(210, 50)]);
  expect(first.terrain).toEqual({
    origin: { x: 50, z: 50 },
    cell_size: { x: 20, z: 20 },
    rows: ['.......', ...Array(5).fill('.....#.'), '.......'],
  });
  expect(first).toMatchObject({
    rays: [null, 30, null, null],
    visible: [],
    body: { size: { x: 20, z: 20 } },
  });
  expect(first.body).not.toHaveProperty('on_floor');
  expect(turns[0].context).toContain('x: 50 70 90 110 130 150 170\nz=50: . . . . . . .\n');
  expect(turns[0].context).toMatch(/z=110: \. \. \. @ \. # \.\n[^]*90: 30, 180: clear[^]*"Coins: 0"/);
  expect(turns[1].context).toMatch(/@ me, c coin[^]*z=110: # \. \. c [^]*Coin \[size 12 x 12\]/);
  expect(after[0].visible).toMatchObject([
    { type: 'coin', radius: 6, size: { x: expect.closeTo(12), z: expect.closeTo(12) } },
  ]);
});

test('a side view has tiles, one-way platforms, velocity and a floor, and a reload can lose', async () => {
  const config = {
    agent: { select: 'class:CharacterBody2D' },
    terrain: { grid_radius: 2 },
    lose: 'reloads > 0',
  };
  const { after, summaries } = await playSteps('ledge', config, [
    waitTicks(10),
    pressInputs({ tap: ['jump'], ticks: 5 }),
    waitTicks(60),
    pressInputs({ hold: ['move_right'], ticks: 120 }),
  ]);
  expect(after[0]).toMatchObject({ perspective: 'side_view', body: { on_floor: true }, velocity: { z: 0 } });
  expect(after[0].terrain.rows).toEqual(['..-..', '.....', '#....', '####.', '.....']);
  expect(after[1]).toMatchObject({ body: { on_floor: false }, velocity: { z: expect.closeTo(-4.5, 1) } });
  expect(after[2]).toMatchObject({ body: { on_floor: true }, position: { z: expect.closeTo(19, 0) } });
  expect(summaries).toMatchObject([{ cause: 'death' }]);
});

test('in 3D, an agent sees heights, jumps, walks around a wall and falls off an edge', async () => {
  const config = {
    agent: { select: 'name:Player', walls_block_view: true },
    objects,
    terrain: { grid_radius: 3, rays: 4 },
    move_to: DIRECTIONS,
    score: 'Progress.coins',
    lose: 'agent.position.y < -3',
  };
  const { after, turns, summaries } = await playSteps('yard', config, [
    waitTicks(10),
    pressInputs({ tap: ['jump'], ticks: 5 }),
    waitTicks(60),
    moveTo(4.5, -2.5),
    moveTo(4.5, 0.5),
    pressInputs({ hold: ['move_right'], ticks: 200 }),
  ]);
  expect(turns[1].context).toMatch(/Body: size 0.6 x 1 x 0.6; on the floor[^]*z=0.5: _ 0 0 @0 0 2 0/);
  expect(after[0].terrain.heights[3]).toEqual([null, 0, 0, 0, 0, 2, 0]);
  expect(after[0]).toMatchObject({
    rays: [null, 1.5, null, null],
    visible: [],
    body: { on_floor: true, size: { y: 1 }, camera_direction: { z: -1 } },
  });
  expect(after[1]).toMatchObject({ body: { on_floor: false }, velocity: { y: expect.closeTo(0.07, 1) } });
  expect(after[3].visible).toMatchObject([{ type: 'coin', size: { x: 0.5, y: 0.5, z: 0.5 } }]);
  expect(summaries).toMatchObject([{ cause: 'death', score: 1 }]);
});
