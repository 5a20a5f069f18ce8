import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { plural } from '../../../common/lists.ts';
import type { Overview } from '../../api.ts';
import { useApi } from '../api-client.ts';
import { formatTime } from '../format.ts';
import { Card, LoadingStatus } from '../components/common.tsx';

const POLL_INTERVAL_MS = 5000;

interface HealthProps {
  overview: Overview;
  agent: string | undefined;
  stopped: boolean;
}

export function HealthView({ overview, agent, stopped }: HealthProps) {
  const { games, live, memory, agents, problems } = overview;
  const connected = !stopped && games.some((game) => game.connected);
  const hasReadError = agents.some(({ error }) => error);
  return (
    <>
      <div class="services">
        <ServiceCard
          title="Game"
          state={
            connected
              ? ['success', 'connected']
              : live
                ? ['partial', 'not connected']
                : ['interrupted', 'not used']
          }
        >
          {games.map(({ agentId, game, connected: isConnected, since }) => (
            <p key={agentId}>
              <strong>{agentId}</strong> {isConnected ? 'joined from' : 'left'} {game} at {formatTime(since)}.
            </p>
          ))}
          {!live && (
            <p>
              This is stored memory. <code>arena run</code> and <code>arena serve</code> show their games
              here.
            </p>
          )}
          {live && !stopped && games.length === 0 && (
            <p>
              Start a game that connects to <code>ws://{location.host}</code>.
            </p>
          )}
        </ServiceCard>
        <ServiceCard
          title="Memory"
          state={
            memory === false
              ? ['interrupted', 'off']
              : hasReadError
                ? ['failure', 'unreadable']
                : ['success', 'readable']
          }
        >
          <p>{memory === false ? 'Nothing is read or stored.' : <code>{memory}</code>}</p>
          {agents.map(({ id, finished, error }) => (
            <p key={id}>
              <strong>{id}</strong>: {error ?? plural(finished, 'episode')}
            </p>
          ))}
        </ServiceCard>
      </div>
      {memory !== false && agent !== undefined && !stopped && <RetrievalServices agent={agent} />}
      {live && (
        <Card title="Warnings and errors">
          {problems.length === 0 && <p class="muted">None since the bridge started.</p>}
          <ul class="changes">
            {problems.toReversed().map(({ at, level, message }, index) => (
              <li key={index}>
                <span class={`badge ${level === 'error' ? 'failure' : 'partial'}`}>{level}</span>
                <span>
                  <span class="muted">{formatTime(at)}</span> {message}
                </span>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function RetrievalServices({ agent }: { agent: string }) {
  const [pollCount, setPollCount] = useState(0);
  useEffect(() => {
    const timer = setInterval(
      () => setPollCount((count) => count + Number(!document.hidden)),
      POLL_INTERVAL_MS,
    );
    return () => clearInterval(timer);
  }, []);
  const { data, error, stale } = useApi('services', { agent }, pollCount);
  if (!data || stale) return <LoadingStatus error={error} text="Trying the services…" />;
  const { queued, index, embedder } = data;
  const milvus = index.name === 'Milvus' ? index : undefined;
  const getServiceState = (service?: { ok: boolean }): State =>
    !service ? ['interrupted', 'not used'] : service.ok ? ['success', 'working'] : ['failure', 'unavailable'];
  return (
    <div class="services">
      <ServiceCard
        title="Ingest queue"
        state={queued > 0 ? ['partial', `${queued} waiting`] : ['success', 'empty']}
      >
        <p>
          {queued > 0
            ? `${plural(queued, 'passage')} of ${agent} are stored, but not yet in the vector index.`
            : `All that ${agent} has stored can be searched.`}
        </p>
      </ServiceCard>
      <ServiceCard title="Milvus" state={getServiceState(milvus)}>
        <p>
          {milvus ? (
            (milvus.problem ?? 'It is the vector index.')
          ) : (
            <>
              Search runs in this process. Set <code>ARENA_MILVUS_ADDRESS</code> to use Milvus.
            </>
          )}
        </p>
      </ServiceCard>
      <ServiceCard title="Ollama" state={getServiceState(embedder)}>
        <p>
          {embedder ? (
            (embedder.problem ?? (
              <>
                Passages are embedded with <code>{embedder.model ?? embedder.name}</code>.
              </>
            ))
          ) : (
            <>
              Search is by keywords. Set <code>ARENA_EMBEDDER</code> to search by meaning too.
            </>
          )}
        </p>
      </ServiceCard>
    </div>
  );
}

type State = [tone: string, label: string];

function ServiceCard({
  title,
  state: [tone, label],
  children,
}: {
  title: string;
  state: State;
  children: ComponentChildren;
}) {
  return (
    <Card title={title} aside={<span class={`badge dot ${tone}`}>{label}</span>}>
      {children}
    </Card>
  );
}
