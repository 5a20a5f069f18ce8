import { distance, lerp, round, roundPosition, type Position } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import type { ObjectCluster } from '../digest/clusters.ts';
import { DRAIN_SOURCE } from '../digest/damage.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { roundAmount } from '../digest/drains.ts';
import { isLasting } from '../digest/expiries.ts';
import { isOnSchedule } from '../digest/periodic-run.ts';
import { UNSEEN_SOURCE } from '../digest/unseen-hazards.ts';
import { Coverage } from './coverage.ts';
import { mergeEdges } from './edges.ts';
import { LocationMatcher } from './matcher.ts';
import { mergeMovers } from './movers.ts';
import { PlaceNamer } from './names.ts';
import type { MapKnowledge, Place } from './schemas.ts';

/** The probability that a place ceases to exist between two episodes, unobserved. */
const DECAY_PER_EPISODE = 0.01;
const MIN_CONFIDENCE = 0.05;
/** A new type is assumed to recur at this rate, with the weight of this many checks. */
const RECURRENCE_PRIOR = { rate: 0.9, weight: 5 };
/** How many visits to one place weigh as much as the record of its whole type. */
const TYPE_WEIGHT = 8;
const MAX_NAMES = 12;

type Recurrence = MapKnowledge['recurrence'][number];

export function createMapKnowledge({ start, scale }: EpisodeDigest): MapKnowledge {
  const { map, game, bounds, perspective } = start;
  return {
    map,
    game,
    bounds,
    perspective,
    scale,
    episodes: 0,
    places: [],
    movers: [],
    recurrence: [],
    explored: [],
  };
}

/** Matches a finished episode. What a moving type showed is not discovered as a place. */
export function matchEpisode(known: MapKnowledge, digest: EpisodeDigest) {
  const matcher = new LocationMatcher(known, digest);
  matcher.update();
  const movers = mergeMovers(known.movers, digest);
  const placeTypes = new Set(known.places.map(({ type }) => type));
  const placelessTypes = new Set(
    movers
      .filter(
        ({ type, behaviour }) =>
          behaviour === 'ambient' || (!placeTypes.has(type) && !digest.objects.types.get(type)?.movers.size),
      )
      .map(({ type }) => type),
  );
  const { timer } = movers.find(({ type }) => type === DRAIN_SOURCE) ?? {};
  // An episode may be too short to show the timer again.
  const isDrain = ({ type, seed, damage, hitCount }: ObjectCluster) =>
    timer &&
    type === UNSEEN_SOURCE &&
    roundAmount(damage / hitCount) === timer.damage &&
    isOnSchedule(seed.tick, timer);
  const discovered = [...matcher.discovered].filter(
    (it) =>
      digest.objects.isPlace(it) &&
      (!placelessTypes.has(it.type) || (digest.objects.isTransientType(it.type) && isLasting(it))) &&
      !isDrain(it),
  );
  return { matcher, movers, discovered };
}

/** What is known of a map after one more episode on it. */
export function mergePlaces(known: MapKnowledge, digest: EpisodeDigest): MapKnowledge {
  const { episode, bounds, game, perspective = known.perspective } = digest.start;
  const { matcher, movers, discovered } = matchEpisode(known, digest);
  const recurrence = countRecurrence(matcher);
  const ambientTypes = new Set(digest.damage.listAmbientSources());
  const wasNoPlace = (place: Place) =>
    (place.detection === 'touch' && ambientTypes.has(place.type)) ||
    (place.episodes_seen === 1 &&
      !matcher.found.has(place) &&
      (digest.objects.isMovingType(place.type) || digest.objects.isTransientType(place.type)));
  const namer = new PlaceNamer(known);
  const places = Iterator.concat(
    known.places
      .values()
      .filter((place) => !wasNoPlace(place))
      .map((place) => revisePlace(place, matcher, digest)),
    discovered.values().map((cluster) => confirmPlace(namer.getName(cluster), undefined, [cluster], digest)),
  );
  const isGroundStale = matcher.hasResourceChange;
  const coverage = new Coverage(known.scale, bounds, isGroundStale ? [] : known.explored).update(
    digest.history,
  );
  return {
    ...known,
    game,
    bounds,
    extent: digest.getExtent(known.extent),
    perspective,
    edges: mergeEdges(isGroundStale ? undefined : known.edges, digest),
    episodes: known.episodes + 1,
    changed_at: matcher.changedTypes.size > 0 ? episode : known.changed_at,
    missing_share: getMissingShare(matcher),
    // A place that killed the agent is kept until it is seen to be gone.
    places: places
      .map((place) => withConfidence(place, recurrence.get(place.type)))
      .filter(
        ({ confidence, deaths, visits, episodes_seen: seen }) =>
          confidence >= MIN_CONFIDENCE || (deaths > 0 && visits === seen),
      )
      .toArray(),
    name_counters: namer.buildCounters(discovered),
    movers,
    recurrence: [...recurrence.values()],
    explored: coverage.listExploredCells(),
  };
}

/** The mean of the clusters' members, or the first cluster's position if they have none. */
export function getCentroid(clusters: readonly ObjectCluster[]): Position {
  let [centroid, weight] = [clusters[0]!.position, 0];
  for (const { position, members } of clusters) {
    weight += members.size;
    if (members.size > 0) centroid = lerp(centroid, position, members.size / weight);
  }
  return centroid;
}

export function countFailedAttempts(place: Place | undefined, clusters: readonly ObjectCluster[]): number {
  const attempts = clusters.map(({ lastAttempt }) => lastAttempt);
  if (attempts.includes('failed')) return (place?.failed_attempts ?? 0) + 1;
  return attempts.includes('reached') ? 0 : (place?.failed_attempts ?? 0);
}

function revisePlace(place: Place, matcher: LocationMatcher, digest: EpisodeDigest): Place {
  const clusters = matcher.found.get(place);
  if (clusters) return confirmPlace(place.name, place, clusters, digest);
  const visits = place.visits + Number(matcher.isMissing(place));
  const trust = matcher.getTrust(place.type);
  if (!matcher.isMissing(place) || matcher.changedTypes.has(place.type))
    return { ...place, visits, belief: place.belief * trust };
  // Bayes: it exists and failed to appear, against every way of finding it empty.
  return { ...place, visits, belief: (trust * (place.belief - place.confidence)) / (1 - place.confidence) };
}

function confirmPlace(
  name: string,
  place: Place | undefined,
  clusters: readonly ObjectCluster[],
  digest: EpisodeDigest,
): Place {
  const { type, kind, detection, radius } = clusters[0]!;
  const { episode } = digest.start;
  const position = getCentroid(clusters);
  const count = sum(clusters.map((cluster) => cluster.count));
  const { episodes_seen: seenCount = 0, count: previousCount = 0 } = place ?? {};
  // A glimpse of a cluster's edge moves it less than a full view does.
  const weight = Math.max(count, 1);
  const centre = lerp(
    place?.position ?? position,
    position,
    weight / (weight + Math.min(seenCount, 4) * Math.max(previousCount, 1)),
  );
  // An unseen hazard must cover every spot where it was felt.
  const getReach = (part: Place | ObjectCluster) =>
    detection === 'touch' ? Math.max(part.radius, distance(centre, part.position) + radius) : part.radius;
  const { damage = 0, deaths = 0 } =
    (kind === 'hazard' && digest.wasHarmless(type) ? undefined : place) ?? {};
  const failures = countFailedAttempts(place, clusters);
  return {
    name,
    type,
    kind,
    position: roundPosition(centre),
    radius: round(Math.max(place ? getReach(place) : 0, ...clusters.map(getReach))),
    count: Math.max(count, previousCount),
    names: clusters
      .values()
      .flatMap(({ members }) => members)
      .take(MAX_NAMES)
      .map(({ name }) => name)
      .toArray(),
    detection,
    first_seen: place?.first_seen ?? episode,
    last_seen: episode,
    episodes_seen: seenCount + 1,
    visits: (place?.visits ?? 0) + 1,
    belief: 1,
    confidence: 1,
    damage: round(damage + sum(clusters.map((cluster) => cluster.damage))),
    deaths: deaths + Number(clusters.some(({ isFatal }) => isFatal)),
    ...(failures > 0 && { failed_attempts: failures }),
  };
}

function getMissingShare(matcher: LocationMatcher): number {
  const checked = matcher.listChecked().filter(({ kind }) => kind === 'resource');
  return round(checked.filter((place) => matcher.isMissing(place)).length / Math.max(checked.length, 1));
}

function countRecurrence(matcher: LocationMatcher): Map<string, Recurrence> {
  const { known, found, changedTypes } = matcher;
  const records = new Map(known.recurrence.map((record) => [record.type, record]));
  for (const [type, places] of Map.groupBy(matcher.listChecked(), (place) => place.type)) {
    const record = records.get(type) ?? { type, checks: 0, found: 0 };
    // A change says nothing of how a type recurs, unless it has never stayed in place.
    if (changedTypes.has(type) && record.found > 0) continue;
    records.set(type, {
      type,
      checks: round(record.checks + sum(places.map((place) => (found.has(place) ? 1 : place.belief)))),
      found: record.found + places.filter((place) => found.has(place)).length,
    });
  }
  return records;
}

function withConfidence(place: Place, { checks = 0, found = 0 }: Partial<Recurrence> = {}): Place {
  const { rate, weight } = RECURRENCE_PRIOR;
  const typeRate = (found + rate * weight) / (checks + weight);
  // The first sighting made it a place, so it is no evidence that the place recurs.
  const ownRate = (place.episodes_seen - 1 + typeRate * TYPE_WEIGHT) / (place.visits - 1 + TYPE_WEIGHT);
  const belief = place.belief * (1 - DECAY_PER_EPISODE);
  return { ...place, belief: round(belief, 4), confidence: round(belief * ownRate, 4) };
}
