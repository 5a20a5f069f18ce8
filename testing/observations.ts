import { distance, ORIGIN } from '../common/geometry.ts';
import type { Observation, VisibleObject } from '../protocol/observation.ts';

/** Defaults to a resource at the origin. `buildObservation` computes its distance. */
export function buildObject(overrides: Partial<VisibleObject> & Pick<VisibleObject, 'type'>): VisibleObject {
  const defaults = {
    position: ORIGIN,
    radius: 0.5,
    concealed: false,
    velocity: { x: 0, y: 0, z: 0 },
    distance: 0,
  };
  return { name: `${overrides.type}_1`, kind: 'resource', ...defaults, ...overrides };
}

/** Defaults to an agent at full health at the origin on tick 0, with nothing in view. */
export function buildObservation(overrides: Partial<Observation> = {}): Observation {
  const { position = ORIGIN, visible = [] } = overrides;
  return {
    scenario: 'test',
    map: 'test',
    goal: 'Do well.',
    needs: {},
    recipes: [],
    bounds: { min: { x: -50, y: 0, z: -50 }, max: { x: 50, y: 0, z: 50 } },
    tick: 0,
    position,
    velocity: { x: 0, y: 0, z: 0 },
    health: 100,
    max_health: 100,
    view_radius: 10,
    score: 0,
    sees_concealed: false,
    inventory: {},
    fields: {},
    events: [],
    current_action: undefined,
    last_result: undefined,
    plan: undefined,
    ...overrides,
    visible: visible
      .map((object) => ({ ...object, distance: distance(position, object.position) }))
      .sort((a, b) => a.distance - b.distance),
  };
}
