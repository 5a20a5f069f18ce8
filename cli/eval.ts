import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { parseModel, type ModelSettings } from '../adapters/models/spec.ts';
import { formatUsage, TokenBudget } from '../agent/usage.ts';
import { plural } from '../common/lists.ts';
import { estimateCost } from '../evaluation/estimate.ts';
import { evaluate } from '../evaluation/evaluate.ts';
import { SETTINGS, WORLDS, type Game, type Job } from '../evaluation/jobs.ts';
import { createLocalRunner } from '../evaluation/local-runner.ts';
import { createQueueRunner, runQueueWorker } from '../evaluation/queue.ts';
import { formatReport } from '../evaluation/report.ts';
import { exportTrajectories, OUTCOMES } from '../evaluation/trajectories.ts';
import { readProjectFile } from '../launcher/addon/project-file.ts';
import { findGameConfig, loadGameConfig } from '../launcher/game-config/load.ts';
import { ensureGodot } from '../launcher/godot/locate.ts';
import { DEFAULT_MEMORY_DIR } from '../memory/store/directories.ts';
import { loadScenario } from '../scenarios/load.ts';
import { loadAgent, resolveAgent, STARTER_NAMES } from './agents.ts';
import { getModelSettings } from './model-flags.ts';
import { getProjectChoice, type ProjectFlags } from './project.ts';
import { createInstallReporter, createStopSignal } from './session.ts';
import { formatProgressBar, logInfo, print, printJson, showStatus } from './terminal.ts';

interface EvalFlags extends ModelSettings, ProjectFlags {
  agent: string[];
  model?: string[];
  scenario: string;
  settings?: string[];
  worlds?: string[];
  seeds: number;
  firstSeed: number;
  episodes?: number;
  deadline?: number;
  contextTokens?: number;
  jobs?: number;
  out: string;
  queue?: string;
  tokenBudget?: number;
  trajectories?: string[] | true;
  keepMemory?: boolean;
  fresh?: boolean;
  json?: boolean;
}

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Splits comma-separated values, and validates each. */
function parseChoices<Choice extends string>(
  option: string,
  values: string[],
  choices: readonly Choice[],
  allowFiles = false,
): Choice[] {
  const words = values.flatMap((value) =>
    allowFiles && isFile(value) ? value : value.split(',').map((word) => word.trim()),
  );
  const invalid = words.find((word) => !choices.includes(word as Choice) && !(allowFiles && isFile(word)));
  if (invalid === undefined) return words as Choice[];
  throw new Error(
    `${option} does not accept "${invalid}". Use any of: ${choices.join(',')}${allowFiles ? ", or a custom memory's file" : ''}.`,
  );
}

async function resolveGame(flags: EvalFlags): Promise<Game> {
  const choice = getProjectChoice(flags);
  if (!choice) return { scenario: await loadScenario(flags.scenario) };
  const { project } = choice;
  const { directory } = await readProjectFile(project);
  const configPath = findGameConfig(directory, choice.gameConfig);
  if (configPath !== undefined) await loadGameConfig(configPath);
  // Kept as given where possible, because a worker allows projects by this name.
  return { ...choice, project: resolve(project) === directory ? project : directory };
}

export async function evaluateCommand(flags: EvalFlags): Promise<void> {
  const { out: outputDirectory, queue, trajectories, jobs: concurrency = availableParallelism() } = flags;
  const game = await resolveGame(flags);
  const defaultSettings = SETTINGS.filter((setting) => 'scenario' in game || setting !== 'all-knowing');
  const settings = parseChoices('--settings', flags.settings ?? defaultSettings, SETTINGS, true);
  const worlds = parseChoices('--worlds', flags.worlds ?? ['stable'], WORLDS);
  const outcomes =
    trajectories &&
    parseChoices('--trajectories', trajectories === true ? [...OUTCOMES] : trajectories, OUTCOMES);
  const models = flags.model?.map((model) => (model === 'none' ? undefined : parseModel(model) && model));
  for (const agent of flags.agent) resolveAgent(agent);
  const signal = createStopSignal();
  if (!queue) await ensureGodot({ signal, onProgress: createInstallReporter() });

  const budget = new TokenBudget(flags.tokenBudget);
  const excludedPaths = [resolve(outputDirectory), resolve('eval_results'), resolve(DEFAULT_MEMORY_DIR)];
  const localOptions = {
    resolveModule: resolveAgent,
    budget,
    outputDirectory: resolve(outputDirectory),
    keepMemory: flags.keepMemory,
    recordTrajectories: outcomes !== undefined,
    excludedPaths,
  };
  const results = await evaluate({
    agents: flags.agent,
    models,
    modelSettings: getModelSettings(flags),
    game,
    settings,
    worlds,
    seeds: Array.from({ length: flags.seeds }, (_, index) => flags.firstSeed + index),
    episodes: flags.episodes ?? (worlds.includes('changed') ? 10 : 5),
    contextTokens: flags.contextTokens,
    deadlineMs: flags.deadline && flags.deadline * 1000,
    outputDirectory,
    fresh: flags.fresh,
    requireTrajectories: outcomes !== undefined,
    excludedPaths,
    runner: queue ? createQueueRunner(queue, logInfo) : createLocalRunner(concurrency, localOptions),
    signal,
    async onStart(pendingJobs, jobCount) {
      const finishedCount = jobCount - pendingJobs.length;
      const resumed =
        finishedCount > 0 ? `, of which ${finishedCount} are done already (--fresh runs them again)` : '';
      logInfo(`${plural(jobCount, 'job')}${resumed}.${queue ? ' Start `arena worker` to run them.' : ''}`);
      await logCostEstimate(
        pendingJobs.filter(({ model }) => model),
        { signal, excludedPaths },
      );
    },
    onProgress: (finishedCount, jobCount) =>
      showStatus(`${formatProgressBar(finishedCount / jobCount)} ${finishedCount} of ${jobCount}`),
  })
    .catch((error: unknown) => {
      if (!signal.aborted && !budget.isExhausted) throw error;
      if (signal.aborted) process.exitCode = signal.reason as number;
      throw new Error(
        `${signal.aborted ? 'Stopped' : 'The token budget is exhausted'}. Run the same command again to resume.`,
      );
    })
    .finally(() => logUsage(budget));
  if (flags.json) printJson(results);
  else print(formatReport(results));
  logInfo(`Wrote results.json, table.md and curves.svg in ${outputDirectory}.`);
  if (!outcomes) return;
  const lineCount = await exportTrajectories(
    outputDirectory,
    results.runs.map(({ key }) => key),
    outcomes,
  );
  logInfo(`Wrote ${plural(lineCount, 'decision')} to ${join(outputDirectory, 'trajectories.jsonl')}.`);
}

async function logCostEstimate(modelJobs: Job[], options: Parameters<typeof estimateCost>[2]): Promise<void> {
  if (modelJobs.length === 0) return;
  const { agent } = await loadAgent('langgraph', { model: undefined });
  const { decisionCount, inputTokens, isLowerBound } = await estimateCost(modelJobs, agent, options);
  options.signal.throwIfAborted();
  const formatCount = (count: number) => count.toLocaleString('en', { maximumSignificantDigits: 2 });
  logInfo(
    `Estimate, from one episode without a model: ${isLowerBound ? 'at least' : 'about'} ${formatCount(decisionCount)} decisions and ` +
      `${formatCount(inputTokens)} input tokens at one model call each. Each query adds a call. --token-budget sets a limit.`,
  );
}

function logUsage({ usage }: TokenBudget): void {
  if (usage.model_calls > 0) logInfo(`Total: ${formatUsage(usage)}`);
}

export async function workerCommand(flags: {
  queue: string;
  agent: string[];
  project: string[];
  lock: number;
  tokenBudget?: number;
}): Promise<void> {
  const signal = createStopSignal();
  await ensureGodot({ signal, onProgress: createInstallReporter() });
  const budget = new TokenBudget(flags.tokenBudget);
  await runQueueWorker({
    url: flags.queue,
    // A job names the code to run, so only the starters and the listed files and projects are allowed.
    validateJob({ agent, memoryFile, game }) {
      const files = [
        ...(STARTER_NAMES.includes(agent) ? [] : [agent]),
        ...(memoryFile === undefined ? [] : [memoryFile]),
        ...('project' in game && game.gameConfig !== undefined ? [game.gameConfig] : []),
      ];
      const file = files.find((name) => !flags.agent.includes(name));
      if (file !== undefined)
        throw new Error(`This worker may not run ${file}. Start it with --agent ${file}.`);
      if ('project' in game && !flags.project.includes(game.project)) {
        throw new Error(`This worker may not run ${game.project}. Start it with --project ${game.project}.`);
      }
    },
    resolveModule: resolveAgent,
    budget,
    lockSeconds: flags.lock,
    signal,
    onMessage: logInfo,
  }).finally(() => logUsage(budget));
}
