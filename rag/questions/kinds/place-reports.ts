import {
  distance,
  formatPosition,
  getDirection,
  lerp,
  ORIGIN,
  round,
  type Position,
} from '../../../common/geometry.ts';
import { plural, rankBy, sum } from '../../../common/lists.ts';
import type { EventRow } from '../../../memory/history/event-source.ts';
import { loadHistory } from '../../../memory/history/store.ts';
import {
  equals,
  type Anchor,
  type Condition,
  type MemoryQuery,
  type Order,
} from '../../../memory/query/contract.ts';
import { getMapQueries, type PlaceRow } from '../../../memory/query/place-source.ts';
import type { Finding, PlanContext, Token } from '../../../memory/query/question.ts';
import { describeMover } from '../../../memory/spatial/locations.ts';
import { capitalize, citeEvent, citePlaces, formatCitation, joinSentences } from '../citations.ts';
import { formatList, formatOrdinal } from '../episode-selector.ts';
import { isInDirection } from '../regions.ts';

/** Something that a question names: places that meet `where`, or a point. */
export interface Mention {
  token: Token;
  label: string;
  where: Condition[];
  /** The conditions beyond its name, in English. */
  qualifier: string;
  hasQualifier: boolean;
  isCraftable: boolean;
  types?: string[];
  name?: string;
  point?: Position | 'start' | 'origin' | 'centre' | 'me';
  /** Of its places, the one nearest to this. */
  at?: Position;
}

export interface PlaceRequest {
  subjects: Mention[];
  anchor?: Mention;
  /** Distances are from the straight line between `anchor` and this. */
  destination?: Mention;
  order?: Order;
  offset?: number;
  radius?: number;
  /** As in "north of X". */
  direction?: Token;
  isSuperlative?: boolean;
  /** Asks for the two that are nearest to each other. */
  isPairwise?: boolean;
  ranking?: { measure: string; order: Order; label: string; groupBy?: 'region' | 'type' };
  asksCount?: boolean;
  isYesNo?: boolean;
  /** The verdict is yes if there is none. */
  isNegated?: boolean;
}

const MAX_DESCRIBED = 8;
const ROUTE_SEGMENTS = 100;
/** "Near" is within this many times the map's scale. */
const NEAR_SCALES = 1.5;

export function describePlace(place: PlaceRow): string {
  const { type, kind, count, names, position, region, confidence, source, damage, deaths } = place;
  const [name = type] = names.length === 1 && kind !== 'resource' ? names : [];
  const label = name.toLowerCase().includes(type.toLowerCase()) ? name : `${type} ${name}`;
  const notes = [
    place.distance !== undefined && `${place.distance} away to the ${place.direction}`,
    source === 'past' ? `${Math.round(confidence * 100)}% likely there now` : 'seen in this episode',
    damage > 0 && `cost me ${damage} health`,
    deaths > 0 && 'killed me',
  ];
  const title = `${place.is_hidden ? 'hidden ' : ''}${kind === 'resource' ? `${count} ` : ''}${label}`;
  return `${title} in the ${region} at ${formatPosition(position)}, ${notes.filter(Boolean).join(', ')}`;
}

export function listPlaces(places: readonly PlaceRow[], most = MAX_DESCRIBED): string {
  const rest = places.length > most ? `; and ${places.length - most} more` : '';
  return `${places.slice(0, most).map(describePlace).join('; ')}${rest}.`;
}

async function findPlaces(
  context: PlanContext,
  mention: Mention,
  query: Partial<MemoryQuery> = {},
): Promise<PlaceRow[]> {
  const { rows } = await context.query<PlaceRow>({
    from: 'places',
    where: mention.where,
    count: Infinity,
    ...query,
  });
  return mention.at ? rankBy(rows, ({ position }) => -distance(position, mention.at!)).slice(0, 1) : rows;
}

async function resolveAnchors(context: PlanContext, mention: Mention): Promise<Anchor[]> {
  const { point, label, qualifier } = mention;
  if (!point)
    return (await findPlaces(context, mention)).map(({ position, type, names }, _, { length }) => ({
      label: `${mention.name ?? (length > 1 && names.length === 1 ? names[0] : `the ${type}`)}${qualifier}`,
      position,
    }));
  if (typeof point === 'object') return [{ label: 'the point', position: point }];
  const spatial = getMapQueries(context.view, context.map);
  const { bounds } = spatial.digest?.start ?? spatial.map ?? {};
  if (point === 'origin' || point === 'centre')
    return [{ label, position: point === 'centre' && bounds ? lerp(bounds.min, bounds.max, 0.5) : ORIGIN }];
  if (point === 'me' && spatial.position) return [{ label: 'my position', position: spatial.position }];
  const start = (await loadHistory(context.view)).findLatestFacts(context.scenario)?.start;
  return start ? [{ label: 'the start', position: start }] : [];
}

export async function reportPlaces(context: PlanContext, request: PlaceRequest): Promise<Finding> {
  if (request.anchor) return reportDistances(context, request, request.anchor);
  const { subjects, ranking, asksCount, isYesNo, isNegated } = request;
  const groups: PlaceRow[][] = [];
  for (const mention of subjects)
    groups.push(
      await findPlaces(context, mention, ranking && { measure: ranking.measure, order: ranking.order }),
    );
  const places = groups.flat();
  const verdict = isYesNo ? groups.every(({ length }) => length > 0) !== isNegated : undefined;
  if (places.length === 0) return { ...(await reportAbsence(context, subjects[0]!)), verdict };
  if (ranking) return reportRanking(context, request, places);

  const sentences = groups.map((group, index) => {
    const { label, qualifier, name, types } = subjects[index]!;
    if (group.length === 0) return `I know of no ${label}${qualifier}.`;
    const [place] = group as [PlaceRow];
    if (name && group.length === 1)
      return `${name} is ${place.count > 1 ? 'one of the' : 'the'} ${place.kind === 'hazard' && !place.is_hidden ? 'visible ' : ''}${describePlace({ ...place, names: [] })}.`;
    const byType = [...Map.groupBy(group, ({ type }) => type)].map(
      ([type, { length }]) => `${length} ${type}`,
    );
    const objectCount = sum(group.map(({ count }) => count));
    const detail = !types
      ? ` of ${plural(byType.length, 'type')} (${formatList(byType)})`
      : place.kind === 'resource'
        ? `, with ${objectCount} in all`
        : '';
    const lead = `I know ${plural(group.length, label === 'place' ? label : `${label} place`)}${qualifier}${detail}`;
    return `${lead}: ${listPlaces(group, asksCount ? 3 : Math.max(MAX_DESCRIBED, context.evidenceCount))}`;
  });
  return {
    verdict,
    text: joinSentences(...sentences, describeMovers(context, subjects[0]!)),
    evidence: await citePlaces(context, places),
  };
}

function describeMovers(context: PlanContext, { types, label }: Mention): string {
  const movers = getMapQueries(context.view, context.map).map?.movers ?? [];
  const named = movers.filter(({ type, kind }) => types?.includes(type) ?? kind === label);
  return named.map((mover) => `${describeMover(mover)}.`).join(' ');
}

/** What is known of something that has no such place: its other places, how it moves, or its last sighting. */
async function reportAbsence(context: PlanContext, mention: Mention): Promise<Finding> {
  const { label, qualifier, types, hasQualifier } = mention;
  const text = `I know of no ${label}${qualifier || ' on this map'}.`;
  const elsewhere = hasQualifier
    ? (await context.lookUp<PlaceRow>({ from: 'places', where: mention.where.slice(0, 1), count: Infinity }))
        .rows
    : [];
  if (elsewhere.length > 0) return { text: `${text} Elsewhere: ${listPlaces(elsewhere, 3)}`, evidence: [] };
  const where = [
    equals('map', context.map),
    equals('kind', ['found', 'collected', 'hurt', 'died']),
    equals('subject', types ?? []),
  ];
  const { rows } = await context.lookUp<EventRow>({ from: 'events', where, count: 1 });
  const evidence = await Promise.all(rows.map((row) => citeEvent(context, row)));
  const movers = describeMovers(context, mention);
  if (evidence.length === 0 && !movers) return { text, evidence, isEmpty: true };
  const isCurrent = movers || evidence[0]?.position;
  return { text: joinSentences(!isCurrent && text, movers, ...evidence.map(formatCitation)), evidence };
}

async function reportRanking(
  context: PlanContext,
  { subjects, ranking, isYesNo }: PlaceRequest,
  places: PlaceRow[],
): Promise<Finding> {
  const { measure, order, label, groupBy } = ranking!;
  const sign = order === 'highest' ? 1 : -1;
  const getValue = (place: PlaceRow) => place[measure as 'count'];
  if (!groupBy) {
    const ranked = rankBy(places, (place) => sign * getValue(place));
    const ties = ranked.filter((place) => getValue(place) === getValue(ranked[0]!));
    const verdict = isYesNo && subjects.length > 1 ? ranked[0] === places[0] : undefined;
    const caveat = isYesNo && verdict === undefined ? 'I ranked only what the question names.' : undefined;
    return {
      verdict,
      caveat,
      text: `${capitalize(label)}${ties.length > 1 ? ', tied' : ''}: ${listPlaces(ties)}`,
      evidence: await citePlaces(context, ranked),
    };
  }
  // A death outweighs any damage, and among harmless hazards their number counts.
  const weigh = (group: PlaceRow[]) =>
    sum(
      group.map((place) => (measure === 'damage' ? 1e6 * place.deaths + place.damage + 1e-3 : place.count)),
    );
  const groups = rankBy(
    [...Map.groupBy(places, (place) => place[groupBy])],
    ([, group]) => sign * weigh(group),
  );
  const describe = ([key, group]: (typeof groups)[0]) => {
    const [damage, deaths] = [round(sum(group.map((it) => it.damage))), sum(group.map((it) => it.deaths))];
    const harm = `${plural(group.length, 'hazard')}, ${damage} damage${deaths > 0 ? `, ${plural(deaths, 'death')}` : ''}`;
    return `${key}: ${measure === 'damage' ? harm : `${sum(group.map(({ count }) => count))} in ${plural(group.length, 'place')}`}`;
  };
  const leaders = groups.filter(([, group]) => weigh(group) === weigh(groups[0]![1])).map(([key]) => key);
  const all =
    groupBy === 'region' && order === 'lowest'
      ? await context.lookUp({ from: 'places', group_by: 'region', count: 0 })
      : undefined;
  const empty =
    all?.groups!.map(({ key }) => key).filter((region) => !groups.some(([key]) => key === region)) ?? [];
  const lead =
    empty.length > 0
      ? `I know of no ${subjects[0]!.label} in the ${formatList(empty)}.`
      : `${capitalize(label)}${measure === 'damage' ? ' danger' : ''}: ${formatList(leaders)}.`;
  const verdict = isYesNo ? leaders.length === 1 && leaders[0] === subjects[0]!.label : undefined;
  return {
    verdict,
    text: `${lead} By ${groupBy}, ${groups.map(describe).join('; ')}.`,
    evidence: await citePlaces(context, rankBy(groups[0]![1], getValue)),
  };
}

async function reportDistances(
  context: PlanContext,
  request: PlaceRequest,
  anchorMention: Mention,
): Promise<Finding> {
  const {
    subjects,
    order,
    offset = 0,
    radius,
    direction,
    isSuperlative,
    isPairwise,
    asksCount,
    isYesNo,
    isNegated,
  } = request;
  let near = await resolveAnchors(context, anchorMention);
  if (near.length === 0) return reportAbsence(context, anchorMention);
  if (request.destination) {
    const [[from], [to]] = [near, await resolveAnchors(context, request.destination)];
    if (!to) return reportAbsence(context, request.destination);
    near = Array.from({ length: ROUTE_SEGMENTS + 1 }, (_, index) => ({
      label: 'the straight route',
      position: lerp(from!.position, to.position, index / ROUTE_SEGMENTS),
    }));
  }
  const describeAnchor = ({ label, position }: Anchor) => `${label} at ${formatPosition(position)}`;
  if (subjects.length === 0) return { text: `${capitalize(describeAnchor(near[0]!))}.`, evidence: [] };

  const sides: { mention: Mention; places: PlaceRow[] }[] = [];
  for (const mention of subjects) {
    if (!mention.point)
      sides.push({
        mention,
        places: await findPlaces(context, mention, { near, measure: 'distance', order }),
      });
    else {
      const [[from], [to]] = [near, await resolveAnchors(context, mention)] as [[Anchor], [Anchor]];
      const text = `${capitalize(describeAnchor(to))} is ${round(distance(from.position, to.position), 1)} to the ${getDirection(from.position, to.position)} of ${describeAnchor(from)}.`;
      return {
        text,
        evidence: [],
        caveat: subjects.length > 1 ? 'I measured only one of the distances.' : undefined,
      };
    }
  }
  const missing = sides.find(({ places }) => places.length === 0);
  if (missing) return reportAbsence(context, missing.mention);
  const sign = order === 'highest' ? 1 : -1;
  const ranked = rankBy(
    sides.flatMap(({ places }) => (sides.length > 1 && isSuperlative ? places.slice(0, 1) : places)),
    (place) => sign * place.distance!,
  ).slice(offset);
  const limit =
    radius ??
    (isYesNo && !isSuperlative && !direction
      ? NEAR_SCALES * getMapQueries(context.view, context.map).scale
      : undefined);
  const matching = ranked.filter(
    (place) =>
      place.distance! <= (limit ?? Infinity) &&
      (!direction || isInDirection(direction, place.anchor!.position, place.position)),
  );
  const [first, ...rest] = matching.length > 0 ? matching : ranked;
  if (!first)
    return {
      text: `I know of only ${plural(sides[0]!.places.length, `${subjects[0]!.label} place`)}.`,
      evidence: [],
    };

  let verdict = isYesNo ? matching.length > 0 !== isNegated : undefined;
  if (isYesNo && isSuperlative) {
    const [{ mention, places }] = sides as [(typeof sides)[0]];
    const peers =
      sides.length > 1
        ? ranked
        : await findPlaces(
            context,
            { ...mention, at: undefined, where: [equals('type', places[0]!.type)] },
            { near, measure: 'distance', order },
          );
    verdict = peers[0]!.position === places[0]!.position;
  }
  const name = `${subjects.map(({ label }) => label).join(' or ')}${subjects[0]!.qualifier}`;
  const from = `That is from ${describeAnchor(first.anchor!)}.`;
  const isFiltered = limit !== undefined || direction !== undefined;
  const bound = `${limit === undefined ? '' : ` within ${round(limit, 1)}`}${direction ? ` to the ${direction.text}` : ''} of ${first.anchor!.label}`;
  const text =
    isFiltered || asksCount
      ? matching.length > 0
        ? joinSentences(
            `I know ${plural(matching.length, name === 'place' ? name : `${name} place`)}${bound}: ${listPlaces(matching)}`,
            from,
          )
        : joinSentences(`I know of no ${name}${bound}. The nearest is ${describePlace(first)}.`, from)
      : joinSentences(
          `${ranked.length > 1 ? `The ${offset > 0 ? `${formatOrdinal(offset + 1)} ` : ''}${order === 'highest' ? 'farthest' : 'nearest'} is ` : ''}${first === ranked[0] && subjects[0]!.name && sides.length === 1 ? `${subjects[0]!.name}: ` : ''}${describePlace(subjects[0]!.name && sides.length === 1 ? { ...first, names: [] } : first)}, measured from ${describeAnchor(first.anchor!)}.`,
          rest.length > 0 && !isPairwise && `Then: ${listPlaces(rest, 3)}`,
        );
  return { verdict, text, evidence: await citePlaces(context, [first, ...rest]) };
}
