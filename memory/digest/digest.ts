import { addUsage, NO_USAGE, type Usage } from '../../agent/usage.ts';
import {
  BoundingBox,
  distance,
  edgesSchema,
  groundDistance,
  type Bounds,
  type Edges,
  type Perspective,
  type Position,
} from '../../common/geometry.ts';
import { SpatialIndex } from '../../common/spatial-index.ts';
import { forEachYielding } from '../../common/yielding.ts';
import { Observer } from '../../protocol/observation.ts';
import type {
  Action,
  CompletionRecord,
  DecisionRecord,
  EndRecord,
  EpisodeRecord,
  EventRecord,
  PlayRecord,
  StartRecord,
  StepRecord,
  TickRecord,
} from '../../protocol/records.ts';
import type { Counts } from '../../protocol/world.ts';
import { SAME_POSITION, type MapMetrics } from './clusters.ts';
import { ControlDigest } from './control/control.ts';
import { DamageAttributor } from './damage.ts';
import { InventoryTracker } from './inventory.ts';
import { getCluster, ObjectTracker, type Sighting } from './objects.ts';
import { HIT_GAP_TICKS } from './periodic-run.ts';
import { ViewpointHistory } from './viewpoints.ts';

export interface Step {
  tick: number;
  position: Position;
  call: number;
  action: Action;
  health: number;
  inventory: Counts;
  drew_on: number[];
  result?: Omit<CompletionRecord, 'type' | 'call'>;
}

export interface Heal {
  tick: number;
  position: Position;
  from: number;
  to: number;
  action: Action | undefined;
}

/** Past this many steps, one is kept only if it failed, returned data or had something happen in it. */
export const MAX_ROUTINE_STEPS = 500;
/** The scale is at most the map's diagonal divided by this. */
const MIN_SCALES_PER_DIAGONAL = 7;
const NO_EPISODES: number[] = [];

function toPosition(parameter: unknown): Position | undefined {
  const { x, y = 0, z } = (parameter ?? {}) as Partial<Position>;
  return typeof x === 'number' && typeof z === 'number' ? { x, y, z } : undefined;
}

/** The positions among an action's parameters. */
export function getTargetPositions({ params }: Pick<Action, 'params'>): Position[] {
  return Object.values(params).flatMap((value) => toPosition(value) ?? []);
}

/** Folds an episode's records into what memory learns from, during play and from a log alike. */
export class EpisodeDigest implements MapMetrics {
  readonly observer: Observer;
  readonly history = new ViewpointHistory();
  readonly objects: ObjectTracker;
  readonly damage: DamageAttributor;
  readonly inventory: InventoryTracker;
  /** Only in a game that uses the addon's ready-made actions. */
  readonly control: ControlDigest | undefined;
  readonly heals: Heal[] = [];
  readonly steps: Step[] = [];
  readonly failedSteps: Step[] = [];
  /** The failed steps that name a recipe. */
  readonly failedCrafts: Step[] = [];
  /** Where failed actions were headed. */
  readonly failedTargets = new SpatialIndex<Position>();
  /** The edges of the map that actions reported. */
  readonly edges: Edges = {};
  /** The game's own events, by their text: the first of each, and the tick of every one. */
  readonly events = new Map<string, EventRecord & { tick: number; ticks: number[] }>();
  readonly totals = { damage: 0, decisions: 0, lost: 0, fallbacks: 0 };
  usage: Usage = NO_USAGE;
  readonly drewOn = new Set<number>();
  readonly perspective: Perspective | undefined;
  opening: { position: Position; health: number; inventory: Counts } | undefined;
  /** How far the agent walked before its first pickup. */
  distanceBeforePickup: number | undefined;
  /** The latest tick in which the score rose. */
  lastScoringTick = 0;
  /** The distance that counts as nearby, from the first view radius and the size of the map. */
  scale = 1;
  end: EndRecord | undefined;
  /** Rises with each record, for caches. */
  version = 0;
  readonly #enteredHazardTypes = new Set<string>();
  readonly #unreachableNames = new Set<string>();
  #hasState = false;
  #hasScale = false;
  /** The latest tick with a gain, a healing or an event. */
  #lastEventTick = -1;

  constructor(readonly start: StartRecord) {
    this.perspective = start.perspective;
    this.observer = new Observer(start);
    this.objects = new ObjectTracker(this.observer, this);
    this.damage = new DamageAttributor(this.observer, this, this.objects, this.history);
    this.inventory = new InventoryTracker(this.observer, this, this.objects);
    if (start.actions?.some(({ role }) => role))
      this.control = new ControlDigest(start, this.observer, this.objects, this.damage);
  }

  static fromRecords(records: readonly EpisodeRecord[]): EpisodeDigest {
    const [start] = records;
    if (start?.type !== 'start') throw new Error('An episode log must begin with a start record.');
    const digest = new EpisodeDigest(start);
    for (const record of records) digest.apply(record);
    return digest;
  }

  static async fromRecordsYielding(records: readonly EpisodeRecord[]): Promise<EpisodeDigest> {
    const digest = EpisodeDigest.fromRecords(records.slice(0, 1));
    await forEachYielding(records, (record) => digest.apply(record));
    return digest;
  }

  apply(record: PlayRecord | StartRecord): void {
    if (record.type === 'start') return;
    const { now, state } = this.observer;
    this.control?.apply(record);
    if (record.type === 'sight')
      for (const hazard of this.objects.applySight(record)) this.damage.unseenHazards.mergeInto(hazard);
    this.observer.apply(record);
    this.version++;
    switch (record.type) {
      case 'tick':
        return this.#applyTick(record, now);
      case 'state':
        return this.#applyInventory(state.inventory);
      case 'event':
        return this.#applyEvent(record);
      case 'decision':
        return this.#applyDecision(record);
      case 'step':
        return this.#addStep(record, record.action);
      case 'unreachable':
        this.#unreachableNames.add(record.name);
        return this.#markAttempt(this.objects.sightings.get(record.name), false, record.name);
      case 'completion':
        return this.#applyCompletion(record);
      case 'end':
        return this.#applyEnd(record);
    }
  }

  /** The box around `known` and all that the episode has seen, for a game of ready-made actions with no bounds. */
  getExtent(known?: Bounds): Bounds | undefined {
    if (!this.control || this.start.bounds) return undefined;
    const box = new BoundingBox();
    const corners = [this.history.extent, this.objects.extent].flatMap((it) => it.listCorners());
    for (const corner of known ? [known.min, known.max, ...corners] : corners) box.add(corner);
    const [min, max] = box.listCorners();
    return min && { min, max: max! };
  }

  /** Whether the agent stood inside a hazard of `type`, and none of that type hurt it. */
  wasHarmless(type: string): boolean {
    return this.#enteredHazardTypes.has(type) && !this.damage.hits.some((hit) => hit.type === type);
  }

  #applyTick(record: TickRecord, { health: previousHealth, score: previousScore }: TickRecord): void {
    const { tick, position, health, view_radius: viewRadius } = record;
    const isFirst = !this.opening;
    if (isFirst) this.opening = { position, health, inventory: {} };
    else if (record.score > previousScore) this.lastScoringTick = tick;
    // An agent has no view radius until it has a body.
    if (!this.#hasScale && viewRadius > 0) {
      this.#hasScale = true;
      const { bounds } = this.start;
      const limit = bounds ? groundDistance(bounds.min, bounds.max) / MIN_SCALES_PER_DIAGONAL : Infinity;
      this.scale = Math.min(viewRadius, limit);
    }
    if (this.history.addTick(record, this.observer.state.sees_concealed, this.scale)) {
      for (const { kind, type, position: centre, radius } of this.observer.visible.values()) {
        if (kind === 'hazard' && distance(centre, position) < radius / 2) this.#enteredHazardTypes.add(type);
      }
    }
    this.damage.startTick(previousHealth);
    // Health that comes back with a respawn is no healing.
    if (
      isFirst ||
      health <= previousHealth ||
      previousHealth <= 0 ||
      this.history.teleports.at(-1)?.tick === tick
    )
      return;
    this.#lastEventTick = tick;
    const last = this.heals.at(-1);
    if (last && tick - last.tick <= HIT_GAP_TICKS) Object.assign(last, { tick, to: health });
    else
      this.heals.push({
        tick,
        position,
        from: previousHealth,
        to: health,
        action: this.steps.at(-1)?.action,
      });
  }

  #applyInventory(previous: Counts): void {
    if (!this.#hasState) {
      this.#hasState = true;
      if (this.opening) this.opening.inventory = this.observer.state.inventory;
    } else if (this.inventory.applyChange(previous, this.steps.at(-1)?.action)) {
      this.#lastEventTick = this.observer.now.tick;
      if (this.inventory.collected.size > 0) this.distanceBeforePickup ??= this.history.distanceWalked;
    }
  }

  #applyEvent(event: EventRecord): void {
    const { tick } = this.observer.now;
    this.#lastEventTick = tick;
    if (event.event === 'damage') {
      this.totals.damage += event.amount ?? 0;
      this.damage.applyEvent(event, this.steps.at(-1));
    } else this.events.getOrInsert(event.text || event.event, { ...event, tick, ticks: [] }).ticks.push(tick);
  }

  #applyDecision(record: DecisionRecord): void {
    const { action, fallback } = record;
    this.#addUsage(record);
    this.totals.decisions++;
    if (fallback) this.totals.fallbacks++;
    if (!action) this.totals.lost++;
    else if (!record.is_skill) this.#addStep(record, action);
  }

  #addUsage({ tokens, model_calls: callCount = 1 }: Pick<DecisionRecord, 'tokens' | 'model_calls'>): void {
    if (!tokens) return;
    const usage = {
      model_calls: callCount,
      input_tokens: tokens.input || 0,
      output_tokens: tokens.output || 0,
    };
    this.usage = addUsage(this.usage, usage);
  }

  #addStep({ call, drew_on: drewOn = NO_EPISODES }: DecisionRecord | StepRecord, action: Action): void {
    const { now, state } = this.observer;
    const { tick, position, health } = now;
    const last = this.steps.pop();
    // A skill steers with 20 input actions a second, which leave the inputs down.
    const hasRoom = this.steps.length < MAX_ROUTINE_STEPS && last?.action.params.release !== false;
    if (last && (hasRoom || !this.#isRoutine(last))) this.steps.push(copyStep(last));
    this.steps.push({
      tick,
      position,
      call,
      action,
      health,
      inventory: state.inventory,
      drew_on: drewOn,
      result: undefined,
    });
    for (const episode of drewOn) this.drewOn.add(episode);
  }

  #isRoutine({ tick, result }: Step): boolean {
    return tick > this.#lastEventTick && result?.status !== 'failed' && !result?.data;
  }

  #applyCompletion({ call, status, duration, reason, data }: CompletionRecord): void {
    const step = this.steps.findLast((candidate) => candidate.call <= call);
    if (step?.call !== call) return;
    step.result = { status, duration, reason, data };
    if (data?.edges) Object.assign(this.edges, edgesSchema.safeParse(data.edges).data);
    if (status === 'failed') {
      this.failedSteps.push(step);
      if (typeof step.action.params.recipe === 'string') this.failedCrafts.push(step);
      for (const target of getTargetPositions(step.action)) this.failedTargets.set(target, target);
    }
    if (status !== 'cancelled') this.#recordAttempt(step.action, status === 'failed');
  }

  /** An action that names an object has its game's word for success; one that aims at it must also arrive. */
  #recordAttempt({ params }: Action, hasFailed: boolean): void {
    for (const key in params) {
      const value = params[key];
      const target = typeof value === 'string' ? value : toPosition(value);
      if (target !== undefined) this.#markAttempt(this.objects.findTarget(target), !hasFailed, target);
    }
  }

  #markAttempt(sighting: Sighting | undefined, hasSucceeded: boolean, target: string | Position): void {
    const cluster = sighting && !sighting.isGone ? getCluster(sighting) : undefined;
    if (!cluster) return;
    const isReached =
      hasSucceeded &&
      (typeof target === 'string' ||
        distance(target, this.observer.now.position) <= cluster.seed.radius + this.scale * SAME_POSITION) &&
      !this.#unreachableNames.has(sighting!.object.name);
    const attempt = isReached ? 'reached' : 'failed';
    if (attempt === cluster.lastAttempt) return;
    cluster.lastAttempt = attempt;
    this.objects.clusters.markChanged(cluster);
  }

  #applyEnd(end: EndRecord): void {
    const isRevision = this.end !== undefined;
    this.end = end;
    if (isRevision) return;
    this.#addUsage(end.open_turn_usage ?? {});
    for (const name of this.observer.visible.keys()) {
      const sighting = this.objects.sightings.get(name);
      if (sighting) this.objects.stopWatching(sighting);
    }
    if (end.cause === 'death' && this.opening)
      this.damage.applyDeath(this.steps.at(-1), this.control?.finalContact?.object.name);
  }
}

/** If the first object of an allocation site survived, V8 would pretenure all later ones, doubling GC time. */
function copyStep(step: Step): Step {
  const { position, action, result } = step;
  return { ...step, position: { ...position }, action: { ...action }, result: result && { ...result } };
}
