import {
  closestPoint,
  distance,
  getCosine,
  round,
  roundPosition,
  type Position,
} from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import { DRAIN_SOURCE } from '../digest/damage.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { isLasting } from '../digest/expiries.ts';
import { REST_TICKS, type Motion } from '../digest/objects.ts';
import type { Mover } from './schemas.ts';

/** A track is a patrol once this fraction of it retraces the part before. */
const MIN_RETRACED_FRACTION = 0.3;
const MIN_PATROL_POINTS = 6;
/** As a fraction of the scale. */
const ROUTE_TOLERANCE = 0.02;
const SAME_ROUTE_TOLERANCE = 0.1;
const MIN_APPROACH_FRACTION = 0.7;
const MIN_STRAIGHTNESS = 0.95;
/** A turn of less than about 15 degrees is no corner. */
const STRAIGHT_COSINE = -0.96;
/** A sample of this many objects decides a type's behaviour and routes. */
const MAX_ANALYSED_OBJECTS = 50;

const AT_REST = { speed: 0, routes: [] };

type Route = Mover['routes'][number];

/** What is known of each type that moves, after one more episode. */
export function mergeMovers(known: readonly Mover[], digest: EpisodeDigest): Mover[] {
  const { objects, damage, start } = digest;
  const movers = new Map(known.map((mover) => [mover.type, mover]));
  const hitsByType = Map.groupBy(
    damage.hits.filter((hit) => !damage.getPlace(hit)),
    ({ type }) => type,
  );
  const updateMover = (
    type: string,
    traits: Pick<Mover, 'kind' | 'behaviour' | 'speed' | 'radius' | 'routes' | 'timer'>,
  ) => {
    const previous = movers.get(type);
    const hits = hitsByType.get(type) ?? [];
    movers.set(type, {
      type,
      ...traits,
      episodes_seen: (previous?.episodes_seen ?? 0) + 1,
      last_seen: start.episode,
      damage: round((previous?.damage ?? 0) + sum(hits.map(({ amount }) => amount))),
      deaths: (previous?.deaths ?? 0) + Number(hits.some(({ fatal }) => fatal)),
    });
  };

  for (const cluster of objects.clusters.list()) {
    const { type, kind, radius, watchedTicks } = cluster;
    if (objects.types.get(type)?.movers.size !== 0) continue;
    if (objects.isTransientType(type)) {
      if (movers.get(type)?.last_seen !== start.episode)
        updateMover(type, { kind, radius, ...AT_REST, behaviour: 'transient' });
    } else if (movers.get(type)?.behaviour === 'transient' ? isLasting(cluster) : watchedTicks >= REST_TICKS)
      movers.delete(type);
  }
  for (const [type, { movers: sightings }] of objects.types) {
    const sample = sightings.values().take(MAX_ANALYSED_OBJECTS).toArray();
    if (sample.length === 0) continue;
    const motions = sample.map(({ motion }) => motion!);
    const routes = mergeRoutes(movers.get(type)?.routes ?? [], motions, digest);
    const { kind, radius } = sample[0]!.object;
    const speed = round(
      sum(motions.map(({ length }) => length)) / (sum(motions.map(({ tickCount }) => tickCount)) || 1),
      3,
    );
    updateMover(type, {
      kind,
      radius,
      speed,
      routes,
      behaviour: routes.length > 0 ? 'patrols' : classifyMotion(motions),
    });
  }
  for (const type of damage.listAmbientSources()) {
    const timer = type === DRAIN_SOURCE && { timer: damage.drainTimer };
    if (!objects.types.has(type))
      updateMover(type, { kind: 'hazard', radius: 0, ...AT_REST, behaviour: 'ambient', ...timer });
  }
  return [...movers.values()];
}

function classifyMotion(motions: readonly Motion[]): Mover['behaviour'] {
  const getTotal = (measure: (motion: Motion) => number) => sum(motions.map(measure));
  const displacement = getTotal(({ track }) => distance(track[0]!, track.at(-1)!));
  const trackLength = getTotal(({ track }) =>
    sum(track.slice(1).map((point, index) => distance(track[index]!, point))),
  );
  if (getTotal((it) => it.approachLength) >= MIN_APPROACH_FRACTION * getTotal((it) => it.length))
    return 'approaches';
  return displacement >= MIN_STRAIGHTNESS * trackLength ? 'straight' : 'wanders';
}

/** A known route stays while it is out of view or an object still follows it. */
function mergeRoutes(known: readonly Route[], motions: readonly Motion[], digest: EpisodeDigest): Route[] {
  const { scale, history, start } = digest;
  const isOnRoute = (points: readonly Position[], { waypoints }: Route) =>
    points.every((point) => getDistanceToPath(point, waypoints) <= scale * SAME_ROUTE_TOLERANCE);
  const wasInView = ({ waypoints }: Route) =>
    history.viewpoints.some(({ position, viewRadius }) =>
      waypoints.every((it) => distance(position, it) <= viewRadius),
    );

  let routes = known.flatMap((route) => {
    if (motions.some(({ track }) => isOnRoute(track, route))) return { ...route, last_seen: start.episode };
    return wasInView(route) ? [] : route;
  });
  for (const { track } of motions) {
    const waypoints = findPatrol(track, scale * ROUTE_TOLERANCE);
    if (!waypoints || routes.some((route) => isOnRoute(waypoints, route))) continue;
    const route = { waypoints, last_seen: start.episode };
    routes = [...routes.filter((other) => !isOnRoute(other.waypoints, route)), route];
  }
  return routes;
}

/** The corners of a track that ends by retracing itself; undefined for any other. */
function findPatrol(track: readonly Position[], tolerance: number): Position[] | undefined {
  if (track.length < MIN_PATROL_POINTS) return undefined;
  const path = track.slice(0, 2);
  let retracedCount = 0;
  for (const point of track.slice(2)) {
    if (getDistanceToPath(point, path) <= tolerance) retracedCount++;
    else {
      // It may turn back first and then pass its start, which extends the other end.
      if (distance(point, path[0]!) < distance(point, path.at(-1)!) && retracedCount > 0) path.unshift(point);
      else path.push(point);
    }
  }
  if (retracedCount < MIN_RETRACED_FRACTION * track.length) return undefined;
  const isCorner = (point: Position, index: number) =>
    index === 0 ||
    index === path.length - 1 ||
    getCosine(point, path[index - 1]!, path[index + 1]!) > STRAIGHT_COSINE;
  return path.filter(isCorner).map(roundPosition);
}

function getDistanceToPath(point: Position, path: readonly Position[]): number {
  return Math.min(
    ...path.slice(1).map((end, index) => distance(point, closestPoint(point, path[index]!, end))),
  );
}
