// The team options of `arena run`, and the table of results.
import { getTeamMembers, type Scenario } from '../scenarios/schema.ts';
import { loadAgent } from './agents.ts';
import type { FinishedEpisode, TeamSetup } from '../runtime/options.ts';
import { DEFAULT_AGENT_ID } from '../runtime/play-scenario.ts';
import { resolveTeams } from '../scenarios/teams.ts';
import { resolveModel } from './model-flags.ts';
import type { SessionFlags } from './session.ts';
import { print, logInfo } from './terminal.ts';

/** Each is a list of TEAM=VALUE. */
export interface TeamFlags {
  teamAgent?: string[];
  teamModel?: string[];
  teamMemory?: string[];
}

const MEMORY_MODES = ['own', 'shared', 'none'] as const;
const MAX_ROWS = 20;

export async function loadTeamSetups(
  flags: SessionFlags & TeamFlags,
  scenario: Scenario,
): Promise<Record<string, TeamSetup>> {
  const parseTeamOption = (option: string, pairs: string[] = []) => {
    const values = new Map<string, string>();
    for (const pair of pairs) {
      const [, team, value] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
      if (!team || !value) throw new Error(`${option} takes TEAM=VALUE, not "${pair}".`);
      if (values.has(team)) throw new Error(`${option} names the team "${team}" twice. Give it once.`);
      // Rejects an unknown team before any agent is loaded.
      resolveTeams(scenario, { [team]: {} });
      values.set(team, value);
    }
    return values;
  };
  const agents = parseTeamOption('--team-agent', flags.teamAgent);
  const models = parseTeamOption('--team-model', flags.teamModel);
  const memories = parseTeamOption('--team-memory', flags.teamMemory);

  const setups: Record<string, TeamSetup> = {};
  for (const [team, members] of Object.entries(getTeamMembers(scenario))) {
    if (flags.agentId !== DEFAULT_AGENT_ID) {
      throw new Error(`Agents on a team are named after it, such as ${members[0]}. Leave --agent-id out.`);
    }
    const defaultMode = flags.memory === false ? 'none' : 'own';
    const memory = MEMORY_MODES.find((kind) => kind === (memories.get(team) ?? defaultMode));
    if (!memory) throw new Error(`--team-memory takes one of: ${MEMORY_MODES.join(', ')}.`);
    if (flags.memory === false && memory !== 'none') {
      throw new Error(`--no-memory leaves ${team} no memory. Use --team-memory TEAM=none for one team.`);
    }
    const agent = agents.get(team) ?? flags.agent;
    const model = models.get(team) === 'none' ? undefined : (models.get(team) ?? flags.model);
    const hasOwnAgent = agent !== flags.agent || model !== flags.model;
    const player = hasOwnAgent && (await loadAgent(agent, { model: resolveModel(model, flags) }));
    setups[team] = { memory, ...(player && { player }) };
    logInfo(`Team ${team}: ${agent}, ${model ?? 'no model'}, memory: ${memory}.`);
  }
  return setups;
}

export function printMatches(finished: readonly FinishedEpisode[], scenario: Scenario): void {
  const byAgent = Map.groupBy(finished, ({ agentId }) => agentId);
  const teams = Object.entries(getTeamMembers(scenario)).map(([team, [first]]) => ({
    team,
    games: (byAgent.get(first!) ?? []).map(({ summary }) => summary),
  }));
  print('\nScore by game');
  const rows = teams[0]!.games.map(({ detail, cause }, index) => {
    const scores = teams.map(
      ({ team, games }) => `${team} ${(games[index]?.score ?? 0).toFixed(1).padStart(5)}`,
    );
    return `${String(index + 1).padStart(5)}  ${scores.join('  ')}  ${detail || cause}`;
  });
  for (const row of rows.slice(-MAX_ROWS)) print(row);
  const wins = teams.map(
    ({ team, games }) => `${team} ${games.filter(({ outcome }) => outcome === 'success').length}`,
  );
  print(`Wins: ${wins.join(', ')}`);
}
