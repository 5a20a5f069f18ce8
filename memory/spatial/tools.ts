import { z } from 'zod';
import type { QueryTool } from '../../agent/contract.ts';
import { createCountSchema, defineQueryTool } from '../../agent/define-tool.ts';
import { distance, groundDistance, ORIGIN } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import { hasSameTerms } from '../../common/words.ts';
import { objectKindSchema } from '../../protocol/world.ts';
import { sortByDistance, type Location } from './locations.ts';
import type { SpatialQueries, Unexplored } from './queries.ts';
import type { Mover } from './schemas.ts';

declare module '../../agent/contract.ts' {
  interface QueryResults {
    query_spatial_memory: { locations: Location[]; movers?: Mover[]; past_episodes: number; scale: number };
    recall_location: { locations: Location[]; movers?: Mover[] };
    get_unexplored: Unexplored;
  }
}

const schemas = {
  area: z.object({
    position: z
      .object({ x: z.number(), y: z.number().optional(), z: z.number() })
      .describe('The centre of the search.'),
    radius: z.number().nonnegative().describe('How far from it to look.'),
    kinds: z.array(objectKindSchema).optional().describe('Only these kinds of object.'),
    count: createCountSchema(100),
  }),
  name: z.object({
    name: z.string().min(1).describe("A type of object, or an object's name."),
    count: createCountSchema(20),
  }),
  unexplored: z.object({ count: createCountSchema(3) }),
};

export function createSpatialTools(queries: SpatialQueries): QueryTool[] {
  return [
    defineQueryTool({
      name: 'query_spatial_memory',
      description: 'Remembered places near a position.',
      schema: schemas.area,
      run: (input) => ({
        ...findInArea(queries, input),
        past_episodes: queries.map?.episodes ?? 0,
        scale: queries.scale,
      }),
    }),
    defineQueryTool({
      name: 'recall_location',
      description: 'Where a type or an object was seen.',
      schema: schemas.name,
      run: ({ name, count }) =>
        findByName(queries, count, [name], (other) => other === name) ??
        findByName(queries, count, queries.getIndex().names.findSimilar(name), (other) =>
          hasSameTerms(other, name),
        ) ?? { locations: [] },
    }),
    defineQueryTool({
      name: 'get_unexplored',
      description: 'Where to explore next.',
      schema: schemas.unexplored,
      run: ({ count }) => queries.getUnexplored(count),
    }),
  ];
}

/** A centre with no `y` searches every height. */
function findInArea(queries: SpatialQueries, input: z.infer<typeof schemas.area>) {
  const { position, radius, kinds = objectKindSchema.options, count } = input;
  const centre = { ...position, y: position.y ?? 0 };
  const ignoresHeight = position.y === undefined;
  const getGap = (location: Location) =>
    (ignoresHeight ? groundDistance : distance)(centre, location.position);
  const inRange = [
    ...[...new Set(kinds)].flatMap((kind) =>
      queries.getIndex().findNearestOfKind(kind, centre, { count, radius, ignoresHeight }),
    ),
    ...queries.listVisibleMovers().filter((mover) => kinds.includes(mover.kind) && getGap(mover) <= radius),
  ];
  // Obstacles are numerous, so they must not crowd out the rest.
  const locations = rankBy(
    rankBy(inRange, (location) => -getGap(location)),
    ({ kind }) => Number(kind !== 'obstacle'),
  );
  const movers = queries.map?.movers.filter(({ kind }) => kinds.includes(kind)) ?? [];
  return {
    locations: locations.slice(0, count),
    ...(movers.length > 0 && { movers: movers.slice(0, count) }),
  };
}

/** Returns undefined if nothing matches. Places are looked up by `names`, and movers tested with `matches`. */
function findByName(
  queries: SpatialQueries,
  count: number,
  names: readonly string[],
  matches: (name: string) => boolean,
) {
  const index = queries.getIndex();
  const from = queries.position ?? ORIGIN;
  const found = new Set([
    ...names.flatMap((type) => index.findLikeliest(type, from, count)),
    ...names.flatMap((name) => index.names.find(name)),
    ...queries.listVisibleMovers().filter((mover) => [mover.type, ...mover.names].some(matches)),
  ]);
  const movers = queries.map?.movers.filter(({ type }) => matches(type)) ?? [];
  if (found.size + movers.length === 0) return undefined;
  const locations = rankBy(sortByDistance([...found], from), ({ confidence }) => confidence).slice(0, count);
  return { locations, ...(movers.length > 0 && { movers }) };
}
