// Code shared by `run` and `serve`.
import { Console } from 'node:console';
import { constants } from 'node:os';
import { textModel } from '../adapters/models/api.ts';
import type { ModelSettings } from '../adapters/models/spec.ts';
import { formatUsage, getUsage } from '../agent/usage.ts';
import { round } from '../common/geometry.ts';
import { plural } from '../common/lists.ts';
import type { Clock } from '../protocol/messages.ts';
import { nameSchema } from '../protocol/world.ts';
import type { Arena } from '../runtime/arena.ts';
import type { InstallProgress } from '../launcher/godot/locate.ts';
import { loadAgent } from './agents.ts';
import type { ArenaOptions, FinishedEpisode } from '../runtime/options.ts';
import { resolveModel } from './model-flags.ts';
import { installUncaughtErrorHandlers } from './uncaught-errors.ts';
import { formatProgressBar, printJson, logInfo, showStatus, warn } from './terminal.ts';

export interface SessionFlags extends ModelSettings {
  agent: string;
  model?: string;
  memory: string | false;
  scenario: string;
  seed: number;
  agentId: string;
  clock?: Clock;
  deadline: number;
  contextTokens?: number;
  reflect?: boolean;
  json?: boolean;
}

const STATUS_INTERVAL_MS = 100;
/** Further lost decisions and fallbacks in an episode are only counted. */
const MAX_LOGGED_FAILURES = 3;

export async function buildArenaOptions(flags: SessionFlags): Promise<ArenaOptions> {
  if (!nameSchema.safeParse(flags.agentId).success)
    throw new Error('--agent-id must have 1 to 200 characters.');
  // An agent's console.log output must not be mixed with the JSON lines.
  if (flags.json) globalThis.console = new Console(process.stderr);
  const model = resolveModel(flags.model, flags);
  if (flags.reflect && !model) throw new Error('--reflect requires --model.');
  installUncaughtErrorHandlers();
  const { withoutModel, ...loaded } = await loadAgent(flags.agent, { model });
  const noModelText = withoutModel ? `, with no model: ${withoutModel}` : '';
  logInfo(`Agent: ${flags.agent}${model ? `, with the model ${flags.model}` : noModelText}.`);
  logInfo(flags.memory === false ? 'Memory: off.' : `Memory: ${flags.memory}`);
  const reflectWith = flags.reflect && model ? await textModel(model) : undefined;
  return {
    ...loaded,
    reflectWith,
    memory: flags.memory,
    clock: flags.clock,
    contextTokens: flags.contextTokens,
    deadlineMs: flags.deadline * 1000,
  };
}

/** Aborts on a termination signal. Repeats are ignored, because npm forwards a signal that both receive. */
export function createStopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'] as const) {
    process.on(name, () => controller.abort(128 + constants.signals[name]));
  }
  return controller.signal;
}

export function logArenaEvents(arena: Arena, { json }: Pick<SessionFlags, 'json'>): void {
  const failureCounts = new Map<string, number>();
  let reason = '';
  let lastStatusTime = 0;
  arena.on('record', (record, { agentId, episode }) => {
    if (record.type === 'start') failureCounts.delete(agentId);
    if (record.type === 'step') reason = record.action.reason;
    if (record.type === 'decision') {
      reason = record.action?.reason ?? reason;
      const failure = record.action
        ? record.fallback && `fallback (${record.fallback})`
        : `decision lost: ${record.error}`;
      if (!failure) return;
      failureCounts.set(agentId, (failureCounts.get(agentId) ?? 0) + 1);
      if (failureCounts.get(agentId)! <= MAX_LOGGED_FAILURES)
        logInfo(`${agentId}, episode ${episode}, tick ${record.tick}: ${failure}`);
    } else if (record.type === 'tick' && performance.now() - lastStatusTime > STATUS_INTERVAL_MS) {
      lastStatusTime = performance.now();
      showStatus(
        `Episode ${episode}  tick ${record.tick}  score ${round(record.score, 0)}  health ${round(record.health, 0)}  ${reason}`,
      );
    }
  });
  arena.on('warning', warn);
  arena.on('hookFailed', ({ hook, message }, { summary }) =>
    logInfo(`Hook "${hook}" failed after episode ${summary.episode}: ${message}`),
  );
  arena.on('episode', (finished) => {
    logInfo(describeEpisode(finished));
    const { episode, score, ticks, outcome, damage, cause, decisions, lost_decisions, fallbacks } =
      finished.summary;
    if (json)
      printJson({
        agent_id: finished.agentId,
        episode,
        score,
        score_derived: finished.summary.score_derived,
        ticks,
        outcome,
        damage,
        cause,
        decisions,
        lost_decisions,
        fallbacks,
        ...getUsage(finished.summary),
      });
  });
}

export function describeEpisode({ agentId, summary }: FinishedEpisode): string {
  const {
    episode,
    score,
    outcome,
    detail,
    cause,
    ticks,
    damage,
    decisions,
    lost_decisions: lost,
    fallbacks,
  } = summary;
  const failureText = `${lost > 0 ? `, ${lost} lost` : ''}${fallbacks > 0 ? `, ${plural(fallbacks, 'fallback')}` : ''}`;
  return (
    `${agentId}, episode ${episode}: score ${score}${summary.score_derived ? ' (derived)' : ''}, ${outcome} (${detail || cause}) after ${plural(ticks, 'tick')}, ` +
    `${round(damage, 0)} damage, ${plural(decisions, 'decision')}${failureText}${summary.model_calls ? `; ${formatUsage(getUsage(summary))}` : ''}`
  );
}

export function createInstallReporter(): (progress: InstallProgress) => void {
  let lastStep = '';
  return ({ step, fraction }) => {
    if (step !== lastStep) logInfo(step);
    lastStep = step;
    if (fraction !== undefined) showStatus(`${formatProgressBar(fraction)} ${Math.round(fraction * 100)}%`);
  };
}
