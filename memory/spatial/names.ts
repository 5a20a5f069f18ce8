// Place names, such as "gem-C". The suffix is in letters, because games number their objects.
import type { ObjectCluster } from '../digest/clusters.ts';
import type { MapKnowledge, Place } from './schemas.ts';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';

/** 1 is "A", and 27 is "AA". */
function toLetters(number: number): string {
  return number > 0 ? toLetters(Math.floor((number - 1) / 26)) + ALPHABET[(number - 1) % 26] : '';
}

/** Names the places that one episode discovers. A name is fixed at the first sighting and never reused. */
export class PlaceNamer {
  readonly #lastNumbers: Map<string, number>;

  constructor(known: MapKnowledge | undefined) {
    this.#lastNumbers = new Map(known?.name_counters?.map(({ type, last }) => [type, last]));
  }

  getName(cluster: Pick<ObjectCluster, 'type' | 'ordinal'>): string {
    return `${cluster.type}-${toLetters(this.#getNumber(cluster))}`;
  }

  /** The map's `name_counters` once `discovered` are stored. */
  buildCounters(
    discovered: readonly Pick<ObjectCluster, 'type' | 'ordinal'>[],
  ): MapKnowledge['name_counters'] {
    const counters = new Map(this.#lastNumbers);
    for (const cluster of discovered)
      counters.set(cluster.type, Math.max(counters.get(cluster.type) ?? 0, this.#getNumber(cluster)));
    return Array.from(counters, ([type, last]) => ({ type, last }));
  }

  #getNumber({ type, ordinal }: Pick<ObjectCluster, 'type' | 'ordinal'>): number {
    return (this.#lastNumbers.get(type) ?? 0) + ordinal;
  }
}

/** Names the places of a map that was stored in format 1. */
export function addMissingNames(map: MapKnowledge): MapKnowledge {
  const namer = new PlaceNamer(map);
  const unnamed = Map.groupBy(
    map.places.filter(({ name }) => !name),
    ({ type }) => type,
  );
  const ordinals = new Map<Place, { type: string; ordinal: number }>();
  for (const [type, places] of unnamed)
    for (const [index, place] of places.entries()) ordinals.set(place, { type, ordinal: index + 1 });
  return {
    ...map,
    places: map.places.map((place) => ({
      ...place,
      name: place.name || namer.getName(ordinals.get(place)!),
    })),
    name_counters: namer.buildCounters([...ordinals.values()]),
  };
}
