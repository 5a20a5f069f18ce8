import { distance, ORIGIN, type Position } from '../../common/geometry.ts';
import { rankBy } from '../../common/lists.ts';
import type { Observer } from '../../protocol/observation.ts';
import type { Action, EventRecord } from '../../protocol/records.ts';
import { SAME_POSITION, type MapMetrics, type ObjectCluster } from './clusters.ts';
import { DrainDetector, MIN_ISOLATED_EVENTS, type DrainTimer } from './drains.ts';
import { getCluster, type ObjectTracker, type Sighting } from './objects.ts';
import { HIT_GAP_TICKS, MIN_PERIODIC_EVENTS, PeriodicRun } from './periodic-run.ts';
import { getReach, UNSEEN_RADIUS, UNSEEN_SOURCE, UnseenHazards } from './unseen-hazards.ts';
import type { ViewpointHistory } from './viewpoints.ts';

const HEALTH_EPSILON = 1e-4;
export const DRAIN_SOURCE = 'health drain';

/** One unbroken run of damage from one source. */
export interface Hit {
  tick: number;
  lastTick: number;
  /** The agent's. */
  position: Position;
  source: string | undefined;
  /** The type of the object behind it, or else the game's name for the source. */
  type: string;
  amount: number;
  healthAfter: number;
  fatal: boolean;
  /** The tick in which it took the last of the agent's health, if the game restored that at once. */
  knockoutTick?: number;
  /** Set once it is known to come from a timer, whatever the agent touched. */
  isDrain?: true;
  /** The step during which it began. */
  step: { action: Action; health: number } | undefined;
}

interface Culprit {
  sighting?: Sighting;
  cluster?: ObjectCluster;
}

interface SourceState {
  /** Set once its damage is known not to depend on where the agent is, as with hunger. */
  isAmbient: boolean;
  lastHit?: Hit;
  run: PeriodicRun;
  /** Its events with no object in reach. */
  isolatedCount: number;
  /** Its hits for which no object of that name is to blame. */
  unconfirmedHits: Hit[];
}

/** Attributes damage to a seen object, to an unseen hazard at the spot, or to nothing that has a place. */
export class DamageAttributor {
  readonly hits: Hit[] = [];
  /** In the order in which they were recognised. */
  readonly drainHits: Hit[] = [];
  /** Those with an event in the latest tick. */
  readonly tickHits: Hit[] = [];
  readonly unseenHazards: UnseenHazards;
  readonly #drains: DrainDetector;
  readonly #sources = new Map<string | undefined, SourceState>();
  readonly #culprits = new Map<Hit, Culprit>();
  #healthDropCount = 0;
  #eventCount = 0;
  #previousHealth = 0;
  #tickDamage = 0;

  constructor(
    private readonly observer: Observer,
    private readonly metrics: MapMetrics,
    private readonly objects: ObjectTracker,
    private readonly history: ViewpointHistory,
  ) {
    this.unseenHazards = new UnseenHazards(metrics, objects.clusters, history);
    this.#drains = new DrainDetector(metrics, history);
  }

  get drainTimer(): DrainTimer | undefined {
    return this.#drains.timer;
  }

  /** The place that caused `hit`; undefined if a mover did, or it could have happened anywhere. */
  getPlace(hit: Hit): ObjectCluster | undefined {
    const cluster = this.#getCluster(hit);
    return cluster && this.objects.isPlace(cluster) ? cluster : undefined;
  }

  listAmbientSources(): string[] {
    return [...this.#sources].flatMap(([source, { isAmbient }]) =>
      isAmbient && source !== undefined ? source : [],
    );
  }

  startTick(previousHealth: number): void {
    if (this.observer.now.health < previousHealth) this.#healthDropCount++;
    this.#previousHealth = previousHealth;
    this.#tickDamage = 0;
    this.tickHits.length = 0;
  }

  applyEvent({ amount = 0, source: namedSource, position }: EventRecord, step: Hit['step']): void {
    const { tick, health } = this.observer.now;
    const isDrain = namedSource === undefined && this.#drains.acceptStrike(amount, tick);
    const source = isDrain ? DRAIN_SOURCE : namedSource;
    const state = this.#getState(source);
    this.#eventCount++;
    const last = state.lastHit;
    const continues =
      last &&
      tick - last.lastTick <= HIT_GAP_TICKS &&
      distance(last.position, position) < this.metrics.scale / 2;
    const hit = continues ? last : (state.lastHit = this.#addHit(source, position, step));
    Object.assign(hit, { amount: hit.amount + amount, lastTick: tick, healthAfter: health });
    this.#tickDamage += amount;
    this.tickHits.push(hit);
    const isExhausted = this.#previousHealth > 0 && this.#tickDamage >= this.#previousHealth - HEALTH_EPSILON;
    const isRestored =
      health > this.#previousHealth || (health > 0 && this.history.teleports.at(-1)?.tick === tick);
    if (isExhausted && isRestored) hit.knockoutTick = tick;
    const cluster = this.#addDamage(hit, amount);
    const isIsolated = state.isolatedCount < MIN_ISOLATED_EVENTS && this.#isIsolated(position);
    if (source === undefined)
      return this.#addDrain(this.#drains.add({ tick, position, amount, hit, isIsolated }));
    state.isolatedCount += Number(isIsolated);
    if (state.unconfirmedHits.at(-1) !== hit || state.isAmbient) return;
    state.run.add(tick, position, cluster);
    if (state.run.isAmbient) this.#setAmbient(state);
  }

  /** For a new hit with no source. A touch is better evidence than distance, and needs no `kind`. */
  blameTouched(hit: Hit, name: string): void {
    const sighting = this.objects.sightings.get(name);
    if (!sighting || hit.source !== undefined || hit.tick !== this.observer.now.tick) return;
    if (this.#culprits.get(hit)?.sighting === sighting) return;
    this.#dismiss(hit, false);
    hit.type = sighting.object.type;
    this.#setCulprit(hit, { sighting });
  }

  /** `touchedName` is the object whose touch ended the episode, if that is known. */
  applyDeath(step: Hit['step'], touchedName?: string): void {
    const { tick, position, health } = this.observer.now;
    // Some games play on after health has run out.
    const lethal = health <= 0 ? this.hits.find(({ healthAfter }) => healthAfter <= 0) : undefined;
    const canBeCause = ({ lastTick, isDrain }: Hit) =>
      tick - lastTick <= HIT_GAP_TICKS && (!isDrain || health <= 0);
    let hit = lethal ?? this.hits.findLast(canBeCause);
    if (!hit) {
      // Health that drained away with no damage reported was not lost to this spot.
      if (this.#healthDropCount - this.#eventCount >= MIN_PERIODIC_EVENTS)
        this.#getState(undefined).isAmbient = true;
      hit = this.#addHit(touchedName, position, step);
      this.#getCluster(hit)?.addDamage(0, position);
    }
    hit.fatal = true;
    const cluster = this.#getCluster(hit);
    if (!cluster) return;
    cluster.isFatal = true;
    if (cluster.detection === 'touch') cluster.growTo(this.metrics.scale * UNSEEN_RADIUS.fatal);
    this.objects.clusters.markChanged(cluster);
  }

  #getCluster(hit: Hit): ObjectCluster | undefined {
    const { sighting, cluster } = this.#culprits.get(hit) ?? {};
    return sighting ? getCluster(sighting) : cluster?.resolve();
  }

  #getState(source: string | undefined): SourceState {
    return this.#sources.getOrInsertComputed(source, () => ({
      isAmbient: false,
      isolatedCount: 0,
      run: new PeriodicRun(this.metrics, this.history),
      unconfirmedHits: [],
    }));
  }

  #addHit(source: string | undefined, position: Position, step: Hit['step']): Hit {
    const { tick, health } = this.observer.now;
    const state = this.#getState(source);
    const sighting = this.#findCulprit(source, position, state.isAmbient);
    const type = sighting?.object.type ?? source ?? UNSEEN_SOURCE;
    const hit: Hit = {
      tick,
      lastTick: tick,
      position,
      source,
      type,
      amount: 0,
      healthAfter: health,
      fatal: false,
      step,
    };
    this.hits.push(hit);
    if (!sighting && isDrainSource(state)) hit.isDrain = true;
    if (!sighting || (source !== undefined && !isNamed(sighting, source))) state.unconfirmedHits.push(hit);
    if (sighting) this.#culprits.set(hit, { sighting });
    else if (!state.isAmbient) this.#culprits.set(hit, { cluster: this.unseenHazards.findOrAdd(hit) });
    return hit;
  }

  /** An object that the game names comes before a nearer one. A mover or a named object may strike from afar. */
  #findCulprit(source: string | undefined, position: Position, isAmbient: boolean): Sighting | undefined {
    const isSuspect = (sighting: Sighting) => {
      const { object, place } = sighting;
      const isInReach =
        distance(object.position, position) <=
        getReach({ ...object, isEstimated: object.estimated }, source, this.metrics);
      if (isNamed(sighting, source)) return isInReach || !place || object.name === source;
      return isInReach && object.kind === 'hazard' && !(isAmbient && source !== undefined);
    };
    const nearestFirst = rankBy(
      this.objects.listNearby().filter(isSuspect),
      ({ object }) => -distance(object.position, position),
    );
    return nearestFirst.find((sighting) => isNamed(sighting, source)) ?? nearestFirst[0];
  }

  #isIsolated(position: Position): boolean {
    const { size = ORIGIN } = this.observer.senses?.body ?? {};
    const margin = Math.max(size.x, size.y, size.z) + this.metrics.scale * SAME_POSITION;
    return this.objects
      .listNearby()
      .every(
        ({ object }) =>
          object.kind === 'obstacle' || distance(object.position, position) > object.radius + margin,
      );
  }

  /** Moves `hits` from the unnamed source, whose other hits still have a place, to the drain. */
  #addDrain(hits: readonly Hit[]): void {
    if (hits.length === 0) return;
    const unnamed = this.#getState(undefined);
    const drainHits = new Set(hits);
    const blamed = new Set(
      hits.map((hit) => this.#getCluster(hit)).filter((it) => it?.detection === 'touch'),
    );
    const otherHits = unnamed.unconfirmedHits
      .filter((hit) => blamed.has(this.#getCluster(hit)))
      .filter((hit) => !drainHits.has(hit));
    for (const hit of hits) this.#dismiss(Object.assign(hit, { source: DRAIN_SOURCE }), true);
    // A real hazard nearby was given the position of the drain's strike.
    for (const hit of otherHits) this.#dismiss(hit, false);
    for (const hit of otherHits) this.#setCulprit(hit, { cluster: this.unseenHazards.findOrAdd(hit) });
    unnamed.unconfirmedHits = unnamed.unconfirmedHits.filter((hit) => !hit.isDrain);
    unnamed.lastHit = undefined;
    Object.assign(this.#getState(DRAIN_SOURCE), {
      isAmbient: true,
      isolatedCount: MIN_ISOLATED_EVENTS,
      lastHit: hits.at(-1),
    });
  }

  #setAmbient(state: SourceState): void {
    state.isAmbient = true;
    for (const hit of state.unconfirmedHits) this.#dismiss(hit, isDrainSource(state));
  }

  #setCulprit(hit: Hit, culprit: Culprit): void {
    this.#culprits.set(hit, culprit);
    this.#addDamage(hit, hit.amount);
  }

  #addDamage(hit: Hit, amount: number): ObjectCluster | undefined {
    const cluster = this.#getCluster(hit);
    cluster?.addDamage(amount, hit.position);
    if (cluster) this.objects.clusters.markChanged(cluster);
    return cluster;
  }

  /** Takes `hit` from whatever was blamed for it. */
  #dismiss(hit: Hit, isDrain: boolean): void {
    const cluster = this.#getCluster(hit);
    this.#culprits.delete(hit);
    hit.type = hit.source ?? UNSEEN_SOURCE;
    if (isDrain) this.drainHits.push(Object.assign(hit, { isDrain }));
    if (!cluster) return;
    cluster.damage = Math.max(cluster.damage - hit.amount, 0);
    if (cluster.damage < HEALTH_EPSILON) cluster.hitCount = 0;
    if (cluster.detection === 'touch' && cluster.hitCount === 0) this.unseenHazards.remove(cluster);
    this.objects.clusters.markChanged(cluster);
  }
}

function isDrainSource({ isAmbient, isolatedCount }: SourceState): boolean {
  return isAmbient && isolatedCount >= MIN_ISOLATED_EVENTS;
}

function isNamed({ object }: Sighting, source: string | undefined): boolean {
  return object.type === source || object.name === source;
}
