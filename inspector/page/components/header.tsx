import type { AgentStatus } from '../../api.ts';
import { capitalize } from '../format.ts';
import { buildHref, VIEWS, type Route } from '../route.ts';
import { getSelectedEpisode } from '../session.ts';
import { ConnectionBadge, type Connection } from './connection.tsx';
import { CopyLinkButton } from './copy-link.tsx';
import { Icon } from './icon.tsx';

interface HeaderProps {
  connection: Connection;
  agent: AgentStatus | undefined;
  route: Route;
  theme: { dark: boolean; toggle: () => void };
}

export function Header({ connection, agent, route, theme }: HeaderProps) {
  const agents = connection.overview?.agents ?? [];
  // A copied link names its episode, so that it shows the same one after more are played.
  const episode = (agent && getSelectedEpisode(agent, route)) || undefined;
  return (
    <header class="top">
      <h1>
        <img src="/inspector/icon.svg" alt="" width="26" height="26" />
        Arena <span>inspector</span>
      </h1>
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <a
            key={view}
            href={buildHref({ view, agent: route.agent, episode: route.episode })}
            aria-current={view === route.view ? 'page' : undefined}
          >
            <Icon name={view} />
            {capitalize(view)}
          </a>
        ))}
      </nav>
      <div class="tools">
        {agents.length > 0 && (
          <select
            aria-label="Agent"
            value={route.agent}
            onChange={(event) =>
              (location.hash = buildHref({ view: route.view, agent: event.currentTarget.value }))
            }
          >
            {agents.map(({ id }) => (
              <option key={id} value={id}>
                {id}
              </option>
            ))}
          </select>
        )}
        <ConnectionBadge {...connection} />
        <CopyLinkButton route={{ ...route, episode }} />
        <button
          class="icon"
          aria-label={`Use the ${theme.dark ? 'light' : 'dark'} theme`}
          onClick={theme.toggle}
        >
          <Icon name={theme.dark ? 'sun' : 'moon'} />
        </button>
      </div>
    </header>
  );
}
