// Which events a question is about: its clauses, its ticks, and the conditions on their episodes.
import type { EventKind } from '../../../memory/history/facts.ts';
import { equals, type Condition } from '../../../memory/query/contract.ts';
import { hasTag, listNames, type Question } from '../../../memory/query/question.ts';
import { takeClauses, takeComparisons, takeOutcomes, toEpisodeConditions, type Clause } from '../clauses.ts';

const NEAR_TICKS = 20;

/** "At tick 5", "around tick 5", "before tick 5". */
export function takeTicks(question: Question): { where: Condition[]; phrase: string } {
  const tokens = question.take('(near|before|after|since|until|by)? tick_number');
  if (!tokens) return { where: [], phrase: '' };
  const tick = tokens.at(-1)!.number!;
  const ranges = {
    near: [tick - NEAR_TICKS, tick + NEAR_TICKS],
    before: [0, tick - 1],
    'after|since': [tick + 1, Number.MAX_SAFE_INTEGER],
    'until|by': [0, tick],
    tick_number: [tick, tick],
  };
  const [, [first, last]] = Object.entries(ranges).find(([tags]) => hasTag(tokens[0], tags))!;
  const bounds = [
    { field: 'tick', op: '>=', value: first! },
    { field: 'tick', op: '<=', value: last! },
  ] as const;
  return {
    where:
      first === last
        ? [equals('tick', tick)]
        : bounds.filter(({ value }) => value > 0 && value < Number.MAX_SAFE_INTEGER),
    phrase: ` ${tokens.length > 1 ? tokens[0]!.text : 'at'} tick ${tick}`,
  };
}

/** The identifiers in the game's messages that are a type's name and a number. */
export function listInstances({ vocabulary }: Question, type: string): string[] {
  const names = vocabulary.list('word').map(({ name }) => name);
  return names.filter(
    (name) => /\d$/.test(name) && name.replace(/_?\d+$/, '').toLowerCase() === type.toLowerCase(),
  );
}

/** The clause that is asked about comes first. */
export function takeEventClauses(question: Question, isDanger: boolean): Clause[] {
  const isExplicit =
    isDanger ||
    question.has('deal|avoid') ||
    question.has('(worst|worse) hazard|hazard _{0,2} (worst|worse)');
  const [token] = question.tokens;
  const create = (kind: EventKind): Clause => ({
    kind,
    subjects: [],
    targets: [],
    isNegated: false,
    token: token!,
    hasVerb: true,
  });
  if (question.has('attempt _? is_target|is_target _? attempt') && !question.has('fail|action|which|why|say'))
    return [{ ...create('acted'), targets: listNames(question.takeAll('is_target'), 'object') }];
  const clauses = takeClauses(question);
  // A word of the game's own messages asks about its events.
  if (
    clauses.every(({ hasVerb }) => !hasVerb) &&
    question.has('in_event|who _* object|~in_event past me get') &&
    !question.has('(in_cause|who) (win|lose)')
  ) {
    const objects = listNames(question.takeAll('object'), 'object');
    return [{ ...create('event'), targets: [...objects, ...clauses.flatMap(({ subjects }) => subjects)] }];
  }
  if (clauses.length === 0 && question.take('act')) return [create('acted')];
  if (clauses.length === 0) return isExplicit && !question.has('avoid') ? [create('hurt')] : [];
  const isUsable = (it: Clause) =>
    it.hasVerb ||
    (it.kind === 'hurt' && (isExplicit || question.has('compare|worse|worst'))) ||
    (it.kind !== 'found' &&
      question.has('past|total') &&
      question.has('count|most|more|when|total') &&
      !question.has('there|place|area'));
  const primary = clauses.find((it) => isUsable(it) && !it.isNegated) ?? clauses.find(isUsable);
  if (!primary) return [];
  // In "X did more damage than Y", one clause has both names.
  const others = clauses.filter((other) => other !== primary);
  const isMerged = (other: Clause) =>
    other.kind === primary.kind &&
    other.isNegated === primary.isNegated &&
    primary.targets.length + other.targets.length === 0;
  primary.subjects = [
    ...new Set([...primary.subjects, ...others.filter(isMerged).flatMap(({ subjects }) => subjects)]),
  ];
  return [primary, ...others.filter((other) => !isMerged(other))];
}

/** Undefined if the question counts episodes and not events. */
export function takeEpisodeConditions(question: Question, others: Clause[]): Condition[] | undefined {
  const outcomes = takeOutcomes(question);
  const isIntroduced = ({ token }: (typeof outcomes)[0]) =>
    hasTag(question.getNeighbour(token, 1), 'episode') ||
    [-1, -2, -3, -4, -5].some((offset) => hasTag(question.getNeighbour(token, offset), 'in|when'));
  if (!outcomes.every(isIntroduced)) return undefined;
  return [
    ...outcomes.map(({ condition }) => condition),
    ...others.flatMap(toEpisodeConditions),
    ...takeComparisons(question),
  ];
}
