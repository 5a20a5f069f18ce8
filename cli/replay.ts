import { z } from 'zod';
import type { ModelSettings } from '../adapters/models/spec.ts';
import { describeIssues } from '../common/errors.ts';
import { hasDisplay } from '../launcher/godot/launch.ts';
import { loadAgent } from './agents.ts';
import { forkEpisode, replayEpisode } from '../evaluation/replay.ts';
import { resolveModel } from './model-flags.ts';
import { parseJsonArgument } from './json-argument.ts';
import { createInstallReporter, createStopSignal } from './session.ts';
import { print, printJson, warn } from './terminal.ts';

interface ReplayFlags extends ModelSettings {
  memory: string;
  agentId?: string;
  tick?: number;
  action?: string;
  agent: string;
  model?: string;
  headless?: boolean;
  json?: boolean;
}

const actionSchema = z.strictObject({
  tool: z.string(),
  params: z.record(z.string(), z.unknown()).optional(),
});

export async function replayCommand(episode: number, flags: ReplayFlags): Promise<void> {
  const { memory, agentId, tick, action: actionText } = flags;
  const headless = flags.headless || !hasDisplay();
  const options = {
    memory,
    agentId,
    episode,
    headless,
    signal: createStopSignal(),
    onInstallProgress: createInstallReporter(),
  };
  if (tick === undefined && actionText === undefined) {
    const result = await replayEpisode(options);
    if (flags.json) return printJson({ episode, matches: true, ...result });
    return print(`Episode ${episode} matches its log: score ${result.score} after ${result.ticks} ticks.`);
  }

  if (tick === undefined || actionText === undefined)
    throw new Error('A fork requires both --tick and --action.');
  const action = actionSchema.safeParse(parseJsonArgument(actionText, '{"tool": "idle"}'));
  if (!action.success)
    throw new Error(`--action takes {"tool", "params"} (${describeIssues(action.error)}).`);
  const model = resolveModel(flags.model, flags);
  const loaded = await loadAgent(flags.agent, { model });
  const result = await forkEpisode(options, { ...loaded, tick, action: action.data });
  if (flags.json) return printJson({ episode, tick, action: action.data, ...result });
  const { original, forked, change, logged_score: logged } = result;
  print(`Episode ${episode} scored ${logged}. After tick ${tick}, ${flags.agent} plays on.`);
  print(
    `With the logged action at tick ${tick}: score ${original.score} (${original.cause}, ${original.ticks} ticks)`,
  );
  print(`With ${action.data.tool} instead: score ${forked.score} (${forked.cause}, ${forked.ticks} ticks)`);
  print(`Change: ${change > 0 ? '+' : ''}${change}`);
  if (original.score !== logged && !model)
    warn(`${flags.agent} does not repeat the episode. If another agent played it, name that with --agent.`);
}
