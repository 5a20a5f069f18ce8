import { estimateTokens } from '../../common/tokens.ts';

export const DEFAULT_CONTEXT_TOKENS = 700;
export const MEMORY_HEADING = 'From memory:';

/** A list item of the context that may be left out. */
export interface ContextLine {
  text: string;
  /** Lower ranks are kept first. Up to 1 is for what the next decision depends on. */
  rank: number;
  /** By default, `MEMORY_HEADING`. */
  heading?: string;
}

/** Lists of lines. A string's rank is its index, so that the lists take turns. */
export type Briefing = (string | ContextLine)[][];

export function flattenBriefing(lists: Briefing): ContextLine[] {
  return lists.flatMap((list) =>
    list.map((line, rank) => (typeof line === 'string' ? { text: line, rank } : line)),
  );
}

/** The lines of lowest rank that fit `tokenBudget`, with their headings. */
export function selectLines(lines: readonly ContextLine[], tokenBudget: number): Set<ContextLine> {
  const selected = new Set<ContextLine>();
  const headings = new Set<string>();
  let remainingTokens = tokenBudget;
  for (const line of lines.toSorted((a, b) => a.rank - b.rank)) {
    const { text, heading = MEMORY_HEADING } = line;
    const tokenCount = estimateTokens(text) + 2 + (headings.has(heading) ? 0 : estimateTokens(heading));
    if (tokenCount > remainingTokens) continue;
    remainingTokens -= tokenCount;
    headings.add(heading);
    selected.add(line);
  }
  return selected;
}
