// The history of an object by its own name. Events record only its type, so they are matched by position.
import { distance } from '../../../common/geometry.ts';
import { plural, rankBy } from '../../../common/lists.ts';
import type { EventRow } from '../../../memory/history/event-source.ts';
import { equals } from '../../../memory/query/contract.ts';
import { getMapQueries, type PlaceRow } from '../../../memory/query/place-source.ts';
import {
  hasTag,
  listNames,
  type Finding,
  type Plan,
  type PlanContext,
  type Question,
  type QuestionKind,
} from '../../../memory/query/question.ts';
import { citeEvent, citePlaces, formatCitation } from '../citations.ts';
import { NO_SUCH_EPISODE, resolveSelector, takeEpisodeSelector } from '../episode-selector.ts';
import { describePlace } from './place-reports.ts';

const MAX_SCANNED = 500;

export const objectKind: QuestionKind = {
  name: 'objects',
  plan(question) {
    if (question.has('distance|near|should|avoid')) return undefined;
    if (question.has('is_hazard (?<= object)') && question.has('hurt|die|health|danger|worse'))
      return planHarm(question);
    if (question.has('object') && question.has('see') && question.has('when|which episode'))
      return planSighting(question);
    return question.has('where') && !question.has('object|type') ? planReport(question) : undefined;
  },
};

async function findPlace(context: PlanContext, name: string): Promise<PlaceRow | undefined> {
  return (await context.query<PlaceRow>({ from: 'places', where: [equals('names', name)], count: 1 }))
    .rows[0];
}

function planHarm(question: Question): Plan | undefined {
  const names = listNames(question.takeAll('object'), 'object');
  const direction = question.take('more|less|worse|most|least')?.[0];
  const isComparison = names.length > 1 && direction !== undefined;
  if (!isComparison && (names.length > 1 || direction || !question.has('count|how danger'))) return undefined;
  const measure = question.has('die') ? 'deaths' : 'damage';
  const countsHits = measure === 'damage' && question.has('often|count hit');
  if (countsHits && isComparison) return undefined;
  const isTested = question.isYesNo && !question.has('or');
  question.takeAll('hurt|die|health|danger|lose|count|how|often|or|than|between|compare');
  return {
    async run(context) {
      const places: PlaceRow[] = [];
      for (const name of names) {
        const place = await findPlace(context, name);
        if (!place) return { text: `I know of no ${name} on this map.`, evidence: [], isEmpty: true };
        places.push({ ...place, names: [name] });
      }
      if (countsHits) return reportHits(context, places[0]!);
      const ranked = rankBy(places, (place) => (hasTag(direction, 'less|least') ? -1 : 1) * place[measure]);
      const sentences = ranked.map(
        (place) =>
          `${place.names[0]} caused ${place.damage} damage and ${plural(place.deaths, 'death')}: ${describePlace(place)}.`,
      );
      const isTied = ranked[0]![measure] === ranked[1]?.[measure];
      return {
        text: `${isTied ? 'They are tied: ' : ''}${sentences.join(' ')}`,
        verdict: isTested ? !isTied && ranked[0] === places[0] : undefined,
        evidence: await citePlaces(context, ranked),
      };
    },
  };
}

async function reportHits(context: PlanContext, place: PlaceRow): Promise<Finding> {
  const where = [equals('map', context.map), equals('kind', ['hurt', 'died']), equals('subject', place.type)];
  const { rows, count } = await context.query<EventRow>({ from: 'events', where, count: MAX_SCANNED });
  const spatial = getMapQueries(context.view, context.map);
  const hits = rows.filter(
    ({ position }) => position && spatial.findPlace(place.type, position)?.position === place.position,
  );
  return {
    text: `${place.names[0]} hurt me ${plural(hits.length, 'time')}: ${describePlace(place)}.`,
    evidence: await Promise.all(hits.slice(0, context.evidenceCount).map((row) => citeEvent(context, row))),
    caveat: count > MAX_SCANNED ? `I read only the latest ${MAX_SCANNED} hits.` : undefined,
  };
}

function planSighting(question: Question): Plan | undefined {
  const selector = takeEpisodeSelector(question);
  const [name] = listNames(question.take('object')!, 'object');
  const order = question.take('last') ? 'highest' : 'lowest';
  if (question.isYesNo) return undefined;
  question.takeAll('see|when|first|episode');
  return {
    async run(context) {
      const [within, place] = [await resolveSelector(context, selector), await findPlace(context, name!)];
      if (!within) return NO_SUCH_EPISODE;
      const where = [
        ...within.where,
        equals('map', context.map),
        equals('kind', 'found'),
        equals('subject', place?.type ?? []),
      ];
      const { rows } = await context.query<EventRow>({ from: 'events', where, order, count: MAX_SCANNED });
      const { scale } = getMapQueries(context.view, context.map);
      const getGap = ({ position }: EventRow) => (position ? distance(position, place!.position) : Infinity);
      const near = rows.filter((row) => getGap(row) <= scale / 2 + place!.radius);
      const [row] = rankBy(
        near.filter(({ episode }) => episode === near[0]!.episode),
        (it) => -getGap(it),
      );
      if (!row)
        return { text: `I have no sighting of ${name}${within.phrase}.`, evidence: [], isEmpty: true };
      const evidence = await citeEvent(context, row);
      return {
        text: `In episode ${row.episode}, at tick ${row.tick}: ${evidence.text}`,
        evidence: [evidence],
      };
    },
  };
}

/** An object that the agent never saw, but whose position is in one of the game's messages. */
function planReport(question: Question): Plan | undefined {
  const identifiers = question
    .listUnused()
    .filter((token) => hasTag(token, 'in_event') && /\d$/.test(token.text));
  const [subject] = identifiers.filter((token) => !hasTag(question.getNeighbour(token, 1), 'say'));
  const name = subject && listNames([subject], 'word').at(-1);
  const speakers = identifiers.filter((token) => hasTag(question.getNeighbour(token, 1), 'say'));
  if (!name) return undefined;
  question.use(subject, ...speakers);
  question.takeAll('where|ally|say|see');
  const pattern = new RegExp(`${RegExp.escape(name)}\\b[^.:(]*\\(x=[^)]*\\)`, 'i');
  return {
    async run(context) {
      const { rows } = await context.query<EventRow>({
        from: 'events',
        where: [
          equals('map', context.map),
          equals('kind', 'event'),
          ...[subject, ...speakers].map(
            (token) => ({ field: 'message', op: 'has', value: listNames([token], 'word').at(-1)! }) as const,
          ),
        ],
        count: MAX_SCANNED,
      });
      const row = rows.find(({ message = '' }) => pattern.test(message));
      if (!row) return { text: `No message gives the position of ${name}.`, evidence: [], isEmpty: true };
      const evidence = await citeEvent(context, row);
      return {
        text: `${pattern.exec(row.message!)![0]}, by this message. ${formatCitation(evidence)}`,
        evidence: [evidence],
      };
    },
  };
}
