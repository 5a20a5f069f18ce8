import { rankBy, sum } from '../../common/lists.ts';
import type { Outcome } from '../../memory/episodic/schemas.ts';
import { forEachYielding } from '../../common/yielding.ts';
import { describePassage, isAtSamePlace, getTopic, type Passage } from '../passages.ts';

/** A passage with its repeats from other outcomes and from the episode under way. */
export interface SearchResult {
  passage: Passage;
  times: number;
  /** The probability that its place is there now; 0 if spatial memory has dropped it. */
  confidence: number | undefined;
}

export interface Candidates {
  keywordScores: ReadonlyMap<Passage, number>;
  similarities: ReadonlyMap<Passage, number>;
  getConfidence: (passage: Passage) => number | undefined;
  latestEpisode: number;
}

interface Scored extends SearchResult {
  keywords: number;
  similarity: number | undefined;
  weight: number;
}

/** Keyword hits below this share of the best are not relevant enough. */
const MIN_SCORE_FRACTION = 0.6;
const MAX_CANDIDATES = 400;
/** A small constant keeps the first ranks well apart. */
const FUSION = { constant: 4, vectorShare: 0.35 };
/** Similarities closer than this share a rank, so that the weights decide between them. */
const SIMILARITY_STEP = 0.04;
const OUTCOME_WEIGHTS: Record<Outcome, number> = {
  success: 1,
  partial: 0.98,
  failure: 0.96,
  interrupted: 0.96,
};
const AGE = { halfLife: 10, share: 0.1 };
const CONFIRMATION_SHARE = 0.08;
const CONFIDENCE_SHARE = 0.4;
/** Each further result of one sort counts for less, so that an answer has more than one side. */
const DIVERSITY_PENALTY = 0.88;
const SIGHTINGS = new Set(['found', 'collected']);

/** Fuses the two searches by rank, applies the weights, and picks `count` results that differ. */
export async function rankCandidates(candidates: Candidates, count: number): Promise<SearchResult[]> {
  const all = mergeRepeats(await buildShortlist(candidates), candidates);
  const current = all.filter(({ confidence }) => confidence !== 0);
  const isSuperseded = (old: Scored) =>
    current.some(
      ({ passage, keywords }) =>
        getCategory(passage) === getCategory(old.passage) && keywords >= old.keywords,
    );
  const found = all.filter((result) => result.confidence !== 0 || !isSuperseded(result));

  const keywordRank = createRanker(
    found.map(({ keywords }) => keywords),
    0.25,
  );
  const vectorRank = createRanker(
    found.map(({ similarity = -1 }) => similarity),
    SIMILARITY_STEP,
  );
  const left = found.map((result) => ({
    result,
    score:
      result.weight *
      (1 / (FUSION.constant + keywordRank(result.keywords)) +
        (result.similarity === undefined
          ? 0
          : FUSION.vectorShare / (FUSION.constant + vectorRank(result.similarity)))),
  }));

  const chosen: SearchResult[] = [];
  while (chosen.length < count && left.length > 0) {
    const best = left.reduce((a, b) => (b.score > a.score ? b : a));
    left.splice(left.indexOf(best), 1);
    const { passage, times, confidence } = best.result;
    if (chosen.some((other) => isDuplicate(other.passage, passage))) continue;
    chosen.push({ passage, times, confidence });
    for (const other of left)
      if (!SIGHTINGS.has(passage.kind) && other.result.passage.kind === passage.kind)
        other.score *= DIVERSITY_PENALTY;
  }
  return chosen;
}

async function buildShortlist({ keywordScores, similarities }: Candidates): Promise<Passage[]> {
  let best = 0;
  for (const score of keywordScores.values()) best = Math.max(best, score);
  // The order is total, so that an answer does not depend on how the index came to be.
  const newestFirst = (a: Passage, b: Passage) =>
    b.episode - a.episode || b.tick - a.tick || (a.id < b.id ? -1 : 1);
  const bestFirst = (a: Passage, b: Passage) =>
    keywordScores.get(b)! - keywordScores.get(a)! ||
    Number(similarities.has(b)) - Number(similarities.has(a)) ||
    newestFirst(a, b);
  const relevant: Passage[] = [];
  const trim = () => relevant.sort(bestFirst).splice(MAX_CANDIDATES);
  await forEachYielding(keywordScores, ([passage, score]) => {
    if (score >= best * MIN_SCORE_FRACTION && relevant.push(passage) > 4 * MAX_CANDIDATES) trim();
  });
  trim();
  return relevant;
}

function mergeRepeats(
  shortlist: Passage[],
  { keywordScores, similarities, getConfidence, latestEpisode }: Candidates,
): Scored[] {
  const groups: Passage[][] = [];
  for (const sameTopic of Map.groupBy(shortlist, (it) =>
    JSON.stringify([it.agent, it.scenario, it.local, getTopic(it)]),
  ).values()) {
    const places: Passage[][] = [];
    for (const passage of sameTopic) {
      const place = places.find(([first]) => !passage.local || isAtSamePlace(first!, passage));
      if (!place?.push(passage)) places.push([passage]);
    }
    groups.push(...places);
  }
  return groups.map((group) => {
    // The best match speaks for the group, unless the repeats compete on merit.
    const passage = rankBy(group, ({ merit = 0 }) => merit)[0]!;
    const times = passage.merit === undefined ? sum(group.map((it) => it.times)) : 1;
    const confidence = getConfidence(passage);
    const age = Math.max(latestEpisode - Math.max(...group.map(({ episode }) => episode)), 0);
    const near = group.flatMap((it) => similarities.get(it) ?? []);
    return {
      passage,
      times,
      confidence,
      keywords: keywordScores.get(passage)!,
      similarity: near.length > 0 ? Math.max(...near) : undefined,
      weight:
        (passage.outcome ? OUTCOME_WEIGHTS[passage.outcome] : 1) *
        (1 - AGE.share * (1 - 0.5 ** (age / AGE.halfLife))) *
        (1 - CONFIRMATION_SHARE / times) *
        (1 - CONFIDENCE_SHARE * (1 - (confidence ?? 1))),
    };
  });
}

/** Ranks from 0, in which values within `step` of a rank's best share it. */
function createRanker(values: readonly number[], step: number): (value: number) => number {
  const tops: number[] = [];
  for (const value of values.toSorted((a, b) => b - a))
    if (value <= (tops.at(-1) ?? Infinity) - step) tops.push(value);
  return (value) => tops.findLastIndex((top) => top >= value);
}

function getCategory({ kind, subject }: Passage): string {
  return `${SIGHTINGS.has(kind) ? 'seen' : kind} ${subject}`;
}

/** Whether `b` adds nothing to `a`. */
function isDuplicate(a: Passage, b: Passage): boolean {
  if (b.kind === 'died' && a.kind !== 'died') return false;
  return a.local && b.local
    ? a.subject === b.subject && isAtSamePlace(a, b)
    : describePassage(a) === describePassage(b);
}
