import {
  distance,
  getHeightDifference,
  lerp,
  type Perspective,
  type Position,
} from '../../common/geometry.ts';
import { SpatialIndex } from '../../common/spatial-index.ts';
import type { ObjectKind, WorldObject } from '../../protocol/world.ts';

/** As fractions of the map's scale. */
export const CLUSTER_GAP = 0.4;
export const SAME_POSITION = 0.15;
const OUTLINE_SPACING = 0.05;
const SAME_LEVEL = 0.1;
/** In metres, Godot's unit in 3D: less than any storey. */
export const MAX_SAME_LEVEL_3D = 1.5;
/** A hazard of unknown size may reach this many times as far as where it hurt. */
const REACH_MARGIN = 1.2;

export const DETECTIONS = ['sight', 'concealed', 'touch'] as const;

/** The units in which one map's tolerances are measured. */
export interface MapMetrics {
  scale: number;
  perspective?: Perspective;
}

interface Extent {
  position: Position;
  radius: number;
}

/** Objects on different floors or platforms are different places, however near. */
export function isSameLevel(
  a: Position,
  b: Position,
  { scale, perspective }: MapMetrics,
  radius = 0,
): boolean {
  const tolerance = Math.min(scale * SAME_LEVEL, perspective === 'side_view' ? Infinity : MAX_SAME_LEVEL_3D);
  return getHeightDifference(a, b, perspective) <= Math.max(tolerance, radius);
}

/** A stationary object, at the position where it joined its cluster. */
export interface ClusterMember extends Extent {
  name: string;
}

/** What stood at one place in one episode: neighbouring resources of a type, or a single other object. */
export class ObjectCluster implements Extent {
  readonly members = new Set<ClusterMember>();
  /** The members that have not vanished. */
  readonly presentMembers = new Set<ClusterMember>();
  /** The members' centroid. */
  position: Position;
  /** Its 1-based index among the episode's clusters of its type. */
  ordinal = 0;
  damage = 0;
  hitCount = 0;
  isFatal = false;
  /** How the latest action that was aimed at it ended. Collecting a member counts as reaching it. */
  lastAttempt: 'reached' | 'failed' | undefined;
  /** How often an object appeared there, or came back after its removal. */
  appearanceCount = 0;
  /** The longest that a member was watched, in ticks. */
  watchedTicks = 0;
  /** Set once it has been merged into another, or has turned out not to be a place. */
  replacement: ObjectCluster | null | undefined;
  /** A bounded sample of the members, spaced apart, which gives the cluster's shape. */
  outline: ClusterMember[] = [];
  #minRadius: number;

  constructor(
    readonly type: string,
    readonly kind: ObjectKind,
    readonly detection: (typeof DETECTIONS)[number],
    /** Where and when it was first noticed. */
    readonly seed: Extent & { tick: number },
    /** Set if the game did not give its size. */
    readonly isEstimated = false,
  ) {
    this.position = seed.position;
    this.#minRadius = seed.radius;
  }

  get radius(): number {
    const reaches = this.outline.map(({ position, radius }) => distance(this.position, position) + radius);
    return Math.max(this.#minRadius, ...reaches);
  }

  /** How many objects to expect there. Objects that appear on one spot in turn are one, unless they are collected. */
  get count(): number {
    return this.kind === 'resource' ? this.members.size : Math.min(this.members.size, 1);
  }

  /** The cluster that now holds its members, if any. */
  resolve(): ObjectCluster | undefined {
    return this.replacement === undefined ? this : this.replacement?.resolve();
  }

  addMember(member: ClusterMember, scale: number, isPresent = true): void {
    this.members.add(member);
    if (isPresent) this.presentMembers.add(member);
    this.position = lerp(this.position, member.position, 1 / this.members.size);
    const isNew = this.outline.every(
      ({ position }) => distance(position, member.position) > scale * OUTLINE_SPACING,
    );
    // Most outlines have one member, and `push` would reserve 17 elements.
    if (isNew) this.outline = this.outline.concat(member);
  }

  removeMember(member: ClusterMember): void {
    this.members.delete(member);
    this.presentMembers.delete(member);
    if (this.members.size === 0) this.replacement = null;
    else this.position = lerp(this.position, member.position, -1 / this.members.size);
    if (this.outline.length > 1) this.outline = this.outline.filter((other) => other !== member);
  }

  addDamage(amount: number, position: Position): void {
    this.damage += amount;
    this.hitCount++;
    if (this.isEstimated) this.growTo(REACH_MARGIN * distance(this.position, position));
  }

  growTo(radius: number): void {
    this.#minRadius = Math.max(this.#minRadius, radius);
  }

  absorb(other: ObjectCluster, scale: number): void {
    for (const member of other.members) this.addMember(member, scale, other.presentMembers.has(member));
    if (this.isEstimated && other.hitCount > 0)
      this.growTo(REACH_MARGIN * distance(this.position, other.position));
    this.damage += other.damage;
    this.hitCount += other.hitCount;
    this.lastAttempt ??= other.lastAttempt;
    other.replacement = this;
  }
}

/** One episode's clusters, maintained incrementally so that a decision costs only what changed. */
export class ClusterSet {
  /** Every change, in order. A reader keeps its own index into it. */
  readonly changeLog: ObjectCluster[] = [];
  readonly #created: ObjectCluster[] = [];
  readonly #countsByType = new Map<string, number>();
  readonly #seedIndexes = new Map<string, SpatialIndex<ObjectCluster>>();

  constructor(private readonly metrics: MapMetrics) {}

  /** In the order in which they were first noticed. */
  list(): ObjectCluster[] {
    return this.#created.filter(({ replacement }) => replacement === undefined);
  }

  hasType(type: string): boolean {
    return this.#countsByType.has(type);
  }

  markChanged(cluster: ObjectCluster): void {
    this.changeLog.push(cluster);
    if (cluster.replacement !== undefined) this.#seedIndexes.get(getSeedKey(cluster))?.delete(cluster);
  }

  add(cluster: ObjectCluster): ObjectCluster {
    this.#created.push(cluster);
    cluster.ordinal = (this.#countsByType.get(cluster.type) ?? 0) + 1;
    this.#countsByType.set(cluster.type, cluster.ordinal);
    this.markChanged(cluster);
    return cluster;
  }

  /** Resources chain through near neighbours, but a cluster never outgrows the view. */
  addObject(object: WorldObject, member: ClusterMember, tick: number): ObjectCluster {
    const { type, kind, position, radius } = object;
    const { scale } = this.metrics;
    const gap = kind === 'resource' ? scale * CLUSTER_GAP : Math.min(radius, scale * SAME_POSITION) / 2;
    const isNeighbour = (other: Extent) =>
      distance(other.position, position) <= gap &&
      isSameLevel(other.position, position, this.metrics, radius);
    const seeds = this.#seedIndexes.getOrInsertComputed(getSeedKey(object), () => new SpatialIndex());
    const [first, ...bridged] = seeds
      .findWithin(position, kind === 'resource' ? scale : gap)
      .filter(({ outline }) => outline.some(isNeighbour))
      .sort((a, b) => a.seed.tick - b.seed.tick);
    const detection = object.concealed ? 'concealed' : 'sight';
    const cluster =
      first ??
      this.add(new ObjectCluster(type, kind, detection, { position, radius, tick }, object.estimated));
    if (!first) seeds.set(cluster, position);
    cluster.addMember(member, scale);
    for (const other of bridged) {
      if (other.outline.some((it) => distance(it.position, cluster.seed.position) > scale)) continue;
      cluster.absorb(other, scale);
      this.markChanged(other);
    }
    this.markChanged(cluster);
    return cluster;
  }
}

function getSeedKey({ kind, type }: { kind: string; type: string }): string {
  return `${kind}:${type}`;
}
