// The text map: one short line for each place, ranked by how much the goal depends on it.
import type { Briefing, ContextLine } from '../../agent/context/lines.ts';
import { distance, formatPosition, getDirection, ORIGIN, round } from '../../common/geometry.ts';
import { rankBy, sum } from '../../common/lists.ts';
import { countOf, surplus } from '../../protocol/world.ts';
import { describeMover, type Location } from './locations.ts';
import type { SpatialQueries } from './queries.ts';

const MIN_CONFIDENCE = 0.2;
/** Only the nearest places of each type compete, so that the cost depends on the budget and not on the map. */
const TOKENS_PER_CANDIDATE = 50;
const MAX_TYPES = 50;
const MAX_MISSING_PLACES = 5;
/** From this scale on, positions are whole numbers. */
const MIN_INTEGER_SCALE = 5;

export function buildSpatialBriefing(queries: SpatialQueries, tokenBudget: number): Briefing {
  const { digest, position: from = ORIGIN } = queries;
  const index = queries.getIndex();
  const count = Math.ceil(tokenBudget / TOKENS_PER_CANDIDATE);
  const missing = surplus(digest?.start.needs ?? {}, digest?.observer.state.inventory ?? {});
  // A single object in view has a line of its own, but a resource's place may reach beyond the view.
  const accepts = ({ kind, confidence, deaths, source, names }: Location) =>
    (confidence >= MIN_CONFIDENCE || deaths > 0) &&
    (source === 'past' ||
      kind === 'resource' ||
      deaths > 0 ||
      !names.some((name) => digest?.observer.visible.has(name)));
  const rankByValue = (locations: Iterable<Location>, getWeight: (location: Location) => number) =>
    rankBy(
      [...new Set(locations)],
      (location) => getWeight(location) / (distance(from, location.position) + 1),
    );

  const hazards = rankByValue(
    [...index.findNearestOfKind('hazard', from, { count, accepts }), ...index.fatal.values().filter(accepts)],
    ({ deaths, damage }) => 1 + Number(damage > 0) + 4 * deaths,
  );
  const nearbyTypes = (['resource', 'station', 'other'] as const).flatMap((kind) =>
    index.findNearestOfKind(kind, from, { count: MAX_TYPES, accepts }).map(({ type }) => type),
  );
  const shortages: string[] = [];
  const placeLists = [...new Set([...Object.keys(missing), ...nearbyTypes])].map((type) => {
    const missingCount = countOf(missing, type);
    const isUseful = (location: Location) =>
      accepts(location) && location.kind !== 'hazard' && (location.kind !== 'obstacle' || missingCount > 0);
    const places = rankByValue(
      index.findNearestOfType(type, from, { count, accepts: isUseful }),
      ({ confidence, failed_attempts: failedAttempts = 0 }) => confidence / (1 + failedAttempts),
    );
    const knownCount = sum(places.map((place) => place.count));
    const isCraftable = digest?.start.recipes.some(({ item }) => item === type);
    if (queries.map && knownCount < missingCount && places.length < count && !isCraftable)
      shortages.push(`${knownCount} of ${missingCount} ${type}`);
    return rankPlaces(places, missingCount).map(({ place, rank }) => ({
      text: describePlace(place, queries),
      rank,
    }));
  });
  const changedTypes = [...queries.getChangedTypes()].join(', ');
  const emptyNames = queries
    .listMissingPlaces()
    .filter(({ type }) => countOf(missing, type) > 0)
    .take(MAX_MISSING_PLACES)
    .map(({ name }) => name)
    .toArray();
  const explored = queries.getExploredFraction();
  return [
    changedTypes
      ? [`The world has changed: remembered places of ${changedTypes} no longer hold. Explore again.`]
      : [],
    emptyNames.length > 0 ? [`Found empty in this episode: ${emptyNames.join(', ')}.`] : [],
    shortages.length > 0 ? [`Known places hold only ${shortages.join(', ')}, so more must be found.`] : [],
    ...placeLists,
    hazards.slice(0, count).map((hazard, position): ContextLine => ({
      text: `Danger: ${describePlace(hazard, queries)}`,
      rank: hazard.deaths > 0 ? position / count : 0.9 + position,
    })),
    (queries.map?.movers ?? [])
      .slice(0, MAX_TYPES)
      .map((mover) => `${mover.kind === 'hazard' ? 'Danger: ' : ''}${describeMover(mover)}`),
    explored !== undefined
      ? [{ text: `${Math.round(explored * 100)}% of the map is explored.`, rank: 1 }]
      : [],
  ];
}

/** The places that are expected to cover `missingCount` all rank below 1. */
function rankPlaces(places: readonly Location[], missingCount: number): { place: Location; rank: number }[] {
  let coveredCount = 0;
  let spareCount = 0;
  return places.map((place) => {
    const rank = coveredCount < missingCount ? coveredCount / missingCount : 1 + 2 * spareCount++;
    coveredCount += place.count * place.confidence;
    return { place, rank };
  });
}

function describePlace(location: Location, { digest, scale, position: from }: SpatialQueries): string {
  const { name, kind, count, position, radius, source, confidence, deaths } = location;
  const digits = scale >= MIN_INTEGER_SCALE ? 0 : 1;
  const rounded = { x: round(position.x, digits), y: round(position.y, 1), z: round(position.z, digits) };
  const { perspective } = digest?.start ?? {};
  const details = [
    `${name}${kind === 'resource' ? `: ${count}` : ''} at ${formatPosition(rounded)}`,
    perspective === 'side_view' && from && getDirection(from, position, perspective),
    kind === 'hazard' && `radius ${round(radius, 1)}`,
    source === 'past' && `${Math.round(confidence * 100)}%`,
    deaths > 0 && 'killed me',
    location.failed_attempts && 'could not be reached',
  ];
  return details.filter(Boolean).join(', ');
}
