import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Endpoints, Overview } from '../api.ts';

type EndpointName = keyof Endpoints;
type ApiInput<N extends EndpointName> = Parameters<Endpoints[N]>[0];
export type ApiResult<N extends EndpointName> = Awaited<ReturnType<Endpoints[N]>>;

export interface RequestState<Data> {
  /** The last response, which stays on screen while the next one loads. */
  data?: Data;
  error?: string;
  /** Whether `data` belongs to an earlier input. */
  stale: boolean;
}

/** The request failed with a network error. */
export class BridgeUnreachableError extends Error {}

const PAGE_ID = String(Math.random());
const POLL_INTERVAL_MS = { playing: 250, idle: 1000 };
const MAX_CACHED_RESPONSES = 100;

const pendingRequests = new Set<Promise<unknown>>();
/** By URL, least recent first. It is read only while the bridge is unreachable. */
const responseCache = new Map<string, { version: unknown; data: unknown }>();

function buildPath(name: string, input: object): string {
  const query = new URLSearchParams(Object.entries(input).map(([key, value]) => [key, String(value)]));
  query.sort();
  return `${name}?${query}`;
}

async function fetchJson(path: string): Promise<unknown> {
  const { ok, body } = await fetch(`/inspector/api/${path}`, { headers: { 'x-page-id': PAGE_ID } })
    .then(async (response) => ({ ok: response.ok, body: (await response.json()) as unknown }))
    .catch(() => {
      throw new BridgeUnreachableError('This was not loaded before the bridge stopped.');
    });
  if (!ok) throw new Error((body as { detail: string }).detail);
  return body;
}

/** `version` identifies the state of a resource that changes, such as the size of a growing log. */
export async function fetchApi<N extends EndpointName>(
  name: N,
  input: ApiInput<N>,
  version?: unknown,
): Promise<ApiResult<N>> {
  const path = buildPath(name, input);
  const request = fetchJson(path);
  pendingRequests.add(request);
  try {
    const data = await request;
    responseCache.delete(path);
    if (responseCache.set(path, { version, data }).size > MAX_CACHED_RESPONSES)
      responseCache.delete(responseCache.keys().next().value!);
    return data as ApiResult<N>;
  } catch (error) {
    const cached = responseCache.get(path);
    if (error instanceof BridgeUnreachableError && cached && cached.version === version)
      return cached.data as ApiResult<N>;
    throw error;
  } finally {
    pendingRequests.delete(request);
  }
}

/** Reloads when `input` or `version` changes: one request at a time, skipping to the newest input. */
export function useApi<N extends EndpointName>(
  name: N,
  input: ApiInput<N> | undefined,
  version?: unknown,
): RequestState<ApiResult<N>> {
  const key = JSON.stringify(input);
  const [response, setResponse] = useState<{ key?: string; data?: ApiResult<N>; error?: string }>({});
  const queue = useRef<{ next?: { input: ApiInput<N>; version: unknown }; busy?: boolean }>({}).current;

  async function drainQueue() {
    queue.busy = true;
    while (queue.next) {
      const request = queue.next;
      const requestKey = JSON.stringify(request.input);
      queue.next = undefined;
      try {
        setResponse({ key: requestKey, data: await fetchApi(name, request.input, request.version) });
      } catch (error) {
        setResponse((previous) =>
          error instanceof BridgeUnreachableError && previous.key === requestKey
            ? previous
            : { key: requestKey, error: (error as Error).message },
        );
      }
    }
    queue.busy = false;
  }

  // Unlike useEffect, this does not wait for a frame, which a hidden tab never draws.
  useLayoutEffect(() => {
    queue.next = input && { input, version };
    if (!queue.busy) void drainQueue();
  }, [key, version]);
  if (!input) return { stale: false };
  return response.key === key ? { ...response, stale: false } : { data: response.data, stale: true };
}

/** Waits for the views' requests and for those that their responses cause, then lets the bridge exit. */
async function releaseBridge(): Promise<void> {
  do {
    await Promise.allSettled(pendingRequests);
    await new Promise((resolve) => setTimeout(resolve));
  } while (pendingRequests.size > 0);
  await fetchJson('release');
}

interface OverviewState {
  overview?: Overview;
  error?: Error;
  /** Rises when a bridge answers after an outage, since it may serve another memory. */
  connectionIndex: number;
}

/** Polls, so that the bridge queues nothing for a page and a slow one makes fewer requests. */
export function useOverview(): OverviewState {
  const [state, setState] = useState<OverviewState>({ connectionIndex: 0 });
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let lastJson = '';
    let connectionIndex = 0;
    let wasUnreachable = false;
    let hadRunEnded = false;
    async function poll() {
      let isPlaying = false;
      try {
        const overview = (await fetchJson('overview')) as Overview;
        // Another bridge may take over the port between two polls.
        if (wasUnreachable || (hadRunEnded && !overview.runEnd)) {
          connectionIndex++;
          responseCache.clear();
        }
        wasUnreachable = false;
        hadRunEnded = overview.runEnd !== undefined;
        // A hidden tab polls only to learn that the run has ended.
        if (document.hidden && lastJson && !overview.runEnd) return;
        const json = JSON.stringify(overview);
        isPlaying = json !== lastJson || overview.games.some(({ connected }) => connected);
        if (json !== lastJson) setState({ overview, connectionIndex });
        lastJson = json;
        if (overview.runEnd) await releaseBridge();
      } catch (error) {
        lastJson = '';
        wasUnreachable ||= error instanceof BridgeUnreachableError;
        setState((previous) => ({ ...previous, error: error as Error }));
      } finally {
        timer = setTimeout(() => void poll(), isPlaying ? POLL_INTERVAL_MS.playing : POLL_INTERVAL_MS.idle);
      }
    }
    void poll();
    return () => clearTimeout(timer);
  }, []);
  return state;
}
