// A minimal game on Agent Arena's routes, with its quirks: it sends no sizes, bounds or score, collects
// after it observes, never reports its last pickup, and continues a move until the next one.
import { expect } from 'vitest';

const getDistance = (a, b) => Math.hypot(a[0] - b[0], a[2] - b[2]);

export function createGameObject(name, type, x, z, overrides = {}) {
  return { name, type, position: [x, 0, z], ...overrides };
}

export async function postJson(port, path, body) {
  const response = await fetch(`http://127.0.0.1:${port}${path}`, {
    method: 'POST',
    body: JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}

/** Fails on a reply that Agent Arena would drop, or would acknowledge without executing. */
export function expectPlayable({ status, body }) {
  expect(status, JSON.stringify(body)).toBe(200);
  const params = {
    move_to: { target_position: [expect.any(Number), expect.any(Number), expect.any(Number)] },
    craft_item: { recipe: expect.any(String) },
    idle: {},
  }[body.tool];
  expect(params, `the tool ${body.tool}`).toBeDefined();
  expect(body.params).toEqual(params);
  expect(body.reasoning).toEqual(expect.any(String));
  return body;
}

/** Plays one episode from tick 1. `stride` is how far the agent walks between two ticks. */
export async function playHttpGame(port, world) {
  const { resources = [], hazards = [], obstacles = [], half = Infinity, view = 10 } = world;
  const { stride = 1, maxTicks = 300, start = [0, 0, 0], reportsDamage = true } = world;
  const game = {
    tick: 0,
    position: start,
    health: 100,
    remainingResources: [...resources],
    path: [],
    hurtBy: new Set(),
  };
  const inventory = {};
  let target;
  let result;

  const send = (path, body) => postJson(port, path, { agent_id: 'scout', tick: game.tick, ...body });
  const inView = (objects) =>
    objects
      .filter(({ position, hidden }) => !hidden && getDistance(position, game.position) <= view)
      .map(({ name, type, position }) => ({ name, type, position }));

  function step(length, events) {
    const fraction = Math.min(length / getDistance(game.position, target), 1);
    let next = game.position.map((coordinate, axis) => coordinate + (target[axis] - coordinate) * fraction);
    for (const { name, position, radius } of obstacles.filter(
      (it) => getDistance(it.position, next) < it.radius,
    )) {
      const getRadialPoint = (distance) =>
        position.map(
          (coordinate, i) => coordinate + ((next[i] - coordinate) * distance) / getDistance(position, next),
        );
      events.set(name, {
        event_type: 'collision',
        object_name: name,
        position: getRadialPoint(radius - 0.4),
      });
      next = getRadialPoint(radius);
    }
    game.position = next.map((coordinate) => Math.min(Math.max(coordinate, -half), half));
  }

  function applyHazards(events) {
    for (const { name, type, position, radius, damage } of hazards) {
      if (getDistance(position, game.position) > radius || events.has(name)) continue;
      game.health = Math.max(game.health - damage, 0);
      game.hurtBy.add(name);
      const report = { event_type: 'damage', object_name: name, damage_taken: damage };
      events.set(name, { ...report, position: game.position, metadata: { hazard_type: type } });
    }
  }

  while (game.tick < maxTicks) {
    game.tick++;
    game.path.push(game.position);
    const reply = await send('/observe', {
      position: game.position,
      health: game.health,
      perception_radius: view,
      nearby_resources: inView(game.remainingResources),
      nearby_hazards: inView(hazards),
      custom: { inventory },
      tool_result: result,
    });
    const { tool, params } = expectPlayable(reply);
    if (game.health === 0) break;
    result = undefined;
    for (const item of game.remainingResources.filter(
      ({ position }) => getDistance(position, game.position) <= 2,
    )) {
      game.remainingResources = game.remainingResources.filter((other) => other !== item);
      inventory[item.type] = (inventory[item.type] ?? 0) + 1;
      const remaining = game.remainingResources.length;
      const resourceCounts = {
        resources_collected: resources.length - remaining,
        resources_remaining: remaining,
      };
      result = { tool: 'collect', success: true, result: { resource_name: item.name, ...resourceCounts } };
    }
    if (resources.length > 0 && game.remainingResources.length === 0) break;
    if (tool === 'idle') result = { tool, success: true, result: {} };
    if (tool === 'move_to') target = params.target_position;

    const events = new Map();
    const frames = Math.ceil(stride * 10);
    for (let frame = 0; frame < frames && game.health > 0; frame++) {
      if (target && getDistance(game.position, target) >= 0.5) step(stride / frames, events);
      applyHazards(events);
    }
    for (const event of events.values()) {
      if (reportsDamage || event.event_type === 'collision') await send('/experience', event);
    }
  }
  return { ...game, collected: resources.length - game.remainingResources.length };
}
