// The `agent-arena-bridge/testing` export. It needs no particular test runner.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { buildObservation } from './observations.ts';
import { mergeQueryTools } from '../agent/tool-registry.ts';
import { AgentTurn } from '../agent/turn.ts';
import type { Agent, QueryTool } from '../agent/contract.ts';
import { EpisodeDigest } from '../memory/digest/digest.ts';
import type { EpisodeSummary } from '../memory/episodic/schemas.ts';
import type { Observation } from '../protocol/observation.ts';
import { FORMAT_VERSION, type Decision, type DecisionRecord, type Trigger } from '../protocol/records.ts';
import { instantiateAgent, type AgentModule, type AgentSetup } from '../loader/load-agent.ts';
import { AgentMemoryView } from '../memory/view.ts';
import { DEFAULT_DEADLINE_MS } from '../runtime/options.ts';
import { playScenario, type PlayOptions } from '../runtime/play-scenario.ts';
import { getEmptyMemory } from '../runtime/stored-memory.ts';
import { loadScenario } from '../scenarios/load.ts';
import { PlanRunner } from '../skills/plans/runner.ts';

export { buildObject, buildObservation } from './observations.ts';
export { scriptedModel } from './scripted-model.ts';
export type { ModelRequest, Script, ScriptedModel, ScriptedReply } from './scripted-model.ts';

export interface TestTurn {
  /** The game's actions: names, which then take any parameters, or a schema for each. */
  actions: string[] | Record<string, z.ZodObject>;
  observation?: Partial<Observation>;
  /** What query tools return, by name. The others answer from the observation alone. */
  answers?: Record<string, unknown>;
  briefing?: string[];
  queryTools?: readonly QueryTool[];
  trigger?: Trigger;
  deadlineMs?: number;
}

/** Runs one turn of an agent, with no game and no stored memory. */
export async function decide(agent: Agent, test: TestTurn): Promise<Decision> {
  const { actions, answers = {}, briefing = [], trigger = 'start', deadlineMs = DEFAULT_DEADLINE_MS } = test;
  const observation = buildObservation(test.observation);
  const schemas = Array.isArray(actions)
    ? actions.map((name) => [name, z.looseObject({})] as const)
    : Object.entries(actions);
  const view = new AgentMemoryView(getEmptyMemory(), { digest: buildDigest(observation) });
  const registry = {
    actions: schemas.map(([name, schema]) => ({ name, description: schema.description ?? name, schema })),
    queries: mergeQueryTools(view.createTools(), test.queryTools).map((tool) =>
      tool.name in answers ? { ...tool, run: () => answers[tool.name] } : tool,
    ),
  };
  const config = {
    agentId: 'test',
    episode: 1,
    deadlineMs,
    getContextSources: () => ({ briefing: [briefing] }),
    ...registry,
    skills: new PlanRunner(view, registry, () => {}),
  };
  return new AgentTurn(config, observation, trigger).play(agent);
}

function buildDigest(observation: Observation): EpisodeDigest {
  const started = { agent_id: 'test', episode: 1, started_at: '', game: 'test', actions: [], config: {} };
  const digest = new EpisodeDigest({ ...observation, ...started, type: 'start', format: FORMAT_VERSION });
  digest.apply({ ...observation, type: 'tick' });
  digest.apply({ ...observation, type: 'state' });
  digest.apply({ type: 'sight', seen: observation.visible, lost: [] });
  return digest;
}

export interface TestPlay extends Omit<PlayOptions, 'agent'>, Partial<AgentSetup> {
  /** Ends each episode early. */
  maxTicks?: number;
}

export interface PlayedEpisode extends EpisodeSummary {
  turns: DecisionRecord[];
}

/**
 * Plays the bundled arena in headless Godot, with an agent or an agent module. Unless `memory` is given, the
 * episodes share a temporary directory.
 */
export async function playEpisodes(
  player: Agent | AgentModule,
  test: TestPlay = {},
): Promise<PlayedEpisode[]> {
  const { scenario: scenarioOption = 'foraging', model, maxTicks, ...options } = test;
  const scenario = typeof scenarioOption === 'string' ? await loadScenario(scenarioOption) : scenarioOption;
  const loaded = await instantiateAgent(typeof player === 'function' ? { default: player } : player, {
    model,
  });
  const turns = new Map<string, DecisionRecord[]>();
  const getEpisodeKey = (agentId: string, episode: number) => `${episode} ${agentId}`;
  const memory = await mkdtemp(join(tmpdir(), 'arena-memory-'));
  try {
    const finished = await playScenario({
      ...loaded,
      ...options,
      memory: options.memory ?? memory,
      scenario: { ...scenario, max_ticks: maxTicks ?? scenario.max_ticks },
      onArena(arena) {
        arena.on('record', (record, { agentId, episode }) => {
          if (record.type === 'start') turns.set(getEpisodeKey(agentId, episode), []);
          if (record.type === 'decision') turns.get(getEpisodeKey(agentId, episode))!.push(record);
        });
        options.onArena?.(arena);
      },
    });
    return finished.map(({ agentId, summary }) => ({
      ...summary,
      turns: turns.get(getEpisodeKey(agentId, summary.episode))!,
    }));
  } finally {
    await rm(memory, { recursive: true, force: true });
  }
}
