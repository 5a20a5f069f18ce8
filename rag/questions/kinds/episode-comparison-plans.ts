// Plans that compare episodes: ties, trends, named episodes, and those with and without an event.
import { hasTag, listNames, type Plan, type Question } from '../../../memory/query/question.ts';
import { toEpisodeConditions, type Clause } from '../clauses.ts';
import { FINISHED, isRanked, LOST, WON } from '../episode-selector.ts';
import { getOrder } from '../measures.ts';
import { compareEpisodes, compareGroups } from './episode-comparisons.ts';
import { reportTies, reportTrend } from './episode-reports.ts';
import {
  DIRECTIONS,
  EXTREMES,
  type EpisodeParts,
  listConditions,
  takeMeasures,
  listMeasuredConditions,
} from './episode-parts.ts';

export function planTies(question: Question, parts: EpisodeParts): Plan {
  const [measure = 'score'] = takeMeasures(question, parts);
  const size = question.take('number (?= of? episode)')?.[0]!.number ?? parts.selector.references[0]?.count;
  question.takeAll('same|episode|outcome|finish|count|each_other');
  const where = listConditions(parts).filter((it) => it !== WON || !question.has('~finish'));
  const { isYesNo } = question;
  return { run: (context) => reportTies(context, parts.selector, where, measure, { size, isYesNo }) };
}

export function planTrend(question: Question, parts: EpisodeParts): Plan {
  const [direction] = question.takeAll(DIRECTIONS);
  const isWinRate =
    parts.conditions.includes(WON) &&
    parts.measures.length === 0 &&
    question.has('rate|often|~more ~episode|~win ~more');
  if (isWinRate) parts.conditions = parts.conditions.filter((condition) => condition !== WON);
  const [measure = 'score'] = isWinRate ? ['won'] : takeMeasures(question, parts, direction);
  const isAlternative = question.takeAny('or');
  question.takeAll('trend|compare|episode|how|count|than|rate|often|all|each|first|start|high|low|happen');
  const where = listMeasuredConditions(question, parts, measure);
  const expected = direction && question.isYesNo && !isAlternative ? getOrder(direction, measure) : undefined;
  return { run: (context) => reportTrend(context, parts.selector, where, measure, expected) };
}

export function planComparison(question: Question, parts: EpisodeParts): Plan {
  const [direction] = question.takeAll(`${DIRECTIONS}|${EXTREMES}`);
  const asksSame = question.takeAny('same');
  if (asksSame) question.takeAll('all');
  const measures =
    question.isYesNo && !direction && !asksSame ? parts.measures : takeMeasures(question, parts, direction);
  const hasThan = question.takeAny('than');
  const asksWhy = question.has('why|cause');
  question.takeAll('compare|episode|count|how|why|who|where|happen|outcome|high|low|trend|finish|member');
  if (!question.isYesNo) question.takeAll('each');
  const isTested = question.isYesNo && !question.has('~or');
  const tests = isTested && !direction && !asksSame ? listConditions(parts) : [];
  const comparison = {
    selector: parts.selector,
    measures,
    direction,
    isTested,
    asksSame,
    asksWhy,
    hasThan,
    tests,
    presupposed: tests.length > 0 ? [] : listConditions(parts),
  };
  return {
    spansScenarios: !isRanked(parts.selector),
    run: (context) => compareEpisodes(context, comparison),
  };
}

/** "Is X worth making?", "Do I score more with X?", "Wins against losses". */
export function planEffect(question: Question, parts: EpisodeParts): Plan | undefined {
  const { conditions } = parts;
  const isByOutcome =
    conditions.includes(WON) &&
    conditions.includes(LOST) &&
    (parts.measures.length > 0 || parts.clauses.length > 0 || question.has('compare'));
  const isWorth = question.has('worth|should');
  if (!isWorth && !question.has(`compare|${DIRECTIONS}|with and not`)) return undefined;
  const isIntroduced = ({ token, isNegated }: Clause) =>
    isNegated ||
    [-1, -2].some((offset) => hasTag(question.getNeighbour(token, offset), 'with|when|where|if|episode'));
  const clause =
    parts.clauses.findLast(isIntroduced) ??
    parts.clauses.find(
      ({ kind, subjects }) =>
        kind === 'crafted' && subjects.length > 0 && (isWorth || parts.measures.length > 0),
    );
  if (!isByOutcome && !clause) return undefined;
  // "Fewer episodes without X" is a trend.
  if (!isByOutcome && !isWorth && question.has('trend')) return undefined;
  const [direction] = question.takeAll(DIRECTIONS);
  if (!isByOutcome)
    parts.clauses = parts.clauses.filter(
      (other) =>
        other.kind !== clause!.kind ||
        (other.subjects.length > 0 && other.subjects.join() !== clause!.subjects.join()),
    );
  const measures = takeMeasures(question, parts, direction);
  const isNegated = clause?.isNegated && !question.has('~with _* ~not');
  const split = isByOutcome
    ? [WON]
    : toEpisodeConditions({ ...clause!, isNegated: Boolean(isNegated) }).slice(0, 1);
  const isTested = question.isYesNo && !question.takeAny('or');
  question.takeAll('worth|future|compare|than|episode|mean|when|where|if|not|how|count|rate|often');
  const where = listConditions(parts).filter(({ field }) => field !== 'outcome');
  const item = listNames(question.tokens, 'type').find((name) => split[0]!.field === `crafted:${name}`);
  const comparison = {
    selector: parts.selector,
    where: [...where, FINISHED],
    split: split[0]!,
    measures,
    item,
    direction: isTested && !isWorth ? direction : undefined,
  };
  return { run: (context) => compareGroups(context, comparison) };
}
