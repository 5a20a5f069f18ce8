import type { Evidence } from '../answer.ts';
import { describePassage, PLACE_KINDS, type PassageKind } from '../passages.ts';
import type { SearchResult } from './ranking.ts';

const MAX_SENTENCES = 3;

/** It belongs to no tick. */
const isSummary = (kind: string) => kind === 'strategy' || kind === 'note';

export function toEvidence({ passage, times, confidence }: SearchResult, map: string): Evidence {
  const { episode, tick, kind, subject, outcome, agent, position, count, is_hazard: isHazard } = passage;
  const isOnMap = passage.map === map;
  const outdated = confidence === 0;
  const hasPosition = position && isOnMap && !outdated && (passage.local || !PLACE_KINDS.has(kind));
  return {
    episode,
    tick,
    text: describePassage(passage, isOnMap ? 'full' : 'unlocated'),
    kind,
    subject,
    ...(hasPosition && { position }),
    ...(count !== undefined && { count }),
    ...(isHazard && { is_hazard: true }),
    source: outcome === undefined && !isSummary(kind) ? 'current' : 'past',
    times,
    ...(outcome && { outcome }),
    ...(outdated && { outdated }),
    ...(agent !== undefined && { agent }),
  };
}

/** A few sentences, each with the episode and tick that it rests on. */
export function composeAnswer(
  results: readonly SearchResult[],
  evidence: readonly Evidence[],
  showsConfidence: boolean,
): string {
  const lines = evidence.map((item, i) => ({
    item,
    text: formatCitation(item, showsConfidence && isPastSighting(item) ? results[i]!.confidence : undefined),
  }));
  const filterByKind = (...kinds: PassageKind[]) =>
    lines.filter(({ item }) => kinds.includes(item.kind as PassageKind));
  const joinSentences = (selected: typeof lines, maxCount: number) =>
    [...new Set(selected.map(({ text }) => text))].slice(0, maxCount).join(' ');

  const saved = filterByKind('survived', 'healed');
  const killed = filterByKind('died');
  if (saved.length > 0 && killed.length > 0)
    return `What saved me: ${joinSentences(saved, 2)} What killed me: ${joinSentences(killed, 2)}`;
  // If the question is about a death and there was none, the nearest evidence is an injury.
  const lived = filterByKind('hurt').length === lines.length ? ' None of this killed me.' : '';
  return joinSentences(lines, MAX_SENTENCES) + lived;
}

function formatCitation(
  { text, episode, tick, times, outdated, agent, kind }: Evidence,
  confidence: number | undefined,
): string {
  const notes = [
    `${agent === undefined ? '' : `${agent}'s `}episode ${episode}${isSummary(kind) ? '' : `, tick ${tick}`}`,
    times > 1 && kind !== 'recipe' && kind !== 'strategy' && `${times} times in all`,
    outdated && 'no longer there',
    confidence !== undefined && `${Math.round(confidence * 100)}% likely there now`,
  ];
  return `${text.trim().replace(/\.$/, '')} (${notes.filter(Boolean).join('; ')}).`;
}

function isPastSighting({ kind, position, source }: Evidence): boolean {
  return position !== undefined && source === 'past' && (kind === 'found' || kind === 'collected');
}
