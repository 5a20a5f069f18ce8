import type { Briefing } from '../../agent/context/lines.ts';
import type { QueryTool } from '../../agent/contract.ts';
import type { StartRecord } from '../../protocol/records.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import type { QueryScope, QuerySource } from '../query/contract.ts';
import type { Fact, FactTopic } from '../query/fact-source.ts';
import type { QuestionKind } from '../query/question.ts';
import type { NoteAuthor } from '../notes/log.ts';
import type { MemoryDatabase } from './database.ts';
import type { JsonSnapshot } from './json-snapshot.ts';

/** Which stored memory an agent may read. All but `full` are baselines for comparison. */
export type RecallMode = 'full' | 'summaries' | 'retrieval' | 'none';

/** A module whose projection takes options adds them here by declaration merging. */
export interface ProjectionOptions {}

export interface StoreContext {
  readonly database: MemoryDatabase;
  readonly directory: string;
  readonly agentId: string;
  readonly isWriter: boolean;
  /** The last episode that reads may see. */
  readonly throughEpisode: number;
  /** Finite if memory is read as of an earlier episode. */
  readonly readLimit: number;
  readonly options: ProjectionOptions;
  readonly warn: (message: string) => void;
  getProjection<T extends Projection>(type: ProjectionClass<T>): T;
}

/** An agent's memory as its tools see it: during an episode, or else on its latest map. */
export interface MemoryView {
  readonly map: string;
  readonly scenario: string;
  /** The episode in progress. */
  readonly digest: EpisodeDigest | undefined;
  readonly mode: RecallMode;
  /** For their optional members. Read stored memory through `getProjection`. */
  readonly projections: readonly Projection[];
  /** Whose notes its tools write. */
  readonly noteAuthor: NoteAuthor;
  /** The agent's projection, or an empty one unless the view's mode is `full` or `readableIn`. */
  getProjection<T extends Projection>(type: ProjectionClass<T>, readableIn?: RecallMode): T;
  /** That projection of each teammate that shares its memory. */
  getTeamProjections<T extends Projection>(type: ProjectionClass<T>): T[];
}

export type ProjectionClass<T extends Projection = Projection> = new (context: StoreContext) => T;

/** One kind of memory, derived from the episode logs. */
export abstract class Projection {
  /** Also its name as a post-episode hook. */
  abstract readonly name: string;
  /** The column definitions of each table that it owns. Erasing it empties them. */
  abstract readonly tables: Record<string, string>;
  /** `TABLE (COLUMNS)` of each index. */
  readonly indexes: readonly string[] = [];
  /** A file that shows its content to people, rewritten after each episode. */
  readonly jsonView: { fileName: string; build(): object } | undefined;

  constructor(protected readonly context: StoreContext) {}

  /** Runs inside the episode's transaction: once for each episode, in ascending order. */
  abstract applyEpisode(digest: EpisodeDigest): void;

  /** Runs in place of `applyEpisode` for an episode that has no log, but that the JSON files know. */
  restoreEpisode?(episode: Pick<StartRecord, 'episode' | 'map' | 'scenario'>, snapshot: JsonSnapshot): void;

  /** What must outlive the episode's TTL. It comes back as `digest.end.retained[name]`. */
  getRetainedFacts?(digest: EpisodeDigest): unknown;

  /** The game in which the episode's map or scenario was learned, if any. */
  findGame?(start: Pick<StartRecord, 'map' | 'scenario'>): { subject: string; game: string | undefined };

  createTools?(view: MemoryView): QueryTool[];

  /** What `query_memory` can read of it. */
  createQuerySources?(view: MemoryView): QuerySource[];

  /**
   * What it has learned of `topic` in `scope`, most important first; `[]` for a topic that is not its own.
   * `ask_experience` quotes these, and `query_memory` reads them as `facts`. Both filter by `subject`.
   * - `winning_sequence`: the actions or buttons that won. It replaces the steps of the fastest win.
   * - `unreachable`: what cannot be reached, with its type as `subject`. None if all can be.
   * - `contact_effect`, `input_effect`: what touching a type or using an input does. Their subjects become
   *   names that a question may use, so these two are read for every question and must be quick.
   */
  describeFacts?(topic: FactTopic, view: MemoryView, scope: QueryScope): Fact[];

  /** The questions that it answers in `ask_experience`. */
  readonly questionKinds?: readonly QuestionKind[];

  /** Lists of lines, each most important first. The context keeps those that fit its `tokenBudget`. */
  buildBriefing?(view: MemoryView, tokenBudget: number): Briefing;

  /** Runs after episodes are committed, and once after opening. */
  onCommitted?(): void;

  /** Runs after its tables are emptied, to drop what it holds elsewhere. */
  onErased?(): void;

  close?(): Promise<void>;
}
