// What an agent learned of getting through a map, in the world frame: terrain, routes and the fastest win.
import { roundPosition, type Position } from '../../common/geometry.ts';
import { toWorldFrame } from '../../memory/digest/control/body.ts';
import { parseCellKey, type TerrainCell } from '../../memory/digest/control/terrain-map.ts';
import type { EffectKnowledge } from '../../memory/effects/knowledge.ts';
import { getContactEffect, type ContactEffect } from '../../memory/effects/model.ts';
import type { Place } from '../../memory/spatial/schemas.ts';
import type { Area } from '../../memory/transitions/area.ts';
import type { MapExperience } from '../../memory/transitions/experience.ts';
import { listUnreachedPlaces } from '../../memory/transitions/queries.ts';
import type { Pattern } from '../../protocol/maneuver.ts';
import type { ObjectKind } from '../../protocol/world.ts';

/** Equal cells that follow each other along +x. `x` and `z` are its minimum corner. */
export interface TerrainRun {
  x: number;
  z: number;
  width: number;
  depth: number;
  cell: TerrainCell;
  isUnstable: boolean;
}

/** One maneuver from one state, as it went the latest time. */
export interface KnownRoute {
  pattern: Pattern;
  from: Position;
  /** Where it ended or, unless it succeeded, its target. */
  to: Position;
  status: 'succeeded' | 'failed' | 'lost';
  count: number;
  lossCount: number;
  episode: number;
  tick: number;
}

export interface KnownArea {
  scene: string;
  terrain: TerrainRun[];
  routes: KnownRoute[];
}

export interface KnownPlace extends Place {
  /** Set if it was never touched: how many maneuvers for it failed. */
  failedTryCount?: number;
}

const KINDS_BY_EFFECT: Partial<Record<ContactEffect, ObjectKind>> = { harms: 'hazard', rewards: 'resource' };

/** The kinds that touching has shown, by type, for objects that the game gives the kind `other`. */
export function listLearnedKinds(effects: EffectKnowledge | undefined): [type: string, ObjectKind][] {
  return (effects?.types ?? []).map((it) => [it.type, KINDS_BY_EFFECT[getContactEffect(it)] ?? 'other']);
}

export function listKnownAreas({ areas }: MapExperience): KnownArea[] {
  return Array.from(areas, ([scene, area]) => ({
    scene,
    terrain: listTerrainRuns(area),
    routes: listRoutes(area),
  })).filter(({ terrain, routes }) => terrain.length + routes.length > 0);
}

/** Kinds are applied first, so that a hazard that the agent avoids does not count as unreached. */
export function listKnownPlaces(
  stored: Place[],
  experience: MapExperience,
  learnedKinds: Map<string, ObjectKind>,
): KnownPlace[] {
  const places = stored.map((place) =>
    place.kind === 'other' ? { ...place, kind: learnedKinds.get(place.type) ?? place.kind } : place,
  );
  const tryCounts = new Map(listUnreachedPlaces(places, experience).map((it) => [it.place, it.tryCount]));
  return places.map((place) => ({ ...place, failedTryCount: tryCounts.get(place) }));
}

function listTerrainRuns({ terrain: { layout, cells, unstable } }: Area): TerrainRun[] {
  if (!layout) return [];
  const { width, depth } = layout;
  const runs: TerrainRun[] = [];
  const lastByRow = new Map<number, { column: number; run: TerrainRun }>();
  // Keys ascend by column, so each row is visited along +x.
  for (const [key, cell] of [...cells].sort(([a], [b]) => a - b)) {
    const isUnstable = unstable.has(key);
    if (cell === '.' && !isUnstable) continue;
    const [column, row] = parseCellKey(key);
    const last = lastByRow.get(row);
    if (
      last?.column === column - 1 &&
      String(last.run.cell) === String(cell) &&
      last.run.isUnstable === isUnstable
    ) {
      last.column = column;
      last.run.width += width;
    } else {
      const [x, z] = [layout.x + (column - 0.5) * width, layout.z + (row - 0.5) * depth];
      runs.push({ x, z, width, depth, cell, isUnstable });
      lastByRow.set(row, { column, run: runs.at(-1)! });
    }
  }
  return runs;
}

function listRoutes(area: Area): KnownRoute[] {
  const toWorld = (point: Position) => roundPosition(toWorldFrame(point, area.isSideView));
  const edges = [...area.edges.values()].flatMap((byAction) => [...byAction.values()]);
  return edges.flatMap(({ count, lossCount, outcomes }): KnownRoute[] => {
    const outcome = outcomes.at(-1)!;
    const { maneuver, from, to, ending, episode, tick } = outcome;
    if (!maneuver) return [];
    const status = ending === 'loss' ? 'lost' : area.isSuccess(outcome) ? 'succeeded' : 'failed';
    const end = (status === 'succeeded' && to.point) || maneuver.target;
    const { pattern } = maneuver;
    return [
      { pattern, from: toWorld(from.point!), to: toWorld(end), status, count, lossCount, episode, tick },
    ];
  });
}
