import { ToolError } from '../../agent/tool-registry.ts';
import { distance, getDirection, round, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import { SpatialIndex } from '../../common/spatial-index.ts';
import { listEvents } from '../digest/events.ts';
import { loadHistory } from '../history/store.ts';
import type { Location } from '../spatial/locations.ts';
import { SpatialQueries } from '../spatial/queries.ts';
import { getSpatialQueries, SpatialStore } from '../spatial/store.ts';
import type { MemoryView, RecallMode } from '../store/projection.ts';
import type { Anchor, QueryScope, QuerySource } from './contract.ts';
import { createRowSource } from './row-source.ts';

export interface PlaceRow extends Location {
  x: number;
  z: number;
  is_hidden: boolean;
  /** From the nearest anchor of the query's `near`. */
  distance?: number;
  direction?: string;
  anchor?: Anchor;
}

const FIELDS = [
  ...(['type', 'kind', 'names', 'region', 'x', 'z', 'count', 'confidence', 'damage', 'deaths'] as const),
  ...(['is_hidden', 'last_seen', 'episodes_seen', 'failed_attempts', 'distance', 'direction'] as const),
];
const otherMapsByView = new WeakMap<MemoryView, Map<string, SpatialQueries>>();

/** The spatial model of any map. Only that of the view's own map includes the episode in progress. */
export function getMapQueries(view: MemoryView, map: string, readableIn?: RecallMode): SpatialQueries {
  if (map === view.map) return getSpatialQueries(view, readableIn);
  return otherMapsByView.getOrInsert(view, new Map()).getOrInsertComputed(`${readableIn} ${map}`, () => {
    return new SpatialQueries(view.getProjection(SpatialStore, readableIn).maps.get(map));
  });
}

/** Most likely first or, with `near`, nearest first. */
export function createPlaceSource(view: MemoryView): QuerySource {
  return createRowSource<PlaceRow>('places', FIELDS, async (scope, { near }) => {
    const spatial = getMapQueries(view, scope.map);
    const rows = listPlaces(spatial);
    if (near === undefined) return rankBy(rows, ({ confidence }) => confidence);
    const anchors = typeof near === 'string' ? await findAnchors(near, rows, view, scope) : near;
    const index = SpatialIndex.from(anchors);
    const perspective = (spatial.digest?.start ?? spatial.map)?.perspective;
    const measured = rows.flatMap((row) => {
      // A place is not its own neighbour.
      const accepts = ({ position }: Anchor) => position !== row.position;
      const [anchor] = index.findNearest(row.position, { count: 1, accepts });
      if (!anchor) return [];
      const direction = getDirection(anchor.position, row.position, perspective);
      return { ...row, distance: round(distance(anchor.position, row.position), 1), direction, anchor };
    });
    return rankBy(measured, (row) => -row.distance);
  });
}

function listPlaces(spatial: SpatialQueries): PlaceRow[] {
  const concealed = [
    ...(spatial.map?.places.filter(({ detection }) => detection !== 'sight') ?? []),
    ...(spatial.digest ? listEvents(spatial.digest) : []).flatMap(
      ({ is_hidden, place_type: type, position }) => (is_hidden && type ? { type, position } : []),
    ),
  ];
  const hidden = new Set(concealed.map(({ type, position }) => spatial.findPlace(type, position)));
  return [...spatial.getIndex().all, ...spatial.listVisibleMovers()].map((location) => ({
    ...location,
    x: location.position.x,
    z: location.position.z,
    is_hidden: hidden.has(location),
  }));
}

async function findAnchors(near: string, rows: PlaceRow[], view: MemoryView, scope: QueryScope) {
  const places = rows.filter(({ type, names }) => type === near || names.includes(near));
  const positions = places.map(({ position }) => position);
  if (places.length === 0) {
    const start = near === 'start' && (await loadHistory(view)).findLatestFacts(scope.scenario)?.start;
    const position = start || parsePosition(near);
    if (!position) throw new ToolError(`near must be a known type or name, "start" or "X,Z"; got "${near}".`);
    positions.push(position);
  }
  return positions.map((position) => ({ label: near, position }));
}

/** Reads "X,Z" or "X,Y,Z", with or without parentheses and axis names. */
export function parsePosition(text: string): Position | undefined {
  if (!/^[\s\d.,;()=:xyz+-]+$/.test(text)) return undefined;
  const [x, second, third, ...rest] = (text.match(/-?\d*\.?\d+/g) ?? []).map(Number);
  if (x === undefined || second === undefined || rest.length > 0) return undefined;
  return third === undefined ? { x, y: 0, z: second } : { x, y: second, z: third };
}
