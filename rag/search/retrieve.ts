import { setImmediate } from 'node:timers/promises';
import { KeywordIndex } from './keyword-index.ts';
import { searchKeywords } from './keyword-search.ts';
import { STOP_WORDS } from './intents.ts';
import type { PassagePartition } from '../partition.ts';
import {
  describePassage,
  FREE_TEXT_KINDS,
  isRedundantOn,
  matchesFilter,
  type Filter,
  type Passage,
} from '../passages.ts';
import { parseQuery, type ParsedQuery } from './terms.ts';
import { rankCandidates, type Candidates, type SearchResult } from './ranking.ts';
import type { VectorSearch } from '../vectors/vector-search.ts';
import { stemWord, splitWords } from '../../common/words.ts';

export interface Search {
  text: string;
  count: number;
  filter: Filter;
  /** Passages that are not stored: those of the episode in progress, of one named episode, and notes. */
  unstored: readonly Passage[];
  /** False when only other agents' passages are requested. */
  includesOwn: boolean;
  /** The parser knows every word of `text`, so the embedder maps none to another. */
  skipsSynonyms?: boolean;
  /** The name whose places are all that `text` asks for. Its stored vector is searched for, and `text` is not embedded. */
  subject?: string;
  latestEpisode: number;
}

/** The words of this many of the nearest passages may be synonyms of a word that memory lacks. */
const PASSAGES_FOR_SYNONYMS = 10;
const MAX_SYNONYM_CANDIDATES = 300;

export async function retrieve(
  search: Search & Pick<Candidates, 'getConfidence'>,
  partitions: readonly PassagePartition[],
  vectors: VectorSearch | undefined,
): Promise<{ results: SearchResult[]; corrections: ParsedQuery['corrections'] }> {
  const { text, filter, includesOwn, skipsSynonyms, subject, latestEpisode, getConfidence } = search;
  const isIncluded = (passage: Passage) =>
    (includesOwn || passage.agent !== undefined) &&
    matchesFilter(passage, filter) &&
    !isRedundantOn(filter.map, passage);
  const unstored = search.unstored.filter(isIncluded);

  const ownIndexes = partitions.map(({ keywords }) => keywords);
  const words = vectors && !skipsSynonyms ? parseQuery(text, ownIndexes).unknown : [];
  const [neighbours = [], unstoredIndex] = await Promise.all([
    vectors?.findNeighbours(
      subject ? { text: subject, role: 'document' } : { text, role: 'query', words },
      filter,
      unstored,
    ),
    // Built once the embedder's request has been sent.
    setImmediate().then(() => new KeywordIndex(unstored)),
  ]);

  const similarities = new Map<Passage, number>();
  for (const { passage: copy, similarity } of neighbours) {
    // An index may lag behind, so the agent's own passages are quoted from its partitions.
    const passage =
      copy.agent !== undefined || unstored.includes(copy)
        ? copy
        : partitions[Number(copy.local)]!.passages.get(copy.id);
    if (passage && isIncluded(passage)) similarities.set(passage, similarity);
  }
  const near = [...similarities.keys()];
  const others = near.filter(({ agent }) => agent !== undefined);
  if (!includesOwn && others.length === 0) return { results: [], corrections: [] };
  const indexes = [...ownIndexes, unstoredIndex, new KeywordIndex(others)];

  let query = parseQuery(text, indexes);
  if (vectors && !skipsSynonyms && query.unknown.length > 0) {
    const nearWords = near
      .slice(0, PASSAGES_FOR_SYNONYMS)
      .flatMap((it) => (FREE_TEXT_KINDS.has(it.kind) ? splitWords(describePassage(it)) : []));
    const known = new Set([
      ...nearWords.filter((word) => !STOP_WORDS.has(stemWord(word))),
      ...indexes.flatMap(({ entityTerms }) => [...entityTerms]),
    ]);
    query = parseQuery(
      text,
      indexes,
      await vectors.findSynonyms(query.unknown, [...known].slice(0, MAX_SYNONYM_CANDIDATES)),
    );
  }
  const keywordScores = await searchKeywords(query, indexes, isIncluded);
  if (vectors && keywordScores.size === 0 && query.entityTerms.size === 0) {
    const floor = await vectors.getRelevanceFloor();
    // Passages worded by a template all resemble a question of their form, whatever entity it names.
    const isEligible = ({ kind }: Passage) => FREE_TEXT_KINDS.has(kind) || query.unknownEntities.length === 0;
    for (const [passage, similarity] of similarities)
      if (similarity >= floor && isEligible(passage)) keywordScores.set(passage, 0);
  }

  const results = await rankCandidates(
    { keywordScores, similarities, getConfidence, latestEpisode },
    search.count,
  );
  return { results, corrections: results.length > 0 ? query.corrections : [] };
}
