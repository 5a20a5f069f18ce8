import { distance, type Position } from '../../common/geometry.ts';
import { SpatialIndex } from '../../common/spatial-index.ts';
import { ObjectCluster, SAME_POSITION, type ClusterSet, type MapMetrics } from './clusters.ts';
import { HIT_GAP_TICKS } from './periodic-run.ts';
import type { ViewpointHistory } from './viewpoints.ts';

export const UNSEEN_SOURCE = 'unseen danger';
/** As fractions of the scale. A hazard is felt at its rim, so it may extend any way; a fatal one gets more margin. */
export const UNSEEN_RADIUS = { hurt: 0.25, fatal: 0.35 };

/** How far from its centre `hazard` may be behind damage from `source`. */
export function getReach(
  hazard: { type: string; radius: number; isEstimated?: boolean },
  source: string | undefined,
  { scale }: MapMetrics,
): number {
  return hazard.isEstimated && hazard.type === source ? scale : hazard.radius + scale * SAME_POSITION;
}

/** The hazards of one episode that are known only by their damage. */
export class UnseenHazards {
  readonly #index = new SpatialIndex<ObjectCluster>();

  constructor(
    private readonly metrics: MapMetrics,
    private readonly clusters: ClusterSet,
    private readonly history: ViewpointHistory,
  ) {}

  /** Damage that begins long after the agent stopped moving was not caused by its arrival, and adds none. */
  findOrAdd({
    type,
    tick,
    position,
  }: {
    type: string;
    tick: number;
    position: Position;
  }): ObjectCluster | undefined {
    const radius = this.metrics.scale * UNSEEN_RADIUS.hurt;
    const accepts = (hazard: ObjectCluster) => hazard.type === type || type === UNSEEN_SOURCE;
    const search = { count: 1, radius: getReach({ type, radius }, type, this.metrics), accepts };
    const canMatch = type === UNSEEN_SOURCE || this.clusters.hasType(type);
    const [known] = canMatch ? this.#index.findNearest(position, search) : [];
    if (known) return known;
    if (tick - this.history.lastMoveTick > 2 * HIT_GAP_TICKS) return undefined;
    const cluster = this.clusters.add(new ObjectCluster(type, 'hazard', 'touch', { position, radius, tick }));
    this.#index.set(cluster, position);
    return cluster;
  }

  remove(cluster: ObjectCluster): void {
    cluster.replacement = null;
    this.#index.delete(cluster);
  }

  /** A hazard that is seen after it hurt takes over the damage. */
  mergeInto(hazard: ObjectCluster): void {
    const { metrics } = this;
    for (const unseen of this.#index.findWithin(hazard.position, hazard.radius + metrics.scale)) {
      if (distance(hazard.position, unseen.position) > getReach(hazard, unseen.type, metrics)) continue;
      hazard.absorb(unseen, metrics.scale);
      this.#index.delete(unseen);
      this.clusters.markChanged(unseen);
    }
  }
}
