import { distance, ORIGIN, type Position } from '../../common/geometry.ts';
import type { MapMetrics, ObjectCluster } from './clusters.ts';
import { SAMPLE_SPACING, type ViewpointHistory } from './viewpoints.ts';

/** Damage events at most this far apart are one hit. */
export const HIT_GAP_TICKS = 10;
/** This many evenly timed events at different positions come from a timer, not from the ground. */
export const MIN_PERIODIC_EVENTS = 3;
/** A game does not start its agent inside a hazard, so this many events from the start on are ambient. */
const MIN_EVENTS_FROM_START = 5;
/** In scales: how far a run must reach if it began with the episode, and if later, as in a cloud of gas. */
const MIN_EXTENT = { fromStart: 0.8, later: 2 };
const MIN_LATER_EVENTS = 8;

/** A timer that fires at `phase`, and every `interval` ticks before and after. */
export interface Schedule {
  interval: number;
  phase: number;
}

function isNearInterval(tickCount: number, interval: number): boolean {
  return Math.abs(tickCount - interval) <= 1 + interval / 20;
}

export function isOnSchedule(tick: number, { interval, phase }: Schedule): boolean {
  const offset = Math.abs(tick - phase) % interval;
  return isNearInterval(interval + Math.min(offset, interval - offset), interval);
}

/** The latest run of evenly timed damage events, and whether it shows that the agent's position is irrelevant. */
export class PeriodicRun {
  eventCount = 0;
  /** Between the last two events. */
  interval = NaN;
  firstTick = 0;
  #last: { tick: number; position: Position } | undefined;
  /** Of all events, in this run or an earlier one. */
  #earliestTick = 0;
  #firstPosition = ORIGIN;
  /** The greatest distance from `firstPosition`. */
  #extent = 0;
  #movedCount = 0;
  /** The unseen hazards that were blamed for its events. */
  #clusters: ObjectCluster[] = [];

  constructor(
    private readonly metrics: MapMetrics,
    private readonly history: ViewpointHistory,
  ) {}

  get isAmbient(): boolean {
    const { eventCount, interval } = this;
    const isSlow = interval > HIT_GAP_TICKS;
    const isEverywhere = isSlow && eventCount >= MIN_PERIODIC_EVENTS && this.#movedCount >= eventCount - 1;
    const isFromStart =
      this.history.lastMoveTick === 0 || (isSlow && isNearInterval(this.firstTick, interval));
    return (
      isEverywhere ||
      (isFromStart && eventCount >= MIN_EVENTS_FROM_START) ||
      this.#clusters.length >= MIN_PERIODIC_EVENTS
    );
  }

  /** Whether its timer has run since the episode began. A slow one may have lost a strike among other damage. */
  get isFromStart(): boolean {
    const { interval, firstTick } = this;
    const isResumed =
      interval > HIT_GAP_TICKS && isOnSchedule(this.#earliestTick, { interval, phase: firstTick });
    return (isResumed ? this.#earliestTick : firstTick) <= interval + HIT_GAP_TICKS;
  }

  /** A stricter `isAmbient`, for damage that has no name to confirm it by. */
  get isSustained(): boolean {
    const { eventCount } = this;
    const extent = this.#extent / this.metrics.scale;
    if (!this.isFromStart && this.history.lastMoveTick > 0)
      return eventCount >= MIN_LATER_EVENTS && extent >= MIN_EXTENT.later;
    return this.isAmbient || (eventCount >= MIN_PERIODIC_EVENTS && extent >= MIN_EXTENT.fromStart);
  }

  add(tick: number, position: Position, cluster?: ObjectCluster): void {
    const last = this.#last;
    if (last?.tick === tick) return;
    if (!last) {
      this.firstTick = this.#earliestTick = tick;
      this.#firstPosition = position;
    } else if (this.eventCount > 1 && !isNearInterval(tick - last.tick, this.interval)) {
      // The second event of a run sets its interval, so a run that breaks restarts from the event before.
      this.eventCount = 1;
      this.firstTick = last.tick;
      this.#firstPosition = last.position;
      this.#extent = this.#movedCount = 0;
      this.#clusters = [];
    }
    this.eventCount++;
    this.#extent = Math.max(this.#extent, distance(this.#firstPosition, position));
    if (last && distance(last.position, position) >= this.metrics.scale * SAMPLE_SPACING) this.#movedCount++;
    if (cluster?.detection === 'touch' && !this.#clusters.includes(cluster))
      this.#clusters = this.#clusters.concat(cluster).slice(-MIN_PERIODIC_EVENTS);
    this.interval = last ? tick - last.tick : NaN;
    this.#last = { tick, position };
  }
}
