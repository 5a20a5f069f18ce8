import { getTeamMembers, type Scenario } from '../scenarios/schema.ts';
import type { Fields } from '../protocol/world.ts';
import { ensureGodot } from '../launcher/godot/locate.ts';
import { prepareProject } from '../launcher/godot/project.ts';
import type { FinishedEpisode, TeamSetup } from './options.ts';
import { playGame, type GameOptions } from './play-game.ts';
import { ARENA_PROJECT, loadScenario, getMapName } from '../scenarios/load.ts';
import { resolveTeams } from '../scenarios/teams.ts';

export const DEFAULT_SEED = 1;
export const DEFAULT_AGENT_ID = 'forager';
/** The arena's physics rate. */
const ARENA_FPS = 40;

export interface ScenarioChoice {
  /** A bundled name, a file, or a scenario itself. */
  scenario?: string | Scenario;
  seed?: number;
  agentId?: string;
  /** A tick at which the agent is asked whatever it is doing. */
  askAt?: number;
}

export interface PlayOptions extends Omit<GameOptions, 'config' | 'teams'>, ScenarioChoice {
  /** By the team's name in the scenario. */
  teams?: Record<string, TeamSetup>;
}

/** What the bundled arena needs to be told in the handshake. */
export async function buildArenaConfig(choice: ScenarioChoice): Promise<Fields & { scenario: Scenario }> {
  const { scenario: given = 'foraging', seed = DEFAULT_SEED, agentId = DEFAULT_AGENT_ID } = choice;
  const scenario = typeof given === 'string' ? await loadScenario(given) : given;
  return {
    scenario,
    seed,
    map: getMapName(scenario, seed),
    agent_id: agentId,
    members: getTeamMembers(scenario),
    ask_at: choice.askAt ?? -1,
  };
}

/** Plays episodes of the bundled arena in Godot, which is gone again when this settles. */
export async function playScenario(options: PlayOptions): Promise<FinishedEpisode[]> {
  const { episodes = 1, signal } = options;
  const config = await buildArenaConfig(options);
  const teams = resolveTeams(config.scenario, options.teams);
  const godot = await ensureGodot({ onProgress: options.onInstallProgress, signal });
  const project = await prepareProject(godot, ARENA_PROJECT, signal);
  return playGame({ godot, project, ticksPerSecond: ARENA_FPS }, { ...options, episodes, config, teams });
}
