import type { Position } from '../../../common/geometry.ts';
import type { Terrain } from '../../../protocol/senses.ts';

/** A 2D terrain symbol, or the heights of the ground in a 3D column, highest first. */
export type TerrainCell = string | readonly number[];

/** `x` and `z` are the center of cell (0, 0), in the world frame. */
export interface GridLayout {
  x: number;
  z: number;
  width: number;
  depth: number;
}

/** The form that is stored. */
export interface TerrainData {
  layout: GridLayout;
  cells: [key: number, TerrainCell][];
  unstable: number[];
}

const KEY_OFFSET = 2 ** 17;
/** In cells: the ray of a height sample covers at least this much above and below the feet. */
const SAMPLED_DEPTH = 10;
const SAMPLED_HEADROOM = 1;
const MIN_SINKING = 0.03;
/** In cells: the least distance between two storeys. */
const MIN_STOREY_HEIGHT = 2.5;

export function getCellKey(column: number, row: number): number {
  return (column + KEY_OFFSET) * 2 * KEY_OFFSET + row + KEY_OFFSET;
}

export function parseCellKey(key: number): [column: number, row: number] {
  return [Math.floor(key / (2 * KEY_OFFSET)) - KEY_OFFSET, (key % (2 * KEY_OFFSET)) - KEY_OFFSET];
}

/** Orders the states of one cell by how much floor they hold. */
function getTop(cell: TerrainCell): number {
  return typeof cell === 'string' ? Number(cell !== '.') : (cell[0] ?? -Infinity);
}

/** Only a floor near the feet counts in 3D, since which of several is sampled depends on the body's height. */
function hasSunk(
  known: TerrainCell,
  sample: string | number | null,
  feetY: number,
  cellSize: number,
): boolean {
  if (typeof known === 'string') return known !== '.' && sample === '.';
  const floor = known.find(
    (height) =>
      height <= feetY + SAMPLED_HEADROOM * cellSize && height >= feetY - MIN_STOREY_HEIGHT * cellSize,
  );
  return floor !== undefined && ((sample as number | null) ?? -Infinity) < floor - MIN_SINKING * cellSize;
}

/** The terrain windows of one scene, merged into one grid. */
export class TerrainMap {
  layout: GridLayout | undefined;
  cells = new Map<number, TerrainCell>();
  /** The cells whose floor was seen to sink or vanish, as that of a falling or moving platform does. */
  unstable = new Set<number>();

  clone(): TerrainMap {
    return Object.assign(new TerrainMap(), {
      layout: this.layout,
      cells: new Map(this.cells),
      unstable: new Set(this.unstable),
    });
  }

  /** With `keepsFirst`, a known cell stays as it is, so a platform that fell is stored where it began. */
  addWindow(terrain: Terrain, feet: Position, keepsFirst: boolean): void {
    const { origin, cell_size: size } = terrain;
    const wrap = (value: number, period: number) => value - Math.floor(value / period + 1e-6) * period;
    const layout = this.#setLayout({
      x: wrap(origin.x, size.x),
      z: wrap(origin.z, size.z),
      width: size.x,
      depth: size.z,
    });
    const firstColumn = Math.round((origin.x - layout.x) / layout.width);
    const firstRow = Math.round((origin.z - layout.z) / layout.depth);
    for (const [row, values] of ('rows' in terrain ? terrain.rows : terrain.heights).entries()) {
      for (let column = 0; column < values.length; column++) {
        const key = getCellKey(firstColumn + column, firstRow + row);
        const known = this.cells.get(key);
        const value = values[column] as string | number | null;
        if (known !== undefined && hasSunk(known, value, feet.y, size.x)) this.unstable.add(key);
        if (keepsFirst && (this.unstable.has(key) || typeof known === 'string')) continue;
        this.cells.set(
          key,
          typeof value === 'string' ? value : mergeHeights((known ?? []) as number[], value, feet.y, size.x),
        );
      }
    }
  }

  addData({ layout, cells, unstable }: TerrainData): void {
    this.#setLayout(layout);
    const unstableNow = new Set(unstable);
    for (const [key, cell] of cells) {
      // A platform that had already fallen when it came into view says nothing of where it begins.
      if (!this.unstable.has(key) || getTop(cell) >= getTop(this.cells.get(key) ?? []))
        this.cells.set(key, cell);
      if (unstableNow.has(key)) this.unstable.add(key);
    }
  }

  toData(): TerrainData | undefined {
    return this.layout && { layout: this.layout, cells: [...this.cells], unstable: [...this.unstable] };
  }

  /** Another layout is another level. */
  #setLayout(layout: GridLayout): GridLayout {
    const known = this.layout;
    const keys = ['x', 'z', 'width', 'depth'] as const;
    if (known && keys.every((key) => Math.abs(known[key] - layout[key]) < layout.width / 100)) return known;
    this.cells.clear();
    this.unstable.clear();
    return (this.layout = layout);
  }
}

/** A sample disproves the heights between it and the top of its ray, and those too near below it. */
function mergeHeights(
  known: readonly number[],
  sample: number | null,
  feetY: number,
  cellSize: number,
): number[] {
  const top = feetY + SAMPLED_HEADROOM * cellSize;
  const bottom = sample === null ? feetY - SAMPLED_DEPTH * cellSize : sample - MIN_STOREY_HEIGHT * cellSize;
  const above = known.filter((height) => height > top && height > (sample ?? -Infinity));
  const isUnderRoof =
    sample !== null && above.some((height) => height - sample < MIN_STOREY_HEIGHT * cellSize);
  return [
    ...above,
    ...(sample === null || isUnderRoof ? [] : [sample]),
    ...known.filter((height) => height < bottom),
  ];
}
