import leven from 'leven';
import { rankBy } from '../../common/lists.ts';

const MAX_COUNT = 3;

/** The candidates that `word` may be a misspelling, a part or an extension of; nearest first. */
export function findNearMatches(word: string, candidates: Iterable<string>): string[] {
  const lowerWord = word.toLowerCase();
  const getDistance = (candidate: string) => leven(lowerWord, candidate.toLowerCase());
  const matches = [...new Set(candidates)].filter((candidate) => {
    const [shorter = '', longer = ''] = rankBy([lowerWord, candidate.toLowerCase()], ({ length }) => -length);
    return (
      (shorter.length >= 3 && longer.includes(shorter)) ||
      getDistance(candidate) <= Math.ceil(shorter.length / 3)
    );
  });
  return rankBy(matches, (candidate) => -getDistance(candidate)).slice(0, MAX_COUNT);
}

/** A sentence with a leading space, or "" for no matches. */
export function describeNearMatches(matches: readonly string[]): string {
  return matches.length > 0 ? ` Did you mean ${matches.map((match) => `"${match}"`).join(' or ')}?` : '';
}
