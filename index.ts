export type {
  ActionChoice,
  Agent,
  LocationHint,
  QueryResults,
  QueryTool,
  SkillOutcome,
  ToolSpec,
  Turn,
} from './agent/contract.ts';
export { checkModel, textModel, type TextModel } from './adapters/models/api.ts';
export { modelTools, perToolSet, type ModelTool } from './adapters/models/tools.ts';
export {
  answerText,
  callTool,
  countReply,
  INSTRUCTIONS,
  isSettled,
  recordStopReason,
  setLimits,
  withFallback,
} from './adapters/models/turn.ts';
export type { Usage } from './agent/usage.ts';
export { parseModel, type ModelSpec } from './adapters/models/spec.ts';
export type { Mover } from './memory/spatial/schemas.ts';
export type { Location } from './memory/spatial/locations.ts';
export type { Note } from './memory/notes/store.ts';
export { readEpisodeLog } from './memory/log/files.ts';
export {
  closestPoint,
  contains,
  distance,
  formatPosition,
  groundDistance,
  lerp,
  nearest,
  type Bounds,
  type Position,
} from './common/geometry.ts';
export type { EpisodeSummary, KeyEvent } from './memory/episodic/schemas.ts';
export type { LearnedRecipe, Procedure, StrategyNote } from './memory/strategy/schemas.ts';
export type { Observation, VisibleObject } from './protocol/observation.ts';
export type { Action, EpisodeRecord } from './protocol/records.ts';
export { findActionByRole, type ActionRole, type InputStep } from './protocol/inputs.ts';
export type { Body, Screen, Terrain } from './protocol/senses.ts';
export type { Scenario } from './scenarios/schema.ts';
export { addCounts, countOf, surplus, type Counts, type GameEvent } from './protocol/world.ts';
export type { Answer, Evidence } from './rag/answer.ts';
export type { ExperienceStatus } from './rag/store.ts';
export type { ExperienceOptions } from './rag/settings.ts';
export type { Embedder } from './rag/vectors/contracts.ts';
export { createArena, type Arena } from './runtime/arena.ts';
export type { AgentSetup } from './loader/load-agent.ts';
export type {
  ArenaEvents,
  ArenaOptions,
  EpisodeHook,
  FinishedEpisode,
  Team,
  TeamSetup,
} from './runtime/options.ts';
export { playProject, type ProjectOptions } from './runtime/play-project.ts';
export { playScenario, type PlayOptions } from './runtime/play-scenario.ts';
// The projections give the built-in query tools their result types.
export type {} from './runtime/projections.ts';
export { chooseRandomAction } from './agent/random-agent.ts';
export { defineQueryTool } from './agent/define-tool.ts';
export {
  createEnvironment,
  type Environment,
  type EnvironmentOptions,
  type StepResult,
} from './evaluation/environment.ts';
export { forkEpisode, replayEpisode } from './evaluation/replay.ts';
export { loadScenario } from './scenarios/load.ts';
export { openMemory } from './runtime/stored-memory.ts';
