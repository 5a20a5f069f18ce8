// Separates the clause that asks from its background: the statements and motives around it.
// In "I lost 48 health in episode 2. Why?", the episode selects records and the rest is a premise to check.
import { hasTag, type Plan, type Token } from '../../memory/query/question.ts';

const CLAUSE_BOUNDARY =
  /(?<=[.!?;:])\s+|,\s+(?![^()]*\))(?!-?\d)|\s[-–—]\s|\s(?=(?:so|because|even though|although|but) (?:that |now )?(?:i|we|it|there|wh\w+|how)\b)/i;
const CONNECTIVE = '^(?:(?:so|but|yet|then|now|ok|okay) )*';
const OPEN_QUESTION = new RegExp(
  `${CONNECTIVE}(?!when (?!d[io]|wa|is|sh))(wh[aeioy]|how\\b|anything\\b)`,
  'i',
);
const CLOSED_QUESTION = new RegExp(
  `${CONNECTIVE}(is|are|was|were|do|does|did|can|could|should|have|has|any|list|tell|show|name)\\b`,
  'i',
);
/** A fragment that starts with one of these is no statement: it restricts the question. */
const ADVERBIAL =
  /^(and|or|with|without|except|besides|apart|other|only|not|in|over|after|before|\w+ing out)\b/i;
const NAME_TAGS = 'unknown|type|object|position|region|hidden';
const TIME_TAGS = 'tick_number|episode|ordinal|first|last';
const EFFECT_TAGS =
  'health|half|not|high|low|near|start|fall|rise|only|when|attempt|goal_word|work|later|at|move';
const MOTIVE_TAGS = `because|member|goal_word|compare|avoid|improve|finish|win|score|ticks|more|less|better|fail|not|hurt|die|survive|future|waste|if|need|safe|craft|action|health|lose|goal|high`;

export function splitBackground(text: string): { asked: string; statements: string[] } {
  const clauses = text.split(CLAUSE_BOUNDARY);
  const head = clauses.find((it) => OPEN_QUESTION.test(it)) ?? clauses.find((it) => CLOSED_QUESTION.test(it));
  const isAsked = (clause: string) =>
    head === undefined || clause === head || OPEN_QUESTION.test(clause) || ADVERBIAL.test(clause);
  return { asked: clauses.filter(isAsked).join(', '), statements: clauses.filter((it) => !isAsked(it)) };
}

const hasAny = (tokens: readonly Token[], tags: string) => tokens.some((token) => hasTag(token, tags));

export const asksCause = (tokens: readonly Token[]) => hasAny(tokens, 'why|cause');

function asksAdvice(tokens: readonly Token[]): boolean {
  return (
    hasAny(tokens, 'should|advice|future|need|avoid') ||
    (hasAny(tokens, 'where') && hasAny(tokens, 'go') && !hasAny(tokens, 'past')) ||
    (hasAny(tokens, 'modal|do') && hasAny(tokens, 'different|worth|better|improve'))
  );
}

/** The tokens that have one of `tags`, with the number of a selected episode. */
function selectTokens(tokens: readonly Token[], tags: string): Token[] {
  return tokens.filter(
    (token, index) =>
      (hasTag(token, tags) && !hasTag(token, 'last_time')) ||
      (hasTag(token, 'number') && hasTag(tokens[index - 1], 'episode') && tags.includes('episode')),
  );
}

/** Shorter forms of a question for a cause or for advice, each with less of its background than the last. */
export function listReductions(asked: readonly Token[], stated: readonly Token[]): Token[][] {
  const selecting = selectTokens(stated, `${NAME_TAGS}|${TIME_TAGS}`);
  if (asksCause(asked) || (hasAny(asked, 'die|hurt') && hasAny(asked, 'which') && !asksAdvice(asked))) {
    const hasSubject = asked.some((token) => !token.isOptional && !hasTag(token, 'why|happen'));
    const failure = hasAny(stated, 'fail|not') ? stated.filter((it) => hasTag(it, 'fail|action')) : [];
    return hasSubject
      ? [[...asked, ...selecting]]
      : [[...asked, ...stated], ...(hasAny(failure, 'fail') ? [[...asked, ...failure, ...selecting]] : [])];
  }
  if (!asksAdvice(asked)) return [];
  const backgrounds = [
    selecting,
    // A recipe or an order holds in every episode.
    selectTokens(stated, NAME_TAGS),
    ...(hasAny(stated, 'is_craftable') ? [selectTokens(stated, 'unknown|is_craftable')] : []),
    // With "instead", the background names what was tried, and not what is asked about.
    ...(hasAny(asked, 'different') && !hasAny(stated, 'is_craftable|word|region|position')
      ? [selectTokens(stated, 'unknown')]
      : []),
  ];
  return backgrounds.flatMap((background) => [asked, dropMotive(asked)].map((it) => [...it, ...background]));
}

/** "Which X should I skip next time to save time?" asks no more than "Which X should I skip?". */
function dropMotive(tokens: readonly Token[]): Token[] {
  const isMotive = (token: Token) =>
    token.isOptional || (hasTag(token, MOTIVE_TAGS) && !hasTag(token, 'type|object'));
  const start = tokens.findLastIndex((token) => !isMotive(token)) + 1;
  const end = tokens.findIndex((token, index) => index >= start && hasTag(token, 'to|if|future|because'));
  return tokens.slice(0, end < 0 ? undefined : end).filter((token) => !hasTag(token, 'future'));
}

/** An explanation of a named episode, tick or object need not repeat how the question describes the effect. */
export function dropEffect(tokens: readonly Token[], ignored: Token[]): Token[] {
  const used = tokens.filter((token) => !ignored.includes(token));
  const isExplained = asksCause(used) && hasAny(used, 'episode|tick_number|object');
  const isEffect = (token: Token) =>
    hasTag(token, EFFECT_TAGS) && !hasTag(token, `${NAME_TAGS}|${TIME_TAGS}`);
  return isExplained && ignored.every(isEffect) ? [] : ignored;
}

/** Each clause of a question for a cause as a yes-or-no question, about the episodes that any clause names. */
export function listPremises(clauses: readonly Token[][]): Token[][] {
  const auxiliary = { text: 'did', tags: new Set(['aux', 'past', 'yes_no']), entities: [], isOptional: true };
  const episodes = clauses.find((clause) => hasAny(clause, 'episode')) ?? [];
  // The answer about a failed action checks that it failed. Any other failure is a lost episode.
  const isAboutAction = (clause: Token[]) =>
    hasAny(clause, 'fail|unable') &&
    clauses.some((it) => hasAny(it, 'mistake|action|act|attempt|type|object|tick_number'));
  const toClaim = (token: Token) => (hasTag(token, 'fail') ? { ...token, tags: new Set(['lose']) } : token);
  return clauses
    .filter((clause) => !isAboutAction(clause))
    .map((clause) => [
      auxiliary,
      ...clause.filter((token) => !hasTag(token, 'why|cause|which')).map(toClaim),
      ...(hasAny(clause, 'episode') ? [] : selectTokens(episodes, TIME_TAGS)),
    ]);
}

/** Adds a caveat to the finding of `plan` if one of `premises` is answered with a no. */
export function checkPremises(plan: Plan, premises: readonly Plan[]): Plan {
  return {
    ...plan,
    async run(context) {
      const finding = await plan.run(context);
      for (const premise of finding.isEmpty ? [] : premises) {
        const { verdict, text } = await premise.run({ ...context, query: (query) => context.lookUp(query) });
        if (verdict === false)
          return { ...finding, caveat: `My records contradict its premise: ${text.split(/(?<=\.) /)[0]}` };
      }
      return finding;
    },
  };
}
