// All view state is in the URL, so that any view can be bookmarked.
import { useEffect, useState } from 'preact/hooks';

export const VIEWS = ['learning', 'map', 'episode', 'memory', 'ask', 'health'] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  view?: View;
  agent?: string;
  /** Undefined selects the latest episode and follows a live run. */
  episode?: number;
  /** Absent for the episode's last. */
  tick?: number;
  /** The kind of the event at `tick` to highlight. */
  event?: string;
  /** The height of the floor to show; absent for all. */
  floor?: number;
  /** The text that places must match. */
  filter?: string;
  compare?: number;
  measure?: string;
  q?: string;
  /** The scenario that `q` is about; absent for all. */
  scenario?: string;
}

/** Browsers rate-limit URL changes, and a slider changes the route on every frame. */
const URL_DEBOUNCE_MS = 200;

export function buildHref({ view = 'learning', ...rest }: Route): string {
  const entries = Object.entries(rest).filter(([, value]) => value !== undefined);
  const query = String(new URLSearchParams(entries.map(([key, value]) => [key, String(value)])));
  return `#/${view}${query && `?${query}`}`;
}

function parseRoute(): Route {
  const [path, ...query] = location.hash.slice(2).split('?');
  const params = new URLSearchParams(query.join('?'));
  const getString = (key: string) => params.get(key) ?? undefined;
  const getInteger = (key: string) =>
    /^\d{1,15}$/.test(getString(key) ?? '') ? Number(getString(key)) : undefined;
  return {
    view: VIEWS.find((view) => view === path),
    agent: getString('agent'),
    episode: getInteger('episode') || undefined,
    tick: getInteger('tick'),
    event: getString('event'),
    floor: /^-?\d{1,15}(\.\d+)?$/.test(getString('floor') ?? '') ? Number(getString('floor')) : undefined,
    filter: getString('filter'),
    compare: getInteger('compare') || undefined,
    measure: getString('measure'),
    q: getString('q'),
    scenario: getString('scenario') || undefined,
  };
}

/** Returns the route and a setter that replaces the history entry. Only links push entries. */
export function useRoute(): [Route, (change: Route) => void] {
  const [route, setRoute] = useState(parseRoute);
  useEffect(() => {
    const syncRoute = () => setRoute(parseRoute());
    // Unlike hashchange, this also fires for a link to the address that is already shown.
    addEventListener('popstate', syncRoute);
    return () => removeEventListener('popstate', syncRoute);
  }, []);
  useEffect(() => {
    const initialHash = location.hash;
    const writeUrl = () =>
      route.view && location.hash === initialHash && history.replaceState(null, '', buildHref(route));
    const timer = setTimeout(writeUrl, URL_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [route]);
  return [route, (change) => setRoute((previous) => ({ ...previous, ...change }))];
}
