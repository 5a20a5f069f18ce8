// Questions about whole episodes: which, how many, the best, the average, the trend, and comparisons.
import { hasTag, type Plan, type Question, type QuestionKind } from '../../../memory/query/question.ts';
import { getMeasureField, toEpisodeConditions } from '../clauses.ts';
import { hasRelativeClause, isRanked, LOST, WON, type EpisodeReference } from '../episode-selector.ts';
import { getOrder } from '../measures.ts';
import { countEpisodes, describeEpisodes, summarizeMeasure } from './episode-reports.ts';
import {
  DIRECTIONS,
  EXTREMES,
  type EpisodeParts,
  takeParts,
  isMeasuredApart,
  listConditions,
  takeMeasures,
  listMeasuredConditions,
} from './episode-parts.ts';
import { planTies, planTrend, planComparison, planEffect } from './episode-comparison-plans.ts';

export const episodeKind: QuestionKind = {
  name: 'episodes',
  examples: {
    'How many episodes did I play?': ['How many sessions are on record?'],
    'How many episodes did I win?': ['How many times did I triumph?', 'How often did I clear the level?'],
    'What was my best episode?': ['Which run was my finest?', 'Which episode stands out as the greatest?'],
    'What was my worst episode?': ['Which run was the most disastrous?'],
    'What was my fastest win?': ['Which run was the swiftest?', 'What is my speedrun record?'],
    'Am I improving?': ['Am I making any headway?', 'Is my skill growing as I go?'],
  },
  plan(question) {
    if (
      question.has(
        'how (do|modal|to) _{0,3} (improve|better|win|more|less)|how (do|modal) me get it|advice|avoid',
      )
    )
      return undefined;
    if (question.has('~distance|which button')) return undefined;
    if (question.has('should') && !(question.isYesNo && question.has('is_craftable'))) return undefined;
    const parts = takeParts(question);
    const { selector, conditions, measures, hasHead } = parts;
    if (parts.clauses.some((clause) => isMeasuredApart(question, clause, measures))) return undefined;
    const { references } = selector;
    const isAboutEpisodes =
      hasHead ||
      references.length + conditions.length + measures.length + parts.base.length > 0 ||
      question.has(`mean|median|each|always|(${EXTREMES}) _* in (any|it|size)? episode`);
    if (question.has('streak') && !question.has('rise|fall|improve|compare'))
      return planCount(question, { ...parts, measures: [], hasHead: true });
    // From the first episode to the last is all of them.
    if (question.has('trend') && question.has('~first ~episode? ~to ~last')) {
      references.length = 0;
      question.takeAll('last');
    }
    if (references.length > 1) return planComparison(question, parts);
    // "Slower than every other episode" is the slowest.
    if ((references.length === 1 || hasHead) && question.take('than (in? (all|any) (of|episode|it)* | $)'))
      return question.has('why')
        ? planDescription(question, parts, references[0])
        : planRanking(question, parts, DIRECTIONS);
    if (
      (references.length === 0 ? hasHead : references.length === 1 && references[0]!.count > 1) &&
      question.has('same') &&
      !question.has(`${EXTREMES}|all`)
    )
      return planTies(question, parts);
    const effect = references.length === 0 && planEffect(question, parts);
    if (effect) return effect;
    if (question.has('which ~is_station')) return undefined;
    const isTrend =
      question.has('trend|improve|rise|fall|change') ||
      (references.length === 0 &&
        question.has(DIRECTIONS) &&
        !question.has('than (~type|ordinal|~in_cause|me (~win|~lose|~die))') &&
        !hasHead);
    if (isTrend && question.has('~type ~or ~type|which ~type _* than')) return undefined;
    if (isTrend) question.take('since me? start');
    if (isTrend && (references[0]?.count ?? 2) > 1) return planTrend(question, parts);
    if (!isAboutEpisodes) return undefined;
    if (question.has(EXTREMES)) return planRanking(question, parts, EXTREMES);
    if (references.length === 0 && question.has('first|last')) {
      const [token] = question.take('first|last')!;
      const order = hasTag(token, 'first') ? 'lowest' : 'highest';
      references.push({
        label: `the ${order === 'lowest' ? 'first' : 'last'} episode`,
        where: [],
        order,
        count: 1,
        offset: 0,
      });
    }
    const isCount =
      question.has('rate|often') ||
      (hasHead && !question.has('mean|each') && question.has('count (?! ~ticks|~score|~decisions)'));
    if (
      references[0]?.count !== 1 &&
      !isCount &&
      (question.has('mean|median') || measures.length > 0 || (!hasHead && question.has('total')))
    )
      return planSummary(question, parts);
    if (references[0]?.count === 1) return planDescription(question, parts, references[0]);
    return planCount(question, parts);
  },
};

function planRanking(question: Question, parts: EpisodeParts, operators: string): Plan | undefined {
  const tokens = question.take(`ordinal? number? (${operators}) number?`);
  if (!tokens) return undefined;
  const operator = tokens.find((token) => hasTag(token, operators))!;
  const [measure = 'score', ...shown] = takeMeasures(question, parts, operator);
  if (parts.measures.length === 0 && measure === 'score' && !hasTag(operator, 'best|worst|better|worse'))
    return undefined;
  if (shown.length > 0 && parts.measures.length === 0) return undefined;
  const ranked =
    parts.measures.length > 1
      ? getMeasureField(
          [1, -1]
            .map((it) => question.getNeighbour(operator, it))
            .find((it) => hasTag(it, 'score|ticks|decisions')) ??
            question.tokens.find((it) => hasTag(it, 'score|ticks|decisions'))!,
        )
      : measure;
  const order = getOrder(operator, ranked);
  const reference: EpisodeReference = {
    where: listMeasuredConditions(question, parts, ranked),
    measure: ranked,
    order,
    count: Math.min(
      tokens.find((it) => hasTag(it, 'number'))?.number ??
        (question.has('order episode|episode _* order') ? 20 : 1),
      20,
    ),
    offset: Math.min(tokens.find((it) => hasTag(it, 'ordinal'))?.number ?? 1, 20) - 1,
  };
  const { selector } = parts;
  const candidate = selector.references[0]?.count === 1 ? selector.references[0] : undefined;
  // "What did I collect most in episode 3?" ranks events, not episodes.
  if (
    candidate &&
    !(question.isYesNo && (parts.measures.length > 0 || measure === 'score' || question.has('episode')))
  )
    return undefined;
  question.takeAll('episode|count|when|happen|finish|all');
  // "Was my only win my shortest?" would rank the wins alone.
  if (question.isYesNo && !candidate) return undefined;
  const asksWhy = question.takeAny('why');
  const within = candidate ? { ...selector, references: [] } : selector;
  const listsTies =
    question.takeAny('same') || Boolean(question.find('(?<= ~which) ~episode')?.[0]!.text.endsWith('s'));
  return {
    run: (context) => describeEpisodes(context, { reference, within, candidate, asksWhy, listsTies }),
  };
}

function planDescription(
  question: Question,
  parts: EpisodeParts,
  reference: EpisodeReference | undefined,
): Plan | undefined {
  if (!reference) return undefined;
  const { selector, clauses } = parts;
  const asksWhy = question.takeAny('why|cause|lack');
  const isAskedFor = !question.isYesNo && !asksWhy && !hasTag(reference.previous, 'in|of|how|past');
  const isFiltered =
    isAskedFor ||
    hasRelativeClause(reference) ||
    (hasTag(reference.next, 'with|not|where|when') && !question.isYesNo);
  // The events of one episode are told by the kind that reads events.
  if (
    !isFiltered &&
    !question.isYesNo &&
    !asksWhy &&
    clauses.some(({ isNegated }) => !isNegated) &&
    parts.measures.length === 0
  )
    return undefined;
  const conditions = listConditions(parts);
  const isSole = question.has('only (?= ~episode|~it|~win|~lose|often|ticks)|~only (?= ~episode|~win|~lose)');
  question.takeAll('episode|count|when|how|happen|outcome|who|only');
  if (asksWhy && question.has('~lack')) question.takeAll('resource|goal');
  if (asksWhy) question.takeAll('high|low|more|less|worse|better|fail|than|compare|waste|timeout');
  if (question.tokens.some((token) => hasTag(token, 'happen'))) question.take('(?<= ~outcome) later');
  if (conditions.length > 1 && question.take('(?<= ~win | ~lose) or')) conditions.length = 0;
  const isTested = question.isYesNo && conditions.length > 0;
  const filtered = isFiltered ? { ...reference, where: [...reference.where, ...conditions] } : reference;
  const within = { ...selector, references: [] };
  const description = {
    reference: filtered,
    within,
    asksWhy,
    measures: parts.measures,
    tests: isTested ? conditions : undefined,
    isSole,
  };
  if (question.isYesNo && !isTested && !question.has('~or')) return undefined;
  return { spansScenarios: !isRanked(selector), run: (context) => describeEpisodes(context, description) };
}

function planSummary(question: Question, parts: EpisodeParts): Plan | undefined {
  const hasMeasure = parts.measures.length > 0;
  const measures = takeMeasures(question, parts);
  if (measures.length === 0 || question.isYesNo) return undefined;
  if (question.has('which modal')) return undefined;
  const leadsWith = question.takeAny('median')
    ? 'median'
    : question.takeAny('mean')
      ? 'mean'
      : question.takeAny('total')
        ? 'sum'
        : 'values';
  question.takeAll('each|all|episode|count|how|happen');
  const where = listMeasuredConditions(question, parts, leadsWith.startsWith('me') ? measures[0]! : '');
  return {
    spansScenarios: !hasMeasure,
    run: (context) => summarizeMeasure(context, parts.selector, where, measures, leadsWith),
  };
}

function planCount(question: Question, parts: EpisodeParts): Plan | undefined {
  const { selector, base, measures } = parts;
  // Something is needed to win if no win was without it.
  if (
    question.isYesNo &&
    parts.conditions.includes(WON) &&
    parts.clauses.length === 1 &&
    question.takeAny('need')
  ) {
    const tested = [WON, ...toEpisodeConditions({ ...parts.clauses[0]!, isNegated: true })];
    return { run: (context) => countEpisodes(context, { selector, base, tested, verdict: 'none' }) };
  }
  const isUniversal = question.isYesNo && question.takeAny('all');
  const times = question.isYesNo
    ? question.take('(more than|above|at_least)? number (often|episode)')
    : undefined;
  const tested = listConditions({ ...parts, base: [] });
  if (measures.length > 0 && !question.has('episode|often')) return undefined;
  if (!parts.hasHead && parts.clauses.length > 0 && question.has('total')) return undefined;
  // Without the word "episode", these ask about the events themselves.
  if (
    !parts.hasHead &&
    parts.conditions.length + base.length === 0 &&
    parts.clauses.some(({ isNegated }) => !isNegated) &&
    !isUniversal
  )
    return undefined;
  const isSplit = tested.length === 2 && tested.includes(WON) && tested.includes(LOST);
  if (isSplit) question.takeAll('or|compare|more|than');
  question.takeAll('episode|count|often|rate|when|happen|outcome|who');
  question.take('only (?= ~episode | ~it)');
  question.take('(?<= ~it) where (?= ~me)');
  const asksStreak = question.takeAny('streak');
  if (asksStreak) question.take('ticks? (most|best)');
  if (!question.isYesNo) question.takeAll('all|each');
  const least =
    times &&
    times.find((it) => hasTag(it, 'number'))!.number! + Number(times.some((it) => hasTag(it, 'more|above')));
  const count = {
    selector,
    base,
    asksStreak,
    tested: isSplit ? [WON] : tested,
    verdict: !question.isYesNo || isSplit ? undefined : isUniversal ? ('all' as const) : (least ?? 1),
  };
  return { spansScenarios: !isRanked(selector), run: (context) => countEpisodes(context, count) };
}
