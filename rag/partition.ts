import { forEachYielding } from '../common/yielding.ts';
import { KeywordIndex } from './search/keyword-index.ts';
import type { PassageStore } from './passage-store.ts';
import type { Passage } from './passages.ts';

const MAX_CACHED_MAPS = 4;

/** The passages of one map, or those that hold on any, in RAM for searching. */
export class PassagePartition {
  readonly passages = new Map<string, Passage>();
  readonly keywords = new KeywordIndex([]);

  set(passage: Passage): void {
    const previous = this.passages.get(passage.id);
    if (previous) this.keywords.remove(previous);
    this.passages.set(passage.id, passage);
    this.keywords.add(passage);
  }
}

export interface PartitionListener {
  onPassagesLoaded(passages: Iterable<Passage>): void;
  onPassagesEvicted(ids: string[]): void;
}

/** Loads partitions on first use, and keeps the general one and those of the latest maps. */
export class PartitionCache {
  listener: PartitionListener | undefined;
  /** In order of use; the general partition has no map. */
  readonly #partitions = new Map<
    string | undefined,
    { partition: PassagePartition; loaded: Promise<void> }
  >();

  constructor(private readonly store: PassageStore) {}

  listLoaded(): Passage[] {
    return [...this.#partitions.values()].flatMap(({ partition }) => [...partition.passages.values()]);
  }

  async get(map: string | undefined): Promise<PassagePartition> {
    const entry = this.#partitions.get(map) ?? this.#load(map);
    this.#partitions.delete(map);
    this.#partitions.set(map, entry);
    for (const evicted of [...this.#partitions.keys()]
      .filter((key) => key !== undefined)
      .slice(0, -MAX_CACHED_MAPS)) {
      this.listener?.onPassagesEvicted([...this.#partitions.get(evicted)!.partition.passages.keys()]);
      this.#partitions.delete(evicted);
    }
    await entry.loaded;
    return entry.partition;
  }

  /** Brings the cached partitions up to date. Returns whether `passage` belongs to one. */
  update(passage: Passage): boolean {
    const entry = this.#partitions.get(passage.local ? passage.map : undefined);
    entry?.partition.set(passage);
    return entry !== undefined;
  }

  get isEmpty(): boolean {
    return this.#partitions.size === 0;
  }

  clear(): void {
    this.#partitions.clear();
  }

  #load(map: string | undefined) {
    const partition = new PassagePartition();
    // A passage that was updated during a pause is newer than its row.
    const addPassage = (passage: Passage) => partition.passages.has(passage.id) || partition.set(passage);
    const loaded = forEachYielding(this.store.listPartition(map), addPassage, 20).then(() =>
      this.listener?.onPassagesLoaded(partition.passages.values()),
    );
    loaded.catch(() => this.#partitions.delete(map));
    return { partition, loaded };
  }
}
