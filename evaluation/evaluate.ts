import { appendFileSync, existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import type { ModelSettings } from '../adapters/models/spec.ts';
import { isRecord, parseJson } from '../agent/coerce.ts';
import { ignoreMissing } from '../common/errors.ts';
import { writeJson } from '../common/json-file.ts';
import { compareVariants, type Comparison } from './comparisons.ts';
import { ARENA_SCORE_RANGE, computeCurves, type Curve, type ScoreRange } from './curves.ts';
import { CHANGE_EPISODE, getJobKey, SETTINGS } from './jobs.ts';
import type { Game, Job, JobResult, Runner, World } from './jobs.ts';
import { plotCurves } from './plot.ts';
import { formatReport } from './report.ts';
import { assertModulesUnchanged, computeFingerprint, findChangedSources } from './sources.ts';
import { getTrajectoryPath } from './trajectories.ts';

export interface Evaluation {
  agents: readonly string[];
  /** Undefined stands for no model. */
  models?: readonly (string | undefined)[];
  modelSettings?: ModelSettings;
  game: Game;
  /** Each is one of `SETTINGS`, or the path of a custom memory. */
  settings: readonly string[];
  worlds: readonly World[];
  seeds: readonly number[];
  episodes: number;
  deadlineMs?: number;
  contextTokens?: number;
  /** Finished jobs in this directory are not run again. */
  outputDirectory: string;
  /** Runs every job, finished or not. */
  fresh?: boolean;
  /** Runs a finished job again if it has no recorded trajectories. */
  requireTrajectories?: boolean;
  /** Paths inside a project that are not part of the game. */
  excludedPaths?: readonly string[];
  runner: Runner;
  signal?: AbortSignal;
  onStart?: (pendingJobs: readonly Job[], jobCount: number) => void | Promise<void>;
  onProgress?: (finishedCount: number, jobCount: number) => void;
}

export interface EvaluationResults {
  /** The scenario's name, or the project's directory name. */
  scenario: string;
  /** Present if every job used the same model. */
  model?: string;
  curves: Curve[];
  comparisons: Comparison[];
  runs: JobResult[];
}

/** Runs every combination, and writes results.json, table.md and curves.svg. */
export async function evaluate(evaluation: Evaluation): Promise<EvaluationResults> {
  const { outputDirectory, game, runner, signal } = evaluation;
  validateEvaluation(evaluation);
  const jobs = await planJobs(evaluation);
  await mkdir(outputDirectory, { recursive: true });
  const journalPath = join(outputDirectory, 'jobs.jsonl');
  const resultsByKey = await readJournal(journalPath);
  const pendingJobs = jobs.filter((job) => {
    const result = resultsByKey.get(getJobKey(job));
    if (!result || evaluation.fresh || findChangedSources(result).length > 0) return true;
    return evaluation.requireTrajectories && !existsSync(getTrajectoryPath(outputDirectory, result.key));
  });
  // Otherwise an interrupted --fresh run would resume with the earlier results.
  for (const key of pendingJobs.map(getJobKey)) {
    if (resultsByKey.delete(key)) appendJournalEntry(journalPath, { key });
  }
  await evaluation.onStart?.(pendingJobs, jobs.length);

  let finishedCount = jobs.length - pendingJobs.length;
  const storeResult = (result: JobResult) => {
    resultsByKey.set(result.key, result);
    appendJournalEntry(journalPath, result);
    evaluation.onProgress?.(++finishedCount, jobs.length);
  };
  if (pendingJobs.length > 0) await runner(pendingJobs, storeResult, signal);

  const runs = jobs.map((job) => resultsByKey.get(getJobKey(job))!);
  assertModulesUnchanged(runs);
  const scoreRange: ScoreRange = 'scenario' in game ? ARENA_SCORE_RANGE : [-Infinity, Infinity];
  const results = {
    scenario: 'scenario' in game ? game.scenario.name : basename(resolve(game.project)),
    model: runs.every(({ model }) => model === runs[0]!.model) ? runs[0]!.model : undefined,
    curves: computeCurves(runs, scoreRange),
    comparisons: compareVariants(runs),
    runs,
  };
  await writeJson(join(outputDirectory, 'results.json'), results);
  await writeFile(join(outputDirectory, 'table.md'), formatReport(results));
  await writeFile(join(outputDirectory, 'curves.svg'), plotCurves(results.curves, scoreRange));
  return results;
}

function validateEvaluation({ game, worlds, settings, episodes }: Evaluation): void {
  if ('project' in game && (worlds.some((world) => world !== 'stable') || settings.includes('all-knowing'))) {
    throw new Error(
      '--project supports neither the all-knowing setting nor other worlds than stable, which change the bundled arena.',
    );
  }
  if ('scenario' in game && game.scenario.capture) {
    throw new Error(
      `${game.scenario.name} is a team game, and an evaluation measures one agent. Compare two teams with \`arena run --team-agent\` or \`--team-memory\`.`,
    );
  }
  if (worlds.includes('changed') && episodes < CHANGE_EPISODE) {
    throw new Error(`The changed world changes at episode ${CHANGE_EPISODE}; got --episodes ${episodes}.`);
  }
}

/** A custom memory is named after its file, or by its path if that name is ambiguous. */
function resolveSettings(settings: readonly string[]): Pick<Job, 'setting' | 'memoryFile'>[] {
  const getStem = (path: string) => basename(path, extname(path));
  const isBuiltIn = (setting: string) => (SETTINGS as readonly string[]).includes(setting);
  return [...new Set(settings)].map((value) => {
    if (isBuiltIn(value)) return { setting: value };
    const stem = getStem(value);
    const isAmbiguous =
      isBuiltIn(stem) || settings.some((other) => other !== value && getStem(other) === stem);
    return { setting: isAmbiguous ? value : stem, memoryFile: value };
  });
}

async function planJobs(evaluation: Evaluation): Promise<Job[]> {
  const { agents, models = [undefined], game, worlds, seeds, episodes, deadlineMs } = evaluation;
  const fingerprint = await computeFingerprint(game, evaluation.excludedPaths ?? []);
  const jobs: Job[] = [];
  for (const agent of new Set(agents)) {
    for (const model of new Set(models)) {
      const modelFields = model === undefined ? {} : { model, modelSettings: evaluation.modelSettings };
      for (const world of new Set(worlds)) {
        for (const setting of resolveSettings(evaluation.settings)) {
          for (const seed of new Set(seeds)) {
            jobs.push({
              agent,
              ...modelFields,
              ...setting,
              world,
              game,
              fingerprint,
              seed,
              episodes,
              deadlineMs,
              contextTokens: evaluation.contextTokens,
            });
          }
        }
      }
    }
  }
  return jobs;
}

/** An entry with only a key revokes that job's result. */
function appendJournalEntry(path: string, entry: Pick<JobResult, 'key'>): void {
  // The leading newline keeps this entry intact after a torn one.
  appendFileSync(path, `\n${JSON.stringify(entry)}`);
}

async function readJournal(path: string): Promise<Map<string, JobResult>> {
  const results = new Map<string, JobResult>();
  const lines = (await readFile(path, 'utf8').catch(ignoreMissing))?.split('\n') ?? [];
  // A torn line is skipped, so its job runs again.
  for (const entry of lines.map(parseJson).filter(isRecord) as unknown as JobResult[]) {
    if (entry.episodes) results.set(entry.key, entry);
    else results.delete(entry.key);
  }
  return results;
}
