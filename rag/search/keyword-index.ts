import { describePassage, type Passage, type PassageKind } from '../passages.ts';
import { stemWord, extractTerms, splitWords } from '../../common/words.ts';

/** The subjects of these are entities in the game's world. */
const ENTITY_KINDS = new Set<PassageKind>(['found', 'collected', 'crafted', 'recipe', 'hurt', 'died']);
const NONE: ReadonlySet<Passage> = new Set();

/** Finds passages by a word of their text, a word of their subject, or their kind. */
export class KeywordIndex {
  /** The words that name entities. */
  readonly entityTerms = new Set<string>();
  readonly #postings = new Map<string, Set<Passage>>();

  constructor(passages: Iterable<Passage>) {
    for (const passage of passages) this.add(passage);
  }

  add(passage: Passage): void {
    if (ENTITY_KINDS.has(passage.kind))
      for (const word of splitWords(passage.subject)) this.entityTerms.add(word);
    for (const key of getKeys(passage)) this.#postings.getOrInsertComputed(key, () => new Set()).add(passage);
  }

  remove(passage: Passage): void {
    for (const key of getKeys(passage)) {
      const posting = this.#postings.get(key);
      if (posting?.delete(passage) && posting.size === 0) this.#postings.delete(key);
    }
  }

  findMentioning(term: string): ReadonlySet<Passage> {
    return this.#postings.get(term) ?? NONE;
  }

  findAbout(term: string): ReadonlySet<Passage> {
    return this.findMentioning(`about ${term}`);
  }

  /** Failures of the action, and events, that have this word in their name. */
  findNamed(term: string): ReadonlySet<Passage> {
    return this.findMentioning(`called ${term}`);
  }

  findOfKind(kind: PassageKind): ReadonlySet<Passage> {
    return this.findMentioning(`kind ${kind}`);
  }
}

function getKeys(passage: Passage): string[] {
  const { subject, kind } = passage;
  const subjectTerms = extractTerms(subject);
  const textTerms = splitWords(describePassage(passage, 'generic')).map((word) => stemWord(word));
  const role = ENTITY_KINDS.has(kind)
    ? 'about'
    : kind === 'failed' || kind === 'event'
      ? 'called'
      : undefined;
  return [
    ...textTerms,
    ...subjectTerms,
    ...(role ? subjectTerms.map((term) => `${role} ${term}`) : []),
    `kind ${kind}`,
  ];
}
