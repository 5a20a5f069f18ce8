import { contains, groundDistance, type Bounds, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { ViewpointHistory } from '../digest/viewpoints.ts';

export interface Frontier {
  position: Position;
  /** The fraction of a full view from there that would be new, with old ground counting a little. */
  gain: number;
  /** Whether the position was in view in an earlier episode. */
  seen_before: boolean;
}

export interface FrontierSearch {
  from: Position;
  viewRadius: number;
  /** Where the episode began. With no bounds the search circles it, or it would walk off for ever. */
  home: Position;
  isAllowed: (point: Position) => boolean;
}

const CELLS_PER_SCALE = 2;
/** No sweep or search goes further than this many cells each way, whatever the view or the map. */
const MAX_SPAN = 24;
/** Ground seen in an earlier episode can still hold something that failed to appear then. */
const OLD_GROUND_WEIGHT = 0.12;

/** The side of the cells in `MapKnowledge.explored`. */
export function getCellSize(scale: number): number {
  return scale / CELLS_PER_SCALE;
}

/** A set of cubic cells. A view from one layer also covers the layers next to it. */
class CellSet {
  /** How many ground cells have any layer. */
  groundCount = 0;
  readonly #layers = new Map<number, Map<number, number[]>>();

  has(column: number, row: number, layer: number): boolean {
    const layers = this.#layers.get(column)?.get(row);
    return layers !== undefined && layers.some((other) => Math.abs(other - layer) <= 1);
  }

  /** Returns whether the cell is new. */
  add(column: number, row: number, layer: number): boolean {
    let rows = this.#layers.get(column);
    if (!rows) this.#layers.set(column, (rows = new Map()));
    const layers = rows.get(row);
    if (layers?.includes(layer)) return false;
    if (!layers) this.groundCount++;
    rows.set(row, layers ? [...layers, layer] : [layer]);
    return true;
  }

  addKey(key: string): void {
    const rowIndex = key.indexOf(',') + 1;
    const layerIndex = key.indexOf(',', rowIndex) + 1;
    const layer = layerIndex && Number(key.slice(layerIndex));
    this.add(parseFloat(key), parseFloat(key.slice(rowIndex)), layer);
  }

  listKeys(): string[] {
    const keys: string[] = [];
    for (const [column, rows] of this.#layers) {
      for (const [row, layers] of rows)
        for (const layer of layers) keys.push(layer ? `${column},${row},${layer}` : `${column},${row}`);
    }
    return keys;
  }
}

/** The space that has been in view, in this episode and in any. */
export class Coverage {
  readonly #current = new CellSet();
  readonly #ever = new CellSet();
  readonly #cellSize: number;
  #viewpointIndex = 0;

  constructor(
    scale: number,
    private readonly bounds: Bounds | undefined,
    explored: readonly string[],
  ) {
    this.#cellSize = getCellSize(scale);
    for (const key of explored) this.#ever.addKey(key);
  }

  /** Takes in the viewpoints that are new since the last call. */
  update({ viewpoints }: ViewpointHistory): this {
    for (const { position, viewRadius } of viewpoints.slice(this.#viewpointIndex)) {
      const layer = this.#getLayer(position);
      this.#forEachCell(position, viewRadius, 1, (column, row) => {
        if (this.#current.add(column, row, layer)) this.#ever.add(column, row, layer);
      });
    }
    this.#viewpointIndex = viewpoints.length;
    return this;
  }

  listExploredCells(): string[] {
    return this.#ever.listKeys();
  }

  /** The explored fraction of the ground; undefined for a map without bounds. */
  getExploredFraction(period: 'current' | 'ever'): number | undefined {
    if (!this.bounds) return undefined;
    const { min, max } = this.bounds;
    const countCells = (from: number, to: number) =>
      Math.round(to / this.#cellSize) - Math.round(from / this.#cellSize);
    const { groundCount } = period === 'current' ? this.#current : this.#ever;
    return Math.min(groundCount / (countCells(min.x, max.x) * countCells(min.z, max.z)), 1);
  }

  /** Positions to explore from, best first by new ground per distance walked, and spread apart. */
  findFrontiers(search: FrontierSearch, count: number): Frontier[] {
    const { from, viewRadius, home } = search;
    const getCost = (position: Position) =>
      groundDistance(from, position) + (this.bounds ? 0 : groundDistance(home, position)) + 2 * viewRadius;
    const chosen: Frontier[] = [];
    for (const candidate of rankBy(
      this.#listCandidates(search),
      ({ position, gain }) => gain / getCost(position),
    )) {
      if (chosen.length === count) break;
      if (chosen.every(({ position }) => groundDistance(position, candidate.position) > viewRadius))
        chosen.push(candidate);
    }
    return chosen;
  }

  #listCandidates({ from, viewRadius, isAllowed }: FrontierSearch): Frontier[] {
    const radius = Math.min(viewRadius, this.#cellSize * 4);
    const cellsPerView = Math.max(Math.PI * (radius / this.#cellSize) ** 2, 1);
    const spansPerMap = this.bounds
      ? groundDistance(this.bounds.min, this.bounds.max) / this.#cellSize / MAX_SPAN
      : 16;
    const layer = this.#getLayer(from);
    const candidates: Frontier[] = [];
    // Searches further, and more coarsely, only when all that is near has been seen.
    for (let stride = 1; candidates.length === 0 && stride <= Math.max(2 * spansPerMap, 1); stride *= 2) {
      this.#forEachCell(from, Infinity, stride, (column, row, position) => {
        if (this.#current.has(column, row, layer) || !isAllowed(position)) return;
        let newCells = 0;
        this.#forEachCell(position, radius, 1, (otherColumn, otherRow) => {
          if (!this.#ever.has(otherColumn, otherRow, layer)) newCells++;
          else if (!this.#current.has(otherColumn, otherRow, layer)) newCells += OLD_GROUND_WEIGHT;
        });
        candidates.push({
          position,
          gain: Math.min(newCells / cellsPerView, 1),
          seen_before: this.#ever.has(column, row, layer),
        });
      });
    }
    return candidates;
  }

  #getLayer({ y }: Position): number {
    return Math.round(y / this.#cellSize) + 0;
  }

  #forEachCell(
    centre: Position,
    radius: number,
    stride: number,
    visit: (column: number, row: number, position: Position) => void,
  ): void {
    const size = this.#cellSize;
    const span = Math.min(Math.ceil(radius / size), MAX_SPAN) * stride;
    // The loops count offsets, since adding 1 to a huge coordinate changes nothing and would never end.
    for (let columnOffset = -span; columnOffset <= span; columnOffset += stride) {
      for (let rowOffset = -span; rowOffset <= span; rowOffset += stride) {
        const column = Math.floor(centre.x / size) + columnOffset;
        const row = Math.floor(centre.z / size) + rowOffset;
        const position = { x: (column + 0.5) * size, y: centre.y, z: (row + 0.5) * size };
        const isInside =
          groundDistance(position, centre) <= radius && (!this.bounds || contains(this.bounds, position));
        if (isInside) visit(column, row, position);
      }
    }
  }
}
