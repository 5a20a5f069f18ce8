import { distance, nearest, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Observer } from '../../protocol/observation.ts';
import type { Action } from '../../protocol/records.ts';
import { surplus, type Counts } from '../../protocol/world.ts';
import { CLUSTER_GAP, type MapMetrics } from './clusters.ts';
import { getCluster, type ObjectTracker, type Sighting } from './objects.ts';

export interface Gain {
  tick: number;
  /** Of the object that was collected, or else of the agent. */
  position: Position;
  item: string;
  count: number;
  /** What it was made from, if it was crafted. */
  inputs?: Counts;
  station?: string;
  /** What was spent in the same tick, if nothing shows that the two are related. */
  coincidentCost?: Counts;
  /** The type of the place that it was collected from. */
  placeType?: string;
}

/** Explains each change of the inventory as a pickup, a craft or an expense. */
export class InventoryTracker {
  readonly gains: Gain[] = [];
  /** The gains that were crafted. */
  readonly crafts: Gain[] = [];
  readonly collected = new Map<string, number>();
  /** Items that were spent with nothing gained, or gained with nothing spent: evidence against a recipe. */
  readonly spentAlone = new Set<string>();
  readonly gainedAlone = new Set<string>();

  constructor(
    private readonly observer: Observer,
    private readonly metrics: MapMetrics,
    private readonly objects: ObjectTracker,
  ) {}

  /** Returns whether anything was gained. `action` is the latest one. */
  applyChange(before: Counts, action: Action | undefined): boolean {
    const { inventory } = this.observer.state;
    const spent = surplus(before, inventory);
    const gained = Object.entries(surplus(inventory, before));
    if (gained.length === 0) for (const item of Object.keys(spent)) this.spentAlone.add(item);
    for (const [item, count] of gained) {
      const gain = { tick: this.observer.now.tick, item, count, ...this.#explain(item, spent, action) };
      this.gains.push(gain);
      if (gain.inputs) this.crafts.push(gain);
      else this.collected.set(item, count + (this.collected.get(item) ?? 0));
    }
    return gained.length > 0;
  }

  #explain(item: string, spent: Counts, action: Action | undefined): Omit<Gain, 'tick' | 'item' | 'count'> {
    const { now, visible, info } = this.observer;
    const { position } = now;
    const spentItems = Object.keys(spent);
    const params = Object.values(action?.params ?? {});
    const source = this.#findSource(item);
    const station = nearest(
      visible.values().filter(({ kind }) => kind === 'station'),
      position,
    );

    const isRequested = action?.params.recipe === item || (spentItems.length > 0 && params.includes(item));
    const isDeclared = spentItems.length > 0 && info.recipes.some((recipe) => recipe.item === item);
    const isAtStation =
      station !== undefined &&
      distance(station.position, position) <= station.radius + this.metrics.scale * CLUSTER_GAP &&
      spentItems.some((input) => !this.spentAlone.has(input)) &&
      !this.gainedAlone.has(item);
    if (source?.object.type !== item && (isRequested || isDeclared || (isAtStation && !source))) {
      return { position, inputs: spent, station: station?.type };
    }

    if (spentItems.length === 0 || source) this.gainedAlone.add(item);
    if (!source) return { position, ...(spentItems.length > 0 && { coincidentCost: spent }) };
    this.objects.setGone(source, !visible.has(source.object.name));
    return {
      position: source.place?.member.position ?? source.object.position,
      placeType: getCluster(source)?.type,
    };
  }

  /** The object that has just vanished nearby or, for one that yields more than once, stands in reach. */
  #findSource(item: string): Sighting | undefined {
    const { position } = this.observer.now;
    const getGap = ({ object }: Sighting) => distance(object.position, position) - object.radius;
    const findNearest = (sightings: Sighting[]) =>
      rankBy(
        sightings.filter((it) => getGap(it) <= this.metrics.scale * CLUSTER_GAP),
        (it) => -getGap(it),
      )[0];
    const lost = this.objects.listJustLost();
    return (
      findNearest(lost.filter(({ object }) => object.type === item)) ??
      findNearest(lost.filter(({ object }) => object.kind === 'resource')) ??
      findNearest(this.objects.listNearby().filter(({ object }) => object.type === item))
    );
  }
}
