import { BoundingBox, distance, getCosine, nearest, type Position } from '../../common/geometry.ts';
import type { Observer } from '../../protocol/observation.ts';
import type { SightRecord } from '../../protocol/records.ts';
import type { WorldObject } from '../../protocol/world.ts';
import {
  ClusterSet,
  SAME_POSITION,
  type ClusterMember,
  type MapMetrics,
  type ObjectCluster,
} from './clusters.ts';
import { ExpiryTracker, isLasting, STATIONARY_TICKS } from './expiries.ts';
import { SAMPLE_SPACING } from './viewpoints.ts';

/** An object lost within this fraction of the view has vanished; further out, the agent has walked away. */
const VANISHING_VIEW_FRACTION = 0.5;
/** An object may bob or sway by this many of its radii, or by this fraction of the scale. */
const SWAY = { radii: 4, minScaleFraction: 0.03 };
/** Fewer changes of position are a relocation, not motion. */
const MIN_MOTION_STEPS = 3;
/** An object that has not moved for this long is at rest. */
export const REST_TICKS = 30;
/** A resource that is at rest for this long has a place, even if it then flies to the agent. */
const RESOURCE_REST_TICKS = 5;
/** An object that first shows beyond this fraction of the view radius may have come into view. */
export const SPAWN_VIEW_FRACTION = 0.8;
/** The start of a track is enough to recognise a patrol. */
const MAX_TRACK_POINTS = 120;
const NO_NAMES: string[] = [];

/** How an object moved while it was in view. */
export interface Motion {
  stepCount: number;
  tickCount: number;
  length: number;
  /** The part of `length` that led towards the agent. */
  approachLength: number;
  lastTick: number;
  track: Position[];
}

export interface Sighting {
  object: WorldObject;
  /** The tick of the first sighting. */
  tick: number;
  /** The tick at which it last came into view. */
  visibleSince: number;
  /** Collected, or otherwise vanished in view. */
  isGone: boolean;
  /** It appeared in full view, during play. */
  wasSpawned: boolean;
  /** Set from its removal by the game, until an object of that name takes its position. */
  isRemoved: boolean;
  /** Where it stands; absent while it is a mover. */
  place?: { member: ClusterMember; cluster: ObjectCluster };
  motion?: Motion;
}

export function getCluster({ place }: Sighting): ObjectCluster | undefined {
  return place?.cluster.resolve();
}

/** Follows each object of an episode, and tells those that stand at a place from those that move. */
export class ObjectTracker {
  readonly sightings = new Map<string, Sighting>();
  readonly clusters: ClusterSet;
  /** Of the stationary objects. */
  readonly extent = new BoundingBox();
  /** By type: how many objects were seen, and those that are movers. */
  readonly types = new Map<string, { objectCount: number; movers: Set<Sighting> }>();
  readonly #expiries = new ExpiryTracker();
  #lost: { tick: number; sighting: Sighting }[] = [];
  #lastTick = 0;
  /** The latest result of `findTarget` for a position, until the view changes. Actions often repeat a target. */
  #latestTarget: (Position & { scale: number; sighting: Sighting | undefined }) | undefined;

  constructor(
    private readonly observer: Observer,
    private readonly metrics: MapMetrics,
  ) {
    this.clusters = new ClusterSet(metrics);
  }

  /** Whether the objects of `type` move as a rule, so that one glimpsed standing still is no place. */
  isMovingType(type: string): boolean {
    const { objectCount = 1, movers } = this.types.get(type) ?? {};
    return 2 * (movers?.size ?? 0) >= objectCount;
  }

  /** Whether the hazards of `type` appear briefly, each time somewhere else. */
  isTransientType(type: string): boolean {
    return this.#expiries.isTransient(type, this.types.get(type)?.objectCount ?? 0);
  }

  isPlace(cluster: ObjectCluster): boolean {
    const { type, watchedTicks } = cluster;
    if (this.isMovingType(type)) return watchedTicks >= STATIONARY_TICKS;
    return isLasting(cluster) || !this.isTransientType(type);
  }

  /** The objects that left the view in this tick or the one before. */
  listJustLost(): Sighting[] {
    return this.#lost
      .filter(({ tick }) => tick >= this.observer.now.tick - 1)
      .map(({ sighting }) => sighting);
  }

  /** The objects in view or just lost from it. */
  listNearby(): Sighting[] {
    const visible = [...this.observer.visible.keys()].flatMap((name) => this.sightings.get(name) ?? []);
    return visible.concat(this.listJustLost());
  }

  /** Must run before the observer applies `record`. Returns the clusters of the newly seen hazards. */
  applySight({ seen, lost, removed = NO_NAMES }: SightRecord): ObjectCluster[] {
    const { tick, position, view_radius: viewRadius } = this.observer.now;
    if (tick !== this.#lastTick && this.#lost.length > 0)
      this.#lost = this.#lost.filter((it) => it.tick >= tick - 1);
    this.#lastTick = tick;
    this.#latestTarget = undefined;
    for (const name of lost) {
      const sighting = this.sightings.get(name);
      if (!sighting) continue;
      this.#lost.push({ tick, sighting });
      this.stopWatching(sighting);
      const { concealed, position: last } = sighting.object;
      if (!concealed && distance(position, last) < viewRadius * VANISHING_VIEW_FRACTION)
        this.setGone(sighting, true);
    }
    for (const name of removed) this.#applyRemoval(this.sightings.get(name));
    const hazards: ObjectCluster[] = [];
    for (const object of seen) {
      if (object.kind === 'agent') continue;
      const known = this.sightings.get(object.name);
      if (known && this.#isSameObject(known, object)) this.#update(known, object);
      else if (this.#add(object, known).object.kind === 'hazard')
        hazards.push(getCluster(this.sightings.get(object.name)!)!);
    }
    return hazards;
  }

  setGone(sighting: Sighting, isGone: boolean): void {
    const cluster = getCluster(sighting);
    if (sighting.isGone === isGone) return;
    sighting.isGone = isGone;
    if (!cluster) return;
    cluster.presentMembers[isGone ? 'delete' : 'add'](sighting.place!.member);
    if (isGone) cluster.lastAttempt = 'reached';
    this.clusters.markChanged(cluster);
  }

  /** Ends a spell in view. An object that fell or rolled a short way and came to rest has a place again. */
  stopWatching(sighting: Sighting): void {
    const { tick } = this.observer.now;
    const { motion, object } = sighting;
    const hasSettled =
      motion &&
      tick - Math.max(motion.lastTick, sighting.visibleSince) >= REST_TICKS &&
      motion.length < this.metrics.scale;
    if (!sighting.place && hasSettled && object.kind !== 'hazard') this.#place(sighting);
    const cluster = getCluster(sighting);
    if (cluster) cluster.watchedTicks = Math.max(cluster.watchedTicks, tick - sighting.visibleSince);
  }

  /** The stationary object that an action's parameter names or points at. */
  findTarget(target: string | Position): Sighting | undefined {
    if (typeof target === 'string') return this.sightings.get(target);
    const { x, y, z } = target;
    const { scale } = this.metrics;
    const latest = this.#latestTarget;
    if (latest?.x === x && latest.y === y && latest.z === z && latest.scale === scale) return latest.sighting;
    const object = nearest(this.observer.visible.values(), target);
    const isTarget =
      object &&
      object.kind !== 'obstacle' &&
      distance(object.position, target) <= this.#getSwayRadius(object);
    const sighting = isTarget ? this.sightings.get(object.name) : undefined;
    this.#latestTarget = { x, y, z, scale, sighting };
    return sighting;
  }

  /** Godot reuses the name of a node that was freed, so that is the same object only at the same position. */
  #isSameObject({ object: known, isRemoved, place }: Sighting, object: WorldObject): boolean {
    return (
      known.type === object.type &&
      known.kind === object.kind &&
      (!isRemoved ||
        (place !== undefined &&
          distance(place.member.position, object.position) <= this.#getSwayRadius(object)))
    );
  }

  #applyRemoval(sighting: Sighting | undefined): void {
    if (!sighting) return;
    sighting.isRemoved = true;
    if (sighting.object.kind !== 'hazard') return;
    this.setGone(sighting, true);
    const cluster = getCluster(sighting);
    if (cluster && sighting.wasSpawned) this.#expiries.addRemoval(cluster, this.observer.now.tick);
  }

  /** `replaced` had the same name, as when a door opens and changes its type. */
  #add(object: WorldObject, replaced: Sighting | undefined): Sighting {
    const { tick, position, view_radius: viewRadius } = this.observer.now;
    const wasSpawned =
      tick > 0 && !object.concealed && distance(position, object.position) < viewRadius * SPAWN_VIEW_FRACTION;
    const sighting = { object, tick, visibleSince: tick, isGone: false, wasSpawned, isRemoved: false };
    if (replaced) this.setGone(replaced, true);
    this.sightings.set(object.name, sighting);
    this.types.getOrInsertComputed(object.type, () => ({ objectCount: 0, movers: new Set() })).objectCount++;
    this.#place(sighting);
    return sighting;
  }

  #update(sighting: Sighting, object: WorldObject): void {
    const { tick } = this.observer.now;
    const previous = sighting.object;
    const wasVisible = this.observer.visible.has(object.name) && !sighting.isRemoved;
    if (sighting.isRemoved) this.#expiries.addAppearance(getCluster(sighting)!);
    sighting.isRemoved = false;
    sighting.object = object;
    if (!wasVisible) sighting.visibleSince = tick;
    this.setGone(sighting, false);
    const step = distance(previous.position, object.position);
    if (step === 0) return;
    if (wasVisible) this.#addStep(sighting, previous.position, step);

    const { place, motion } = sighting;
    if (!place || distance(place.member.position, object.position) <= this.#getSwayRadius(object)) return;
    const isMoving = wasVisible && motion!.stepCount >= MIN_MOTION_STEPS;
    if (isMoving && object.kind === 'resource' && this.#isAttracted(sighting)) return;
    const cluster = getCluster(sighting)!;
    cluster.removeMember(place.member);
    this.clusters.markChanged(cluster);
    sighting.place = undefined;
    if (isMoving) this.types.get(object.type)!.movers.add(sighting);
    else this.#place(sighting);
  }

  #addStep(sighting: Sighting, from: Position, step: number): void {
    const { tick, position: agentPosition } = this.observer.now;
    const to = sighting.object.position;
    const motion = (sighting.motion ??= {
      stepCount: 0,
      tickCount: 0,
      length: 0,
      approachLength: 0,
      lastTick: tick - 1,
      track: [from],
    });
    motion.stepCount++;
    motion.tickCount += Math.min(tick - Math.max(motion.lastTick, sighting.visibleSince), REST_TICKS);
    motion.lastTick = tick;
    motion.length += step;
    motion.approachLength += step * getCosine(from, to, agentPosition);
    const { track } = motion;
    const spacing = (this.metrics.scale * SAMPLE_SPACING) / 2;
    if (track.length < MAX_TRACK_POINTS && distance(track.at(-1)!, to) >= spacing) track.push(to);
  }

  /** Whether it lay still, and then moved only towards the agent. */
  #isAttracted({ motion, tick }: Sighting): boolean {
    const { lastTick, tickCount, approachLength, length } = motion!;
    return lastTick - tickCount - tick >= RESOURCE_REST_TICKS && approachLength > length / 2;
  }

  #place(sighting: Sighting): void {
    const { name, type, position, radius } = sighting.object;
    const member = { name, position, radius };
    this.extent.add(position);
    this.types.get(type)!.movers.delete(sighting);
    const cluster = this.clusters.addObject(sighting.object, member, this.observer.now.tick);
    sighting.place = { member, cluster };
    this.#expiries.addAppearance(cluster);
  }

  #getSwayRadius({ radius }: WorldObject): number {
    const { scale } = this.metrics;
    return Math.min(Math.max(radius * SWAY.radii, scale * SWAY.minScaleFraction), scale * SAME_POSITION);
  }
}
