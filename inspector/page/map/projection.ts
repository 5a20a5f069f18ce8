import { getMinMax } from '../arrays.ts';
import { getAgentPosition, type Scene } from './scene.ts';

export interface Point {
  x: number;
  z: number;
}

export interface Extent {
  min: Point;
  max: Point;
}

/** +x is right and +z is down, in a view from above and in a side view alike. */
export interface Projection {
  width: number;
  height: number;
  /** Pixels for each unit of the game. */
  scale: number;
  centre: Point;
  x: (x: number) => number;
  y: (z: number) => number;
}

/** Known terrain shows a level's size, so its margin is this fraction of its longer side, and not a view radius. */
const TERRAIN_MARGIN = 0.15;

/** The bounding box of all paths, places and routes. With bounds, it exceeds them by one view radius at most. */
export function computeExtent({ replay, known, other }: Scene): Extent {
  const { bounds } = replay.start;
  const positions = [
    getAgentPosition(replay, 0),
    ...(known?.places ?? []).map(({ position }) => position),
    ...(known?.movers ?? []).flatMap(({ routes }) => routes.flatMap(({ waypoints }) => waypoints)),
  ];
  const getContentRange = (axis: keyof Point) =>
    getMinMax([...positions.map((it) => it[axis]), ...replay.frames[axis], ...(other?.frames[axis] ?? [])]);
  const ranges = { x: getContentRange('x'), z: getContentRange('z') };
  const longerSide = Math.max(...Object.values(ranges).map(([low, high]) => high - low));
  const viewRadius = Math.max(getMinMax(replay.frames.view)[1], 0) || 1;
  const margin = known?.areas.length
    ? Math.min(Math.max(TERRAIN_MARGIN * longerSide, viewRadius / 8), viewRadius)
    : viewRadius;
  const getAxisRange = (axis: keyof Point): [number, number] => {
    const [low, high] = ranges[axis];
    if (!bounds) return [low - margin, high + margin];
    const getOverhang = (distance: number) => (distance > 0 ? Math.min(distance + margin / 5, margin) : 0);
    const [min, max] = [bounds.min[axis], bounds.max[axis]];
    return [min - getOverhang(min - low), max + getOverhang(high - max)];
  };
  const [[left, right], [top, bottom]] = [getAxisRange('x'), getAxisRange('z')];
  return { min: { x: left, z: top }, max: { x: right, z: bottom } };
}

/** Fits the extent to the canvas; when zoomed, keeps as close to `focus` as the edges allow. */
export function createProjection(
  { min, max }: Extent,
  size: { width: number; height: number },
  zoom: number,
  focus: Point,
): Projection {
  const padding = Math.min(size.width, size.height) * 0.02;
  const available = { x: size.width - 2 * padding, z: size.height - 2 * padding };
  const scale = zoom * Math.min(available.x / (max.x - min.x), available.z / (max.z - min.z));
  const getCentre = (axis: keyof Point) => {
    const half = Math.min(available[axis] / scale, max[axis] - min[axis]) / 2;
    return Math.min(Math.max(focus[axis], min[axis] + half), max[axis] - half);
  };
  const centre = { x: getCentre('x'), z: getCentre('z') };
  return {
    ...size,
    scale,
    centre,
    x: (x) => size.width / 2 + (x - centre.x) * scale,
    y: (z) => size.height / 2 + (z - centre.z) * scale,
  };
}
