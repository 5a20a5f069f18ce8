// The memory commands that change or move what is stored.
import { createInterface } from 'node:readline/promises';
import { toSingleLine, truncateText } from '../agent/result-text.ts';
import { plural } from '../common/lists.ts';
import { AgentMemory } from '../memory/agent-memory.ts';
import { EpisodeStore } from '../memory/episodic/store.ts';
import { exportLogs, importLogs } from '../memory/maintenance/archive.ts';
import {
  executePlan,
  planForget,
  planPrune,
  planRebuild,
  type MaintenancePlan,
} from '../memory/maintenance/plan.ts';
import { resolveAgentId } from '../memory/store/directories.ts';
import { ExperienceStore } from '../rag/store.ts';
import { PROJECTIONS } from '../runtime/projections.ts';
import { buildMemorySetup } from '../runtime/stored-memory.ts';
import { print, warn } from './terminal.ts';

interface Flags {
  memory: string;
  agentId?: string;
  yes?: boolean;
}

export function prune(flags: Flags & { keep: number; ttl?: number }): Promise<void> {
  return runPlan(flags, (memory) => planPrune(memory, { keep: flags.keep, ttlDays: flags.ttl }));
}

export async function forget(episodes: number[], flags: Flags & { all?: boolean }): Promise<void> {
  if (episodes.length > 0 === Boolean(flags.all)) throw new Error('Give the episodes to forget, or --all.');
  await runPlan(flags, (memory) => planForget(memory, flags.all ? 'all' : episodes));
}

export function rebuild(flags: Flags): Promise<void> {
  return runPlan(flags, planRebuild);
}

export async function reindex(flags: Flags): Promise<void> {
  await using memory = await openToWrite(flags);
  const { unlogged } = await planRebuild(memory);
  if (unlogged.length > 0) {
    throw new Error(
      `The logs of ${plural(unlogged.length, 'episode')} are missing. Restore them, or give them up with \`arena memory rebuild\`.`,
    );
  }
  const experience = memory.getProjection(ExperienceStore);
  await memory.rebuild(undefined, [experience]);
  await experience.waitUntilIndexed();
  const { index, embedder } = await experience.getStatus();
  const episodeCount = memory
    .getProjection(EpisodeStore)
    .getTallies()
    .reduce((total, { episodes }) => total + episodes, 0);
  const vectors = embedder ? `and by vectors of ${embedder.model} (${index.name})` : 'alone';
  print(`Indexed ${plural(episodeCount, 'episode')} of ${memory.agentId}, by keywords ${vectors}.`);
}

export async function exportMemory(file: string, flags: Flags): Promise<void> {
  const agentId = await resolveAgentId(flags);
  await using memory = await AgentMemory.openToRead(buildMemorySetup(agentId, { ...flags, experience: {} }));
  const { count, unfinished, unreadable } = await exportLogs(memory, file);
  print(`Wrote ${plural(count, 'episode')} of ${agentId} to ${file}.`);
  const remedy = 'If no game is playing, run `arena memory rebuild` and export again.';
  if (unfinished.length > 0)
    warn(`Left out, as in progress or cut off: ${formatEpisodes(unfinished)}. ${remedy}`);
  if (unreadable.length === 0) return;
  throw new Error(
    `The export is incomplete: it lacks ${formatEpisodes(unreadable)}, for a missing or corrupt log. ` +
      'Restore the log, or run `arena memory rebuild` to keep its readable part, and export again.',
  );
}

export async function importMemory(file: string, flags: Flags): Promise<void> {
  await using memory = await openToWrite({
    ...flags,
    agentId: await importLogs(file, flags.memory, PROJECTIONS, flags.agentId),
  });
  print(`Imported ${memory.agentId}, up to episode ${memory.lastEpisode}, into ${memory.directory}.`);
}

async function openToWrite(flags: Flags): Promise<AgentMemory> {
  return AgentMemory.openToWrite(
    buildMemorySetup(await resolveAgentId(flags), { ...flags, onWarning: warn }),
    { verify: true },
  );
}

async function runPlan(
  flags: Flags,
  createPlan: (memory: AgentMemory) => Promise<MaintenancePlan>,
): Promise<void> {
  await using memory = await openToWrite(flags);
  const plan = await createPlan(memory);
  const losses = describeLosses(plan);
  if (losses.length === 0 && !plan.isRebuild) return print('There is nothing to delete.');
  if (losses.length > 0) {
    print(
      `This deletes ${(plan.freedBytes / 1e6).toFixed(2)} MB from ${memory.directory}:\n${losses.join('\n')}`,
    );
    if (!flags.yes && !(await askForConfirmation()))
      throw new Error('Nothing was deleted. Add --yes to go ahead.');
  }
  await executePlan(memory, plan);
  // A service that is down has been warned of, and catches up on the next run.
  await memory
    .getProjection(ExperienceStore)
    .waitUntilIndexed()
    .catch(() => {});
  print(plan.isRebuild ? 'Memory is rebuilt from the logs.' : 'Done. All that was learned is kept.');
}

function describeLosses(plan: MaintenancePlan): string[] {
  const losses: [number[], string][] = [
    [plan.compact, 'the logged contexts, query results and in-between ticks'],
    [
      plan.expire,
      'the logs, and the places, habits and events learned from them; summaries, lessons, recipes, procedures and warnings stay',
    ],
    [plan.forget, 'the logs and summaries, and all that was learned from them'],
    [plan.redact, 'the logged contexts, query results and reasons that quote a forgotten episode'],
    [
      plan.unlogged,
      'all that was learned, since the logs are missing or corrupt; a readable part is learned again',
    ],
  ];
  return [
    ...losses
      .filter(([episodes]) => episodes.length > 0)
      .map(([episodes, loss]) => `  - ${formatEpisodes(episodes)}: ${loss}`),
    ...plan.notes.flatMap(({ id, text }) =>
      text ? `  - note ${id}: ${truncateText(toSingleLine(text), 80)}` : [],
    ),
    ...plan.leftovers.map((path) => `  - ${path}: a backup or temporary copy`),
  ];
}

/** [1, 2, 3, 7] reads "episodes 1-3, 7". */
function formatEpisodes(numbers: readonly number[]): string {
  const firsts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  const lasts = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  const ranges = firsts.map((first, index) => (first === lasts[index] ? first : `${first}-${lasts[index]}`));
  return `${numbers.length > 1 ? 'episodes' : 'episode'} ${ranges.join(', ')}`;
}

async function askForConfirmation(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  using prompt = createInterface({ input: process.stdin, output: process.stderr });
  return /^y(es)?$/i.test((await prompt.question('Go ahead? [y/N] ').catch(() => '')).trim());
}
