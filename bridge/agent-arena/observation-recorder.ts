import { isDeepStrictEqual } from 'node:util';
import { customFieldSchema, type Experience, type GameObservation } from './schemas.ts';
import { round, type Position } from '../../common/geometry.ts';
import { selectTrigger, type Trigger } from '../../protocol/records.ts';
import type { AgentState, Counts, EndCause, Fields } from '../../protocol/world.ts';
import type { Episode } from '../session/episode.ts';
import { PickupTracker, getInventory } from './pickup-tracker.ts';
import { NearbyObjectTracker } from './nearby-object-tracker.ts';
import { DamageTracker } from './damage-tracker.ts';

/** Used when the game never reports its resource count. */
const POINTS_PER_ITEM = 10;
const MAX_PENALTY = 100;

/** Converts one episode's observations and experiences to log records. */
export class ObservationRecorder {
  readonly nearbyObjects = new NearbyObjectTracker();
  readonly pickupTracker: PickupTracker;
  readonly damageTracker: DamageTracker;
  /** The latest collision since the previous tick. */
  collision: { name: string; position: Position } | undefined;
  /** The start and target positions of `explore` actions. */
  readonly exploredPoints: Position[] = [];
  #state: AgentState | undefined;

  constructor(
    private readonly episode: Episode,
    public observation: GameObservation,
    total: number | undefined,
  ) {
    this.pickupTracker = new PickupTracker(observation, total);
    this.damageTracker = new DamageTracker(observation);
  }

  /** Agent Arena's score formula, applied to the derived values. */
  get score(): number {
    const { collected, total } = this.pickupTracker;
    const points = total ? 100 * Math.min(collected / total, 1) : POINTS_PER_ITEM * collected;
    return Math.max(points - Math.min(this.damageTracker.damage, MAX_PENALTY), 0);
  }

  /** Records an observation. Returns a trigger if a decision is required. */
  update(observation: GameObservation, experiences: readonly Experience[]): Trigger | undefined {
    const { nearbyObjects, episode } = this;
    const previous = this.observation;
    const isFirst = !this.#state;
    this.observation = observation;

    const listed = nearbyObjects.parseObjects(observation);
    const pickup = this.pickupTracker.update(
      previous,
      observation,
      nearbyObjects.getUnlistedResources(listed),
    );
    // The game collects after it observes, so the pickup belongs to the previous tick and position.
    if (pickup.isPreviousTick) this.#recordPickup(pickup.names, pickup.inventory, previous);
    const hazards = [...nearbyObjects.getByKind('hazard'), ...listed.filter(({ kind }) => kind === 'hazard')];
    const damageEvents = this.damageTracker.update(previous.position, observation, experiences, hazards);
    this.#recordTick();

    const collisions = experiences.flatMap(
      ({ event_type: type, object_name: name = 'obstacle', position }) =>
        type === 'collision' ? { name, position: position ?? observation.position } : [],
    );
    this.collision = collisions.at(-1);
    const { record, hasNewObjects } = nearbyObjects.update(observation, listed, collisions, pickup.names);
    if (record) episode.record(record);
    if (!isFirst) this.#recordState(pickup.inventory, observation);
    this.#recordState(getInventory(observation), observation);
    const customEvents = this.#getCustomEvents(experiences);
    for (const event of [...damageEvents, ...customEvents]) episode.record({ type: 'event', ...event });

    const hasEvent = this.damageTracker.isDamageOnset || customEvents.length > 0;
    return selectTrigger([isFirst && 'start', hasEvent && 'event', hasNewObjects && 'sighting']);
  }

  /** Records the events after the last observation and ends the episode. `cause` is the default end cause. */
  close(experiences: readonly Experience[], cause: EndCause, detail: string): void {
    const { observation, pickupTracker, damageTracker, episode } = this;
    const last = pickupTracker.close(observation, this.nearbyObjects.getByKind('resource'));
    this.#recordPickup(last.names, last.inventory, observation);
    const unobserved = { position: observation.position, tick: observation.tick };
    const damageEvents = damageTracker.update(
      observation.position,
      unobserved,
      experiences,
      this.nearbyObjects.getByKind('hazard'),
    );
    if (damageEvents.length > 0) this.#recordTick();
    for (const event of [...damageEvents, ...this.#getCustomEvents(experiences)])
      episode.record({ type: 'event', ...event });

    const { score } = this;
    const collectedText = `collected ${pickupTracker.collected}${pickupTracker.total ? ` of ${pickupTracker.total}` : ''}`;
    if (damageTracker.hasDied)
      episode.end({ cause: 'death', score, detail: `health ran out; ${collectedText}` });
    else if (pickupTracker.isComplete) episode.end({ cause: 'objective', score, detail: collectedText });
    else episode.end({ cause, score, detail: `${detail}; ${collectedText}` });
  }

  #recordTick(): void {
    const { tick, position, perception_radius: viewRadius } = this.observation;
    const { health } = this.damageTracker;
    this.episode.record({ type: 'tick', tick, position, health, view_radius: viewRadius, score: this.score });
  }

  #recordPickup(names: string[], inventory: Counts, source: GameObservation): void {
    const lost = this.nearbyObjects.remove(names);
    if (lost.length > 0) this.episode.record({ type: 'sight', seen: [], lost });
    this.#recordState(inventory, source);
  }

  #recordState(inventory: Counts, source: GameObservation): void {
    const state = {
      max_health: source.max_health,
      sees_concealed: false,
      inventory,
      fields: getCustomFields(source),
    };
    if (!isDeepStrictEqual(state, this.#state)) this.episode.record({ type: 'state', ...state });
    this.#state = state;
  }

  #getCustomEvents(experiences: readonly Experience[]) {
    return experiences
      .filter(({ event_type: type, damage_taken: damage }) => !damage && !/^(collision|damage)$/.test(type))
      .map(
        ({
          event_type: event,
          description: text,
          position = this.observation.position,
          object_name: source,
        }) => ({
          event,
          text,
          position,
          source,
        }),
      );
  }
}

function getCustomFields({
  custom,
  energy,
  exploration,
  current_progress: progress,
}: GameObservation): Fields {
  const { inventory: _inventory, recipes: _recipes, ...customFields } = custom;
  const percentage = exploration?.exploration_percentage;
  const all = { ...customFields, ...progress, energy, explored_percent: percentage && round(percentage, 0) };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => {
      const field = value === undefined ? undefined : customFieldSchema.safeParse(value).data;
      return field === undefined ? [] : [[name, field]];
    }),
  );
}
