import { distance, type Perspective, type Position } from '../common/geometry.ts';
import { shortHash } from '../common/short-hash.ts';
import { isSameLevel } from '../memory/digest/clusters.ts';
import { describeEvent, type TextStyle } from '../memory/digest/event-text.ts';
import type { EpisodeEvent } from '../memory/digest/events.ts';
import type { Outcome } from '../memory/episodic/schemas.ts';

export type PassageKind =
  EpisodeEvent['kind'] | 'recipe' | 'survived' | 'lesson' | 'best' | 'strategy' | 'note';

/** One occurrence that can be searched and quoted. An event is rendered from its fields; the rest have `text`. */
export interface PassageDraft extends Omit<EpisodeEvent, 'kind' | 'position'> {
  kind: PassageKind;
  position?: Position;
  text?: string;
  /** `text` for a reader on another map, if it differs. */
  unlocated_text?: string;
  /** Drafts of one kind and topic are repeats of each other. The subject, if absent. */
  topic?: string;
  /** A repeat with less merit does not replace it. */
  merit?: number;
}

/** The drafts of one episode, whole or so far. */
export interface EpisodeDrafts {
  episode: number;
  scenario: string;
  map: string;
  /** Absent while the episode is in progress. */
  outcome?: Outcome;
  /** Repeats within this distance are at the same place. */
  mergeRadius: number;
  perspective?: Perspective;
  drafts: PassageDraft[];
}

/** The latest of a run of repeats. */
export interface Passage extends PassageDraft, Omit<EpisodeDrafts, 'drafts'> {
  id: string;
  times: number;
  /** Whether it is about a place, and so holds on its own map only. */
  local: boolean;
  /** Set on another agent's passage. */
  agent?: string;
}

export interface Filter {
  scenario?: string;
  /** Places on other maps would mislead, so they never match. */
  map: string;
  /** Also leaves out what was learned on other maps. */
  onlyMap?: boolean;
  outcome?: Outcome;
  tags?: readonly string[];
  agent?: string;
}

export const MAX_TEXT_BYTES = 1000;
export const PLACE_KINDS: ReadonlySet<PassageKind> = new Set(['found', 'collected', 'hurt', 'died']);
/** Written by the game or the agent and not by a template, so they can be about anything. */
export const FREE_TEXT_KINDS: ReadonlySet<string | undefined> = new Set(['event', 'note']);
/** Worth knowing on any map, though not where it was. */
const HARM_KINDS: ReadonlySet<PassageKind> = new Set(['hurt', 'died']);

export function describePassage(passage: PassageDraft, style: TextStyle = 'full'): string {
  const { kind, text, action } = passage;
  if (text !== undefined) return style === 'full' ? text : (passage.unlocated_text ?? text);
  const cause = action && HARM_KINDS.has(kind) ? ` I had chosen ${action}.` : '';
  return describeEvent(passage as EpisodeEvent, style) + cause;
}

/** Removes the figures, which a game's own text may hold too, so that near repeats share one vector. */
export function normalizeForEmbedding(text: string): string {
  return text.replace(/[ _]?[+-]?\d+(\.\d+)?/g, '').trim() || text;
}

export function getEmbeddingText(passage: PassageDraft): string {
  return normalizeForEmbedding(describePassage(passage, 'generic'));
}

/** One passage for each draft, or for each piece of a long one; a harm at a place also gets one for any map. */
export function toPassages({ drafts, ...origin }: EpisodeDrafts): Passage[] {
  return drafts.flatMap((draft, index) => {
    const isLocal = PLACE_KINDS.has(draft.kind) && (draft.region ?? draft.place_type) !== undefined;
    const textField = draft.text === undefined ? 'message' : 'text';
    const pieces = draft[textField] === undefined ? [undefined] : splitText(draft[textField]);
    return (isLocal && HARM_KINDS.has(draft.kind) ? [true, false] : [isLocal]).flatMap((local) =>
      pieces.map((piece, pieceIndex) => {
        const topic = draft.kind === 'event' ? piece : draft.topic && `${draft.topic} ${pieceIndex}`;
        return {
          ...draft,
          ...(pieces.length > 1 && { [textField]: piece, unlocated_text: undefined }),
          ...origin,
          topic: topic && shortHash(topic).slice(0, 16),
          id: `${origin.episode}.${index}.${pieceIndex}${local ? 'm' : ''}`,
          local,
          times: 1,
        };
      }),
    );
  });
}

/** The copy of a harm that is kept for other maps says nothing new on its own. */
export function isRedundantOn(map: string, passage: Passage): boolean {
  return !passage.local && passage.place_type !== undefined && passage.map === map;
}

export function getTags({ kind, subject }: PassageDraft): string[] {
  return [kind, subject, `${kind}:${subject}`];
}

/** Does not check `agent`, which takes knowing whose passage it is. */
export function matchesFilter(passage: Passage, { scenario, map, onlyMap, outcome, tags }: Filter): boolean {
  return (
    (scenario === undefined || passage.scenario === scenario) &&
    (passage.map === map || !(passage.local || onlyMap)) &&
    (outcome === undefined || passage.outcome === outcome) &&
    (tags === undefined || tags.every((tag) => getTags(passage).includes(tag)))
  );
}

export function getTopic({ kind, topic, subject }: PassageDraft): string {
  return `${kind} ${topic ?? subject}`;
}

export function isAtSamePlace(
  { position: a, mergeRadius, perspective }: Passage,
  { position: b }: PassageDraft,
): boolean {
  return (
    !!a && !!b && distance(a, b) <= mergeRadius && isSameLevel(a, b, { scale: 2 * mergeRadius, perspective })
  );
}

/** Cuts a long text into pieces that an embedder and Milvus take whole, between words where it can. */
export function splitText(text: string): string[] {
  const pieces: string[] = [];
  const buffer = new Uint8Array(MAX_TEXT_BYTES);
  let rest = text;
  for (;;) {
    // encodeInto never writes part of a character.
    const { read } = new TextEncoder().encodeInto(rest, buffer);
    if (read === rest.length) return [...pieces, rest];
    const afterSpace = rest.lastIndexOf(' ', read - 1) + 1;
    const cut = afterSpace > read / 2 ? afterSpace : read;
    pieces.push(rest.slice(0, cut));
    rest = rest.slice(cut);
  }
}
