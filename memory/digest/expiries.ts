// Hazards that the game spawns and soon removes, such as sparks or falling rocks.
import type { ObjectCluster } from './clusters.ts';

/** An object that stands for this long has a place, whatever the others of its type do. */
export const STATIONARY_TICKS = 200;
/** A type is transient once this share of its objects has expired, in this many different ticks. */
const TRANSIENT = { minShare: 1 / 3, minTickCount: 5 };
/** A transient hazard that appears this often on one spot has a place. */
const MIN_APPEARANCES = 3;

interface Expiries {
  /** Where one appeared only once. */
  clusters: Set<ObjectCluster>;
  /** Ticks are counted because a change of level removes all objects in one. */
  tickCount: number;
  lastTick: number;
}

/** Whether it is a place, even if its type is transient. */
export function isLasting({ watchedTicks, presentMembers, appearanceCount }: ObjectCluster): boolean {
  return (watchedTicks >= STATIONARY_TICKS && presentMembers.size > 0) || appearanceCount >= MIN_APPEARANCES;
}

export class ExpiryTracker {
  readonly #byType = new Map<string, Expiries>();

  isTransient(type: string, objectCount: number): boolean {
    const { clusters, tickCount = 0 } = this.#byType.get(type) ?? {};
    return tickCount >= TRANSIENT.minTickCount && clusters!.size >= TRANSIENT.minShare * objectCount;
  }

  addAppearance(cluster: ObjectCluster): void {
    if (++cluster.appearanceCount > 1) this.#byType.get(cluster.type)?.clusters.delete(cluster);
  }

  /** For a hazard that was spawned in view. */
  addRemoval(cluster: ObjectCluster, tick: number): void {
    if (cluster.appearanceCount > 1 || tick - cluster.seed.tick >= STATIONARY_TICKS) return;
    const expiries = this.#byType.getOrInsertComputed(cluster.type, () => ({
      clusters: new Set(),
      tickCount: 0,
      lastTick: -1,
    }));
    expiries.clusters.add(cluster);
    expiries.tickCount += Number(tick !== expiries.lastTick);
    expiries.lastTick = tick;
  }
}
