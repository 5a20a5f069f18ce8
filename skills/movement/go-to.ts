import { z } from 'zod';
import { coercePosition } from '../../agent/coerce.ts';
import type { SkillOutcome } from '../../agent/contract.ts';
import { distance, formatPosition, round, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import { hasSameTerms } from '../../common/words.ts';
import type { Move, Skill, SkillContext, SkillRun } from '../skill.ts';
import type { KnownLocation, KnownWorld } from '../world.ts';
import { explore } from './explore.ts';
import { ARRIVAL_DISTANCE } from './navigator.ts';
import type { Circle } from './route.ts';

export const UNEXPLORED = 'unexplored';
const MAX_CANDIDATES = 8;
const MAX_LISTED_TYPES = 20;
/** `go_to unexplored` ends after this many view radii, or at the first new object. */
const EXPLORATION_LENGTH = 2;

const position = z.object({ x: z.number(), y: z.number().optional(), z: z.number() });
const TARGET_DESCRIPTION = `An object, a place, a type, or "${UNEXPLORED}".`;

interface Destination extends Circle {
  name: string;
  /** A place's objects. */
  names?: string[];
}

export const goTo: Skill = {
  name: 'go_to',
  description: 'Walk to a target, round known hazards.',
  schema: z.object({ target: z.union([z.string().min(1), position]).describe(TARGET_DESCRIPTION) }),
  offeredSchema: z.object({ target: z.string().describe(TARGET_DESCRIPTION) }),
  isAvailable: ({ move, inputs }) => Boolean(move ?? inputs),
  start(context, [step]) {
    const { world } = context;
    const target = step!.params.target as string | Position;
    const point = parsePoint(target, world.position.y);
    if (point) {
      const destination = { name: formatPosition(point), position: point, radius: 0 };
      return { getNext: () => approach(context, [destination]) };
    }
    const name = (target as string).trim();
    if (name.toLowerCase() === UNEXPLORED && findDestinations(world, name).length === 0)
      return startExploring(context);
    let lastDestination: Destination | undefined;
    return {
      isLookingFor: (type) => type === world.resolveType(name),
      getNext() {
        // An object that is collected on touch vanishes as the agent arrives.
        if (lastDestination && wasCollected(world, lastDestination))
          return { status: 'done', reason: `Reached ${lastDestination.name}.` };
        const destinations = findDestinations(world, name);
        if (destinations.length > 0) return approach(context, destinations, (it) => (lastDestination = it));
        if (lastDestination) return { status: 'failed', reason: `${lastDestination.name} is not there now.` };
        const types = world.listTypes().filter((type) => world.findTargets(type, 1).length > 0);
        const choices = [...types.slice(0, MAX_LISTED_TYPES), UNEXPLORED].join(', ');
        return { status: 'failed', reason: `No "${name}" is in view or remembered. Use one of: ${choices}.` };
      },
    };
  },
};

function parsePoint(target: string | Position, defaultHeight: number): Position | undefined {
  const axes = Object.entries(coercePosition(target) as object).map(([axis, value]) => [axis, Number(value)]);
  const point = position.safeParse(Object.fromEntries(axes)).data;
  return point && { ...point, y: point.y ?? defaultHeight };
}

/** Best first. An exact name takes precedence over a type, and a type over a name that is spelt differently. */
function findDestinations(world: KnownWorld, name: string): Destination[] {
  const { names } = world.spatial.getIndex();
  const findNamed = (exactName: string): Destination[] => {
    const object = world.visible.find((it) => it.name === exactName);
    const places = names.find(exactName);
    return object ? [object] : rankBy(places, ({ source }) => Number(source === 'current')).slice(0, 1);
  };
  const type = world.resolveType(name);
  const named = type === name ? [] : findNamed(name);
  if (named.length > 0) return named;
  if (type !== undefined) return findOfType(world, type);
  const similarName =
    world.visible.find((object) => hasSameTerms(object.name, name))?.name ?? names.findSimilar(name)[0];
  return similarName === undefined ? [] : findNamed(similarName);
}

function findOfType(world: KnownWorld, type: string): Destination[] {
  const getCost = (location: KnownLocation) =>
    distance(world.position, location.position) + world.getMissCost(location);
  const byCost = rankBy(world.findTargets(type, MAX_CANDIDATES), (location) => -getCost(location));
  // Other agents are in view, but have no location.
  return byCost.length > 0
    ? rankBy(byCost, ({ failed_attempts: failedAttempts = 0 }) => -failedAttempts)
    : world.visible.filter((object) => object.type === type).slice(0, MAX_CANDIDATES);
}

function approach(
  { world, navigator, inputs }: SkillContext,
  destinations: Destination[],
  onChosen?: (destination: Destination) => void,
): Move | SkillOutcome {
  for (const destination of destinations) {
    if (navigator.hasReached(destination)) return { status: 'done', reason: `Reached ${destination.name}.` };
    const move = navigator.moveTowards(destination.position, `Going to ${destination.name}`);
    if (!move) continue;
    onChosen?.(destination);
    return move;
  }
  const { name, position: target, radius } = destinations[0]!;
  const gap = navigator.getDistance(target);
  if (navigator !== inputs && gap <= radius + ARRIVAL_DISTANCE * world.scale)
    return { status: 'done', reason: `Reached ${name}.` };
  const { lastResult } = world.digest.observer;
  const cause =
    lastResult?.status === 'failed' && lastResult.reason
      ? lastResult.reason
      : 'A hazard blocks the way, or the game moves no nearer.';
  return { status: 'failed', reason: `Cannot reach ${name}, which is ${round(gap, 1)} away. ${cause}` };
}

/** Whether the agent is at `destination`, and an object of it has vanished during the latest move. */
function wasCollected({ digest, position: from, scale }: KnownWorld, destination: Destination): boolean {
  const { name, names = [name], position: target, radius } = destination;
  return (
    distance(from, target) <= radius + scale / 2 &&
    names.some((it) => digest.objects.sightings.get(it)?.isGone)
  );
}

function startExploring(context: SkillContext): SkillRun {
  const { digest } = context.world;
  const { tick: startTick, view_radius: viewRadius } = digest.observer.now;
  // Routes are planned on terrain, which may be sensed over a far shorter range than objects are.
  const { terrain } = digest.observer.senses ?? {};
  const terrainRadius = terrain
    ? (('rows' in terrain ? terrain.rows : terrain.heights).length * terrain.cell_size.x) / 2
    : Infinity;
  const endDistance =
    digest.history.distanceWalked + EXPLORATION_LENGTH * Math.min(viewRadius, terrainRadius);
  return {
    getNext() {
      const found = context.world.visible.find(
        ({ name, kind }) =>
          kind !== 'hazard' &&
          kind !== 'obstacle' &&
          (digest.objects.sightings.get(name)?.tick ?? 0) > startTick,
      );
      if (found) return { status: 'done', reason: `Found ${found.name}.` };
      const move = digest.history.distanceWalked < endDistance ? explore(context) : undefined;
      if (move) return move;
      return digest.observer.now.tick > startTick
        ? { status: 'done', reason: 'Found nothing new.' }
        : { status: 'failed', reason: 'No unexplored ground can be reached.' };
    },
  };
}
