import type { Evidence } from '../memory/query/question.ts';

export type { Evidence };

export interface Answer {
  answer: string;
  /** `direct` only if every constraint in the question was honoured. `related` facts do not answer it. */
  match: 'direct' | 'related' | 'none';
  /** The typed queries that the question became, or "passage search". */
  read_as: string;
  evidence: Evidence[];
  /** The services that could not be used, and why. */
  unavailable?: string[];
}

export const NO_ANSWER = 'Nothing that I have experienced answers that.';

/** The start of a `related` answer. */
export function formatDisclaimer(ignoredWords: readonly string[], caveats: readonly string[] = []): string {
  const quoted = [...new Set(ignoredWords)].slice(0, 5).map((word) => `"${word}"`);
  const ignored = quoted.length > 0 ? [`I could not account for ${quoted.join(', ')}.`] : [];
  return ['This does not answer the question exactly.', ...ignored, ...caveats, 'Related:'].join(' ');
}

export function formatCorrections(corrections: readonly (readonly [string, string])[]): string {
  return corrections.map(([asked, taken]) => `I take "${asked}" to mean ${taken}. `).join('');
}
