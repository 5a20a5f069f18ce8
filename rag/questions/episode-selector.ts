// The phrases that pick out episodes: "episode 3", "the last five runs", "since episode 4", "my best run".
import { plural } from '../../common/lists.ts';
import type { EpisodeRow } from '../../memory/history/episode-source.ts';
import { equals, type Condition, type Order } from '../../memory/query/contract.ts';
import { hasTag, type PlanContext, type Question, type Token } from '../../memory/query/question.ts';

export interface EpisodeReference {
  /** Such as "the last 3 wins". Absent for a number. */
  label?: string;
  where: Condition[];
  measure?: string;
  order?: Order;
  count: number;
  /** How many to skip, for "the third". */
  offset: number;
  /** The tokens on either side of the phrase. */
  previous?: Token;
  next?: Token;
}

export interface EpisodeSelector {
  references: EpisodeReference[];
  range: Condition[];
  /** Limits such as "after my first win". */
  bounds: { op: Condition['op']; reference: EpisodeReference }[];
}

export const WON = equals('outcome', 'success');
export const LOST = equals('outcome', ['failure', 'partial']);
export const FINISHED: Condition = { field: 'outcome', op: '!=', value: 'interrupted' };
const MAX_REFERENCED = 200;
const NOUN = '((win|lose) episode?|episode)';
const COMPARISON = 'compare|improve|rise|fall|better|worse|more|less|than';

export function takeEpisodeSelector(question: Question): EpisodeSelector {
  const range = takeRange(question);
  const total = question.find('(?<= all of?) number (?= episode)|(?<= of) definite (?= episode)')?.[0];
  if (total && total.number! <= question.latestEpisode) question.use(total);
  const all = question.find(
    '(?<! first|last|which|best|worst|most|least|than|above|below|at_least|at_most|in) number (?= episode $)',
  )?.[0];
  if (all?.number === question.latestEpisode && !question.isYesNo) question.use(all);
  const found: [Token, EpisodeReference][] = [];
  const add = (tokens: Token[], reference: Partial<EpisodeReference>, anchor = tokens[0]!) => {
    const [previous, next] = [
      question.getNeighbour(tokens[0]!, -1),
      question.getNeighbour(tokens.at(-1)!, 1),
    ];
    found.push([anchor, { where: [], count: 1, offset: 0, previous, next, ...reference }]);
  };
  const addNumber = (token: Token, tokens = [token]) =>
    add(tokens, { where: [equals('episode', token.number!)] }, token);

  let tokens: Token[] | undefined;
  const notQuantity = '(?! ticks | score | hurt | type | often | decisions)';
  const list = `(?<! of | in | ~last | ~first) number`;
  while ((tokens = question.take(`episode number ((and|or|compare|to|with){0,2} ${list} ${notQuantity})*`)))
    for (const token of tokens.filter(({ number }) => number !== undefined)) addNumber(token, tokens);
  const bare = found.length === 1 && question.find(`(?<= than in?) number ${notQuantity}`)?.[0];
  if (
    bare &&
    bare.number! <= question.latestEpisode &&
    !question.has('(score|hurt|type|fail) _? than number')
  ) {
    question.use(bare);
    addNumber(bare);
  }
  if ((tokens = question.take('current episode')))
    add(tokens, { where: [equals('episode', question.latestEpisode)] });

  for (const token of question.take('(best|worst|most|least) and (best|worst|most|least) (?= score)') ?? [])
    if (!hasTag(token, 'and')) add([token], readSelection([token]));
  const position = '(first|last|ordinal)';
  const rank = '(ticks (most|least)|(most|least|best|worst) score|best|worst)';
  for (const pattern of [`ordinal? number? ${rank} number?`, `${position} number?`]) {
    const nouns: Token[] = [];
    // In "my first and last runs" or "my first run and my last", one noun serves both.
    const sharing = `(?= (and|or|to|compare|than){1,2} (${position}|${rank}) number? ${NOUN})`;
    while (
      (tokens = question.take(`${pattern} ${sharing}`) ?? question.take(`${pattern} (?! win order) ${NOUN}`))
    ) {
      const following = question.tokens.slice(question.tokens.indexOf(tokens.at(-1)!));
      nouns.push(tokens.find(isNoun) ?? following.find(isNoun)!);
      add(tokens, readSelection(tokens, nouns.at(-1)!));
    }
    const elliptical = `(?<= (~and|~or|~to|~with|~compare|~than|~better) ~in?) ${pattern} (?= it? $)`;
    if (found.length === 1 && (tokens = question.take(elliptical)))
      add(tokens, readSelection(tokens, nouns[0]));
  }
  // "Which match was shorter, the first or the last?"
  if (
    found.length === 0 &&
    question.has('episode') &&
    (tokens = question.take(`${position} or ${position} (?= it? $)`))
  )
    for (const token of [tokens[0]!, tokens[2]!]) add([token], readSelection([token]));
  if (found.length === 0 && (tokens = question.take('last_time (?! me | type)')))
    add(tokens, readSelection(tokens));
  // As in "an episode where".
  question.take('(?<= ~episode | ~win | ~lose) (where|when) (?= me|not|type|in_cause)');
  if (found.length > 1) question.takeAll('between|or');
  found.sort(([a], [b]) => question.tokens.indexOf(a) - question.tokens.indexOf(b));
  const operators = {
    after: getAfterOperator(question),
    since: getSinceOperator(question),
    before: '<',
    until: '<=',
  } as const;
  const selector: EpisodeSelector = { references: [], range, bounds: [] };
  for (const [, reference] of found) {
    const { previous } = reference;
    const op =
      hasTag(previous, 'next') || !question.listUnused().includes(previous!)
        ? undefined
        : Object.entries(operators).find(([tag]) => hasTag(previous, tag))?.[1];
    if (op) question.use(previous!);
    if (op) selector.bounds.push({ op, reference });
    else selector.references.push(reference);
  }
  return selector;
}

/** A trend since an episode starts with it. Whatever else happened since it came later. */
function getSinceOperator(question: Question): Condition['op'] {
  return question.has(`trend|${COMPARISON}`) ? '>=' : '>';
}

/** "Did it improve after episode 1?" compares with that episode. */
function getAfterOperator(question: Question): Condition['op'] {
  return question.isYesNo && question.has('improve|rise|fall|change|me get _? (better|worse|more|less)')
    ? '>='
    : '>';
}

const isNoun = (token: Token) => hasTag(token, 'episode|win|lose');

function takeRange(question: Question): Condition[] {
  const range: Condition[] = [];
  const bound = (op: Condition['op'], { number }: Token) =>
    range.push({ field: 'episode', op, value: number! });
  const span =
    !question.has(
      `(${COMPARISON}) _* (between|from) episode number | (between|from) episode number _* (${COMPARISON})`,
    ) &&
    question.take('between episode number and episode? number | episode number (to|until) episode? number');
  if (span) {
    const [from, to] = span.filter(({ number }) => number !== undefined);
    bound('>=', from!);
    bound('<=', to!);
    return range;
  }
  const since = question.take('since episode number');
  if (since) bound(getSinceOperator(question), since[2]!);
  const patterns = {
    '>=': 'episode number (onward | in $ | (and|or) later) | from episode number in (?= aux | which | count)',
    '>': 'after episode number',
    '<': 'before episode number',
    '<=': '(until|at_most) episode number',
    '!=': 'except in? episode number',
  };
  for (const [op, pattern] of Object.entries(patterns)) {
    const token = question.take(pattern)?.find(({ number }) => number !== undefined);
    if (token) bound(op === '>' ? getAfterOperator(question) : (op as Condition['op']), token);
  }
  return range;
}

function readSelection(tokens: Token[], noun?: Token): Partial<EpisodeReference> {
  const has = (tags: string) => tokens.some((token) => hasTag(token, tags));
  const count = Math.min(tokens.find((it) => hasTag(it, 'number'))?.number ?? 1, MAX_REFERENCED);
  const offset = Math.min(tokens.find((it) => hasTag(it, 'ordinal'))?.number ?? 1, MAX_REFERENCED) - 1;
  const isWin = hasTag(noun, 'win') || has('speed');
  const where = isWin ? [WON] : hasTag(noun, 'lose') ? [LOST] : [];
  const name = isWin ? 'win' : hasTag(noun, 'lose') ? 'lost episode' : 'episode';
  const describe = (adjective: string) =>
    `the ${offset > 0 ? `${formatOrdinal(offset + 1)} ` : ''}${adjective}${count > 1 ? plural(count, name) : name}`;
  if (!has('best|worst|most|least')) {
    const isLast = has('last');
    const label = describe(isLast ? 'last ' : offset > 0 ? '' : 'first ');
    return { label, where, count, offset, order: isLast ? 'highest' : 'lowest' };
  }
  const measure = has('ticks') ? 'ticks' : 'score';
  const order = has('best|most') ? 'highest' : 'lowest';
  const adjectives =
    measure === 'score' ? ['best ', 'worst '] : ['longest ', isWin ? 'fastest ' : 'shortest '];
  const label = describe(adjectives[Number(order === 'lowest')]!);
  return { label, where: where.length > 0 ? where : [FINISHED], count, offset, measure, order };
}

export function formatOrdinal(number: number): string {
  const suffixes: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };
  return `${number}${suffixes[new Intl.PluralRules('en', { type: 'ordinal' }).select(number)]}`;
}

export async function resolveReference(
  context: PlanContext,
  { where, measure, order, count, offset }: EpisodeReference,
  conditions: readonly Condition[] = [],
): Promise<EpisodeRow[]> {
  const query = { from: 'episodes', where: [...where, ...conditions], measure, order, count: offset + count };
  return (await context.query<EpisodeRow>(query)).rows.slice(offset);
}

/** The selector as conditions, and as a phrase such as " in episode 3". Undefined if it names no episode. */
export async function resolveSelector(
  context: PlanContext,
  { references, range: numbered, bounds }: EpisodeSelector,
): Promise<{ where: Condition[]; phrase: string } | undefined> {
  const range = [...numbered];
  for (const { op, reference } of bounds) {
    const episodes = (await resolveReference(context, reference)).map(({ episode }) => episode);
    if (episodes.length === 0) return undefined;
    range.push({
      field: 'episode',
      op,
      value: op === '>' || op === '<=' ? Math.max(...episodes) : Math.min(...episodes),
    });
  }
  const rangePhrase = range.map(({ op, value }) => ` ${RANGE_WORDS[op]} episode ${String(value)}`).join('');
  if (references.length === 0) return { where: range, phrase: rangePhrase };
  const episodes: number[] = [];
  for (const reference of references)
    episodes.push(...(await resolveReference(context, reference, range)).map(({ episode }) => episode));
  if (episodes.length === 0) return undefined;
  const label = references.length === 1 && references[0]!.label ? ` (${references[0]!.label})` : '';
  return { where: [equals('episode', episodes)], phrase: ` in ${formatEpisodes(episodes)}${label}` };
}

const RANGE_WORDS: Record<string, string> = {
  '>=': 'from',
  '>': 'after',
  '<': 'before',
  '<=': 'up to',
  '!=': 'outside',
};
const listFormat = new Intl.ListFormat('en-GB');

export function formatList(items: readonly (string | number)[]): string {
  return listFormat.format(items.map(String));
}

/** `count` may exceed the length of `episodes`, which are then the latest. */
export function formatEpisodes(episodes: readonly number[], count = episodes.length): string {
  const list = `episode${count === 1 ? '' : 's'} ${formatList(episodes.toSorted((a, b) => a - b))}`;
  return count > episodes.length ? `${list}, and ${count - episodes.length} earlier ones` : list;
}

/** Whether the selector ranks by a measure, which cannot be compared between scenarios. */
export function isRanked({ references }: EpisodeSelector): boolean {
  return references.some(({ measure }) => measure !== undefined);
}

/** As in "the last episode in which I won", where the clause picks the episode. */
export function hasRelativeClause({ label, measure, previous, next }: EpisodeReference): boolean {
  return (
    label !== undefined &&
    !measure &&
    !hasTag(previous, 'in|of|after|before') &&
    hasTag(next, 'in|where|when|with|me')
  );
}

export function hasSelection({ references, range, bounds }: EpisodeSelector): boolean {
  return references.length + range.length + bounds.length > 0;
}

export const NO_SUCH_EPISODE = { text: 'I have no such episode in memory.', evidence: [], isEmpty: true };
