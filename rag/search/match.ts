// Whether a passage honours every constraint in a question. A search cannot count, negate or rank.
import { extractTerms, splitWords } from '../../common/words.ts';
import { hasTag, listNames, type Token } from '../../memory/query/question.ts';
import { describePassage, type Passage, type PassageKind } from '../passages.ts';
import { tokenizePlainText } from '../questions/tokenizer.ts';

const PLACE_TAGS = 'where|place|area|see';
const HARM_TAGS = `${PLACE_TAGS}|hurt|die|danger|hazard|avoid|health|lose|or|why`;
const RECIPE_TAGS = 'craft|recipe|ingredient|need|station|where|purpose|use';
const HEALTH_TAGS = 'health|low|heal|survive|when|if|hurt|advice';
const LESSON_TAGS = 'advice|outcome|episode|win|lose|why';
/** The lexicon tags that a passage of each kind is an answer to. */
const TAGS_BY_KIND: Record<PassageKind, string> = {
  found: `${PLACE_TAGS}|collect|hazard`,
  collected: `${PLACE_TAGS}|collect`,
  crafted: RECIPE_TAGS,
  recipe: RECIPE_TAGS,
  hurt: HARM_TAGS,
  died: `${HARM_TAGS}|${HEALTH_TAGS}`,
  healed: HEALTH_TAGS,
  survived: HEALTH_TAGS,
  failed: 'fail|why|unable',
  event: 'who|say',
  note: `who|say|advice|${PLACE_TAGS}`,
  lesson: LESSON_TAGS,
  best: `${LESSON_TAGS}|best|score`,
  strategy: `${LESSON_TAGS}|order|avoid`,
};
const COMMON_TAGS = 'how|happen|it|when';

/** The words of `question` that `passage` neither contains nor answers by its kind. */
export function listIgnoredWords(
  question: string,
  passage: Passage,
  corrections: ReadonlyMap<string, string>,
): string[] {
  const terms = new Set(extractTerms(`${passage.subject} ${describePassage(passage)}`));
  const isInText = (text: string) =>
    extractTerms(corrections.get(text) ?? text).every((term) => terms.has(term));
  const tags = `${COMMON_TAGS}|${TAGS_BY_KIND[passage.kind]}${passage.message?.includes('(x=') ? '|where' : ''}`;
  const joined = [...terms].join('');
  return tokenizePlainText(question)
    .filter((token) => !token.isOptional && !hasTag(token, tags) && !isInText(token.text))
    .filter(
      (token, index, all) =>
        !isIdentifierPart(token.text, all[index - 1]?.text, all[index + 1]?.text, joined),
    )
    .map(({ text }) => text);
}

/** The words of the type that `tokens` name, if any sighting of it honours all the other tokens. */
export function findSoleSubject(tokens: readonly Token[]): string | undefined {
  const constraints = tokens.filter((token) => !token.isOptional && !hasTag(token, `${PLACE_TAGS}|collect`));
  const names = listNames(constraints, 'type');
  return constraints.length === 1 && names.length === 1 ? splitWords(names[0]!).join(' ') : undefined;
}

/** The tokenizer splits "gem7" in two, and a passage's terms do not. */
function isIdentifierPart(text: string, previous = '', next = '', joinedTerms: string): boolean {
  return /^\d/.test(text)
    ? previous !== '' && joinedTerms.includes(previous + text)
    : /^\d/.test(next) && joinedTerms.includes(text + next);
}
