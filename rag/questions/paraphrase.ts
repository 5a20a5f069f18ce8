// Decides by embeddings what an unknown word does in a question: it stands for a known sense, adds nothing, or constrains.
import { mean, rankBy } from '../../common/lists.ts';
import { hasTag } from '../../memory/query/question.ts';
import { splitName } from '../../memory/query/vocabulary.ts';
import { dot, type Role } from '../vectors/contracts.ts';
import type { VectorSearch } from '../vectors/vector-search.ts';
import { splitBackground } from './background.ts';
import type { Reading } from './parser.ts';

interface Sense {
  /** The first word replaces an unknown one. */
  words: string;
  /** If the question names types, one of them must have one of these tags. */
  traits?: string;
}

const VERB_SENSES: Sense[] = [
  { words: 'collected gathered harvested picked dug excavated obtained', traits: 'is_collected|is_resource' },
  { words: 'crafted made making built manufactured processed cooked melted', traits: 'is_craftable' },
  { words: 'hurt injured damaged wounded bitten', traits: 'is_hazard' },
  { words: 'killed died slain perished', traits: 'is_hazard' },
  { words: 'won succeeded victory triumphed' },
  { words: 'failed rejected unsuccessful' },
  { words: 'avoid dodge evade' },
  { words: 'improved progressed better' },
];
const NOUN_SENSES: Sense[] = [
  { words: 'episode game session round attempt match' },
  { words: 'score points rating' },
  { words: 'duration time ticks' },
  { words: 'coordinates location position' },
  { words: 'hazard threat danger' },
  { words: 'victory success win' },
  { words: 'ingredients materials components' },
];
/** The word after one of these is taken for a noun. */
const BEFORE_NOUN =
  /^(a|an|the|my|our|each|every|any|which|many|of|first|last|\w+est|best|worst|average|typical|total)$/;

/** What players often ask about and memory does not record. A word that is closest to one of these is a constraint. */
const UNRECORDED =
  `sold bought traded ate dropped threw discarded stored destroyed repaired upgraded sharpened painted
  stole gave planted opened slept talked heard quit paused jumped swam sprinted teleported respawned cheated shipped hid stuck poisoned colour weight price size
  temperature weather speed age sound mood rank accuracy stamina ammunition money quest spell weapon night seconds`.split(
    /\s+/,
  );

/** In standard deviations above the mean of all prototypes. A named type that suits the sense lowers it. */
const MIN_DEVIATIONS = { alone: 2.7, withType: 1.8 };
/** A sense is scored by this many of its words, since a single one may be close by chance. */
const SCORED_WORD_COUNT = 3;
const RIVAL_COUNT = 4;
const NOUN_TAGS = 'type|object|category|it|episode|place|area';

const replaceWord = (text: string, word: string, replacement: string) =>
  splitName(text)
    .map((it) => (it === word ? replacement : it))
    .join(' ');

/** The similarity of `text` to each of `others`; 0 without an embedder. */
async function compareTexts(
  vectors: VectorSearch,
  text: string,
  others: string[],
  role: Role,
): Promise<number[]> {
  const [[vector] = [], otherVectors] = await Promise.all([
    vectors.embed([text], 'query'),
    vectors.embed(others, role),
  ]);
  return others.map((_, index) => (vector && otherVectors?.[index] ? dot(vector, otherVectors[index]) : 0));
}

/** The known word that `word` stands for. It must be closer than any in `UNRECORDED`, alone and in the question. */
export async function findSense(
  word: string,
  reading: Reading,
  vectors: VectorSearch,
): Promise<string | undefined> {
  const words = splitName(reading.text);
  const types = reading.tokens.filter((token) => hasTag(token, 'type'));
  const senses = (BEFORE_NOUN.test(words[words.indexOf(word) - 1] ?? '') ? NOUN_SENSES : VERB_SENSES).filter(
    ({ traits }) => !traits || types.length === 0 || types.some((token) => hasTag(token, traits)),
  );
  const prototypes = [...senses.flatMap((sense) => sense.words.split(' ')), ...UNRECORDED];
  const similarities = await compareTexts(vectors, word, prototypes, 'document');
  const getSimilarity = (text: string) => similarities[prototypes.indexOf(text)]!;
  const average = mean(similarities);
  const deviation = Math.sqrt(mean(similarities.map((it) => (it - average) ** 2)));
  const candidates = senses.flatMap(({ words: all, traits }) => {
    const closest = rankBy(all.split(' '), getSimilarity).slice(0, SCORED_WORD_COUNT);
    const limit = MIN_DEVIATIONS[traits && types.length > 0 ? 'withType' : 'alone'];
    const isClose = mean(closest.map(getSimilarity)) > average + limit * deviation;
    return isClose ? { text: closest[0]!, sense: all.split(' ')[0] } : [];
  });
  if (candidates.length === 0) return undefined;

  const rivals = rankBy(UNRECORDED, getSimilarity).slice(0, RIVAL_COUNT);
  const shortlist = [...candidates, ...rivals.map((text) => ({ text, sense: undefined }))];
  const variants = shortlist.map(({ text }) => replaceWord(reading.text, word, text));
  const inContext = await compareTexts(vectors, words.join(' '), variants, 'query');
  return rankBy(shortlist, (it) => getSimilarity(it.text) + inContext[shortlist.indexOf(it)]!)[0]!.sense;
}

/**
 * A word adds nothing if it is in a statement beside the question, neither narrows a noun nor names a place,
 * and changes the question's vector less than one of the known words does.
 */
export async function isIncidental(word: string, reading: Reading, vectors: VectorSearch): Promise<boolean> {
  const { text, tokens } = reading;
  const index = tokens.findIndex((token) => token.text === word);
  if (index < 0 || splitName(splitBackground(text).asked).includes(word)) return false;
  const isModifier = hasTag(tokens[index + 1], NOUN_TAGS) && !/^(it|them)$/.test(tokens[index + 1]!.text);
  if (isModifier || hasTag(tokens[index - 1], 'at|near|in|from|by|with|only')) return false;
  const known = tokens.filter((token) => !token.isOptional && !hasTag(token, 'unknown'));
  const removed = [word, ...known.map((token) => token.text.split(' ')[0]!)];
  const variants = removed.map((it) => replaceWord(text, it, ''));
  const [own, ...rest] = await compareTexts(vectors, splitName(text).join(' '), variants, 'query');
  return rest.some((similarity) => similarity < own!);
}
