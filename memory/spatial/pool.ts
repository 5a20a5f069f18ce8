import { rankBy } from '../../common/lists.ts';
import { PlaceIndex } from './matcher.ts';
import type { MapKnowledge, Place } from './schemas.ts';

/** What several agents know of one map, read as one. None of their own records is changed. */
export function poolMaps(maps: readonly MapKnowledge[]): MapKnowledge | undefined {
  const [first] = maps;
  if (!first || maps.length === 1) return first;
  // Once one of them has seen the world change, what the others saw before that is stale.
  const changedAt = Math.max(...maps.map((map) => map.changed_at ?? 0));
  const hasSeenChange = (map: MapKnowledge) => (map.changed_at ?? 0) === changedAt;
  const firstPlaces = new PlaceIndex(first, first.places);
  // Each agent names its own places, so another's takes the first map's name for it, or a digit before its letters.
  const getName = (place: Place, mapIndex: number) =>
    firstPlaces.findSame(place.type, place)[0]?.name ?? place.name.replace(/[A-Z]+$/, `${mapIndex + 1}$&`);
  const records = maps.flatMap((map, mapIndex) =>
    map.places
      .filter((place) => hasSeenChange(map) || place.last_seen >= changedAt)
      .map((place) => (mapIndex === 0 ? place : { ...place, name: getName(place, mapIndex) })),
  );
  // The latest sighting wins. Of two equally late, the one with less belief has been found missing since.
  const index = new PlaceIndex(first);
  const places: Place[] = [];
  for (const place of rankBy(records, ({ last_seen: lastSeen, belief }) => lastSeen - belief / 2)) {
    if (index.findSame(place.type, place).length > 0) continue;
    index.add(place);
    places.push(place);
  }
  const movers = rankBy(
    maps.flatMap((map) => map.movers),
    ({ last_seen: lastSeen }) => -lastSeen,
  );
  const comparable = maps.filter((map) => hasSeenChange(map) && map.scale === first.scale);
  return {
    ...first,
    episodes: Math.max(...maps.map(({ episodes }) => episodes)),
    changed_at: changedAt || undefined,
    places,
    movers: [...new Map(movers.map((mover) => [mover.type, mover])).values()],
    explored: [...new Set(comparable.flatMap(({ explored }) => explored))],
  };
}
