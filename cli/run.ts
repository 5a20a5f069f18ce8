import { ModelMonitor } from '../adapters/models/monitor.ts';
import { formatUsage, processBudget } from '../agent/usage.ts';
import { plural } from '../common/lists.ts';
import { formatInspectCommand } from '../inspector/commands.ts';
import { Inspector, getInspectorUrl } from '../inspector/inspector.ts';
import { hasLostEveryDecision } from '../memory/episodic/summary.ts';
import { hasDisplay } from '../launcher/godot/launch.ts';
import type { FinishedEpisode } from '../runtime/options.ts';
import { playScenario } from '../runtime/play-scenario.ts';
import { loadScenario } from '../scenarios/load.ts';
import { printCurve, printLearned } from './learned.ts';
import { createProjectRunner, type ProjectFlags } from './project.ts';
import {
  buildArenaOptions,
  createInstallReporter,
  logArenaEvents,
  createStopSignal,
  type SessionFlags,
} from './session.ts';
import { printMatches, loadTeamSetups, type TeamFlags } from './teams.ts';
import { print, logInfo } from './terminal.ts';

interface RunFlags extends ProjectFlags, SessionFlags, TeamFlags {
  episodes: number;
  headless?: boolean;
  tokenBudget?: number;
}

export async function runCommand(flags: RunFlags): Promise<void> {
  const play = createProjectRunner(flags) ?? playScenario;
  const scenario = await loadScenario(flags.scenario);
  const options = await buildArenaOptions(flags);
  const teams = await loadTeamSetups(flags, scenario);
  const headless = flags.headless || !hasDisplay();
  if (headless && !flags.headless) logInfo('There is no display, so Godot runs headless.');
  const stopSignal = createStopSignal();
  processBudget.limit = flags.tokenBudget ?? Infinity;
  const monitor = new ModelMonitor(flags.model !== undefined || flags.teamModel !== undefined);
  const signal = AbortSignal.any([stopSignal, monitor.signal]);
  const { seed, agentId, episodes, memory } = flags;

  const inspector = new Inspector({ memory });
  const storedEpisodes: FinishedEpisode[] = [];
  const finished = await play({
    ...options,
    scenario,
    teams,
    seed,
    agentId,
    episodes,
    headless,
    signal,
    routes: inspector.routes,
    beforeClose: () => {
      const count = countCompletedEpisodes(storedEpisodes);
      const isComplete = count >= episodes;
      const message = isComplete
        ? `The run finished after ${plural(count, 'episode')}.`
        : `The run stopped after ${count} of ${episodes} episodes. Its terminal shows the cause.`;
      return inspector.announceEnd({ isComplete, message });
    },
    onArena: (arena) => {
      logArenaEvents(arena, flags);
      arena.on('record', (record, source) => {
        if (record.type === 'decision') monitor.recordDecision(source.agentId, record);
      });
      arena.on('episode', () => monitor.checkBudget());
      arena.on('episode', (episode) => storedEpisodes.push(episode));
      inspector.watch(arena);
      logInfo(`Inspector: ${getInspectorUrl(arena)}`);
    },
    onInstallProgress: createInstallReporter(),
  }).catch((error: unknown) => {
    if (signal.aborted) return [];
    throw error;
  });

  const byAgent = Map.groupBy(finished, (episode) => episode.agentId);
  if (!flags.json && scenario.capture) printMatches(finished, scenario);
  else if (!flags.json) {
    for (const [id, agentEpisodes] of byAgent) {
      if (byAgent.size > 1) print(`\n${id}`);
      printCurve(agentEpisodes.map(({ summary }) => summary));
      if (memory !== false) await printLearned({ memory, agentId: id });
    }
  }
  const { usage } = processBudget;
  if (usage.model_calls > 0) (flags.json ? logInfo : print)(`\nTotal: ${formatUsage(usage)}`);
  if (!flags.json && memory !== false)
    logInfo(`\n\`${formatInspectCommand(memory)}\` shows these episodes in a browser.`);
  const completedCount = countCompletedEpisodes(finished);
  if (completedCount < episodes) {
    if (stopSignal.aborted) process.exitCode = stopSignal.reason as number;
    const cause = monitor.signal.aborted ? ` ${(monitor.signal.reason as Error).message}` : '';
    throw new Error(
      `${signal.aborted ? 'Stopped' : 'The game was closed'} after ${completedCount} of ${episodes} episodes.${cause}`,
    );
  }
  for (const [id, agentEpisodes] of byAgent) {
    if (hasLostEveryDecision(agentEpisodes.map(({ summary }) => summary))) {
      throw new Error(`${id} lost every decision. Fix the cause that is shown above after "decision lost".`);
    }
  }
  monitor.assertModelRecovered();
}

/** An agent may join late or leave early, so the highest count is used. */
function countCompletedEpisodes(finished: readonly FinishedEpisode[]): number {
  const counts = Map.groupBy(finished, ({ agentId }) => agentId)
    .values()
    .map((episodes) => episodes.length - Number(episodes.at(-1)!.summary.outcome === 'interrupted'));
  return Math.max(0, ...counts);
}
