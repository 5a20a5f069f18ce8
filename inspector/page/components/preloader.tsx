import type { AgentStatus } from '../../api.ts';
import type { EpisodeRow } from '../../data/history.ts';
import { useApi } from '../api-client.ts';
import { getRowsVersion } from '../session.ts';

/** Caches what each view shows of an agent's last episode, for use after the bridge has exited. */
export function LastEpisodePreloader({ agent }: { agent: AgentStatus }) {
  const row = useApi('episodes', { agent: agent.id }, getRowsVersion(agent)).data?.at(-1);
  return row ? <EpisodePreloader agent={agent.id} row={row} /> : null;
}

function EpisodePreloader({ agent, row: { episode, map, scenario } }: { agent: string; row: EpisodeRow }) {
  const decisionCount = useApi('replay', { agent, episode }).data?.decisions.length;
  useApi('decision', decisionCount ? { agent, episode, index: decisionCount - 1 } : undefined);
  useApi('beliefs', { agent, episode: episode - 1, map });
  useApi('beliefs', { agent, episode, map });
  useApi('learned', { agent, episode, scenario });
  useApi('facts', { agent, episode, scenario, map });
  useApi('changes', { agent, episode });
  return null;
}
