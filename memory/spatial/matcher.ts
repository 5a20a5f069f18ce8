import { distance, nearest } from '../../common/geometry.ts';
import { SpatialIndex } from '../../common/spatial-index.ts';
import {
  CLUSTER_GAP,
  isSameLevel,
  SAME_POSITION,
  type MapMetrics,
  type ObjectCluster,
} from '../digest/clusters.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import type { Viewpoint } from '../digest/viewpoints.ts';
import type { MapKnowledge, Place } from './schemas.ts';

const TRUSTED_CONFIDENCE = 0.6;
const MIN_MISSING_FOR_CHANGE = 3;
/** How many types must leave their established places before the layout as a whole is in doubt. */
const MIN_TYPES_FOR_NEW_LAYOUT = 3;
/** The belief left in an unconfirmed place once its type has moved, and once only the rest of the layout has. */
const TRUST = { movedType: 0.04, newLayout: 0.15 };

type Footprint = Pick<Place, 'kind' | 'position' | 'radius' | 'detection'>;

/** Counts of one type's trusted places. An established one was seen in more than one episode. */
interface TypeTally {
  type: string;
  /** The order in which the types were first counted. */
  index: number;
  found: number;
  missing: number;
  missingEstablished: number;
}

export function isSamePlace(a: Footprint, b: Footprint, metrics: MapMetrics): boolean {
  if (a.kind !== b.kind) return false;
  const isUnseen = a.detection === 'touch' || b.detection === 'touch';
  const tolerance =
    isUnseen || a.kind === 'resource'
      ? metrics.scale * CLUSTER_GAP + Math.max(a.radius, b.radius) / 2
      : metrics.scale * SAME_POSITION;
  return (
    distance(a.position, b.position) <= tolerance &&
    (isUnseen || isSameLevel(a.position, b.position, metrics))
  );
}

/** Finds the places of a type that may be the same as a given footprint. */
export class PlaceIndex {
  readonly #indexes = new Map<string, SpatialIndex<Place>>();
  /** The types that have a place known only by touch. */
  readonly #unseenTypes = new Set<string>();

  constructor(
    private readonly metrics: MapMetrics,
    places: readonly Place[] = [],
  ) {
    for (const place of places) this.add(place);
  }

  add(place: Place): void {
    this.#indexes.getOrInsertComputed(place.type, () => new SpatialIndex()).set(place, place.position);
    if (place.detection === 'touch') this.#unseenTypes.add(place.type);
  }

  findSame(type: string, { kind, position, radius, detection }: Footprint): Place[] {
    const { scale } = this.metrics;
    const footprint = { kind, position, radius, detection };
    const isPrecise = kind !== 'resource' && detection !== 'touch' && !this.#unseenTypes.has(type);
    const searchRadius = isPrecise ? scale * SAME_POSITION : scale * (1 + CLUSTER_GAP) + radius;
    const candidates = this.#indexes.get(type)?.findWithin(position, searchRadius) ?? [];
    return candidates.filter((place) => isSamePlace(place, footprint, this.metrics));
  }
}

/** Matches one episode, whole or so far, against the places known before it. */
export class LocationMatcher {
  readonly found = new Map<Place, readonly ObjectCluster[]>();
  /** The clusters that match no known place. */
  readonly discovered = new Set<ObjectCluster>();
  /** The places that the agent could not have overlooked. */
  readonly inspected = new Set<Place>();
  /** The places that were in full view, and empty. */
  readonly missing = new Set<Place>();
  /** The types whose remembered positions no longer hold. */
  changedTypes = new Set<string>();
  #isNewLayout = false;
  readonly #places: PlaceIndex;
  readonly #uninspected: SpatialIndex<Place>;
  readonly #matches = new Map<ObjectCluster, Place>();
  readonly #tallies = new Map<string, TypeTally>();
  /** The tallies that can show a change, so that an update does not read those of all types. */
  readonly #candidates = new Set<TypeTally>();
  readonly #totals = { found: 0, missingEstablished: 0 };
  #isTallyDirty = false;
  #changeIndex = 0;
  #viewpointIndex = 0;

  constructor(
    readonly known: MapKnowledge,
    private readonly digest: EpisodeDigest,
  ) {
    this.#places = new PlaceIndex(known, known.places);
    this.#uninspected = SpatialIndex.from(known.places);
  }

  isMissing(place: Place): boolean {
    return this.missing.has(place);
  }

  /** The known places that were found, or in full view. */
  listChecked(): Place[] {
    return this.known.places.filter((place) => this.found.has(place) || this.inspected.has(place));
  }

  /** The factor by which this episode lowers the belief in the unconfirmed places of `type`. */
  getTrust(type: string): number {
    if (this.changedTypes.has(type)) return TRUST.movedType;
    return this.#isNewLayout ? TRUST.newLayout : 1;
  }

  get hasResourceChange(): boolean {
    return (
      this.changedTypes.size > 0 &&
      this.known.places.some(({ type, kind }) => kind === 'resource' && this.changedTypes.has(type))
    );
  }

  /** Takes in what is new in the digest. Returns the places and clusters whose state may have changed. */
  update(): Set<Place | ObjectCluster> {
    const touched = new Set<Place | ObjectCluster>();
    const changePlace = (place: Place, change: () => void) => {
      this.#tally(place, -1);
      change();
      if (this.inspected.has(place) && !this.found.has(place)) this.missing.add(place);
      else this.missing.delete(place);
      this.#tally(place, 1);
      touched.add(place);
    };
    const { changeLog } = this.digest.objects.clusters;
    for (const cluster of new Set(changeLog.slice(this.#changeIndex))) {
      touched.add(cluster);
      this.discovered.delete(cluster);
      const previous = this.#matches.get(cluster);
      if (previous) changePlace(previous, () => this.#unmatch(cluster, previous));
      if (cluster.replacement !== undefined) continue;
      const candidates = this.#places.findSame(cluster.type, cluster);
      const place = nearest(
        candidates.filter((it) => it.kind === 'resource' || !this.found.has(it)),
        cluster.position,
      );
      if (place) changePlace(place, () => this.#match(cluster, place));
      else this.discovered.add(cluster);
    }
    this.#changeIndex = changeLog.length;

    const { viewpoints } = this.digest.history;
    for (const viewpoint of viewpoints.slice(this.#viewpointIndex)) {
      for (const place of this.#uninspected.findWithin(
        viewpoint.position,
        Math.max(viewpoint.viewRadius, this.known.scale),
      )) {
        if (distance(viewpoint.position, place.position) > getInspectionRange(place, viewpoint)) continue;
        this.#uninspected.delete(place);
        changePlace(place, () => this.inspected.add(place));
      }
    }
    this.#viewpointIndex = viewpoints.length;

    if (this.#isTallyDirty) {
      const { changedTypes, isNewLayout } = findChanges(this.#candidates, this.#totals);
      const flipped = changedTypes.symmetricDifference(this.changedTypes);
      const isLayoutFlipped = isNewLayout !== this.#isNewLayout;
      if (flipped.size > 0 || isLayoutFlipped)
        for (const place of this.known.places)
          if (isLayoutFlipped || flipped.has(place.type)) touched.add(place);
      this.changedTypes = changedTypes;
      this.#isNewLayout = isNewLayout;
      this.#isTallyDirty = false;
    }
    return touched;
  }

  #match(cluster: ObjectCluster, place: Place): void {
    this.#matches.set(cluster, place);
    this.found.set(place, (this.found.get(place) ?? []).concat(cluster));
  }

  #unmatch(cluster: ObjectCluster, place: Place): void {
    this.#matches.delete(cluster);
    const clusters = this.found.get(place)!.filter((other) => other !== cluster);
    if (clusters.length > 0) this.found.set(place, clusters);
    else this.found.delete(place);
  }

  #tally(place: Place, sign: 1 | -1): void {
    if (place.confidence < TRUSTED_CONFIDENCE) return;
    const { type } = place;
    const index = this.#tallies.size;
    const tally = this.#tallies.getOrInsert(type, {
      type,
      index,
      found: 0,
      missing: 0,
      missingEstablished: 0,
    });
    if (this.isMissing(place)) tally.missing += sign;
    for (const counts of [tally, this.#totals]) {
      if (this.found.has(place)) counts.found += sign;
      if (this.isMissing(place) && place.episodes_seen > 1) counts.missingEstablished += sign;
    }
    if (tally.missing >= MIN_MISSING_FOR_CHANGE || tally.missingEstablished > tally.found)
      this.#candidates.add(tally);
    else this.#candidates.delete(tally);
    this.#isTallyDirty ||= this.inspected.has(place) || tally.missing > 0;
  }
}

function getInspectionRange({ detection, radius }: Place, { viewRadius, seesConcealed }: Viewpoint): number {
  const isVisible = detection === 'sight' || (detection === 'concealed' && seesConcealed);
  return isVisible ? viewRadius - Math.min(radius, viewRadius / 2) : radius / 2;
}

/**
 * One missing place is chance; several, and most of those inspected, are a change. A type is judged only
 * once a place of its own is missing: other types can confirm that evidence, but never stand in for it.
 */
function findChanges(
  candidates: ReadonlySet<TypeTally>,
  { found: allFound, missingEstablished: allMissing }: Pick<TypeTally, 'found' | 'missingEstablished'>,
) {
  const isChange = (missing: number, found: number) =>
    missing >= MIN_MISSING_FOR_CHANGE && missing > 2 * found;
  const changed = [...candidates].filter(({ found, missing, missingEstablished }) => {
    // A place seen only once may have been a chance find, so it counts only if none of its type was found.
    if (isChange(found === 0 ? missing : missingEstablished, found)) return true;
    return missingEstablished > found && isChange(allMissing, allFound);
  });
  const relocatedCount = changed.filter((tally) => tally.missingEstablished > 0).length;
  return {
    changedTypes: new Set(changed.sort((a, b) => a.index - b.index).map(({ type }) => type)),
    isNewLayout: relocatedCount >= MIN_TYPES_FOR_NEW_LAYOUT && isChange(allMissing, allFound),
  };
}
