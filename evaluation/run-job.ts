import { randomUUID } from 'node:crypto';
import { mkdir, mkdtempDisposable, rm, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { ModelMonitor } from '../adapters/models/monitor.ts';
import { parseModel } from '../adapters/models/spec.ts';
import { NO_USAGE, processBudget, type Usage } from '../agent/usage.ts';
import { getErrorMessage } from '../common/errors.ts';
import { round } from '../common/geometry.ts';
import { mean, sum } from '../common/lists.ts';
import { importAgentModule, instantiateAgent, type AgentSource } from '../loader/load-agent.ts';
import { registerModuleHooks } from '../loader/module-hooks.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import { readExperienceOptions } from '../runtime/experience-options.ts';
import { DEFAULT_AGENT_ID } from '../runtime/play-scenario.ts';
import { attachMemory } from './custom-memory.ts';
import { getJobKey, getJobScenario, type EpisodeResult, type Job, type JobResult } from './jobs.ts';
import { playAnyGame } from './play.ts';
import { hashSources } from './sources.ts';
import { getTrajectoryPath, TrajectoryRecorder } from './trajectories.ts';

/** How jobs are run on this machine. None of it affects their results. Paths are absolute. */
export interface JobOptions {
  /** Where the files that outlast a job are stored. A worker has none. */
  outputDirectory?: string;
  keepMemory?: boolean;
  recordTrajectories?: boolean;
  excludedPaths?: readonly string[];
}

export interface JobRequest extends JobOptions {
  job: Job;
  agentSource: AgentSource;
  memorySource?: AgentSource;
  remainingTokens: number;
}

/** Above this share of failed model requests, a score reflects the outage more than the model. */
const MAX_FAILURE_RATE = 0.05;

/** Changes the process's working directory and token budget, so a process runs one job at a time. */
export async function runJob(
  request: JobRequest,
  signal: AbortSignal,
  onUsage: (usage: Usage) => void,
): Promise<JobResult> {
  const { job, agentSource, outputDirectory, keepMemory } = request;
  const key = getJobKey(job);
  await using temp = await mkdtempDisposable(join(tmpdir(), 'arena-eval-'));
  const directories = {
    job: outputDirectory ? join(outputDirectory, 'jobs', key) : join(temp.path, 'job'),
    memory: outputDirectory && keepMemory ? join(outputDirectory, 'memory', key) : join(temp.path, 'memory'),
  };
  // An earlier attempt's state must not reach this one.
  for (const directory of [directories.job, directories.memory])
    await rm(directory, { recursive: true, force: true });
  await mkdir(directories.job, { recursive: true });
  // tsx reads tsconfig.json from the working directory.
  if (!agentSource.isBundled || request.memorySource) await registerModuleHooks();
  const game =
    'project' in job.game
      ? {
          ...job.game,
          project: resolve(job.game.project),
          gameConfig: job.game.gameConfig && resolve(job.game.gameConfig),
        }
      : { scenario: getJobScenario(job.game.scenario, job) };
  const launchDirectory = process.cwd();
  process.chdir(directories.job);
  try {
    return {
      key,
      ...(await playJob({ ...request, job: { ...job, game } }, key, directories, signal, onUsage)),
    };
  } finally {
    process.chdir(launchDirectory);
    // Succeeds only if the agent wrote nothing.
    await rmdir(directories.job).catch(() => {});
  }
}

async function playJob(
  request: JobRequest,
  key: string,
  directories: Record<'job' | 'memory', string>,
  signal: AbortSignal,
  onUsage: (usage: Usage) => void,
): Promise<Omit<JobResult, 'key'>> {
  const { job, agentSource, memorySource, outputDirectory } = request;
  const { agent, model, setting, world, seed, episodes } = job;
  Object.assign(processBudget, { limit: request.remainingTokens, usage: NO_USAGE });
  const monitor = new ModelMonitor(model !== undefined);
  const memoryFailure = new AbortController();
  const onMemoryError = (error: unknown) =>
    memoryFailure.abort(new Error(`The memory ${memorySource!.name} failed: ${getErrorMessage(error)}`));
  const failure = AbortSignal.any([monitor.signal, memoryFailure.signal]);

  const setup = {
    model: model === undefined ? undefined : { ...parseModel(model), ...job.modelSettings },
    job: { directory: directories.job, seed, setting, world },
  };
  let loaded = await instantiateAgent(await importAgentModule(agentSource), setup, agent);
  if (memorySource) loaded = await attachMemory(loaded, memorySource, onMemoryError);
  const hashAllSources = () => ({
    ...hashSources(agentSource),
    ...(memorySource && hashSources(memorySource)),
  });
  const initialSources = hashAllSources();
  // A model's decisions are always recorded, so that a later export does not pay for them again.
  const recorder =
    outputDirectory && (request.recordTrajectories || model) ? new TrajectoryRecorder() : undefined;
  // A custom memory's hooks can read the logs, so episodes are stored but not recalled.
  const recall = memorySource
    ? 'none'
    : (['full', 'summaries', 'retrieval'] as const).find((mode) => mode === setting);
  let firstError: string | undefined;

  const finished = await playAnyGame({
    ...loaded,
    ...job.game,
    agent: recorder?.wrapAgent(loaded.agent) ?? loaded.agent,
    // Unique, because an agent file may key external state by its id.
    agentId:
      agentSource.isBundled && !memorySource
        ? DEFAULT_AGENT_ID
        : `${DEFAULT_AGENT_ID}-${randomUUID().slice(0, 8)}`,
    // A job's memory is temporary, so it is not written to a shared Milvus.
    experience: { ...readExperienceOptions(), milvus: undefined, pool: undefined },
    ...(recall ? { memory: directories.memory, recall } : { memory: false }),
    // A game's saved progress must not reach another job.
    temporarySaves: true,
    excludedPaths: request.excludedPaths,
    seed,
    episodes,
    deadlineMs: job.deadlineMs,
    contextTokens: job.contextTokens,
    signal: AbortSignal.any([signal, failure]),
    onArena(arena) {
      arena.on('record', (record, { agentId }) => {
        if (record.type !== 'decision') return;
        firstError ??= record.error ?? record.fallback;
        recorder?.recordDecision(agentId, record);
        monitor.recordDecision(agentId, record);
        onUsage(processBudget.usage);
      });
      arena.on('episode', (episode) => recorder?.recordEpisode(episode));
      // A memory that has stopped learning would be scored as if it had not.
      if (memorySource)
        arena.on('hookFailed', ({ hook, message }) => onMemoryError(`hook "${hook}": ${message}`));
    },
  }).finally(() => onUsage(processBudget.usage));

  failure.throwIfAborted();
  const completed = finished.map(({ summary }) => summary).filter(({ outcome }) => outcome !== 'interrupted');
  const results = Array.from(
    Map.groupBy(completed, ({ episode }) => episode).values(),
    toEpisodeResult,
  ).slice(0, episodes);
  if (results.length < episodes)
    throw new Error(`The job ${key} was interrupted after ${results.length} episodes.`);
  assertAgentPlayed(results, monitor, `${agent}${model ? ` with ${model}` : ''}`, firstError);
  await recorder?.save(getTrajectoryPath(outputDirectory!, key));
  // Includes modules that were imported during play.
  const sources = { ...hashAllSources(), ...initialSources };
  return { agent, model, setting, world, seed, episodes: results, usage: processBudget.usage, sources };
}

/** Throws if the scores are not the agent's own, so that they are neither stored nor resumed. */
function assertAgentPlayed(
  results: EpisodeResult[],
  monitor: ModelMonitor,
  name: string,
  firstError: string | undefined,
): void {
  const decisionCount = sum(results.map(({ decisions }) => decisions));
  if (
    decisionCount > 0 &&
    results.every(({ decisions, lost_decisions: lost, fallbacks }) => lost + fallbacks >= decisions)
  ) {
    throw new Error(`${name} lost every decision, or left it to a fallback. The first: ${firstError}`);
  }
  monitor.assertModelRecovered();
  if (monitor.failureCount > MAX_FAILURE_RATE * decisionCount) {
    throw new Error(
      `${name} failed in ${monitor.failureCount} of ${decisionCount} decisions. The last error: ${monitor.lastError}`,
    );
  }
}

/** In a game with several agents, the score is their mean and the counts are their totals. */
function toEpisodeResult(summaries: EpisodeSummary[]): EpisodeResult {
  const { outcome, cause, ticks } = summaries[0]!;
  const countFields = [
    'damage',
    'decisions',
    'lost_decisions',
    'fallbacks',
    'model_calls',
    'input_tokens',
    'output_tokens',
  ] as const;
  const counts = countFields.map((field) => [field, sum(summaries.map((summary) => summary[field] ?? 0))]);
  return {
    score: round(mean(summaries.map(({ score }) => score))),
    outcome,
    cause,
    ticks,
    ...Object.fromEntries(counts),
  } as EpisodeResult;
}
