import {
  distance,
  formatPosition,
  getRegion,
  lerp,
  round,
  roundPosition,
  type MapFrame,
  type Position,
} from '../../common/geometry.ts';
import { plural, rankBy, sum } from '../../common/lists.ts';
import type { ObjectKind } from '../../protocol/world.ts';
import type { ObjectCluster } from '../digest/clusters.ts';
import { countFailedAttempts, getCentroid } from './places.ts';
import type { Mover, Place } from './schemas.ts';

/** A place as an agent is told of it. */
export interface Location {
  /** A place's name, which stays the same across episodes, or a mover's own. */
  name: string;
  type: string;
  kind: ObjectKind;
  position: Position;
  radius: number;
  region: string;
  /** How many objects to expect there. */
  count: number;
  /** The game's names of those objects. */
  names: string[];
  /** The probability of finding it there now. */
  confidence: number;
  episodes_seen: number;
  visits: number;
  last_seen: number;
  source: 'current' | 'past';
  damage: number;
  deaths: number;
  /** In how many episodes in a row the agent tried to reach or take it, and failed. */
  failed_attempts?: number;
  /** Set for a mover, which is a location only while it is in view. */
  is_moving?: true;
}

/** The position of a larger cluster is that of all its members, so that it costs nothing to update. */
const MAX_MEMBERS_FOR_CENTROID = 100;

export function toPastLocation(place: Place, frame: MapFrame, trust = 1): Location {
  const { detection: _detection, first_seen: _firstSeen, belief: _belief, confidence, ...shown } = place;
  return {
    ...shown,
    region: getRegion(place.position, frame),
    confidence: round(confidence * trust),
    source: 'past',
  };
}

/** Undefined once every object there is gone. `unseenCount` is how many more the place is expected to hold. */
export function toCurrentLocation(
  clusters: readonly ObjectCluster[],
  place: Place | undefined,
  {
    name,
    frame,
    episode,
    unseenCount,
  }: { name: string; frame: MapFrame; episode: number; unseenCount: number },
): Location | undefined {
  const { type, kind, radius, detection } = clusters[0]!;
  const presentCount = sum(clusters.map(({ presentMembers }) => presentMembers.size));
  if (presentCount === 0 && detection !== 'touch') return undefined;
  const present = clusters
    .values()
    .flatMap(({ presentMembers }) => presentMembers)
    .take(MAX_MEMBERS_FOR_CENTROID)
    .toArray();
  const position = roundPosition(
    presentCount > present.length
      ? getCentroid(clusters)
      : present.reduce(
          (centre, member, index) => lerp(centre, member.position, 1 / (index + 1)),
          clusters[0]!.position,
        ),
  );
  const failedAttempts = countFailedAttempts(place, clusters);
  return {
    name,
    type,
    kind,
    position,
    radius: round(radius),
    region: getRegion(position, frame),
    count: presentCount + unseenCount,
    names: present.map(({ name }) => name),
    confidence: 1,
    episodes_seen: (place?.episodes_seen ?? 0) + 1,
    visits: (place?.visits ?? 0) + 1,
    last_seen: episode,
    source: 'current',
    damage: round((place?.damage ?? 0) + sum(clusters.map(({ damage }) => damage))),
    deaths: place?.deaths ?? 0,
    ...(failedAttempts > 0 && { failed_attempts: failedAttempts }),
  };
}

export function describeLocation(location: Location): string {
  const {
    type,
    kind,
    count,
    position,
    region,
    source,
    episodes_seen: seenCount,
    visits,
    confidence,
  } = location;
  const name = kind === 'resource' ? `${count} ${type}` : type;
  const history =
    source === 'current'
      ? 'seen this episode'
      : `seen in ${seenCount} of ${plural(visits, 'visit')}, ${Math.round(confidence * 100)}%`;
  const warnings = `${location.deaths > 0 ? ', killed me' : ''}${location.failed_attempts ? ', could not be reached' : ''}`;
  return `${name} in the ${region} at ${formatPosition(position)}, ${history}${warnings}`;
}

export function describeMover({ type, behaviour, speed, routes, deaths }: Mover): string {
  const phrases: Record<Mover['behaviour'], string> = {
    patrols: `patrols ${routes
      .slice(0, 2)
      .map(({ waypoints }) => waypoints.slice(0, 4).map(formatPosition).join(' to '))
      .join(', and ')}`,
    approaches: 'moves towards me',
    straight: 'moves in straight lines',
    wanders: 'wanders',
    transient: 'appears briefly at changing positions',
    ambient: 'hurts wherever I am',
  };
  return `${type} ${phrases[behaviour]}${speed > 0 ? `, at ${round(speed)} a tick` : ''}${deaths > 0 ? ', killed me' : ''}`;
}

export function sortByDistance<T extends { position: Position }>(
  locations: readonly T[],
  from: Position,
): T[] {
  return rankBy(locations, ({ position }) => -distance(from, position));
}
