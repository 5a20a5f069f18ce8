import type { SpatialQueries } from '../../memory/spatial/queries.ts';
import { formatCorrections, formatDisclaimer, NO_ANSWER, type Answer } from '../answer.ts';
import type { PartitionCache } from '../partition.ts';
import type { Passage } from '../passages.ts';
import type { VectorSearch } from '../vectors/vector-search.ts';
import { composeAnswer, toEvidence } from './compose.ts';
import { listIgnoredWords } from './match.ts';
import { retrieve, type Search } from './retrieve.ts';

export interface PassageSearch extends Search {
  /** Searches `unstored` and nothing else. */
  skipsStored?: boolean;
  /** Says which places are still there. */
  spatial?: SpatialQueries;
  /** The answer gives each place's confidence. */
  showsConfidence?: boolean;
  /** The answer names the scenarios of its evidence. */
  showsScenarios?: boolean;
}

export interface SearchAnswer extends Answer {
  /** How many words of the question the best passage does not account for. */
  ignoredCount: number;
}

export const NOTHING_FOUND: SearchAnswer = {
  answer: NO_ANSWER,
  match: 'none',
  read_as: 'passage search',
  evidence: [],
  ignoredCount: Infinity,
};

export async function searchPassages(
  request: PassageSearch,
  cache: PartitionCache,
  vectors: VectorSearch | undefined,
): Promise<SearchAnswer> {
  const { text, filter, skipsStored, spatial, showsConfidence = false } = request;
  const partitions = skipsStored
    ? []
    : await Promise.all([undefined, filter.map].map((map) => cache.get(map)));
  const getConfidence = ({ local, agent, place_type: type, position }: Passage) =>
    spatial && local && type !== undefined && agent === undefined
      ? (spatial.findPlace(type, position!)?.confidence ?? 0)
      : undefined;
  // A question about one episode may ask no more than what happened in it.
  const search = { ...request, text: skipsStored ? `${text} happened` : text, getConfidence };
  const { results, corrections } = await retrieve(search, partitions, skipsStored ? undefined : vectors);
  if (!results[0]) return { ...NOTHING_FOUND, evidence: [] };
  const evidence = results.map((result) => toEvidence(result, filter.map));
  const ignored = [
    ...listIgnoredWords(text, results[0].passage, new Map(corrections)),
    ...(vectors?.listGuesses(corrections) ?? []),
  ];
  const scenarios = new Set(results.map(({ passage }) => passage.scenario));
  const answer = [
    ignored.length > 0 ? `${formatDisclaimer(ignored)} ` : '',
    formatCorrections(corrections),
    request.showsScenarios ? `In ${[...scenarios].join(' and ')}: ` : '',
    composeAnswer(results, evidence, showsConfidence),
  ].join('');
  return {
    ...NOTHING_FOUND,
    answer,
    match: ignored.length > 0 ? 'related' : 'direct',
    evidence,
    ignoredCount: ignored.length,
  };
}
