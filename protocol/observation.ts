import { distance, ORIGIN, type Position } from '../common/geometry.ts';
import {
  getGameAction,
  type Action,
  type Completion,
  type PlanRecord,
  type PlanState,
  type PlayRecord,
  type SenseRecord,
  type SightRecord,
  type TickRecord,
} from './records.ts';
import { senseChangesSchema, type Senses } from './senses.ts';
import type { AgentState, EpisodeInfo, GameEvent, WorldObject } from './world.ts';

export interface VisibleObject extends WorldObject {
  distance: number;
  /** In units per tick, measured over the latest tick; zero in the tick in which it comes into view. */
  velocity: Position;
}

/** An action and how it ended; `reason` is the game's. */
export type ActionResult = Omit<Action, 'reason'> & Completion;

/** All that an agent can know at one tick without asking its memory. */
export interface Observation extends EpisodeInfo, AgentState, Senses {
  tick: number;
  position: Position;
  /** In units per tick, measured over the latest tick. */
  velocity: Position;
  health: number;
  view_radius: number;
  score: number;
  /** Nearest first. */
  visible: VisibleObject[];
  /** What happened since the last decision. */
  events: GameEvent[];
  /** The action still in progress, if the agent was interrupted. */
  current_action: Action | undefined;
  /** How the latest action ended, unless a newer one replaced it. */
  last_result: ActionResult | undefined;
  /** Why the latest skill or plan ended or stopped, until the next action. */
  plan: PlanState | undefined;
}

interface ViewEntry {
  object: WorldObject;
  /** Where it was before its latest change in view, which was in the tick with `changeSerial`. */
  previousPosition: Position;
  changeSerial: number;
}

const MAX_UNREAD_EVENTS = 100;
const SENSE_KEYS = senseChangesSchema.keyof().options;

const ZERO_VELOCITY: Position = Object.freeze({ x: 0, y: 0, z: 0 });

/** An agent may mutate a position that it was given, which must not reach memory. */
function copyPosition({ x, y, z }: Position): Position {
  return { x, y, z };
}

function getVelocity(from: Position, { x, y, z }: Position, tickCount: number): Position {
  return { x: (x - from.x) / tickCount, y: (y - from.y) / tickCount, z: (z - from.z) / tickCount };
}

/** An agent is given the same objects at each decision, and must not change what memory reads. */
function freezeDeep<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  for (const item of Array.isArray(value) ? value : Object.values(value)) freezeDeep(item);
  return Object.freeze(value);
}

/** Copies field by field, since a spread of each object would be the largest cost of a decision. */
function toVisibleObject(object: WorldObject, from: Position, velocity: Position): VisibleObject {
  const { name, type, kind, radius, concealed, size, offset, fields } = object;
  const position = copyPosition(object.position);
  const visible: VisibleObject = {
    name,
    type,
    kind,
    position,
    radius,
    concealed,
    distance: distance(from, position),
    velocity,
  };
  if (size) visible.size = copyPosition(size);
  if (offset) visible.offset = copyPosition(offset);
  if (fields) visible.fields = fields;
  return visible;
}

/** Up to this length, an insertion sort is several times faster than `sort`. */
const MAX_INSERTION_SORT_LENGTH = 32;

function sortByDistance(objects: VisibleObject[]): VisibleObject[] {
  if (objects.length > MAX_INSERTION_SORT_LENGTH) return objects.sort((a, b) => a.distance - b.distance);
  for (let index = 1; index < objects.length; index++) {
    const object = objects[index]!;
    let slot = index;
    for (; slot > 0 && objects[slot - 1]!.distance > object.distance; slot--)
      objects[slot] = objects[slot - 1]!;
    objects[slot] = object;
  }
  return objects;
}

/** Follows an episode's records, live or from a log, and knows the state after the latest. */
export class Observer {
  now: TickRecord = { type: 'tick', tick: 0, position: ORIGIN, health: 0, view_radius: 0, score: 0 };
  state: AgentState = { max_health: 0, sees_concealed: false, inventory: {}, fields: {} };
  readonly visible = new Map<string, WorldObject>();
  /** Undefined for a game that has none switched on. It is frozen. */
  senses: Senses | undefined;
  #events: GameEvent[] = [];
  #previousTick = 0;
  /** Undefined in the first tick of a body. */
  #previousPosition: Position | undefined;
  /** The same objects as `visible`, in the same order. */
  readonly #viewEntries = new Map<string, ViewEntry>();
  /** Incremented by each tick record with a new tick number. */
  #tickSerial = 0;
  #running: { call: number; action: Action } | undefined;
  #lastResult: ActionResult | undefined;
  #plan: PlanRecord | undefined;
  #decisionCall = 0;

  constructor(readonly info: EpisodeInfo) {}

  /** The game action in progress, which may be a skill's. */
  get runningAction(): Action | undefined {
    return this.#running?.action;
  }

  /** How the latest game action ended; undefined while one is in progress. */
  get lastResult(): ActionResult | undefined {
    return this.#running ? undefined : this.#lastResult;
  }

  /** The agent's own, in units per tick. */
  get velocity(): Position {
    const before = this.#previousPosition;
    return before
      ? getVelocity(before, this.now.position, this.now.tick - this.#previousTick)
      : ZERO_VELOCITY;
  }

  apply(record: PlayRecord): void {
    switch (record.type) {
      case 'tick':
        if (record.tick !== this.now.tick) {
          this.#previousTick = this.now.tick;
          this.#previousPosition = this.now.position === ORIGIN ? undefined : this.now.position;
          this.#tickSerial++;
        }
        this.now = record;
        break;
      case 'sight':
        this.#applySight(record);
        break;
      case 'state':
        this.state = record;
        break;
      case 'sense':
        this.#applySense(record);
        break;
      case 'event': {
        const { type: _, ...event } = record;
        if (this.#events.push(event) > MAX_UNREAD_EVENTS) this.#events.shift();
        break;
      }
      case 'decision':
      case 'step': {
        const action = getGameAction(record);
        if (action) this.#running = { call: record.call, action };
        if (record.type === 'step' || !record.action) break;
        this.#plan = undefined;
        this.#decisionCall = record.call;
        break;
      }
      case 'plan':
        this.#plan = record;
        break;
      case 'completion':
        if (this.#running?.call === record.call) {
          const { call, status, duration, reason, data } = record;
          const { tool, params } = this.#running.action;
          this.#lastResult = { tool, params, call, status, duration };
          if (reason !== undefined) this.#lastResult.reason = reason;
          if (data) this.#lastResult.data = data;
          this.#running = undefined;
        }
        break;
    }
  }

  #applySight({ seen, lost }: SightRecord): void {
    for (const name of lost) {
      this.visible.delete(name);
      this.#viewEntries.delete(name);
    }
    for (const object of seen) {
      this.visible.set(object.name, object);
      const entry = this.#viewEntries.get(object.name);
      if (entry) {
        entry.previousPosition = entry.object.position;
        entry.changeSerial = this.#tickSerial;
        entry.object = object;
      } else this.#viewEntries.set(object.name, { object, previousPosition: ORIGIN, changeSerial: -1 });
    }
  }

  #applySense(record: SenseRecord): void {
    if (record.body && record.body.present !== (this.senses?.body?.present ?? true))
      this.#previousPosition = undefined;
    const senses: Record<string, unknown> = {};
    for (const key of SENSE_KEYS) {
      const value = record[key] === undefined ? this.senses?.[key] : freezeDeep(record[key]);
      if (value) senses[key] = value;
    }
    this.senses = Object.freeze(senses);
  }

  /** Each event appears in one observation only. */
  observe(): Observation {
    const { info, now, state } = this;
    const events = this.#events;
    this.#events = [];
    const observation: Observation = {
      scenario: info.scenario,
      map: info.map,
      goal: info.goal,
      needs: info.needs,
      max_ticks: info.max_ticks,
      ticks_per_second: info.ticks_per_second,
      bounds: info.bounds,
      perspective: info.perspective ?? this.senses?.body?.perspective,
      recipes: info.recipes,
      tick: now.tick,
      position: copyPosition(now.position),
      velocity: this.velocity,
      health: now.health,
      view_radius: now.view_radius,
      score: now.score,
      max_health: state.max_health,
      sees_concealed: state.sees_concealed,
      inventory: { ...state.inventory },
      fields: { ...state.fields },
      visible: this.listVisible(),
      events,
      current_action: this.runningAction,
      last_result: this.lastResult,
      plan: undefined,
    };
    if (this.senses) Object.assign(observation, this.senses);
    return this.#plan ? Object.assign(observation, this.#describePlan(this.#plan)) : observation;
  }

  /** The agent is told of the skill that it chose, and not of that skill's game actions. */
  #describePlan(record: PlanRecord): Pick<Observation, 'current_action' | 'last_result' | 'plan'> {
    const { type: _, action, duration, ...plan } = structuredClone(record);
    const { status, reason } = plan;
    if (status === 'stopped') return { plan, current_action: action, last_result: undefined };
    const result = { ...action, call: this.#decisionCall, status, duration, reason };
    return { plan, current_action: undefined, last_result: result };
  }

  /** Nearest first. */
  listVisible(): VisibleObject[] {
    const { position: from, tick } = this.now;
    const tickCount = tick - this.#previousTick || 1;
    const objects: VisibleObject[] = [];
    for (const { object, previousPosition, changeSerial } of this.#viewEntries.values()) {
      const hasChanged = changeSerial === this.#tickSerial;
      const velocity = hasChanged ? getVelocity(previousPosition, object.position, tickCount) : ZERO_VELOCITY;
      objects.push(toVisibleObject(object, from, velocity));
    }
    return sortByDistance(objects);
  }
}
