import { contains, groundDistance, lerp, type Bounds, type Position } from '../../common/geometry.ts';
import type { BodyMetrics } from '../../memory/digest/control/body.ts';
import { getCellKey } from '../../memory/digest/control/terrain-map.ts';
import type { Area } from '../../memory/transitions/area.ts';

/** In cells. A height is sampled at the middle of its cell, which may be a platform's very edge. */
const EDGE_INSET = 0.25;
const NEIGHBOR_OFFSETS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

/** Where a body can stand and what blocks it, from remembered terrain or, where there is none, from footholds. */
export class Surfaces {
  constructor(
    readonly area: Area,
    private readonly metrics: BodyMetrics,
    private readonly bounds: Bounds | undefined,
  ) {}

  isSolid(x: number, y: number, z: number): boolean {
    const { area, bounds } = this;
    if (area.isSideView) return this.#getCell(area.getColumn(x), area.getRow(-y)) === '#';
    const cell = this.#getCell(area.getColumn(x), area.getRow(z));
    if (typeof cell === 'object') {
      if (cell.length === 0) return !this.metrics.hasGravity;
      return cell.at(-1)! > y || cell.some((height) => height > y && height - y < area.cellSize);
    }
    return cell === '#' || (bounds !== undefined && !contains(bounds, { x, y, z }));
  }

  /** Whether terrain has been seen at `point`, and `range` away from it on each side. */
  isKnownAround({ x, y, z }: Position, range: number): boolean {
    const { area } = this;
    return [[0, 0], ...NEIGHBOR_OFFSETS].every(
      ([dx, dz]) =>
        this.#getCell(
          area.getColumn(x + dx * range),
          area.getRow((area.isSideView ? -y : z) + dz * range),
        ) !== undefined,
    );
  }

  isLineFree(from: Position, to: Position): boolean {
    const count = Math.ceil(groundDistance(from, to) / this.area.cellSize);
    return Array.from({ length: count }, (_, index) => lerp(from, to, index / count)).every(
      ({ x, y, z }) => !this.isSolid(x, y + this.metrics.half.y, z),
    );
  }

  /** Whether a body seen from above may not fit there. */
  isPartlyBlocked({ x, z }: Position): boolean {
    const { area } = this;
    return !this.metrics.hasGravity && this.#getCell(area.getColumn(x), area.getRow(z)) === '+';
  }

  /** Whether terrain shows that there is no floor at all. */
  isVoid({ x, z }: Position): boolean {
    const { area } = this;
    return !area.isSideView && this.#getCell(area.getColumn(x), area.getRow(z))?.length === 0;
  }

  isUnstable({ x, y, z }: Position): boolean {
    const { area } = this;
    const row = area.getRow(area.isSideView ? area.cellSize / 4 - y : z);
    return this.metrics.hasGravity && area.terrain.unstable.has(getCellKey(area.getColumn(x), row));
  }

  /** The highest floor from `top` down to `bottom`. */
  findFloor(x: number, z: number, top: number, bottom: number): number | undefined {
    const { area } = this;
    const column = area.getColumn(x);
    if (area.isSideView && area.terrain.layout) return this.#findSideViewFloor(x, column, top, bottom);
    const cell = this.#getCell(column, area.getRow(z));
    if (typeof cell === 'object') return cell.find((height) => height <= top && height >= bottom);
    return this.#findFoothold(x, z, top, bottom);
  }

  /** The points to stand on within `range` of `point` on the ground, and from `top` down to `bottom`. */
  listNodes(point: Position, range: number, top: number, bottom: number): Position[] {
    const { area } = this;
    const radius = Math.ceil(range / area.cellSize);
    const rowRadius = area.isSideView ? 0 : radius;
    const [middleColumn, middleRow] = [area.getColumn(point.x), area.getRow(point.z)];
    const nodes: Position[] = [];
    for (let row = middleRow - rowRadius; row <= middleRow + rowRadius; row++) {
      for (let column = middleColumn - radius; column <= middleColumn + radius; column++) {
        if (Math.hypot(column - middleColumn, row - middleRow) > radius + 0.5) continue;
        const center = area.getCellCenter(column, row, point.y);
        if (this.metrics.hasGravity) this.#addFloors(nodes, center, top, bottom);
        else if (this.#isFree(column, row, center)) nodes.push(center);
      }
    }
    return nodes;
  }

  #addFloors(nodes: Position[], { x, z }: Position, top: number, bottom: number): void {
    const { area } = this;
    const { cellSize } = area;
    let y = this.findFloor(x, z, top, bottom);
    for (; y !== undefined; y = this.findFloor(x, z, y - cellSize / 2, bottom)) {
      const node = { x, y, z };
      if (!area.terrain.layout) Object.assign(node, area.footholds.get(area.getStateKey(node)));
      else if (!area.isSideView) {
        for (const [dx, dz] of NEIGHBOR_OFFSETS) {
          if (
            this.findFloor(x + dx * cellSize, z + dz * cellSize, y + cellSize / 3, y - cellSize / 3) !==
            undefined
          )
            continue;
          node.x -= dx * EDGE_INSET * cellSize;
          node.z -= dz * EDGE_INSET * cellSize;
        }
      }
      nodes.push(node);
    }
  }

  #isFree(column: number, row: number, { x, y, z }: Position): boolean {
    const isKnown = !this.area.terrain.layout || this.#getCell(column, row) !== undefined;
    return isKnown && !this.isSolid(x, y + this.metrics.half.y, z);
  }

  #findSideViewFloor(x: number, column: number, top: number, bottom: number): number | undefined {
    const { area } = this;
    const { z: origin, depth } = area.terrain.layout!;
    for (let row = area.getRow(-top) - 1; row <= area.getRow(-bottom) + 1; row++) {
      const cell = this.#getCell(column, row);
      if (cell === undefined || cell === '.' || this.#getCell(column, row - 1) === '#') continue;
      const cellTop = -(origin + (row - 0.5) * depth);
      // The floor of a slope or a thin platform is somewhere in its cell.
      const y =
        cell === '#'
          ? cellTop
          : (this.#findFoothold(x, 0, cellTop + 0.05 * depth, cellTop - 0.95 * depth) ??
            cellTop - (cell === '+' ? depth / 2 : 0));
      if (y <= top && y >= bottom) return y;
    }
    return undefined;
  }

  #findFoothold(x: number, z: number, top: number, bottom: number): number | undefined {
    const { area } = this;
    for (let y = top; y > bottom - area.cellSize; y -= area.cellSize) {
      const height = area.footholds.get(area.getStateKey({ x, y, z }))?.y;
      if (height !== undefined && height <= top && height >= bottom) return height;
    }
    return undefined;
  }

  #getCell(column: number, row: number) {
    return this.area.terrain.cells.get(getCellKey(column, row));
  }
}
