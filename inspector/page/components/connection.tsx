// The state of the page's connection to the bridge, as a badge and a banner.
import type { Overview } from '../../api.ts';
import { BridgeUnreachableError } from '../api-client.ts';

export interface Connection {
  overview?: Overview;
  error?: Error;
}

export function isClosed({ overview, error }: Connection): boolean {
  return overview?.runEnd !== undefined || error instanceof BridgeUnreachableError;
}

function getStatus({ overview, error }: Connection): [tone: string, label: string] | undefined {
  if (overview?.runEnd) return overview.runEnd.isComplete ? ['success', 'Finished'] : ['partial', 'Stopped'];
  if (error instanceof BridgeUnreachableError) return ['failure', 'Disconnected'];
  if (!overview) return undefined;
  const { games, agents, live } = overview;
  if (games.some(({ connected }) => connected) || agents.some(({ open }) => open && !open.isInterrupted))
    return ['success', 'Live'];
  return live ? ['partial', 'No game'] : ['interrupted', 'Stored'];
}

export function ConnectionBadge(connection: Connection) {
  const [tone, label] = getStatus(connection) ?? [];
  return label ? (
    <span class={`badge dot ${tone}`} role="status">
      {label}
    </span>
  ) : null;
}

export function ConnectionBanner(connection: Connection) {
  const { overview, error } = connection;
  if (!error && !overview?.runEnd) return null;
  const [tone] = getStatus(connection) ?? [];
  return (
    <p class={`banner ${isClosed(connection) ? tone : 'failure'}`} role="alert">
      {!isClosed(connection) ? (
        error?.message
      ) : (
        <>
          {overview?.runEnd?.message ?? 'The connection to the bridge was lost.'}{' '}
          {overview?.memory === false && 'Memory was off, so only what this page has loaded remains.'}
          {overview?.memoryOption && (
            <>
              To see everything here again, run{' '}
              <code>
                arena inspect {overview.memoryOption}
                {location.port && ` --port ${location.port}`}
              </code>
            </>
          )}
        </>
      )}
    </p>
  );
}
