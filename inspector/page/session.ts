import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { EpisodeRow } from '../data/history.ts';
import type { AgentStatus, Overview } from '../api.ts';
import type { TimelineEvent } from '../data/timeline.ts';
import { useApi } from './api-client.ts';
import { buildHref, type Route } from './route.ts';

/** The state shared by all views of one agent. */
export interface Session {
  overview: Overview;
  agent: AgentStatus;
  /** Whether the agent's open episode is being played, and the page can follow it. */
  isLive: boolean;
  rows: EpisodeRow[];
  /** Finished episodes, then the open one. */
  episodes: number[];
  /** The episode in the URL, or else the latest. */
  episode: number;
  route: Route;
  change: (change: Route) => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function getSelectedEpisode({ open, latest }: AgentStatus, route: Route): number {
  return route.episode ?? open?.episode ?? latest;
}

/** Changes whenever the agent's list of finished episodes does. */
export function getRowsVersion({ finished, latest }: AgentStatus): string {
  return `${finished} ${latest}`;
}

export function useSession(): Session {
  return useContext(SessionContext)!;
}

export function useLink(): (to: Route) => string {
  const { agent } = useSession();
  return ({ view, ...rest }) => buildHref({ view, agent: agent.id, ...rest });
}

export function useEventLink(episode: number): (event: Pick<TimelineEvent, 'tick' | 'kind'>) => string {
  const { agent, route } = useSession();
  return ({ tick, kind }) =>
    buildHref({ view: 'episode', agent: agent.id, episode, tick, event: kind, floor: route.floor });
}

/** Loads an episode's replay, and reloads it as a live log grows. */
export function useReplay(episode: number | undefined) {
  const { id, open } = useSession().agent;
  const size = open && open.episode === episode ? open.size : undefined;
  return useApi('replay', episode === undefined ? undefined : { agent: id, episode }, size);
}
