// The game declares no actions and executes only moves and crafts. The other actions are composed of those.
import { z } from 'zod';
import type { Command } from './schemas.ts';
import {
  COMPASS,
  getDirection,
  groundDistance,
  positionSchema,
  type Position,
} from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Action } from '../../protocol/records.ts';
import { countOf, type ActionSpec, type Fields } from '../../protocol/world.ts';
import type { ObservationRecorder } from './observation-recorder.ts';
import { getInventory } from './pickup-tracker.ts';
import {
  DONE,
  createFailure,
  isPathSafe,
  createMoveCommand,
  walkTo,
  type CommandSequence,
} from './navigation.ts';

export const IDLE: Command = { tool: 'idle', params: {} };
const IDLE_TICKS = 5;
/** A pickup shows one tick late. */
const PICKUP_TICKS = 3;

function defineParam(name: string, schema: z.ZodType, required = true): ActionSpec['params'][number] {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io: 'input' });
  return { name, required, schema: json as Fields };
}

export const ACTIONS: ActionSpec[] = [
  {
    name: 'move_to',
    description: 'Walk to a point in a straight line. It steps round obstacles, but not round hazards.',
    params: [defineParam('target_position', positionSchema.describe('Where to go.'))],
  },
  {
    name: 'collect',
    description: 'Walk to a resource that is in view and pick it up.',
    params: [defineParam('target_name', z.string().describe('The name of the resource, as listed in view.'))],
  },
  {
    name: 'craft_item',
    description: 'Craft an item from the inventory, next to the right station.',
    params: [defineParam('recipe', z.string().describe('The item to make.'))],
  },
  {
    name: 'explore',
    description: 'Walk towards ground not yet seen, clear of hazards in view.',
    params: [defineParam('direction', z.enum(COMPASS).describe('Which way to go.'), false)],
  },
  { name: 'idle', description: `Stand still for ${IDLE_TICKS} ticks.`, params: [] },
];

/** The parameters have been checked against `ACTIONS`. */
export function startAction({ tool, params }: Action, recorder: ObservationRecorder): CommandSequence {
  switch (tool) {
    case 'move_to':
      return walkTo(recorder, positionSchema.parse(params.target_position));
    case 'collect':
      return collectItem(recorder, params.target_name as string);
    case 'craft_item':
      return craftItem(recorder, params.recipe as string);
    case 'explore':
      return exploreMap(recorder, params.direction as string | undefined);
    default:
      return waitIdle();
  }
}

function* collectItem(recorder: ObservationRecorder, name: string): CommandSequence {
  const { objects, collectedNames } = recorder.nearbyObjects;
  const item = objects.get(name);
  if (!item) return createFailure(`Nothing named '${name}' is in view.`);
  if (item.kind !== 'resource') return createFailure(`'${name}' is not a resource.`);
  collectedNames.delete(name);
  const approach = walkAndWait(recorder, item.position);
  for (;;) {
    if (collectedNames.has(name)) return DONE;
    const isGone =
      !objects.has(name) &&
      groundDistance(recorder.observation.position, item.position) <
        recorder.observation.perception_radius / 2;
    if (isGone) return createFailure(`'${name}' is no longer there.`);
    const step = approach.next();
    if (step.done)
      return step.value.status === 'failed' ? step.value : createFailure('The game did not pick it up.');
    yield step.value;
  }
}

function* walkAndWait(recorder: ObservationRecorder, target: Position): CommandSequence {
  const outcome = yield* walkTo(recorder, target);
  // An `idle` here would overwrite the game's report of the pickup.
  for (let tick = 0; tick < PICKUP_TICKS && outcome.status === 'done'; tick++)
    yield createMoveCommand(target);
  return outcome;
}

/** Checks the inventory, because the game also reports success for commands that it did not execute. */
function* craftItem(recorder: ObservationRecorder, recipe: string): CommandSequence {
  const countHeld = () => countOf(getInventory(recorder.observation), recipe);
  const countBefore = countHeld();
  yield { tool: 'craft_item', params: { recipe } };
  if (countHeld() > countBefore) return DONE;
  const { tool, error } = recorder.observation.tool_result ?? {};
  return createFailure((tool === 'craft_item' && error) || 'The game did not make it.');
}

function* exploreMap(recorder: ObservationRecorder, heading: string | undefined): CommandSequence {
  const { position, exploration, perception_radius: viewRadius } = recorder.observation;
  const frontiers = exploration?.frontiers_by_direction;
  const compassPoints = COMPASS.flatMap((direction, index) => {
    // Nothing stops the agent at the map's edge, so it goes no further than the game's unexplored ground.
    const length = Math.min(viewRadius, frontiers ? (frontiers[direction.replace('-', '')] ?? 0) : Infinity);
    const angle = (index * Math.PI) / 4;
    return length > 0
      ? { x: position.x + length * Math.sin(angle), y: position.y, z: position.z - length * Math.cos(angle) }
      : [];
  });
  const getExploredDistance = (point: Position) =>
    Math.min(...recorder.exploredPoints.map((explored) => groundDistance(explored, point)));
  recorder.exploredPoints.push(position);
  const suggested = (exploration?.explore_targets ?? []).map((target) => target.position);
  const candidates = [
    ...suggested.filter((point) => getExploredDistance(point) > viewRadius / 5),
    ...rankBy(compassPoints, getExploredDistance),
  ].filter((point) => !heading || getDirection(position, point) === heading);
  if (candidates.length === 0)
    return createFailure(`Nothing is left to explore${heading ? ` to the ${heading}` : ''}.`);
  const target = candidates.find((point) => isPathSafe(recorder, position, point));
  if (!target) return createFailure('A hazard is in the way. Try another direction, or move_to.');
  recorder.exploredPoints.push(target);
  return yield* walkTo(recorder, target);
}

function* waitIdle(): CommandSequence {
  for (let tick = 0; tick < IDLE_TICKS; tick++) yield IDLE;
  return DONE;
}
