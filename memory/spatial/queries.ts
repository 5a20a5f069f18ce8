import {
  distance,
  getDirection,
  getRegion,
  ORIGIN,
  round,
  roundPosition,
  type MapFrame,
  type Position,
} from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import type { Action } from '../../protocol/records.ts';
import { isSameLevel, ObjectCluster } from '../digest/clusters.ts';
import { getTargetPositions, type EpisodeDigest } from '../digest/digest.ts';
import { Coverage, type Frontier } from './coverage.ts';
import { isWithinEdges, mergeEdges } from './edges.ts';
import { LocationIndex } from './location-index.ts';
import { toCurrentLocation, toPastLocation, type Location } from './locations.ts';
import { LocationMatcher } from './matcher.ts';
import { PlaceNamer } from './names.ts';
import { createMapKnowledge } from './places.ts';
import type { MapKnowledge, Place } from './schemas.ts';

export interface Unexplored {
  /** Fractions of the map, where it has bounds. */
  explored_now?: number;
  explored_ever?: number;
  targets: (Frontier & { direction: string; distance: number })[];
}

/** The one spatial model: earlier episodes on a map and the episode in progress, read together. */
export class SpatialQueries {
  readonly #index = new LocationIndex();
  /** By type: how far a hazard has been seen to hurt, which holds for those of unknown size too. */
  readonly #harmRadii = new Map<string, number>();
  readonly #estimated = new Map<string, Set<Place | ObjectCluster>>();
  readonly #namer: PlaceNamer;
  #matcher: LocationMatcher | undefined;
  #isLoaded = false;
  #coverage: { value: Coverage; changedTypeCount: number } | undefined;

  constructor(
    readonly map: MapKnowledge | undefined,
    readonly digest?: EpisodeDigest,
  ) {
    this.#namer = new PlaceNamer(map);
  }

  /** Where the agent stands, during play. */
  get position(): Position | undefined {
    return this.digest?.observer.now.position;
  }

  get scale(): number {
    return this.map?.scale ?? this.digest?.scale ?? 0;
  }

  /** The types whose remembered places this episode has shown to be wrong. */
  getChangedTypes(): ReadonlySet<string> {
    this.getIndex();
    return this.#matcher?.changedTypes ?? new Set();
  }

  /** The remembered places that this episode has found empty, in that order. */
  listMissingPlaces(): IteratorObject<Place> {
    this.getIndex();
    return (this.#matcher?.missing ?? []).values();
  }

  /** The places as of now. What was picked clean or found empty in this episode is left out. */
  getIndex(): LocationIndex {
    const { map, digest } = this;
    if (!this.#isLoaded) {
      this.#isLoaded = true;
      for (const place of map?.places ?? []) this.#index.set(place, toPastLocation(place, map!));
      for (const place of map?.places ?? []) if (place.damage > 0) this.#raiseHarmRadius(place);
    }
    if (!digest?.opening) return this.#index;
    const touched = (this.#matcher ??= new LocationMatcher(
      map ?? createMapKnowledge(digest),
      digest,
    )).update();
    for (const item of touched) {
      if (!(item instanceof ObjectCluster && item.hitCount > 0 && this.#raiseHarmRadius(item))) continue;
      for (const other of this.#estimated.get(item.type) ?? []) touched.add(other);
    }
    for (const item of touched) this.#index.set(item, this.#buildLocation(item, this.#matcher, digest));
    return this.#index;
  }

  /** The movers in view, at their present positions. */
  listVisibleMovers(): Location[] {
    const { digest } = this;
    return [...(digest?.observer.visible.values() ?? [])].flatMap(
      ({ name, type, kind, position, radius }) => {
        const sighting = digest!.objects.sightings.get(name);
        if (!sighting || sighting.place) return [];
        const { damage = 0, deaths = 0 } = this.map?.movers.find((mover) => mover.type === type) ?? {};
        const region = getRegion(position, this.#getFrame());
        const history = { episodes_seen: 1, visits: 1, last_seen: digest!.start.episode, damage, deaths };
        const object = {
          name,
          type,
          kind,
          position: roundPosition(position),
          radius,
          region,
          count: 1,
          names: [name],
        };
        return { ...object, confidence: 1, ...history, source: 'current' as const, is_moving: true as const };
      },
    );
  }

  /** The place of `type` that something seen at `position` belongs to. */
  findPlace(type: string, position: Position): Location | undefined {
    const metrics = { scale: this.scale, perspective: (this.digest?.start ?? this.map)?.perspective };
    const accepts = (location: Location) =>
      distance(location.position, position) <= this.scale / 2 + location.radius &&
      isSameLevel(location.position, position, metrics, location.radius);
    return this.getIndex().findNearestOfType(type, position, {
      count: 1,
      radius: 2 * this.scale,
      accepts,
    })[0];
  }

  /** Of a remembered map with bounds, in any episode. */
  getExploredFraction(): number | undefined {
    return this.map && this.#getCoverage(this.map).getExploredFraction('ever');
  }

  getUnexplored(count: number): Unexplored {
    const { digest } = this;
    const known = this.map ?? (digest && createMapKnowledge(digest));
    if (!known) return { targets: [] };
    const coverage = this.#getCoverage(known);
    const from = this.position ?? ORIGIN;
    const edges = digest ? mergeEdges(known.edges, digest) : known.edges;
    const isAllowed = (point: Position) =>
      (!edges || isWithinEdges(edges, point)) &&
      !(
        digest?.failedTargets.size &&
        digest.failedTargets.findNearest(point, { count: 1, radius: known.scale }).length > 0
      );
    const viewRadius = digest?.observer.now.view_radius ?? known.scale;
    const frontiers = coverage.findFrontiers(
      { from, viewRadius, home: digest?.opening?.position ?? from, isAllowed },
      count,
    );
    const [now, ever] = (['current', 'ever'] as const).map((period) => coverage.getExploredFraction(period));
    return {
      explored_now: now && round(now),
      explored_ever: ever && round(ever),
      targets: frontiers.map(({ position, gain, seen_before }) => ({
        position: roundPosition(position),
        direction: getDirection(from, position, (digest?.start ?? known).perspective),
        distance: round(distance(from, position), 1),
        gain: round(gain),
        seen_before,
      })),
    };
  }

  /** The episodes that last saw the remembered places, not yet seen in this one, that `action` heads for. */
  findSourceEpisodes(action: Action): number[] {
    if (!this.map) return [];
    const search = {
      count: Infinity,
      radius: this.scale / 2,
      accepts: ({ source }: Location) => source === 'past',
    };
    return getTargetPositions(action)
      .flatMap((target) =>
        (['resource', 'station', 'other'] as const).flatMap((kind) =>
          this.getIndex().findNearestOfKind(kind, target, search),
        ),
      )
      .map(({ last_seen: episode }) => episode);
  }

  /** Earlier ground counts as unexplored again once resources have moved. */
  #getCoverage({ scale, bounds, explored }: MapKnowledge): Coverage {
    const changedTypeCount = this.getChangedTypes().size;
    if (this.#coverage?.changedTypeCount !== changedTypeCount) {
      const value = new Coverage(
        scale,
        this.digest?.start.bounds ?? bounds,
        this.#matcher?.hasResourceChange ? [] : explored,
      );
      this.#coverage = { value, changedTypeCount };
    }
    return this.digest ? this.#coverage.value.update(this.digest.history) : this.#coverage.value;
  }

  #buildLocation(
    item: Place | ObjectCluster,
    matcher: LocationMatcher,
    { start }: EpisodeDigest,
  ): Location | undefined {
    const isCluster = item instanceof ObjectCluster;
    const place = isCluster ? undefined : item;
    const clusters = isCluster
      ? matcher.discovered.has(item)
        ? [item]
        : []
      : (matcher.found.get(item) ?? []);
    if (clusters.length === 0) {
      if (!place || matcher.isMissing(place)) return undefined;
      if (matcher.changedTypes.has(place.type) && place.deaths === 0) return undefined;
      return toPastLocation(place, this.#getFrame(), matcher.getTrust(place.type));
    }
    const isPartlySeen = place?.kind === 'resource' && !matcher.inspected.has(place);
    const unseenCount = isPartlySeen ? Math.max(place.count - sum(clusters.map(({ count }) => count)), 0) : 0;
    const location = toCurrentLocation(clusters, place, {
      name: place?.name ?? this.#namer.getName(clusters[0]!),
      frame: this.#getFrame(),
      episode: start.episode,
      unseenCount,
    });
    if (!location || !clusters[0]!.isEstimated) return location;
    this.#estimated.getOrInsert(item.type, new Set()).add(item);
    return { ...location, radius: Math.max(location.radius, this.#harmRadii.get(item.type) ?? 0) };
  }

  #raiseHarmRadius({ type, radius }: Place | ObjectCluster): boolean {
    const isWider = round(radius) > (this.#harmRadii.get(type) ?? 0);
    if (isWider) this.#harmRadii.set(type, round(radius));
    return isWider;
  }

  #getFrame(): MapFrame {
    const { bounds, perspective } = this.digest!.start;
    return { bounds, perspective, extent: this.digest!.getExtent(this.map?.extent) };
  }
}
