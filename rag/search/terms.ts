import type { KeywordIndex } from './keyword-index.ts';
import {
  ARTICLES,
  VERB_PREDECESSORS,
  INTENT_RULES,
  STOP_WORDS,
  PREPOSITIONS,
  SYNONYMS,
  type IntentRule,
} from './intents.ts';
import { stemWord, extractTerms, splitWords } from '../../common/words.ts';

/** A question's words, classified by whether the passages have them. */
export interface ParsedQuery {
  /** Terms that name entities in the world. */
  entityTerms: Set<string>;
  /** Other terms that some passage has. */
  terms: Set<string>;
  /** With the terms that raised each. */
  intents: Map<IntentRule, string[]>;
  /** Words that no passage has. */
  unknown: string[];
  /** Those of them that seem to name something, which then is not in memory. */
  unknownEntities: string[];
  /** Words of the question that were taken to mean others. */
  corrections: [asked: string, taken: string][];
}

const INTENT_BY_TERM = new Map(
  INTENT_RULES.flatMap((intent) => extractTerms(intent.words).map((term) => [term, intent] as const)),
);
const MIN_NEAR_MATCH_LENGTH = 4;

/** `synonyms` maps unknown words to known ones that mean the same. */
export function parseQuery(
  question: string,
  indexes: readonly KeywordIndex[],
  synonyms = new Map<string, string>(),
): ParsedQuery {
  const query: ParsedQuery = {
    entityTerms: new Set(),
    terms: new Set(),
    intents: new Map(),
    unknown: [],
    unknownEntities: [],
    corrections: [],
  };
  const isEntity = (term: string) => indexes.some((index) => index.findAbout(term).size > 0);
  const isKnown = (term: string) => indexes.some((index) => index.findMentioning(term).size > 0);
  const isEnglish = (term: string) => INTENT_BY_TERM.has(term) || STOP_WORDS.has(term) || SYNONYMS.has(term);
  const written = splitWords(question);
  const words = written.map((word) =>
    isKnown(stemWord(word)) || isEnglish(stemWord(word))
      ? word
      : (synonyms.get(word) ?? findNearMatch(word, indexes) ?? word),
  );
  const terms = words.map((word) => stemWord(word));

  terms.forEach((asked, i) => {
    const word = words[i]!;
    if (word !== written[i]) query.corrections.push([written[i]!, word]);
    const term = isKnown(asked) ? asked : (SYNONYMS.get(asked) ?? asked);
    // "What makes me ..." is not about making, nor "point me to ..." about the score.
    if ((term === 'make' || term === 'point') && words[i + 1] === 'me') return;
    const intent = INTENT_BY_TERM.get(term);
    if (intent) query.intents.set(intent, [...(query.intents.get(intent) ?? []), term]);
    if (isEntity(term) && !ARTICLES.has(word) && !VERB_PREDECESSORS.has(word) && !PREPOSITIONS.has(word)) {
      query.entityTerms.add(term);
    } else if (intent || STOP_WORDS.has(term)) return;
    else if (isKnown(term)) query.terms.add(term);
    else if (!/ly$|^\d+$|^[a-z]$/.test(word)) {
      query.unknown.push(word);
      const isVerb =
        VERB_PREDECESSORS.has(words[i - 1] ?? 'i') && !/^(that|what|me)$/.test(words[i - 1] ?? '');
      const isInflected = /(ed|ing|est)$/.test(word) && !ARTICLES.has(words[i - 1] ?? '');
      // As in "ripe X", "a heap of X" and "a reliable spot for X".
      const [next = '', afterNext = ''] = terms.slice(i + 1);
      const describesEntity =
        isEntity(next) ||
        (next === 'of' && terms.slice(i + 2, i + 4).some(isEntity)) ||
        (INTENT_BY_TERM.has(next) && PREPOSITIONS.has(afterNext) && terms.some(isEntity));
      if (!isVerb && !isInflected && !describesEntity) query.unknownEntities.push(word);
    }
  });
  const exclusive = [...query.intents].filter(([intent]) => intent.isExclusive);
  // "Low on X" is about X.
  if (exclusive.length > 0 && query.entityTerms.size === 0) query.intents = new Map(exclusive);
  else for (const [intent] of exclusive) query.intents.delete(intent);
  if (
    query.intents.size + query.entityTerms.size === 0 &&
    [...query.terms].every((term) => /^\d+$/.test(term)) &&
    words.length > 1
  )
    query.terms.clear();
  return query;
}

/** An entity whose name differs by a typo, an adjective's ending, or the start of a compound. */
function findNearMatch(word: string, indexes: readonly KeywordIndex[]): string | undefined {
  if (word.length < MIN_NEAR_MATCH_LENGTH) return undefined;
  const singular = word.replace(/s$/, '');
  for (const { entityTerms } of indexes) {
    for (const entity of entityTerms) {
      if (stemWord(entity) === word.replace(/(y|en)$/, '')) return entity;
      const [short, long] = entity.length < singular.length ? [entity, singular] : [singular, entity];
      if (short.length < MIN_NEAR_MATCH_LENGTH) continue;
      if (long.endsWith(short) && long.length - short.length >= MIN_NEAR_MATCH_LENGTH) return entity;
      if (long.length > MIN_NEAR_MATCH_LENGTH && isTypo(short, long)) return entity;
    }
  }
  return undefined;
}

/** One letter left out, or two swapped. A changed letter is too often another word. */
function isTypo(short: string, long: string): boolean {
  let at = 0;
  while (at < short.length && short[at] === long[at]) at++;
  if (at === 0) return false;
  const rest = long.slice(at + 1);
  return short.slice(at) === rest || short.slice(at) === rest.slice(0, 1) + long[at] + rest.slice(1);
}
