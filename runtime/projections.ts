import { EffectStore } from '../memory/effects/store.ts';
import { EpisodeStore } from '../memory/episodic/store.ts';
import { HistoryStore } from '../memory/history/store.ts';
import { NoteStore } from '../memory/notes/store.ts';
import { SpatialStore } from '../memory/spatial/store.ts';
import type { ProjectionClass } from '../memory/store/projection.ts';
import { StrategyStore } from '../memory/strategy/store.ts';
import { TransitionStore } from '../memory/transitions/store.ts';
import { ExperienceStore } from '../rag/store.ts';

/** Every kind of memory. Episodes are applied, and tools and briefing lines offered, in this order. */
export const PROJECTIONS = [
  SpatialStore,
  StrategyStore,
  EffectStore,
  TransitionStore,
  EpisodeStore,
  HistoryStore,
  NoteStore,
  ExperienceStore,
] satisfies ProjectionClass[];
