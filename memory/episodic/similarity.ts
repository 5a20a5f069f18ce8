import { round } from '../../common/geometry.ts';
import { mean, rankBy } from '../../common/lists.ts';
import type { EpisodeSummary, Outcome } from './schemas.ts';

/** What an episode, finished or not, can be compared by. */
export interface Situation {
  scenario: string;
  map: string;
  tags: readonly string[];
}

export interface Pattern {
  text: string;
  /** The tags that all its episodes have. */
  tags: string[];
  episodes: number[];
  mean_score: number;
}

/** Wins show what to do and losses what to avoid; an interrupted episode shows little. */
const OUTCOME_WEIGHT: Record<Outcome, number> = { success: 1, failure: 0.85, partial: 0.7, interrupted: 0.3 };
const HALF_LIFE_EPISODES = 50;
const MIN_PATTERN_SIMILARITY = 0.6;
const LINKED_EPISODES = 10;

function computeJaccard(a: readonly string[], b: readonly string[]): number {
  const shared = a.filter((tag) => b.includes(tag)).length;
  return shared / (a.length + b.length - shared) || 0;
}

/** `episodes` is newest first. So is the result, among equally relevant ones. */
export function rankBySimilarity(
  situation: Situation,
  episodes: readonly EpisodeSummary[],
): (EpisodeSummary & { relevance: number })[] {
  const getFeatures = ({ scenario, map, tags }: Situation) => [`scenario:${scenario}`, `map:${map}`, ...tags];
  const scored = episodes.map((summary) => {
    const freshness = 0.5 ** ((episodes[0]!.episode - summary.episode) / HALF_LIFE_EPISODES);
    const relevance =
      computeJaccard(getFeatures(situation), getFeatures(summary)) *
      OUTCOME_WEIGHT[summary.outcome] *
      (0.5 + freshness / 2);
    return { ...summary, relevance: round(relevance, 3) };
  });
  return rankBy(
    scored.filter(({ relevance }) => relevance > 0),
    ({ relevance }) => relevance,
  );
}

/** Groups episodes that ended alike and for like reasons. Commonest first. */
export function findPatterns(episodes: readonly EpisodeSummary[]): Pattern[] {
  // What every episode has cannot tell any apart.
  const getDistinctiveTags = ({ tags }: EpisodeSummary) =>
    tags.filter((tag) => episodes.some((other) => !other.tags.includes(tag)));
  const clusters: EpisodeSummary[][] = [];
  for (const group of Map.groupBy(episodes, ({ scenario, cause }) => `${cause}:${scenario}`).values()) {
    const leaders = new Map<string[], EpisodeSummary[]>();
    for (const summary of group) {
      const tags = getDistinctiveTags(summary);
      const leader = [...leaders.keys()].find(
        (other) => other.length + tags.length === 0 || computeJaccard(other, tags) >= MIN_PATTERN_SIMILARITY,
      );
      if (leader) leaders.get(leader)!.push(summary);
      else leaders.set(tags, [summary]);
    }
    clusters.push(...leaders.values());
  }
  return rankBy(
    clusters.filter(({ length }) => length > 1),
    ({ length }) => length,
  ).map(describePattern);
}

function describePattern(members: EpisodeSummary[]): Pattern {
  const { outcome, cause, tags: candidates } = members[0]!;
  const tags = candidates.filter((tag) => members.every((member) => member.tags.includes(tag)));
  const score = round(mean(members.map((member) => member.score)), 1);
  const commonTags = tags.filter((tag) => tag !== outcome && tag !== cause).join(', ');
  return {
    text: `${members.length} episodes ended by ${cause}, scoring ${score} on average${commonTags ? `, each with ${commonTags}` : ''}.`,
    tags,
    episodes: members.slice(0, LINKED_EPISODES).map(({ episode }) => episode),
    mean_score: score,
  };
}
