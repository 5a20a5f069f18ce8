// The selector, conditions and measures of a question about episodes.
import { equals, type Condition } from '../../../memory/query/contract.ts';
import { hasTag, type Question, type Token } from '../../../memory/query/question.ts';
import {
  getMeasureField,
  listFields,
  takeClauses,
  takeComparisons,
  takeEndings,
  takeHealthLoss,
  takeOutcomes,
  toEpisodeConditions,
  type Clause,
} from '../clauses.ts';
import { FINISHED, takeEpisodeSelector, WON, type EpisodeSelector } from '../episode-selector.ts';

export const DIRECTIONS = 'more|less|better|worse|improve|rise|fall';
export const EXTREMES = 'most|least|best|worst';

export interface EpisodeParts {
  selector: EpisodeSelector;
  /** Those that have no clause. */
  conditions: Condition[];
  /** The outcome in "every win" or "of my wins". */
  base: Condition[];
  clauses: Clause[];
  measures: string[];
  hasHead: boolean;
}

export function takeParts(question: Question): EpisodeParts {
  const selector = takeEpisodeSelector(question);
  const conditions = takeComparisons(question);
  takeHealthLoss(question);
  conditions.push(...takeEndings(question));
  const hasHead = question.has(
    '(which|count|any|rate|all|of|there) (all|of)? (win|lose|fail|partial|interrupted)? episode | ^ (number of?)? episode | count _? (win|lose) $',
  );
  if (
    question.has('fail') &&
    !question.has(
      'action|object|type|act|mistake|attempt|count fail|(most|least|more|less|not|any) fail|fail to',
    ) &&
    (hasHead || selector.references.length > 0)
  ) {
    question.takeAll('fail');
    conditions.push(equals('outcome', 'failure'));
  }
  if (question.has('ticks')) question.takeAll('survive');
  question.take('overcome (?<! better | lose) (?= ~episode | ~any | ~first | ~last)');
  if (question.has('who (win|lose)')) question.takeAll('win|lose');
  if (question.has('ticks|decisions')) question.takeAll('need|use|waste');
  if (question.has('~type')) question.takeAll('use');
  const base: Condition[] = [];
  for (const { token, condition } of takeOutcomes(question))
    ((hasTag(question.getNeighbour(token, -1), 'all|of') &&
      !hasTag(question.getNeighbour(token, -2), 'rate')) ||
    (hasTag(question.getNeighbour(token, -1), 'of') && hasTag(question.getNeighbour(token, 1), 'aux'))
      ? base
      : conditions
    ).push(condition);
  const measureTokens = question
    .listUnused()
    .filter(
      (token) =>
        hasTag(
          token,
          question.has('~episode') && !question.has('die|hazard|type')
            ? 'score|ticks|decisions|danger'
            : 'score|ticks|decisions',
        ) && !hasTag(token, 'when|time_limit'),
    );
  question.use(...measureTokens);
  const measures = [...new Set(measureTokens.map(getMeasureField))];
  return { selector, conditions, base, clauses: takeClauses(question), measures, hasHead };
}

/**
 * Whether the question measures `clause` itself, as "ticks to reach X" and "the score from X" do. Episodes record
 * no such figure, and that of the episodes that have the clause is no answer.
 */
export function isMeasuredApart(question: Question, clause: Clause, measures: readonly string[]): boolean {
  if (measures.length === 0 || clause.isNegated) return false;
  const previous = question.getNeighbour(clause.token, -1);
  if (clause.hasVerb)
    return hasTag(previous, 'to|until|before') && measures.some((it) => /ticks|decisions/.test(it));
  const isQualifier =
    hasTag(previous, 'with|have|and|or') || hasTag(question.getNeighbour(clause.token, 1), 'episode');
  return hasTag(previous, 'to|from') || (clause.kind === 'found' && !isQualifier);
}

export function listConditions({ base, conditions, clauses }: EpisodeParts): Condition[] {
  return [...base, ...conditions, ...clauses.flatMap(toEpisodeConditions)];
}

/** Unless a measure is named, the first clause that is not negated is one, and so no longer a condition. */
export function takeMeasures(question: Question, parts: EpisodeParts, operator?: Token): string[] {
  const getGap = ({ token }: Clause) =>
    operator ? Math.abs(question.tokens.indexOf(token) - question.tokens.indexOf(operator)) : 0;
  const [clause] = parts.clauses.filter(({ isNegated }) => !isNegated).sort((a, b) => getGap(a) - getGap(b));
  const isAccompaniment = clause && hasTag(question.getNeighbour(clause.token, -1), 'with|when');
  if (parts.measures.length > 0 || !clause || isAccompaniment) return parts.measures;
  parts.clauses = parts.clauses.filter((other) => other !== clause);
  if (clause.subjects.length === 0) question.takeAll('resource|hit');
  return listFields(clause);
}

/** Speed is that of wins, since a death ends an episode early too. */
export function listMeasuredConditions(
  question: Question,
  parts: EpisodeParts,
  measure: string,
): Condition[] {
  const where = listConditions(parts);
  if (where.some(({ field }) => field === 'outcome' || field.startsWith('died'))) return where;
  if (measure === 'ticks' && question.tokens.some((token) => hasTag(token, 'speed'))) return [...where, WON];
  return measure === 'score' || measure === 'ticks' ? [...where, FINISHED] : where;
}
