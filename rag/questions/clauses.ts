// What a question says happened: "crafted X", "without X", "a score above 90", "won".
import type { EventKind } from '../../memory/history/facts.ts';
import { createMatcher } from '../../memory/query/conditions.ts';
import { equals, type Condition, type Operator } from '../../memory/query/contract.ts';
import { hasTag, listNames, type Question, type Token } from '../../memory/query/question.ts';
import { LOST, WON } from './episode-selector.ts';

/** A verb with the names that belong to it. */
export interface Clause {
  kind: EventKind;
  /** Types and items or, for `failed`, `acted` and `event`, the names of actions and events. */
  subjects: string[];
  /** What an action was aimed at, or what an event's text names. */
  targets: string[];
  isNegated: boolean;
  /** Its first token. */
  token: Token;
  hasVerb: boolean;
}

const KIND_BY_TAG = {
  hurt: 'hurt',
  die: 'died',
  heal: 'healed',
  collect: 'collected',
  craft: 'crafted',
  see: 'found',
  event: 'event',
  action: 'acted',
} as const;
const VERBS = Object.keys(KIND_BY_TAG).join('|');
const TRAITS: Partial<Record<EventKind, string>> = {
  hurt: 'is_hazard',
  died: 'is_hazard',
  crafted: 'is_craftable',
  collected: 'is_collected|is_resource|is_needed',
};
const NEGATION_REACH = 3;

function getKind(verb: Token): EventKind {
  return Object.entries(KIND_BY_TAG).find(([tag]) => verb.tags.has(tag))![1];
}

/** What is usually said of a type when the verb is left out. */
function getDefaultKind(noun: Token): EventKind {
  return (['crafted', 'hurt', 'collected'] as const).find((kind) => hasTag(noun, TRAITS[kind]!)) ?? 'found';
}

/** Takes the `not` that governs `token`, if there is one. */
export function takeNegation(question: Question, token: Token): boolean {
  const unused = question.listUnused();
  if (hasTag(token, 'collect|craft') && question.take('fail to (?= ~collect | ~craft)')) return true;
  for (let offset = 1; offset <= NEGATION_REACH; offset++) {
    const other = question.getNeighbour(token, -offset);
    if (other && hasTag(other, 'not') && unused.includes(other)) {
      question.use(other);
      return true;
    }
    if (
      !other?.isOptional &&
      !hasTag(other, 'use|finish|member|need|lose') &&
      !(hasTag(token, 'fail') && hasTag(other, 'action|attempt'))
    )
      break;
  }
  return false;
}

/** "Lose health" is damage, and not a defeat. */
export function takeHealthLoss(question: Question): void {
  if (!question.has('health') || question.has('heal') || !question.has('lose|deal|get|hurt|fall')) return;
  question.takeAll('lose|fall');
}

export function takeClauses(question: Question): Clause[] {
  // One also makes decisions and mistakes.
  if (
    question.has('~decisions|~fail|~hurt|~event') &&
    !question.has('~is_craftable|craft category|fail to craft')
  )
    question.use(...question.listUnused().filter(({ text }) => /^ma(ke|de|king)$/.test(text)));
  const isLoss =
    question.has('health') && !question.has('heal|low') && question.has('~lose|~deal|~get|~hurt|~fall');
  const failure = takeFailure(question);
  if (failure) return [failure];
  const clauses: Clause[] = [];
  const verbs = question
    .listUnused()
    .filter(
      (token) =>
        (hasTag(token, VERBS) && !hasTag(token, 'type|object')) || (isLoss && hasTag(token, 'health')),
    );
  for (const token of verbs) {
    const kind = hasTag(token, VERBS) ? getKind(token) : 'hurt';
    const isNegated = takeNegation(question, token);
    const subjects =
      kind === 'event' ? listNames([token], 'event') : kind === 'acted' ? listNames([token], 'action') : [];
    const previous = clauses.at(-1);
    const isAlternative = hasTag(question.getNeighbour(token, -1), 'or');
    const isHarmPair = isAlternative && [kind, previous?.kind].every((it) => it === 'hurt' || it === 'died');
    // As in "send a message", where the action's name includes the event's.
    const isInName =
      previous?.kind === 'acted' && subjects.some((name) => previous.subjects.join().includes(name));
    question.use(token);
    // In "die from falling in X", the contact is the cause of the death.
    if (previous?.kind === 'died' && hasTag(token, 'touch') && !isAlternative && !isNegated) continue;
    if (isHarmPair) question.use(question.getNeighbour(token, -1)!);
    if (isHarmPair) previous!.kind = 'hurt';
    else if (
      kind === 'acted' &&
      previous?.kind === 'event' &&
      subjects.join().includes(previous.subjects[0]!)
    )
      Object.assign(previous, question.has('in_event') ? {} : { kind, subjects });
    else if (
      !isInName &&
      (previous?.kind !== kind || isNegated || subjects.join() !== previous.subjects.join())
    )
      clauses.push({ kind, subjects, targets: [], isNegated, token, hasVerb: true });
  }
  if (clauses.some(({ kind }) => kind === 'healed')) question.takeAll('health');
  for (const noun of question.listUnused().filter((token) => hasTag(token, 'type|object')))
    addNoun(question, clauses, noun);
  // "Find" adds nothing beside another verb, unless it has a name of its own.
  const kept = clauses.filter((it) => it.kind !== 'found' || it.subjects.length > 0 || clauses.length === 1);
  return kept.sort((a, b) => question.tokens.indexOf(a.token) - question.tokens.indexOf(b.token));
}

function addNoun(question: Question, clauses: Clause[], noun: Token): void {
  const getGap = ({ token }: Clause) =>
    Math.abs(question.tokens.indexOf(token) - question.tokens.indexOf(noun));
  const verbs = clauses.filter(({ hasVerb }) => hasVerb).sort((a, b) => getGap(a) - getGap(b));
  const previous = question.getNeighbour(noun, -1);
  const isAccompaniment =
    (hasTag(previous, 'with|not|have') && !hasTag(question.getNeighbour(noun, -2), VERBS)) ||
    // "The X run" is an episode with X.
    (hasTag(noun, 'is_craftable') && hasTag(question.getNeighbour(noun, 1), 'episode'));
  const clause =
    verbs.find(
      ({ kind }) => hasTag(noun, TRAITS[kind] ?? 'none') && !(kind === 'collected' && isAccompaniment),
    ) ??
    (isAccompaniment && getDefaultKind(noun) !== 'found'
      ? undefined
      : (verbs.find((it) => it.subjects.length === 0 || /acted|event|found/.test(it.kind)) ?? verbs[0]));
  // A pickup records the type of its item, and the action records the object.
  if (clause?.kind === 'collected' && hasTag(noun, 'is_target') && !hasTag(noun, 'type'))
    clause.kind = 'acted';
  const isTarget = clause?.kind === 'acted' || clause?.kind === 'event';
  // Events name the type of what was found, collected or hit, and not the object.
  if (!isTarget && !hasTag(noun, 'type')) return;
  question.use(noun);
  if (hasTag(previous, 'or') && clause && (isTarget ? clause.targets : clause.subjects).length > 0)
    question.use(previous!);
  const isNegated = takeNegation(question, noun);
  const names = listNames([noun], 'type', 'object');
  if (!clause) {
    const kind = getDefaultKind(noun);
    const sibling = hasTag(previous, 'or|and|than|compare') && !isNegated ? clauses.at(-1) : undefined;
    if (sibling?.kind !== kind)
      return void clauses.push({
        kind,
        subjects: names,
        targets: [],
        isNegated,
        token: noun,
        hasVerb: false,
      });
    if (hasTag(previous, 'or')) question.use(previous!);
    sibling.subjects.push(...names);
  } else if (isNegated && !clause.isNegated && clause.subjects.length > 0 && !isTarget)
    clauses.push({ ...clause, subjects: names, isNegated, token: noun });
  else {
    (isTarget ? clause.targets : clause.subjects).push(...names);
    clause.isNegated ||= isNegated;
  }
}

/** In a question about failure, every other verb names the action that failed. */
function takeFailure(question: Question): Clause | undefined {
  if (
    question.has('episode') &&
    question.has('fail to (collect|craft)') &&
    !question.has('why|count fail|often')
  )
    return undefined;
  const lack =
    question.has('attempt|fail') && question.has('action|is_craftable') ? question.take('lack') : undefined;
  const cannot =
    question.has('why') && question.has('action|object|is_craftable') && !question.has('win|episode')
      ? question.take('not')
      : undefined;
  const refusal =
    question.has('why|say|happen') &&
    question.has('action|is_target') &&
    !question.has('fail') &&
    question.take('attempt (?<! episode)');
  const [token] = [...question.takeAll('fail'), ...(cannot ?? []), ...(lack ?? []), ...(refusal || [])];
  if (!token) return undefined;
  const isNegated = !cannot && takeNegation(question, token);
  question.takeAll('attempt|act|work');
  question.take('(?<= ~fail _{0,3}) craft');
  if (cannot)
    question.use(
      ...question.listUnused().filter((it) => hasTag(it, 'goal_word') && !hasTag(it, 'type|object|action')),
    );
  const nouns = question.takeAll('type|object');
  // Beside an object's name, its type adds no other target.
  const types = nouns.flatMap(({ entities }) => entities.map(({ type }) => type));
  const targets = listNames(nouns, 'type', 'object').filter((name) => !types.includes(name));
  const subjects = listNames(question.takeAll('action'), 'action');
  return { kind: 'failed', subjects, targets, isNegated, token, hasVerb: true };
}

/** The numeric fields of an episode that count a clause's events. */
export function listFields({ kind, subjects, targets }: Clause): string[] {
  const names = targets.length > 0 ? targets : subjects;
  if (names.length === 0) return [kind === 'hurt' ? 'damage' : kind];
  return [...new Set(names)].map((name) => `${kind}:${name}`);
}

export function toEpisodeConditions(clause: Clause): Condition[] {
  return listFields(clause).map((field) => ({ field, op: clause.isNegated ? '=' : '>', value: 0 }));
}

/** The field that a measure word or a type stands for. */
export function getMeasureField(token: Token): string {
  if (hasTag(token, 'type') && !hasTag(token, 'score'))
    return `${getDefaultKind(token)}:${listNames([token], 'type')[0]}`;
  if (hasTag(token, 'hurt|health|danger')) return 'damage';
  return hasTag(token, 'fail')
    ? 'failed'
    : ['ticks', 'decisions', 'score'].find((tag) => token.tags.has(tag))!;
}

const OPPOSITES: Record<string, Operator> = { '<': '>=', '<=': '>', '>': '<=', '>=': '<', '=': '!=' };

/** Such as "scored above 90", "in under 1,000 ticks" or "10 or more X". */
export function takeComparisons(question: Question): Condition[] {
  const measure = '(score|ticks|decisions|hurt (?<! hit)|health|fail|type)';
  const unit = `${measure} (?! _? (most|least))`;
  const relation = `((more|less|better|worse) ${measure}? than | above | below | at_least | at_most)`;
  const verb = '(collect|craft|lose)?';
  const patterns = [
    `${verb} (${measure} (of|aux|in)?)? ${relation} number ${unit} (?: of (hurt|type))?`,
    `${measure} (of|aux|in)? ${relation} number often?`,
    `${verb} (${measure} (of|aux)?)? number ${measure}? or (more|less|better|worse|above|below) ${measure}?`,
    `(score|ticks|hurt) (of|aux)? number (?! episode) (score|ticks)?`,
    `(?<= ~get | ~in | ~with | ~have) number (?<! it) (score|ticks|hurt)`,
    `(lose | (?<= ~deal ~me?)) number (?<! it) health`,
  ];
  const conditions: Condition[] = [];
  for (const pattern of patterns) {
    for (let tokens; (tokens = question.find(pattern));) {
      const has = (tags: string) => tokens!.some((token) => hasTag(token, tags));
      const measured = tokens.findLast((token) =>
        hasTag(token, 'score|ticks|decisions|hurt|health|fail|type'),
      );
      if (!measured) break;
      question.use(...tokens);
      const field = getMeasureField(measured);
      const isAbove = has('more|above|at_least') || has(field === 'score' ? 'better' : 'worse');
      const sign = isAbove ? '>' : has('less|below|at_most|better|worse') ? '<' : '';
      const op = `${sign}${!sign || has('or|at_least|at_most|within') ? '=' : ''}` as Operator;
      const value = tokens.find(({ number }) => number !== undefined)!.number!;
      conditions.push({ field, op: takeNegation(question, tokens[0]!) ? OPPOSITES[op]! : op, value });
    }
  }
  return conditions;
}

const OUTCOME_CONDITIONS = {
  timeout: equals('cause', 'time'),
  partial: equals('outcome', 'partial'),
  interrupted: equals('outcome', 'interrupted'),
  win: WON,
  finish: WON,
  lose: LOST,
  survive: { field: 'cause', op: '!=', value: 'death' },
} satisfies Record<string, Condition>;

export function negate(condition: Condition): Condition {
  return { ...condition, op: condition.op === '!=' ? '=' : OPPOSITES[condition.op]! };
}

/** Who won, by the game's own words for an ending: "NAME won", "NAME did not win", "I beat NAME". */
export function takeEndings(question: Question): Condition[] {
  const conditions: Condition[] = [];
  const side = '(in_cause (?<! type|object))';
  if (question.take(`(?<= ~me (aux|to)?) overcome ${side}`)) conditions.push(WON);
  const pattern = `${side} (area? (aux|not|to)* (win|lose|overcome) (compare? (me|${side}))?)?`;
  for (let tokens; (tokens = question.take(pattern));) {
    const has = (tags: string) => tokens!.some((token) => hasTag(token, tags));
    const hasWords = (value: string) => createMatcher({ field: 'detail', op: 'has', value });
    const isNamed = hasWords(tokens[0]!.text);
    const endings = [...question.vocabulary.endings];
    const [isWon, isLost] = [hasWords('won'), hasWords('lost')];
    const isWinner = has('win|overcome');
    const matching = endings.filter((ending) =>
      tokens!.length === 1 ? isNamed(ending) : isNamed(ending) === isWinner ? isWon(ending) : isLost(ending),
    );
    conditions.push({ field: 'detail', op: has('not') ? '!=' : '=', value: matching });
  }
  return conditions;
}

/** Each outcome word with its condition. */
export function takeOutcomes(question: Question): { token: Token; condition: Condition }[] {
  // "Finish without damage" says nothing of winning, and "a partial success" is no win.
  if (question.has('finish (not|with)')) question.takeAll('finish');
  question.take('(?<= partial) win');
  return Object.entries(OUTCOME_CONDITIONS).flatMap(([tag, condition]) =>
    question
      .takeAll(tag)
      .map((token) => ({ token, condition: takeNegation(question, token) ? negate(condition) : condition })),
  );
}
