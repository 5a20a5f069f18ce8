// The transitions of one scene, by the state in which they began.
import { distance, type Position } from '../../common/geometry.ts';
import type { Maneuver } from '../../protocol/maneuver.ts';
import { isNearTarget } from '../digest/control/maneuver-progress.ts';
import { getCellKey, TerrainMap } from '../digest/control/terrain-map.ts';
import type { ScreenState, Transition } from '../digest/control/transitions.ts';

export interface Outcome extends Transition {
  episode: number;
  /** Whether its episode was won. */
  isWon?: boolean;
}

/** One action in one state. It is never changed, so that a copy of an area can share it. */
export interface Edge {
  count: number;
  lossCount: number;
  /** The latest few, oldest first, so that a changed level overturns them. */
  outcomes: readonly Outcome[];
}

const MAX_OUTCOMES = 4;
const MAX_SCREEN_OUTCOMES = 20;
const MAX_FAILURES = 400;
const LEVEL_COUNT = 2 ** 16;
/** In cells: floors tend to lie on cell borders and middles, so levels are split elsewhere. */
const LEVEL_OFFSET = 0.27;

export function getScreenKey(screen: ScreenState): string {
  return JSON.stringify(screen);
}

/** The same for screens that differ only in their texts and in the values of their bars. */
export function getLayoutKey({ buttons, bars }: ScreenState): string {
  return JSON.stringify([buttons, bars.map(([label]) => label)]);
}

function addOutcome(edge: Edge | undefined, outcome: Outcome, maxOutcomes = MAX_OUTCOMES): Edge {
  return {
    count: (edge?.count ?? 0) + 1,
    lossCount: (edge?.lossCount ?? 0) + Number(outcome.ending === 'loss'),
    outcomes: [...(edge?.outcomes ?? []), outcome].slice(-maxOutcomes),
  };
}

type EdgeMap<Key> = Map<Key, ReadonlyMap<string, Edge>>;

export class Area {
  terrain = new TerrainMap();
  /** By state key: where the body stood. */
  footholds = new Map<number, Position>();
  /** By state key, and then by the key of the maneuver or the action. */
  edges: EdgeMap<number> = new Map();
  /** By screen key or layout key, and then by action. */
  screenEdges: EdgeMap<string> = new Map();
  /** The latest maneuvers that did not do what they were for. */
  failures: Outcome[] = [];

  constructor(
    readonly cellSize: number,
    readonly isSideView: boolean,
  ) {}

  clone(): Area {
    return Object.assign(new Area(this.cellSize, this.isSideView), {
      terrain: this.terrain.clone(),
      footholds: new Map(this.footholds),
      edges: new Map(this.edges),
      screenEdges: new Map(this.screenEdges),
      failures: [...this.failures],
    });
  }

  getColumn(x: number): number {
    return Math.round((x - (this.terrain.layout?.x ?? 0)) / this.cellSize);
  }

  /** Along the world's z. */
  getRow(z: number): number {
    const { z: origin = 0, depth = this.cellSize } = this.terrain.layout ?? {};
    return Math.round((z - origin) / depth);
  }

  getLevel(y: number): number {
    return Math.floor(y / this.cellSize + LEVEL_OFFSET);
  }

  /** Positions in one cell and on one level are one state. */
  getStateKey({ x, y, z }: Position): number {
    const level = this.getLevel(y) & (LEVEL_COUNT - 1);
    return getCellKey(this.getColumn(x), this.isSideView ? 0 : this.getRow(z)) * LEVEL_COUNT + level;
  }

  getManeuverKey({ pattern, target, via }: Maneuver): string {
    return `${pattern} ${this.getStateKey(target)} ${via ? this.getStateKey(via.center) : ''}`;
  }

  isSuccess({ maneuver, to, ending, hasTouched }: Outcome): boolean {
    if (ending) return ending === 'win';
    // A walk ends at what it touches, and a jump may land anywhere after it.
    if (maneuver!.via) return hasTouched === true;
    return to.point !== undefined && isNearTarget(to.point, maneuver!.target, this.cellSize);
  }

  addFoothold(point: Position): void {
    const key = this.getStateKey(point);
    const known = this.footholds.get(key);
    // The one nearest the middle of its cell is the least likely to be on an edge.
    if (!known || this.#getEccentricity(point) < this.#getEccentricity(known)) this.footholds.set(key, point);
  }

  addOutcome(outcome: Outcome): void {
    const { from, maneuver, action } = outcome;
    const actionKey = maneuver ? this.getManeuverKey(maneuver) : JSON.stringify(action);
    const update = <Key>(edges: EdgeMap<Key>, key: Key, maxOutcomes?: number) => {
      const known = edges.get(key);
      edges.set(key, new Map(known).set(actionKey, addOutcome(known?.get(actionKey), outcome, maxOutcomes)));
    };
    if (from.screen && action) {
      for (const key of [getScreenKey(from.screen), getLayoutKey(from.screen)])
        update(this.screenEdges, key, MAX_SCREEN_OUTCOMES);
    }
    if (from.point && (maneuver || !from.screen)) update(this.edges, this.getStateKey(from.point));
    if (!maneuver || (this.isSuccess(outcome) && outcome.damage === 0)) return;
    if (this.failures.push(outcome) > MAX_FAILURES) this.failures.shift();
  }

  getCellCenter(column: number, row: number, y: number): Position {
    const { x = 0, z = 0, depth = this.cellSize } = this.terrain.layout ?? {};
    return { x: x + column * this.cellSize, y, z: this.isSideView ? 0 : z + row * depth };
  }

  #getEccentricity(point: Position): number {
    return distance(point, this.getCellCenter(this.getColumn(point.x), this.getRow(point.z), point.y));
  }
}
