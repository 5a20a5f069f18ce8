import type { Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import { SpatialIndex, type NearestSearch } from '../../common/spatial-index.ts';
import type { ObjectKind } from '../../protocol/world.ts';
import type { Location } from './locations.ts';
import { NameIndex } from './name-index.ts';

type Indexes<Key> = Map<Key, SpatialIndex<Location>>;

/** Locations, indexed so that a query costs what it returns and not what the map holds. */
export class LocationIndex {
  /** Those that killed the agent. */
  readonly fatal = new Set<Location>();
  readonly names = new NameIndex();
  readonly #bySource = new Map<object, Location>();
  readonly #byKind: Indexes<ObjectKind> = new Map();
  readonly #byType: Indexes<string> = new Map();
  /** By type, for those that `findLikeliest` was called with. */
  readonly #byConfidence = new Map<string, Indexes<number>>();

  get all(): IteratorObject<Location> {
    return this.#bySource.values();
  }

  listTypes(): string[] {
    return [...this.#byType.keys()];
  }

  /** Replaces the location that stands for `source`. */
  set(source: object, location: Location | undefined): void {
    const previous = this.#bySource.get(source);
    if (previous) {
      this.#bySource.delete(source);
      this.fatal.delete(previous);
      this.names.delete(previous);
      for (const index of this.#getIndexes(previous)) index.delete(previous);
    }
    if (!location) return;
    this.#bySource.set(source, location);
    if (location.deaths > 0) this.fatal.add(location);
    this.names.add(location);
    for (const index of this.#getIndexes(location)) index.set(location, location.position);
  }

  findNearestOfKind(kind: ObjectKind, from: Position, search: NearestSearch<Location>): Location[] {
    return this.#byKind.get(kind)?.findNearest(from, search) ?? [];
  }

  findNearestOfType(type: string, from: Position, search: NearestSearch<Location>): Location[] {
    return this.#byType.get(type)?.findNearest(from, search) ?? [];
  }

  /** Most likely first, and nearest first among equally likely ones. */
  findLikeliest(type: string, from: Position, count: number): Location[] {
    const ofType = this.#byType.get(type);
    if (!ofType) return [];
    const indexes = this.#byConfidence.getOrInsertComputed(type, () => indexByConfidence(ofType.items));
    let found: Location[] = [];
    for (const [, index] of rankBy([...indexes], ([confidence]) => confidence)) {
      if (found.length < count)
        found = found.concat(index.findNearest(from, { count: count - found.length }));
    }
    return found;
  }

  #getIndexes({ kind, type, confidence }: Location): SpatialIndex<Location>[] {
    const byConfidence = this.#byConfidence.get(type);
    const indexes = [getIndex(this.#byKind, kind), getIndex(this.#byType, type)];
    return byConfidence ? [...indexes, getIndex(byConfidence, confidence)] : indexes;
  }
}

function getIndex<Key>(indexes: Indexes<Key>, key: Key): SpatialIndex<Location> {
  return indexes.getOrInsertComputed(key, () => new SpatialIndex());
}

function indexByConfidence(locations: Iterable<Location>): Indexes<number> {
  const indexes: Indexes<number> = new Map();
  for (const location of locations) getIndex(indexes, location.confidence).set(location, location.position);
  return indexes;
}
