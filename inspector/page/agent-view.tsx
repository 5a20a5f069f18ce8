import type { ComponentType } from 'preact';
import { useMemo } from 'preact/hooks';
import { useApi } from './api-client.ts';
import { EmptyState, LoadingStatus } from './components/common.tsx';
import { buildHref, type View } from './route.ts';
import { getRowsVersion, getSelectedEpisode, SessionContext, type Session } from './session.ts';
import { AskView } from './views/ask.tsx';
import { EpisodeView } from './views/episode.tsx';
import { LearningView } from './views/learning/learning.tsx';
import { MapView } from './views/map.tsx';
import { MemoryView } from './views/memory.tsx';

const AGENT_VIEWS: Record<Exclude<View, 'health'>, ComponentType> = {
  learning: LearningView,
  map: MapView,
  episode: EpisodeView,
  memory: MemoryView,
  ask: AskView,
};

type AgentViewProps = Omit<Session, 'rows' | 'episodes' | 'episode'> & { view: keyof typeof AGENT_VIEWS };

/** Loads an agent's episodes, and provides the session to its view. */
export function AgentView({ view, ...session }: AgentViewProps) {
  const { agent, route } = session;
  const { id, latest, open } = agent;
  const { data: rows, error } = useApi('episodes', { agent: id }, getRowsVersion(agent));
  const episodes = useMemo(
    () => [...new Set([...(rows ?? []).map(({ episode }) => episode), open?.episode ?? latest])],
    [rows, open?.episode, latest],
  );
  if (!rows) return <LoadingStatus error={error} />;
  const episode = getSelectedEpisode(agent, route);
  // During play, `rows` may lag behind the overview.
  const isLoading = episode > (rows.at(-1)?.episode ?? 0) && episode <= latest;
  const ViewComponent = AGENT_VIEWS[view];
  return (
    <SessionContext.Provider value={{ ...session, rows, episodes, episode }}>
      {episodes.includes(episode) || isLoading || view === 'ask' ? (
        <ViewComponent />
      ) : (
        <EmptyState title={`${id} has no episode ${episode}`}>
          {episode < latest ? 'It was deleted.' : 'It has not been played.'}{' '}
          <a href={buildHref({ view, agent: id })}>Show the latest, episode {episodes.at(-1)}</a>
        </EmptyState>
      )}
    </SessionContext.Provider>
  );
}
