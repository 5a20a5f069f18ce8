// The hazards that a route must avoid now, at a cost that does not depend on the size of the map.
import { distance, ORIGIN, type Position } from '../../common/geometry.ts';
import { MAX_SAME_LEVEL_3D } from '../../memory/digest/clusters.ts';
import type { VisibleObject } from '../../protocol/observation.ts';
import type { KnownWorld } from '../world.ts';
import type { Circle } from './route.ts';

export interface Hazard extends Circle {
  label: string;
  /** Whether it was seen in this episode. */
  isCurrent: boolean;
}

export interface HazardSurvey {
  stationary: Hazard[];
  /** The movers in view, where they are. */
  moving: Hazard[];
  /** Their paths ahead, as far as they can get before the agent reaches them. */
  predicted: Hazard[];
  /** How far the agent may walk before the route is planned again. */
  maxLegLength: number;
}

const MAX_STATIONARY = 64;
const MAX_MOVING = 8;
const MAX_PREDICTED_POINTS = 4;
/** In scales. The game does not interrupt a move for an object that it has shown before. */
const LEG_LENGTH = { moverInView: 0.15, moverKnown: 0.4 };

export function isNearHeight(a: Position, b: Position, radius = 0): boolean {
  return Math.abs(a.y - b.y) <= Math.max(MAX_SAME_LEVEL_3D, radius);
}

export function surveyHazards(world: KnownWorld): HazardSurvey {
  const { position, scale, digest } = world;
  const places = world.findHazards(MAX_STATIONARY);
  const visible = world.visible.filter(({ kind }) => kind === 'hazard');
  const movers = visible
    .filter(
      ({ name, velocity }) => distance(velocity, ORIGIN) > 0 || !digest.objects.sightings.get(name)?.place,
    )
    .slice(0, MAX_MOVING);
  const movingTypes = listMovingHazardTypes(world);
  // An object has no velocity in the tick in which it comes into view.
  const mayMove = ({ type }: VisibleObject) => movingTypes.has(type) || isFirstSighting(world, type);
  const legLengths = [
    movers.length > 0 || visible.some(mayMove) ? LEG_LENGTH.moverInView * scale : Infinity,
    movingTypes.size > 0 ? LEG_LENGTH.moverKnown * scale : Infinity,
    // Hazards beyond the farthest one were not considered.
    places.length === MAX_STATIONARY
      ? Math.max(distance(position, places.at(-1)!.position) / 2, LEG_LENGTH.moverInView * scale)
      : Infinity,
  ];
  return {
    stationary: places.map(({ type, position: centre, radius, source }) => ({
      position: centre,
      radius,
      label: source === 'past' ? `remembered ${type}` : type,
      isCurrent: source === 'current',
    })),
    moving: movers.map(toHazard),
    predicted: movers.flatMap((mover) => predictPath(mover, estimateSpeed(world))),
    maxLegLength: Math.min(...legLengths),
  };
}

function toHazard({ position, radius, type }: VisibleObject): Hazard {
  return { position, radius, label: type, isCurrent: true };
}

function listMovingHazardTypes({ digest, spatial }: KnownWorld): Set<string> {
  const remembered = (spatial.map?.movers ?? []).filter(({ speed }) => speed > 0);
  const seen = digest.objects.types.values().flatMap(({ movers }) => movers.values().take(1));
  return new Set(
    [...remembered, ...seen.map(({ object }) => object)]
      .filter(({ kind }) => kind === 'hazard')
      .map(({ type }) => type),
  );
}

/** Whether no object of `type` had been seen on this map before this tick. */
function isFirstSighting({ digest, spatial, visible }: KnownWorld, type: string): boolean {
  const { objects, observer } = digest;
  const newCount = visible.filter(
    (object) => object.type === type && objects.sightings.get(object.name)?.tick === observer.now.tick,
  ).length;
  return (
    newCount === objects.types.get(type)?.objectCount && !spatial.map?.places.some((it) => it.type === type)
  );
}

/** The agent's speed over its latest action, in units per tick; 0 if it is unknown. */
function estimateSpeed({ digest, position }: KnownWorld): number {
  const step = digest.steps.at(-1);
  return step ? distance(step.position, position) / Math.max(digest.observer.now.tick - step.tick, 1) : 0;
}

function predictPath(mover: VisibleObject, agentSpeed: number): Hazard[] {
  const { position, velocity, radius } = mover;
  const speed = distance(velocity, ORIGIN);
  if (speed === 0) return [];
  const tickCount = mover.distance / Math.max(agentSpeed, speed / 2);
  const pointCount = Math.min(Math.ceil((speed * tickCount) / radius), MAX_PREDICTED_POINTS);
  const pathRadius = Math.max(radius, (speed * tickCount) / pointCount / 2);
  return Array.from({ length: pointCount }, (_, index) => {
    const ticks = (tickCount * (index + 1)) / pointCount;
    const [x, y, z] = (['x', 'y', 'z'] as const).map((axis) => position[axis] + velocity[axis] * ticks);
    return { ...toHazard(mover), position: { x: x!, y: y!, z: z! }, radius: pathRadius };
  });
}
