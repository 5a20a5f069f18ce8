import { extractTerms, stemWord } from '../../common/words.ts';
import { parsePosition } from '../../memory/query/place-source.ts';
import { hasTag, type Token } from '../../memory/query/question.ts';
import { splitName, Vocabulary, type Entity } from '../../memory/query/vocabulary.ts';
import { FILLER_WORDS, IRREGULAR_VERBS, OPTIONAL_TAGS, PHRASES, SEIZING_VERBS } from './lexicon.ts';
import { REWRITES } from './rewrites.ts';
import { resolveSenses } from './senses.ts';
import { correctSpelling, isKeyboardSlip } from './spelling.ts';
import { translateWords } from './translations.ts';

export interface TokenizedText {
  tokens: Token[];
  /** Words that were taken to mean others. */
  corrections: [asked: string, taken: string][];
  /** Words whose correction is a guess. */
  guesses: string[];
}

const MAX_PHRASE_LENGTH = 5;
const FORMAL_QUESTION = /^\p{Lu}.*\?$/su;
const DETERMINER = /^(the|my|our|these|those|all)$/;
const NUMBER = String.raw`-?\d*\.?\d+`;
const AXIS = String.raw`(?:[xyz]\s*[=:]?\s*)`;
const LITERAL = new RegExp(
  [
    String.raw`(?<position>\(\s*${AXIS}?${NUMBER}(?:\s*[,; ]\s*${AXIS}?${NUMBER}){1,2}\s*\)` +
      String.raw`|\bx\s*[=:]\s*${NUMBER}(?:[\s,;]+${AXIS}${NUMBER}){1,2}` +
      String.raw`|(?<=\b(?:to|from|near|at|of|around|coordinates|coords|position) )${NUMBER}(?:, ?${NUMBER}){1,2}(?<!\d,\d{3})(?![\d.]*\d))`,
    String.raw`(?<ordinal>\d+)(?:st|nd|rd|th)\b`,
    String.raw`(?<number>(?:(?<![\p{L}\d])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)(?<range>\s*[-–]\s*(?=\d))?`,
  ].join('|'),
  'gu',
);
const splitList = (text: string) => text.trim().split(/\s+/);
const NUMBER_WORDS = splitList(
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty',
);
const ORDINAL_WORDS = splitList('first second third fourth fifth sixth seventh eighth ninth tenth');
const TIMES_WORDS = ['once', 'twice'];
const SYMBOLS = {
  '>=': 'at least',
  '<=': 'at most',
  '>': 'above',
  '<': 'below',
  '%': 'percent',
  '&': 'and',
  'w/o': 'without',
};
const optionalTags = new Set(splitList(OPTIONAL_TAGS));
const infinitives = new Map(
  splitList(IRREGULAR_VERBS).flatMap((entry) => {
    const [infinitive, ...forms] = entry.split(/[:,]/);
    return forms.map((form) => [form, infinitive!] as const);
  }),
);

/** Phrases by their words and, failing that, by their stems. */
class Lexicon {
  readonly words = new Set([...NUMBER_WORDS, ...ORDINAL_WORDS, ...TIMES_WORDS]);
  readonly #byWords = new Map<string, string[][]>();
  readonly #byStems = new Map<string, string[][]>();

  constructor(extensions: readonly Record<string, string>[] = []) {
    for (const [key, phrases] of [PHRASES, ...extensions, { '': FILLER_WORDS }].flatMap(Object.entries)) {
      const senses = key === '' ? [] : key.split(' ').map((tags) => tags.split('+'));
      for (const phrase of splitList(phrases as string)) {
        const words = splitName(phrase);
        const known = this.#byWords.get(words.join(' '));
        // A second entry for a phrase adds a sense to it.
        if (!known) this.#byWords.set(words.join(' '), structuredClone(senses));
        else if (known.length === 1 && senses.length === 1) known[0]!.push(...senses[0]!);
        else if (known.length === 0) known.push(...structuredClone(senses));
        for (const word of words) this.words.add(word);
        // Function words do not inflect: "willing" is not "will".
        if (senses.length > 0 && !optionalTags.has(senses[0]![0]!))
          this.#byStems.getOrInsert(extractTerms(phrase).join(' '), this.#byWords.get(words.join(' '))!);
      }
    }
  }

  /** The tags of each token that `words` stand for. A filler has no token. */
  find(words: readonly string[]): string[][] | undefined {
    return (
      this.#byWords.get(words.join(' ')) ?? this.#byStems.get(words.map((word) => stemWord(word)).join(' '))
    );
  }
}

const lexicons = new Map<string, Lexicon>();

export function getLexicon(extensions: readonly Record<string, string>[]): Lexicon {
  return lexicons.getOrInsertComputed(JSON.stringify(extensions), () => new Lexicon(extensions));
}

export class Tokenizer {
  /** Names that a word can stand for though it is not one of them: a part of a name, or an action's verb. */
  readonly #aliases = new Map<string, Entity[]>();
  /** Actions and events by the lexicon tag of their verb, so that "making" finds the crafting action. */
  readonly #byTag = new Map<string, Entity[]>();
  readonly #spellings = new Set<string>();
  readonly #seizingEvents: Entity[];

  constructor(
    private readonly lexicon: Lexicon,
    private readonly vocabulary: Vocabulary,
    private readonly options = { correctsSpelling: true },
  ) {
    for (const entity of (['type', 'action', 'event', 'scenario'] as const).flatMap((it) =>
      vocabulary.list(it),
    )) {
      const words = splitName(entity.name);
      for (const word of words) this.#spellings.add(word).add(word.replace(/y$/, 'ie') + 's');
      if (entity.role === 'scenario') continue;
      const isVerb = entity.role !== 'type';
      // Several actions may start their descriptions with one verb, which then names the first.
      const verb = entity.verb && !this.#aliases.has(stemWord(entity.verb)) ? [entity.verb] : [];
      for (const word of isVerb ? [words[0] ?? '', ...verb] : words) {
        this.#aliases.getOrInsert(stemWord(word), []).push(entity);
        this.#spellings.add(word);
      }
      const [tag] = (isVerb && lexicon.find(words.slice(0, 1))?.[0]) || [];
      if (tag && !optionalTags.has(tag)) this.#byTag.getOrInsert(tag, []).push(entity);
    }
    for (const word of lexicon.words) this.#spellings.add(word);
    const hasItems = vocabulary.list('type').some(({ traits }) => traits.has('is_collected'));
    this.#seizingEvents = splitList(hasItems ? '' : SEIZING_VERBS)
      .flatMap((verb) => vocabulary.find([verb]))
      .filter(({ role }) => role === 'event');
  }

  /** `synonyms` maps unknown words to known ones, or to an empty string to leave them out. `text` may be a clause of `question`. */
  tokenize(text: string, synonyms: ReadonlyMap<string, string> = new Map(), question = text): TokenizedText {
    const result: TokenizedText = { tokens: [], corrections: [], guesses: [] };
    const isName = (word: string) => this.vocabulary.find([word]).some(({ role }) => !role.endsWith('word'));
    const knownByWord = new Map<string, boolean>();
    const isKnown = (word: string) => knownByWord.getOrInsertComputed(word, () => !!this.#readPhrase([word]));
    const written = translateWords(splitQuestion(this.#markUnnumbered(text)), isKnown, isName);
    const words = written.flatMap((word, index) => {
      if (!this.options.correctsSpelling || isKnown(word) || this.#isInPhrase(written, index)) return word;
      const synonym = synonyms.get(word);
      if (synonym === '') {
        result.corrections.push([word, 'no constraint']);
        return [];
      }
      const correction = synonym
        ? { word: synonym, isCertain: true }
        : this.#correct(word, written[index - 1], FORMAL_QUESTION.test(question));
      if (!correction) return word;
      const isObject =
        /^\d+$/.test(written[index + 1] ?? '') &&
        this.vocabulary.find([correction.word, written[index + 1]!]).length > 0;
      if (!correction.isCertain && !isObject) result.guesses.push(word);
      const [token] = this.#readPhrase([correction.word]) ?? [];
      if (synonym || (token && !token.isOptional && !hasTag(token, 'where|why|how|when')))
        result.corrections.push([word, correction.word]);
      return splitName(correction.word);
    });
    for (let index = 0; index < words.length;) {
      // "Help me" is a filler, but in "would X help me" it is the verb of X.
      const isFiller = words[index + 1] === 'me' && this.lexicon.find([words[index]!, 'me'])?.length === 0;
      const isVerb = isFiller && endsWithSubject(result.tokens);
      let length = isVerb ? 1 : Math.min(MAX_PHRASE_LENGTH, words.length - index);
      let tokens: Token[] | undefined;
      while (
        !(tokens = this.#readPhrase(words.slice(index, index + length), words[index + length])) &&
        length > 1
      )
        length--;
      if (hasTag(tokens?.[0], 'number') && DETERMINER.test(words[index - 1] ?? ''))
        tokens![0]!.tags.add('definite');
      if (hasTag(tokens?.[0], 'event|first|last|ordinal') && /^(my|our)$/.test(words[index - 1] ?? ''))
        tokens![0]!.tags.add('own');
      result.tokens.push(...(tokens ?? [createToken(words[index]!, ['unknown'])]));
      index += length;
    }
    result.tokens = this.#resolveUnnumbered(result.tokens);
    markYesNo(result.tokens);
    resolveSenses(result.tokens, this.vocabulary);
    return result;
  }

  /** In "from Gem to Gem2", the capital shows that "Gem" is the object of that name, and not the type. */
  #markUnnumbered(text: string): string {
    return text.replace(
      /(?<=\b(?:called|named|from|to|after|before|and|is|than|or|between|follows) ["'“]?)\p{Lu}\p{Ll}+\b(?![ _]?\d)/gu,
      (name) => {
        const type = this.vocabulary.entities.get(`object ${name}`)?.type;
        return type === name.toLowerCase() ? `${name} unnumbered` : name;
      },
    );
  }

  #resolveUnnumbered(tokens: Token[]): Token[] {
    const resolved = [...tokens];
    const markers = new Set<Token>();
    for (const [index, marker] of tokens.entries()) {
      if (!hasTag(marker, 'unnumbered')) continue;
      const at = hasTag(tokens[index + 1], 'type')
        ? index + 1
        : tokens.findLastIndex((token, other) => other < index && hasTag(token, 'type'));
      const objects = this.vocabulary.find([tokens[at]?.text ?? '']).filter(({ role }) => role === 'object');
      if (objects.length === 0) continue;
      resolved[at] = createToken(tokens[at]!.text, [], objects);
      markers.add(marker);
    }
    return resolved.filter((token) => !markers.has(token));
  }

  #isInPhrase(words: readonly string[], index: number): boolean {
    for (let start = Math.max(index - MAX_PHRASE_LENGTH + 1, 0); start <= index; start++)
      for (let end = index + 1; end <= Math.min(start + MAX_PHRASE_LENGTH, words.length); end++)
        if (this.#readPhrase(words.slice(start, end))) return true;
    return false;
  }

  #correct(word: string, previous = '', isFormal = false) {
    // A compound such as "firewood" is a kind of its last part, and "bench" may be short for a compound.
    const compound = this.vocabulary.list('type').find(({ name }) => {
      const [short, long] = [stemWord(name.toLowerCase()), stemWord(word)].sort(
        (a, b) => a.length - b.length,
      );
      return short!.length >= 4 && long!.length - short!.length >= 4 && long!.endsWith(short!);
    });
    if (compound) return { word: compound.name, isCertain: compound.name.length > word.length };
    const correction = correctSpelling(word, this.#spellings);
    if (!correction) return undefined;
    const [token] = this.#readPhrase([correction.word]) ?? [];
    if (token && hasTag(token, 'type|action|event')) return correction;
    // In a formal question, "stuck" is more likely a word that the lexicon lacks than a misspelling of "struck".
    if (isFormal && !isKeyboardSlip(word, correction.word) && !hasTag(token, 'episode|where|which|why'))
      return undefined;
    // A noun that memory lacks must not be corrected to a function word, and so dropped.
    const isNoun = /^(a|an|the|any|some|find|for|of)$/.test(previous);
    return correction.isCertain && !(isNoun && (!token || token.isOptional || token.number))
      ? correction
      : undefined;
  }

  #readPhrase(words: readonly string[], nextWord = ''): Token[] | undefined {
    const [word] = words as [string];
    const text = words.join(' ');
    if (words.length === 1) {
      const literal = readLiteral(word, nextWord);
      if (literal) return literal;
    }
    if (words.length === 2 && word === 'tick' && /^\d+$/.test(words[1]!))
      return [{ ...createToken(text, ['tick_number']), number: Number(words[1]) }];
    if (words.some((it) => it.startsWith('@')) || !/^[^\d-]/.test(word)) return undefined;
    const infinitive = [infinitives.get(word) ?? word, ...words.slice(1)];
    const found = this.vocabulary.find(words).concat(this.vocabulary.find(infinitive));
    const senses = this.lexicon.find(words);
    let names = found.filter(({ role }) => !role.endsWith('word'));
    // A word of the lexicon is a name only as it is spelt: "or" is not "ore", and "south" is no object.
    if (senses && words.length === 1) names = names.filter((entity) => isSpeltAs(entity, word));
    // An object may be called after its type, as the first of several often is.
    if (names.some(({ role }) => role === 'type')) names = names.filter(({ role }) => role !== 'object');
    if (names.length === 0 && !senses && words.length === 1)
      names = this.#aliases.get(stemWord(infinitive[0]!)) ?? [];
    // Only an identifier such as "name_2" is a word of several parts.
    const gameWords = found.filter(
      ({ role }) => role.endsWith('word') && (words.length === 1 || /\d/.test(text)),
    );
    if (names.length > 0 || !senses) {
      const entities = [...new Set([...names, ...gameWords])];
      const tags = senses?.length === 1 && !optionalTags.has(senses[0]![0]!) ? [...senses[0]!] : [];
      // The game's own verb for moving, such as "fly".
      if (!senses && names.some((name) => this.#findByTag(['move']).includes(name))) tags.push('move');
      return entities.length > 0
        ? [createToken(text, tags, [...entities, ...this.#findByTag(tags)])]
        : undefined;
    }
    if (/^(collect|seize)$/.test(senses[0]?.[0] ?? '') && this.#seizingEvents.length > 0)
      return [createToken(text, [], this.#seizingEvents)];
    return senses.map((tags) => {
      const token = createToken(text, tags, this.#findByTag(tags));
      return { ...token, isOptional: optionalTags.has(tags[0]!) && !tags.includes('need') };
    });
  }

  #findByTag(tags: readonly string[]): Entity[] {
    return tags.flatMap((tag) => this.#byTag.get(tag) ?? []);
  }
}

let plainTokenizer: Tokenizer | undefined;

/** Reads `text` by the lexicon alone: no game's names, and no spelling correction. */
export function tokenizePlainText(text: string): Token[] {
  plainTokenizer ??= new Tokenizer(getLexicon([]), new Vocabulary(), { correctsSpelling: false });
  return plainTokenizer.tokenize(text).tokens;
}

/** Whether `tokens` end as "does X" or "would crafting X" do. */
function endsWithSubject(tokens: readonly Token[]): boolean {
  const auxiliary = tokens.slice(0, -1).findLast((token) => !hasTag(token, 'craft|collect|have|with'));
  return (
    hasTag(tokens.at(-1), 'type|object') &&
    /^(do|does|did|can|could|may|might|will|would)$/.test(auxiliary?.text ?? '')
  );
}

function isSpeltAs({ role, name, type }: Entity, word: string): boolean {
  if (role !== 'type' && role !== 'object') return true;
  const singular = (text: string) =>
    text.replace(/(ie|e)?s$|[ye]$/, (ending) => (ending === 'e' ? ending : ''));
  return (
    (role === 'type' || type !== undefined) &&
    [word, word.slice(0, -1)].some((it) => singular(it) === singular(splitName(name).join('')))
  );
}

function createToken(text: string, tags: readonly string[], entities: Entity[] = []): Token {
  const entityTags = entities.flatMap(({ role, traits }) => [role, ...traits]);
  return { text, tags: new Set([...tags, ...entityTags]), entities, isOptional: false };
}

/** Words, numbers, `@ORDINAL` and `@(POSITION)`. */
function splitQuestion(question: string): string[] {
  const normalized = question
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('−', '-')
    .replace(/[<>]=?|[%&]|\bw\/o\b/g, (symbol) => ` ${SYMBOLS[symbol as keyof typeof SYMBOLS]} `);
  const text = REWRITES.reduce((it, [pattern, replacement]) => it.replace(pattern, replacement), normalized);
  const words: string[] = [];
  let offset = 0;
  for (const match of text.matchAll(LITERAL)) {
    const { position, ordinal, number, range } = match.groups!;
    words.push(...splitName(text.slice(offset, match.index)));
    words.push(number?.replaceAll(',', '') ?? `@${ordinal ?? `(${position})`}`, ...(range ? ['to'] : []));
    offset = match.index + match[0].length;
  }
  return [...words, ...splitName(text.slice(offset))];
}

function readLiteral(word: string, nextWord: string): Token[] | undefined {
  const createNumber = (tag: string, number: number) => ({
    ...createToken(word.replace('@', ''), [tag]),
    number,
  });
  const position = word.startsWith('@(') && parsePosition(word.slice(1));
  if (position) return [{ ...createToken(word.slice(2, -1), ['position']), position }];
  if (/^@\d/.test(word)) return [createNumber('ordinal', Number(word.slice(1)))];
  if (/^-?\d+(\.\d+)?$/.test(word)) return [createNumber('number', Number(word))];
  if (TIMES_WORDS.includes(word))
    return [createNumber('number', TIMES_WORDS.indexOf(word) + 1), createToken(word, ['often'])];
  if (ORDINAL_WORDS.includes(word) && word !== 'first')
    return [createNumber('ordinal', ORDINAL_WORDS.indexOf(word) + 1)];
  if (!NUMBER_WORDS.includes(word)) return undefined;
  const token = createNumber('number', NUMBER_WORDS.indexOf(word) + 1);
  // "One" is as often a pronoun or an article.
  if (word === 'one' && nextWord !== 'of') token.tags.add('it');
  return [{ ...token, isOptional: word === 'one' }];
}

function markYesNo(tokens: Token[]): void {
  const hasPreamble = hasTag(tokens[0], 'preamble');
  const [first, ...rest] = tokens.slice(Number(hasPreamble));
  const startsWithAuxiliary = hasTag(first, 'aux|any') || (hasPreamble && hasTag(first, 'of'));
  const isOpen = rest.some(
    (token) =>
      hasTag(token, 'count|why|how') &&
      !hasTag(token, 'yes_no') &&
      !/^(count|tally|number of)$/.test(token.text),
  );
  if (startsWithAuxiliary && !isOpen) first!.tags.add('yes_no');
  // "Didn't I win?" is answered as "Did I win?" is.
  if (hasTag(first, 'yes_no') && rest[0]?.text === first!.text && hasTag(rest[0], 'not'))
    tokens.splice(tokens.indexOf(rest[0]), 1);
  if (!tokens.some((token) => hasTag(token, 'yes_no'))) {
    for (const token of tokens) token.isOptional ||= hasTag(token, 'all') && !hasTag(token, 'each|always');
  }
}
