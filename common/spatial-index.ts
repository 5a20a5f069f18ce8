import RBush, { type BBox } from 'rbush';
import { distance, type Position } from './geometry.ts';

/** An index of at most this size is scanned, and builds no tree. */
const MAX_SCANNED_SIZE = 4;

interface Entry<T> extends BBox {
  item: T;
  position: Position;
}

/** A node of `RBush.toJSON()`. */
interface TreeNode<T> extends BBox {
  children: (TreeNode<T> | Entry<T>)[];
}

export interface NearestSearch<T> {
  count: number;
  radius?: number;
  /** Measures along the ground, for a centre whose height is unknown. */
  ignoresHeight?: boolean;
  accepts?: (item: T) => boolean;
}

/**
 * Items by position: an R-tree over x and z, with exact three-dimensional distances. The first search builds
 * the tree, because many indexes are never searched.
 */
export class SpatialIndex<T> {
  readonly #positions = new Map<T, Position>();
  #tree: RBush<Entry<T>> | undefined;

  static from<T extends { position: Position }>(items: Iterable<T>): SpatialIndex<T> {
    const index = new SpatialIndex<T>();
    for (const item of items) index.set(item, item.position);
    return index;
  }

  get size(): number {
    return this.#positions.size;
  }

  get items(): Iterable<T> {
    return this.#positions.keys();
  }

  /** Adds `item`, or moves it. */
  set(item: T, position: Position): void {
    this.delete(item);
    this.#positions.set(item, position);
    this.#tree?.insert(createEntry(item, position));
  }

  delete(item: T): void {
    const position = this.#positions.get(item);
    if (!position) return;
    this.#positions.delete(item);
    this.#tree?.remove(createEntry(item, position), hasSameItem);
  }

  /** In no particular order. */
  findWithin(centre: Position, radius: number): T[] {
    const { x, z } = centre;
    const box = { minX: x - radius, minY: z - radius, maxX: x + radius, maxY: z + radius };
    const candidates = this.#getTree()?.search(box) ?? this.#listEntries();
    return candidates.filter(({ position }) => distance(centre, position) <= radius).map(({ item }) => item);
  }

  /** Nearest first. */
  findNearest(centre: Position, { count, radius = Infinity, ignoresHeight, accepts }: NearestSearch<T>): T[] {
    const best: { item: T; gap: number }[] = [];
    const visit = (children: TreeNode<T>['children']) => {
      const candidates = children.map((child) => ({ child, bound: getGroundGap(centre, child) }));
      for (const { child, bound } of candidates.sort((a, b) => a.bound - b.bound)) {
        if (bound > radius || (best.length === count && bound >= best.at(-1)!.gap)) return;
        if ('children' in child) visit(child.children);
        else if (accepts?.(child.item) !== false) {
          const gap = ignoresHeight ? bound : distance(centre, child.position);
          if (gap > radius) continue;
          best.splice(best.findLastIndex((other) => other.gap <= gap) + 1, 0, { item: child.item, gap });
          if (best.length > count) best.pop();
        }
      }
    };
    visit((this.#getTree()?.toJSON() as TreeNode<T> | undefined)?.children ?? this.#listEntries());
    return best.map(({ item }) => item);
  }

  #getTree(): RBush<Entry<T>> | undefined {
    if (this.size > MAX_SCANNED_SIZE) this.#tree ??= new RBush<Entry<T>>().load(this.#listEntries());
    return this.#tree;
  }

  #listEntries(): Entry<T>[] {
    return Array.from(this.#positions, ([item, position]) => createEntry(item, position));
  }
}

function createEntry<T>(item: T, position: Position): Entry<T> {
  return { minX: position.x, minY: position.z, maxX: position.x, maxY: position.z, item, position };
}

function getGroundGap({ x, z }: Position, { minX, minY, maxX, maxY }: BBox): number {
  const gapX = Math.max(minX - x, x - maxX, 0);
  const gapZ = Math.max(minY - z, z - maxY, 0);
  return Math.sqrt(gapX * gapX + gapZ * gapZ);
}

function hasSameItem<T>(a: Entry<T>, b: Entry<T>): boolean {
  return a.item === b.item;
}
