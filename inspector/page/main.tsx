import { render } from 'preact';
import { useEffect } from 'preact/hooks';
import 'uplot/dist/uPlot.min.css';
import type { Overview } from '../api.ts';
import { AgentView } from './agent-view.tsx';
import { useOverview } from './api-client.ts';
import { EmptyState, LoadingStatus } from './components/common.tsx';
import { ConnectionBanner, isClosed } from './components/connection.tsx';
import { Header } from './components/header.tsx';
import { LastEpisodePreloader } from './components/preloader.tsx';
import { capitalize } from './format.ts';
import { useRoute, type Route } from './route.ts';
import './styles/theme.css';
import './styles/base.css';
import './styles/components.css';
import './styles/map-layout.css';
import './styles/views.css';
import { PaletteContext, useTheme } from './theme.ts';
import { Evaluations } from './views/learning/evaluations.tsx';
import { HealthView } from './views/health.tsx';

function App() {
  const [route, change] = useRoute();
  const { connectionIndex, ...connection } = useOverview();
  const { overview, error } = connection;
  const theme = useTheme();
  const agents = overview?.agents ?? [];
  const liveAgent = agents.find(({ id }) => overview?.games.some((it) => it.connected && it.agentId === id));
  const agent =
    route.agent === undefined ? (liveAgent ?? agents[0]) : agents.find(({ id }) => id === route.agent);
  const view = route.view ?? (liveAgent ? 'episode' : 'learning');

  useEffect(() => {
    if (agent && (!route.view || route.agent === undefined)) change({ view, agent: agent.id });
    document.title = `${capitalize(view)} · Arena inspector`;
  }, [view, route.view, route.agent, agent?.id]);

  return (
    <PaletteContext.Provider value={theme.palette}>
      <Header {...{ connection, agent, theme }} route={{ ...route, view }} />
      <ConnectionBanner {...connection} />
      {overview?.runEnd && agent && <LastEpisodePreloader key={agent.id} agent={agent} />}
      <main key={connectionIndex} class={`view-${view}`}>
        {!overview ? (
          !error && <LoadingStatus />
        ) : view === 'health' ? (
          <HealthView overview={overview} agent={agent?.id} stopped={isClosed(connection)} />
        ) : agent && (agent.finished > 0 || agent.open) ? (
          <AgentView
            key={agent.id}
            {...{ overview, agent, route, change, view }}
            isLive={agent.open !== undefined && !agent.open.isInterrupted && !isClosed(connection)}
          />
        ) : (
          <>
            {view === 'learning' && <Evaluations />}
            <NoEpisodes overview={overview} route={route} error={agent?.error} />
          </>
        )}
      </main>
    </PaletteContext.Provider>
  );
}

function NoEpisodes({ overview, route, error }: { overview: Overview; route: Route; error?: string }) {
  const { agents, live, memory, memoryOption } = overview;
  if (error) return <LoadingStatus error={error} />;
  if (agents.length > 0 && !agents.some(({ id }) => id === route.agent)) {
    return (
      <EmptyState title={`There is no agent “${route.agent}”`}>Choose one at the top of the page.</EmptyState>
    );
  }
  return live ? (
    <EmptyState title="Waiting for a game">
      Start a game that connects to <code>ws://{location.host}</code>. Its first episode appears here as it is
      played.
    </EmptyState>
  ) : (
    <EmptyState title="No episodes yet">
      Nothing is stored in <code>{memory}</code>. This page fills in by itself once you run{' '}
      <code class="command">arena run --episodes 5 {memoryOption}</code>
    </EmptyState>
  );
}

render(<App />, document.body);
