import { DEFAULT_CONTEXT_TOKENS, type Briefing } from '../agent/context/lines.ts';
import type { QueryTool } from '../agent/contract.ts';
import { AgentMemory } from './agent-memory.ts';
import type { EpisodeDigest } from './digest/digest.ts';
import { EpisodeStore } from './episodic/store.ts';
import type { NoteAuthor } from './notes/log.ts';
import type { MemoryView, Projection, ProjectionClass, RecallMode } from './store/projection.ts';

export interface ViewOptions {
  digest?: EpisodeDigest;
  mode?: RecallMode;
  noteAuthor?: NoteAuthor;
  teammates?: readonly AgentMemory[];
}

/** Combines stored memory with the episode in progress. Reading changes nothing. */
export class AgentMemoryView implements MemoryView {
  readonly map: string;
  readonly scenario: string;
  readonly digest: EpisodeDigest | undefined;
  readonly mode: RecallMode;
  readonly noteAuthor: NoteAuthor;
  readonly #teammates: readonly AgentMemory[];
  #emptyMemory: AgentMemory | undefined;

  constructor(
    private readonly memory: AgentMemory,
    { digest, mode = 'full', noteAuthor = 'agent', teammates = [] }: ViewOptions = {},
  ) {
    const { map = '', scenario = '' } =
      digest?.start ?? memory.getProjection(EpisodeStore).findLatestPlayed() ?? {};
    this.map = map;
    this.scenario = scenario;
    this.digest = digest;
    this.mode = mode;
    this.noteAuthor = noteAuthor;
    this.#teammates = mode === 'full' ? teammates : [];
  }

  get projections(): readonly Projection[] {
    return this.memory.projections;
  }

  getProjection<T extends Projection>(type: ProjectionClass<T>, readableIn: RecallMode = 'full'): T {
    if (this.mode === 'full' || this.mode === readableIn) return this.memory.getProjection(type);
    const types = this.memory.projections.map(({ constructor }) => constructor as ProjectionClass);
    return (this.#emptyMemory ??= AgentMemory.createEmpty(types)).getProjection(type);
  }

  getTeamProjections<T extends Projection>(type: ProjectionClass<T>): T[] {
    return this.#teammates.map((teammate) => teammate.getProjection(type));
  }

  createTools(): QueryTool[] {
    return this.memory.projections.flatMap((projection) => projection.createTools?.(this) ?? []);
  }

  buildBriefing(tokenBudget = DEFAULT_CONTEXT_TOKENS): Briefing {
    return this.memory.projections.flatMap(
      (projection) => projection.buildBriefing?.(this, tokenBudget) ?? [],
    );
  }
}
