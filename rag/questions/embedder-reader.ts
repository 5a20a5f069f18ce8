// Reads the words that the parser does not know: as synonyms of names, as paraphrase, or by the nearest example question.
import { extractTerms, splitWords, stemWord } from '../../common/words.ts';
import { hasTag, type Token } from '../../memory/query/question.ts';
import { splitName } from '../../memory/query/vocabulary.ts';
import type { VectorSearch } from '../vectors/vector-search.ts';
import { findSense, isIncidental } from './paraphrase.ts';
import { isComplete, type QuestionParser, type Reading } from './parser.ts';

const MAX_SYNONYM_CANDIDATES = 300;
const MAX_PARAPHRASED_WORDS = 2;
const PLACEHOLDER = /\b[XY]\b/g;

const listUnknown = ({ tokens }: Reading) =>
  tokens.filter((token) => hasTag(token, 'unknown')).map(({ text }) => text);

const isName = (token: Token) => hasTag(token, 'type|object');

/** The question with X and Y for its names, as the examples have them. */
function maskNames({ text, tokens, corrections }: Reading): string {
  const written = new Map(corrections.map(([asked, taken]) => [taken, asked]));
  return tokens
    .filter(isName)
    .reduce(
      (masked, { text: name }, index) => masked.replace(` ${written.get(name) ?? name} `, ` ${'XY'[index]} `),
      ` ${splitName(text).join(' ')} `,
    )
    .trim();
}

export async function readWithEmbedder(
  parsed: Reading,
  parser: QuestionParser,
  vectors: VectorSearch,
): Promise<Reading> {
  const unknown = [...listUnknown(parsed), ...parsed.guesses];
  if (parsed.tokens.length === 0) return parsed;
  const names = parser.vocabulary.list('type').flatMap(({ name }) => splitWords(name));
  const candidates = [...new Set(names)].slice(0, MAX_SYNONYM_CANDIDATES);
  const synonyms = unknown.length > 0 ? await vectors.findSynonyms(unknown, candidates) : undefined;
  // In "gold ore", the unknown word narrows a name, and is no second name.
  for (const [index, { text }] of parsed.tokens.entries())
    if ([-1, 1].some((offset) => hasTag(parsed.tokens[index + offset], 'type|object')))
      synonyms?.delete(text);
  const reading = synonyms?.size ? parser.read(parsed.text, synonyms) : parsed;
  const guesses = vectors.listGuesses(reading.corrections);
  if (guesses.length === 0 && isComplete(reading)) return reading;
  const certain = new Map([...(synonyms ?? [])].filter(([word]) => !guesses.includes(word)));
  return (
    (await readAsParaphrase(
      guesses.length > 0 ? parser.read(parsed.text, certain) : reading,
      certain,
      parser,
      vectors,
    )) ??
    (guesses.length > 0
      ? { ...reading, ignored: [...reading.ignored, ...guesses] }
      : ((await readAsExample(reading, parser, vectors)) ?? reading))
  );
}

/** Replaces each unknown word by its sense or leaves it out. Undefined unless that accounts for every word. */
async function readAsParaphrase(
  reading: Reading,
  synonyms: ReadonlyMap<string, string>,
  parser: QuestionParser,
  vectors: VectorSearch,
): Promise<Reading | undefined> {
  const unknown = [...new Set([...listUnknown(reading), ...reading.guesses])];
  if (unknown.length === 0 || unknown.length > MAX_PARAPHRASED_WORDS) return undefined;
  const replacements = new Map(synonyms);
  for (const word of unknown) {
    const replacement = (await isIncidental(word, reading, vectors))
      ? ''
      : await findSense(word, reading, vectors);
    if (replacement === undefined) return undefined;
    replacements.set(word, replacement);
  }
  const paraphrased = parser.read(reading.text, replacements);
  return isComplete(paraphrased) ? paraphrased : undefined;
}

/** The nearest example counts only if it has a counterpart for every constraint in the question. */
async function readAsExample(
  reading: Reading,
  parser: QuestionParser,
  vectors: VectorSearch,
): Promise<Reading | undefined> {
  const names = reading.tokens.filter(isName).map(({ text }) => text);
  const examples = parser.kinds
    .flatMap(({ examples = {} }) => Object.entries(examples))
    .flatMap(([canonical, others]) => [canonical, ...others].map((text) => ({ text, canonical })))
    .filter(({ text }) => (text.match(PLACEHOLDER)?.length ?? 0) === names.length);
  const unknown = listUnknown(reading).map((word) => stemWord(word));
  const hasEveryUnknown = ({ text }: { text: string }) =>
    new Set(extractTerms(text)).isSupersetOf(new Set(unknown));
  if (unknown.length === 0 || !examples.some(hasEveryUnknown)) return undefined;
  const example =
    examples[
      (await vectors.findNearestExample(
        maskNames(reading),
        examples.map(({ text }) => text),
      )) ?? -1
    ];
  if (!example) return undefined;

  // An example's placeholders take the names in the order in which it has them.
  const order = example.text.match(PLACEHOLDER) ?? ([] as string[]);
  const fill = (text: string) =>
    text.replace(PLACEHOLDER, (placeholder) => names[order.indexOf(placeholder)]!);
  const [canonical, wording] = [parser.read(fill(example.canonical)), parser.read(fill(example.text))];
  const tags = new Set([...canonical.tokens, ...wording.tokens].flatMap((token) => [...token.tags]));
  const words = splitWords(example.text.replace(PLACEHOLDER, ''));
  const isAccounted = (token: Token) =>
    token.isOptional ||
    isName(token) ||
    words.some((word) => stemWord(word) === stemWord(token.text)) ||
    (!hasTag(token, 'unknown|word|goal_word') && tags.has([...token.tags][0]!));
  const isYesNo = ({ tokens }: Reading) => tokens.some((token) => hasTag(token, 'yes_no'));
  const hasEveryNegation = reading.tokens.some((it) => hasTag(it, 'not')) === tags.has('not');
  if (
    !isComplete(canonical) ||
    !hasEveryNegation ||
    !reading.tokens.every(isAccounted) ||
    isYesNo(reading) !== isYesNo(wording)
  )
    return undefined;
  return { ...canonical, scenario: reading.scenario, corrections: [[reading.text, `"${canonical.text}"`]] };
}
