// The transitions of one map, folded from its episodes.
import { distance, roundPosition, type Position } from '../../common/geometry.ts';
import type { TerrainData } from '../digest/control/terrain-map.ts';
import type { Transition } from '../digest/control/transitions.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { Area } from './area.ts';
import type { Win } from './win.ts';

/** The row of one episode. */
export interface EpisodeTransitions {
  win?: Win;
  play?: {
    cellSize: number;
    isSideView: boolean;
    terrains: [scene: string, TerrainData][];
    footholds: { scene: string; point: Position }[];
    transitions: Transition[];
    /** In the world frame. */
    touched: { type: string; position: Position }[];
  };
}

/** A win is replaced by a slower one once this many episodes in a row have not been won. */
const MAX_EPISODES_WITHOUT_WIN = 2;

export function extractPlay({ control }: EpisodeDigest): EpisodeTransitions['play'] {
  if (!control) return undefined;
  const { body, terrains, footholds, transitions, contacts } = control;
  return {
    cellSize: body.cellSize,
    isSideView: body.isSideView,
    terrains: [...terrains].map(([scene, terrain]) => [scene, terrain.toData()!]),
    footholds: footholds.map(({ scene, point }) => ({ scene, point: roundPosition(point) })),
    transitions: transitions.transitions,
    touched: [...contacts.contactsByName.values()].map(([contact]) => ({
      type: contact!.object.type,
      position: roundPosition(contact!.object.position),
    })),
  };
}

export class MapExperience {
  /** By scene. */
  areas = new Map<string, Area>();
  /** The fastest that still holds. */
  win: Win | undefined;
  episodesSinceWin = 0;
  /** The objects that were ever touched, by type and rounded position. */
  touched = new Map<string, { type: string; position: Position }>();
  lastEpisode = 0;

  /** Whether following `win` has stopped winning. */
  get isWinInDoubt(): boolean {
    return this.episodesSinceWin >= MAX_EPISODES_WITHOUT_WIN;
  }

  clone(): MapExperience {
    const areas = new Map(this.areas.entries().map(([scene, area]) => [scene, area.clone()]));
    return Object.assign(new MapExperience(), this, { areas, touched: new Map(this.touched) });
  }

  /**
   * States of another size cannot be compared, so they start a new area. Screens have no size,
   * and an episode that has had no body knows none.
   */
  getArea(
    scene: string,
    { cellSize, isSideView }: Pick<Area, 'cellSize' | 'isSideView'>,
    hasBody: boolean,
  ): Area {
    const known = this.areas.get(scene);
    if (known && (!hasBody || (known.cellSize === cellSize && known.isSideView === isSideView))) return known;
    const area = new Area(cellSize, isSideView);
    if (known) area.screenEdges = known.screenEdges;
    this.areas.set(scene, area);
    return area;
  }

  wasTouched(type: string, position: Position, radius: number): boolean {
    return this.touched.values().some((it) => it.type === type && distance(it.position, position) <= radius);
  }

  addEpisode(episode: number, { win, play }: EpisodeTransitions): void {
    if (win && (!this.win || win.ticks <= this.win.ticks || this.isWinInDoubt)) this.win = win;
    this.episodesSinceWin = win ? 0 : this.episodesSinceWin + 1;
    this.lastEpisode = episode;
    if (!play) return;
    const getArea = (scene: string) => this.getArea(scene, play, play.footholds.length > 0);
    for (const [scene, terrain] of play.terrains) getArea(scene).terrain.addData(terrain);
    for (const { scene, point } of play.footholds) getArea(scene).addFoothold(point);
    for (const transition of play.transitions)
      getArea(transition.scene).addOutcome({
        ...transition,
        episode,
        isWon: Boolean(win),
      });
    for (const object of play.touched) {
      const cell = Object.values(object.position).map((value) => Math.round((4 * value) / play.cellSize));
      this.touched.set(`${cell.join()} ${object.type}`, object);
    }
  }
}
