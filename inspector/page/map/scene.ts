import type { Position } from '../../../common/geometry.ts';
import type { Beliefs } from '../../data/beliefs.ts';
import type { Appearance, Replay } from '../../data/replay.ts';
import type { KnownArea } from '../../data/routes.ts';
import type { TimelineEvent } from '../../data/timeline.ts';
import type { Palette } from '../theme.ts';
import type { Floors } from './floors.tsx';
import type { Projection } from './projection.ts';

/** One frame of one episode, with the agent's memory. */
export interface Scene {
  replay: Replay;
  frame: number;
  known?: Beliefs['map'];
  /** Another episode, whose path is overlaid. */
  other?: Replay;
  /** The target of the current action. */
  target?: Position;
  /** Absent if the game has one floor. */
  floors?: Floors;
  /** The places, movers and objects that fail it are faded. */
  matchesFilter?: (item: Filterable) => boolean;
  /** Omits labels and controls. */
  thumbnail?: boolean;
}

export interface Filterable {
  name?: string;
  type: string;
  kind: string;
}

/** A canvas context and its world-to-pixel projection. */
export interface Surface extends Projection {
  ctx: CanvasRenderingContext2D;
  palette: Palette;
}

/** A drawn marker in pixel coordinates, with its label and tooltip lines. */
export interface MapMarker {
  x: number;
  y: number;
  radius: number;
  colour: string;
  name: string;
  value?: string;
  /** The position's y, where the label must tell floors apart. */
  height?: number;
  /** Label priority on collision; 0 means no label. */
  rank: number;
  details: string[];
  /** What a click on it opens. */
  event?: Pick<TimelineEvent, 'tick' | 'kind'>;
}

/** One kind of content on the map. */
export interface MapLayer {
  /** Returns the markers that get labels and tooltips. */
  draw(surface: Surface, scene: Scene): MapMarker[];
  /** Labels by the suffix of their `.key-` class, for what the layer draws in any frame of `scene`. */
  getLegend(scene: Scene): Record<string, string | false | undefined>;
}

export const FADED_OPACITY = 0.18;

export function getAgentPosition({ frames }: Replay, frame: number): Position {
  return { x: frames.x[frame] ?? 0, y: frames.y[frame] ?? 0, z: frames.z[frame] ?? 0 };
}

export function getLastFrame({ frames }: Replay): number {
  return Math.max(frames.tick.length - 1, 0);
}

/** False for a game of menus: it has no bounds and no objects, and its agent never moves. */
export function hasMap({ start, objects, frames }: Replay): boolean {
  const isMoving = [frames.x, frames.y, frames.z].some((values) =>
    values.some((value) => value !== values[0]),
  );
  return start.bounds !== undefined || objects.length > 0 || isMoving;
}

/** The objects seen up to `frame` and not yet observed to be removed. */
export function getKnownObjects({ objects }: Replay, frame: number): (Appearance & { inView: boolean })[] {
  return objects
    .filter(({ from, goneAt = Infinity }) => from <= frame && frame < goneAt)
    .map((object) => ({ ...object, inView: frame < (object.lostAt ?? Infinity) }));
}

/** The area of the game's scene at `frame`. In a scene that has none, such as a menu, the previous or else the next one. */
export function findArea({ known, replay: { screens }, frame }: Scene): KnownArea | undefined {
  const findByScene = (name = '') => known?.areas.find(({ scene }) => scene === name);
  const screen =
    screens.findLast((it) => it.frame <= frame && findByScene(it.scene)) ??
    screens.find(({ scene }) => findByScene(scene));
  return findByScene(screen?.scene);
}

export function isOnSelectedFloor({ floors }: Pick<Scene, 'floors'>, { y }: { y: number }): boolean {
  return floors?.selected === undefined || floors.findNearest(y) === floors.selected;
}

/** Draws faded, and with no marker, what is filtered out or on another floor. */
export function drawMarker(
  { ctx }: Surface,
  scene: Scene,
  { position, item }: { position: Position; item?: Filterable },
  draw: () => MapMarker,
): MapMarker[] {
  const isActive = isOnSelectedFloor(scene, position) && (!item || (scene.matchesFilter?.(item) ?? true));
  ctx.globalAlpha = isActive ? 1 : FADED_OPACITY;
  const marker = draw();
  ctx.globalAlpha = 1;
  if (scene.floors && scene.floors.selected === undefined) marker.height = position.y;
  return isActive ? [marker] : [];
}
