// Questions about where things are: which, how many, the nearest, how far, and in which direction.
import { equals, type Condition, type Order } from '../../../memory/query/contract.ts';
import {
  hasTag,
  listNames,
  type Question,
  type QuestionKind,
  type Token,
} from '../../../memory/query/question.ts';
import { takeNegation } from '../clauses.ts';
import { takeRegion } from '../regions.ts';
import { reportPlaces, type Mention, type PlaceRequest } from './place-reports.ts';

const NOUNS = 'type|object|category|danger|safe|avoid';
const POINTS = 'start|origin|position';
const OBJECT_KINDS = ['hazard', 'resource', 'station', 'obstacle'];

export const placeKind: QuestionKind = {
  name: 'places',
  examples: {
    'Where is X?': [
      'Where can I quarry X?',
      'Where should I go to mine X?',
      'Guide me to X',
      'I am hunting for X',
    ],
    'Which X is nearest?': ['Which X is handiest?', 'Which X is the shortest walk away?'],
    'How far is X from Y?': ['How long is the trek from Y to X?', 'What is the span between X and Y?'],
    'Which area should I avoid?': ['Which part of the map is treacherous?'],
  },
  plan(question) {
    if (
      question.has(
        'past _* collect|count _* (collect|get) _* past|past _* get (?! _* most)|total _* collect|type collect (total|$)|count _* past _* get|episode|ticks _* see|should me start|start order',
      )
    )
      return undefined;
    if (
      question.has('count') &&
      question.has('total') &&
      question.has('is_collected') &&
      !question.has('there|place|see|know|region|present')
    )
      return undefined;
    // The description of a named object says whether it is hidden.
    if (question.has('object')) question.take('(hidden or (aux it)? visible|visible or (aux it)? hidden)');
    question.take('(?<= which) category (?= aux object $)');
    if (question.has('avoid') && question.has('region|place')) question.takeAll('future|move|only');
    const isSafety = question.has('safe');
    const isGap = question.take('compare (?= between)') !== undefined;
    const radius = question
      .take('(below|less than|distance less than|at_most) number (distance|near)?')
      ?.find((it) => hasTag(it, 'number'))?.number;
    const mentions = takeMentions(question);
    // After "I am at X", "me" is X.
    if (mentions && mentions.length > 2 && mentions.at(-1)!.point === 'me') mentions.pop();
    // "How many X are in the nearest X patch?" names one place twice.
    if (
      mentions?.length === 2 &&
      mentions[0]!.label === mentions[1]!.label &&
      question.has('count _* in distance')
    )
      mentions.shift();
    const request =
      mentions && (arrangeRoute(question, mentions) ?? arrange(question, mentions, radius, isGap));
    if (!request) return undefined;
    const isAsked =
      question.has('where|see|collect|get|count|any|yes_no|which|place|area|need|know|happen') ||
      request.anchor ||
      request.ranking;
    const isBare = question.listIgnored().length === 0;
    if ((!isAsked && !isBare) || request.subjects.some(({ isCraftable }) => isCraftable)) return undefined;
    // A yes or no takes a claim about a position, or about whether there is any.
    const isClaim =
      request.anchor ?? request.ranking ?? request.subjects.some(({ hasQualifier }) => hasQualifier);
    if (
      question.isYesNo &&
      !isClaim &&
      !question.has('~hidden ~or|~or _{0,2} ~hidden') &&
      (!question.has('there|any|see|know|have|where') || question.has('need'))
    )
      return undefined;
    if (question.has('how _* get') && !question.has('~is_resource')) return undefined;
    if (request.anchor?.point) question.takeAll('if');
    request.asksCount =
      (question.has('count') && !request.anchor) || question.has('count (type|category|place)');
    request.isYesNo = question.isYesNo && !question.has('~or|where');
    request.isNegated = question.isYesNo && isSafety !== question.takeAny('not');
    const { where = [], hasQualifier } = request.subjects[0] ?? {};
    // All have a property if none lacks it.
    if (
      request.isYesNo &&
      !request.anchor &&
      hasQualifier &&
      where.length === 2 &&
      where[1]!.op === '=' &&
      question.takeAny('all')
    ) {
      where[1] = { ...where[1]!, op: '!=' };
      request.subjects[0]!.qualifier = ` not${request.subjects[0]!.qualifier}`;
      request.isNegated = !request.isNegated;
    }
    question.takeAll(
      'where|see|collect|variety|count|place|area|how|move|likely|near|neighbour|distance|happen',
    );
    if (!question.has('~count')) question.takeAll('need');
    if (question.has('~area')) question.takeAll('member');
    if (!question.isYesNo) question.takeAll('all');
    return { includesPool: true, run: (context) => reportPlaces(context, request) };
  },
};

/** Names and points in order, each with the region or visibility that qualifies it. */
function takeMentions(question: Question): Mention[] | undefined {
  question.take('(?<= ~to | ~from | ~near) where me (aux|know)?');
  const isSelf = (token: Token) =>
    hasTag(token, 'me') &&
    hasTag(question.getNeighbour(token, -1), 'to|from|near|of|where') &&
    !question.has('hurt to me');
  // The game's own word before a type is part of what it calls that type.
  question.take('(event|goal_word) (?<! type|object|hidden|visible|region|~past ~me _) (?= has_place)');
  const tokens = question
    .listUnused()
    .filter(
      (token) =>
        hasTag(token, `${NOUNS}|${POINTS}`) ||
        (hasTag(token, 'advice') && question.has('region|position')) ||
        (isSelf(token) && !hasTag(question.getNeighbour(token, -1), 'where')),
    );
  const mentions: Mention[] = [];
  for (const token of tokens) {
    const previous = mentions.at(-1);
    const mention = toMention(token);
    // In "X hazards" or "a dangerous X", the name says all. In "X at (1, 2)", the point picks one X.
    const isVague = (it: Mention) => !it.point && !hasTag(it.token, 'type|object');
    const isHazard = (it: Mention) => hasTag(it.token, 'is_hazard|hazard|danger|safe|avoid');
    const isAdjacent = previous && question.getNeighbour(token, -1) === previous.token;
    if (previous && !previous.point && token.position && hasTag(question.getNeighbour(token, -1), 'at|type'))
      previous.at = token.position;
    else if (
      previous &&
      isVague(mention) &&
      (isAdjacent ||
        (isHazard(mention) && isHazard(previous)) ||
        (hasTag(token, 'it') && !previous.point && !hasTag(previous.token, 'object')))
    )
      previous.hasQualifier ||= false;
    else if (
      previous &&
      isVague(previous) &&
      !mention.point &&
      (isAdjacent ||
        (hasTag(previous.token, 'it') && hasTag(token, 'object')) ||
        (isHazard(mention) && isHazard(previous) && !hasTag(previous.token, 'category')))
    )
      mentions[mentions.length - 1] = mention;
    else mentions.push(mention);
    question.use(token);
  }
  if (
    !mentions.some(({ point }) => !point) &&
    question.has('region|near|distance _* (most|least)|^ which aux? there? at ~position') &&
    mentions.length < 2
  )
    mentions.unshift({
      ...toMention(question.tokens[0]!),
      point: undefined,
      label: 'place',
      where: [{ field: 'kind', op: '!=', value: 'obstacle' }],
    });
  if (mentions.length === 0) return undefined;
  const harm =
    question.has('~object|(which|count) ~type') &&
    !question.has('hit|often|amount ~type|most|least|more|less|first|last') &&
    question.take('hurt|die');
  if (harm) {
    const field = hasTag(harm[0], 'die') ? 'deaths' : 'damage';
    const isNegated = !question.isYesNo && takeNegation(question, harm[0]!);
    mentions[0]!.where.push({ field, op: isNegated ? '=' : '>', value: 0 });
    mentions[0]!.qualifier += ` that ${isNegated ? 'never ' : ''}${field === 'deaths' ? 'killed' : 'hurt'} me`;
    mentions[0]!.hasQualifier = true;
  }

  const isDirection = (token: Token) =>
    question.tokens.indexOf(token) ===
    question.tokens.indexOf(
      question.find(
        'region (?= (of|from|than) (type|object|start|origin|position|me|~type|~object|~start))|(?<= (most|more) to? | distance (most|more) in) region|region (?= most)',
      )?.[0] as Token,
    );
  for (const token of question.listUnused().filter((it) => hasTag(it, 'region|hidden|visible'))) {
    if (isDirection(token) && !hasTag(token, 'centre')) continue;
    if (hasTag(token, 'centre') && hasTag(question.getNeighbour(token, -1), 'to|from|near')) {
      question.use(token);
      mentions.push({ ...toMention(token), point: 'centre', label: 'the centre' });
      continue;
    }
    const getIndex = (it: Token) => question.tokens.indexOf(it);
    const nouns = mentions.filter(({ point }) => !point);
    const owner =
      nouns.find((it) => getIndex(it.token) === getIndex(token) + 1) ??
      nouns.findLast((it) => getIndex(it.token) < getIndex(token)) ??
      nouns[0];
    if (!owner) continue;
    const isNegated = !question.isYesNo && takeNegation(question, token);
    const region = hasTag(token, 'region') ? takeRegion(question, token) : undefined;
    const condition: Condition = region
      ? equals('region', region.names)
      : equals('is_hidden', String(hasTag(token, 'hidden')));
    question.use(token);
    owner.where.push(isNegated ? { ...condition, op: '!=' } : condition);
    owner.qualifier += ` ${isNegated ? 'not ' : ''}${region ? `in the ${region.label}` : `(${token.text})`}`;
    owner.hasQualifier = true;
  }
  return mentions;
}

function toMention(token: Token): Mention {
  const mention = {
    token,
    label: token.text,
    where: [],
    qualifier: '',
    hasQualifier: false,
    isCraftable: false,
  };
  const [types, objects] = [listNames([token], 'type'), listNames([token], 'object')];
  const isCraftable = hasTag(token, 'is_craftable') && !hasTag(token, 'has_place');
  if (types.length > 0)
    return { ...mention, label: types.join(' or '), types, where: [equals('type', types)], isCraftable };
  if (objects.length > 0)
    return { ...mention, label: objects[0]!, name: objects[0], where: [equals('names', objects)] };
  if (token.position) return { ...mention, label: `(${token.text})`, point: token.position };
  if (hasTag(token, 'start|origin|me')) {
    const point = (['start', 'origin', 'me'] as const).find((tag) => hasTag(token, tag))!;
    return { ...mention, label: point === 'me' ? 'me' : `the ${point}`, point };
  }
  const kind = hasTag(token, 'danger|safe|avoid|advice')
    ? 'hazard'
    : OBJECT_KINDS.find((tag) => hasTag(token, tag));
  return {
    ...mention,
    label: kind ?? 'place',
    where: [kind ? equals('kind', kind) : { field: 'kind', op: '!=', value: 'obstacle' }],
  };
}

/** "On the way from A to B, what should I avoid?" measures from the straight line between them. */
function arrangeRoute(question: Question, mentions: Mention[]): PlaceRequest | undefined {
  const findEnd = (tag: string) =>
    mentions.find(({ token }) => hasTag(question.getNeighbour(token, -1), tag));
  const [anchor, destination] = [findEnd('from'), findEnd('to')];
  const subjects = mentions.filter((it) => it !== anchor && it !== destination);
  if (!anchor || !destination || subjects.length !== 1 || question.has('distance|count|yes_no'))
    return undefined;
  if (!question.has('move|go|in how|order')) return undefined;
  question.takeAll('order');
  return { subjects, anchor, destination, order: 'lowest' };
}

/** Decides which mention is measured from, and how the rest are ranked. */
function arrange(
  question: Question,
  mentions: Mention[],
  radius: number | undefined,
  isGap: boolean,
): PlaceRequest | undefined {
  const request: PlaceRequest = { subjects: mentions, radius };
  const getIndex = ({ token }: Mention) => question.tokens.indexOf(token);
  const follows = (mention: Mention, tags: string) =>
    hasTag(
      question.tokens
        .slice(0, getIndex(mention))
        .findLast((it) => !hasTag(it, 'region|hidden|visible|place|any')),
      tags,
    );
  const extremeDirection = question.take(
    'distance? (most|more) (to|in)? region (?<! centre) (in region)?|region most',
  );
  if (extremeDirection) {
    const token = extremeDirection.find((it) => hasTag(it, 'region'))!;
    if (!hasTag(token, 'north|south|east|west')) return undefined;
    question.takeAll('or|than');
    const order: Order = hasTag(token, 'south|east') ? 'highest' : 'lowest';
    return {
      ...request,
      ranking: {
        measure: hasTag(token, 'east|west') ? 'x' : 'z',
        order,
        label: `furthest ${token.text.replace(/(ern)?most$/, '')}`,
      },
    };
  }
  const extreme = question.find('ordinal? number? distance (most|least|more|less) number?');
  const isRelative =
    extreme ?? question.has('distance|near|neighbour|direction|region') ?? radius !== undefined;
  // "I am at X" says where to measure from.
  const standing = mentions.find(
    (it) =>
      follows(it, 'at|by|near|in|with') &&
      question.has('^ _{0,3} (~at|~by|~near|~me ~with ~object)') &&
      it === mentions[0] &&
      mentions.length > 1,
  );
  if (isRelative || isGap || radius !== undefined || mentions.some(({ point }) => point)) {
    question.use(...(extreme ?? []));
    request.direction = question.take('region')?.[0];
    request.order = extreme?.some((it) => hasTag(it, 'most|more')) ? 'highest' : 'lowest';
    request.offset = Math.min(extreme?.find((it) => hasTag(it, 'ordinal'))?.number ?? 1, 20) - 1;
    request.isSuperlative = extreme !== undefined;
    request.isPairwise =
      [
        question.takeAny('each_other'),
        mentions.length < 3 && question.take('number (?= ~type | ~category)'),
      ].some(Boolean) && question.tokens.every(({ number = 2 }) => number === 2);
    const anchored = mentions.filter(
      (it) =>
        it.point ??
        (it === standing ||
          follows(it, 'to|from|near|neighbour') ||
          (follows(it, 'of') && question.has('(~region|~number|~near|~neighbour|~direction) ~of'))),
    );
    // In "is A closer to B or to C", A is the anchor.
    const isAlternative =
      mentions.length === 3 &&
      !follows(mentions[0]!, 'to|from') &&
      question.has('(~to|~from) _ (~or|~than (~it ~aux)? (~to|~from))');
    const anchor = isAlternative
      ? mentions[0]
      : (anchored[0] ??
        (question.has('(~near|~to|~from|~of) (~it|~there)') && mentions.length === 2
          ? mentions[0]
          : undefined) ??
        (question.has('~object _{0,2} neighbour') ? mentions.find(({ name }) => name) : undefined) ??
        (mentions.length === 2 && !question.has('or|than') ? mentions[1] : undefined));
    const others = mentions.filter((it) => it !== anchor);
    if (request.isPairwise) question.takeAll('between');
    if (request.isPairwise) return { ...request, anchor: mentions.at(-1), subjects: mentions.slice(0, 1) };
    if (others.length === 0)
      return anchor?.point
        ? { ...request, anchor, subjects: [] }
        : { ...request, anchor, subjects: [toMention({ ...anchor!.token, entities: [], tags: new Set() })] };
    if (others.length > 1 && others.some(({ point }) => point) && !isAlternative) return undefined;
    question.takeAll('or|than|between|compare');
    if (standing) question.takeAll('if');
    // In "is the nearest A closer than the nearest B", each side is already its nearest.
    if (extreme && others.length > 1)
      question.use(
        ...(question.take('(distance (least|less))+') ?? []),
        ...(question.take('distance (least|less)') ?? []),
      );
    const onlyDirection = !anchor && !extreme && !question.has('distance|near|direction');
    return onlyDirection
      ? request
      : {
          ...request,
          subjects: others,
          anchor: anchor ?? toMention({ ...others[0]!.token, entities: [], tags: new Set(['me']) }),
        };
  }
  // Two names that nothing joins are related in some way that was not understood.
  if (mentions.length > 1 && !question.has('and|or|than|compare')) return undefined;
  if (mentions.length > 1) question.takeAll('or');
  const isByRegion = question.has('which _{0,2} area|area _* (most|least|avoid)');
  const rank = question.take('most|least|best|worst|more|less')?.[0];
  if (rank && mentions.length === 1) question.take('than all? $');
  const isDanger = question.tokens.some((token) => hasTag(token, 'danger|avoid|safe'));
  const order =
    hasTag(rank, 'least|less') || (!rank && question.tokens.some((token) => hasTag(token, 'safe')))
      ? 'lowest'
      : 'highest';
  if (isByRegion && (rank ?? isDanger))
    return {
      ...request,
      ranking: { measure: isDanger ? 'damage' : 'count', order, label: order, groupBy: 'region' },
    };
  if (!rank) return request;
  // "Which hazard is worst?" is about a type, which events answer.
  if (!question.has('place|where|size|likely') && !mentions[0]!.types && isDanger) return undefined;
  if (mentions.length > 1 || (!mentions[0]!.types && !question.has('place|where|likely') && !isDanger)) {
    question.takeAll('than|compare|often');
    return isDanger || question.has('past|worst')
      ? undefined
      : { ...request, ranking: { measure: 'count', order, label: order, groupBy: 'type' } };
  }
  if (question.has('die')) {
    question.takeAll('die|often');
    return { ...request, ranking: { measure: 'deaths', order, label: `with the ${order} deaths` } };
  }
  const measure =
    question.takeAny('hurt|health') || isDanger || hasTag(rank, 'worst')
      ? 'damage'
      : question.has('likely') || hasTag(rank, 'best')
        ? 'confidence'
        : 'count';
  if (measure === 'count' && !question.has('~is_resource')) return undefined;
  return { ...request, ranking: { measure, order, label: `with the ${order} ${measure}` } };
}
