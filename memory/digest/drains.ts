// A game that names no source reports hunger and a pit alike, so they are told apart by amount and timing.
import { round, type Position } from '../../common/geometry.ts';
import type { MapMetrics } from './clusters.ts';
import type { Hit } from './damage.ts';
import { HIT_GAP_TICKS, isOnSchedule, PeriodicRun, type Schedule } from './periodic-run.ts';
import type { ViewpointHistory } from './viewpoints.ts';

/** An enemy that follows the agent also hurts at even intervals, but never with nothing in reach. */
export const MIN_ISOLATED_EVENTS = 2;
/** A drain that varies, as with running, takes up to this many times its lowest amount. */
const MAX_VARIATION = 4;
/** The lowest amount follows a gradual change, by up to this factor in one strike. */
const MAX_DRIFT = 1.1;

export interface DrainTimer extends Schedule {
  damage: number;
}

/** Its phase is the tick of the latest strike. */
interface Drain extends DrainTimer {
  isVariable: boolean;
}

interface DrainEvent {
  tick: number;
  position: Position;
  amount: number;
  hit: Hit;
  /** No object was in reach. */
  isIsolated: boolean;
}

/** Events that may turn out to be a drain. */
interface Series {
  run: PeriodicRun;
  isolatedCount: number;
  hits: Hit[];
}

/** Finds the drains among damage with no source: on a timer, wherever the agent is. */
export class DrainDetector {
  readonly #drains: Drain[] = [];
  readonly #seriesByAmount = new Map<number | 'any', Series>();

  constructor(
    private readonly metrics: MapMetrics,
    private readonly history: ViewpointHistory,
  ) {}

  /** That of the first drain. */
  get timer(): DrainTimer | undefined {
    const [drain] = this.#drains;
    return (
      drain && {
        damage: roundAmount(drain.damage),
        interval: drain.interval,
        phase: drain.phase % drain.interval,
      }
    );
  }

  /** Takes the event for a strike of a known drain, if it fits one. Returns whether it did. */
  acceptStrike(amount: number, tick: number): boolean {
    const fitsAmount = ({ damage, isVariable }: Drain) =>
      isVariable ? amount <= MAX_VARIATION * damage : roundAmount(amount) === roundAmount(damage);
    const drain = this.#drains.find((it) => fitsAmount(it) && isOnSchedule(tick, it));
    if (!drain) return false;
    drain.phase = tick;
    if (amount <= MAX_DRIFT * drain.damage) drain.damage = Math.max(amount, drain.damage / MAX_DRIFT);
    return true;
  }

  /** For any other event. Returns the hits that it shows to be a drain's. */
  add(event: DrainEvent): Hit[] {
    return this.#addToSeries(roundAmount(event.amount), event) ?? this.#addToSeries('any', event) ?? [];
  }

  #addToSeries(
    key: number | 'any',
    { tick, position, amount, hit, isIsolated }: DrainEvent,
  ): Hit[] | undefined {
    const series = this.#seriesByAmount.getOrInsertComputed(key, () => ({
      run: new PeriodicRun(this.metrics, this.history),
      isolatedCount: 0,
      hits: [],
    }));
    const { run, hits } = series;
    run.add(tick, position);
    if (hits.at(-1) !== hit) hits.push(hit);
    series.isolatedCount += Number(isIsolated);
    const isContinuous = run.interval <= HIT_GAP_TICKS;
    const needsNoObject = series.isolatedCount >= MIN_ISOLATED_EVENTS || (isContinuous && run.isFromStart);
    if (!run.isSustained || !needsNoObject) return undefined;
    const drain = {
      damage: amount,
      interval: run.interval,
      phase: tick,
      isVariable: isContinuous || key === 'any',
    };
    this.#drains.push(drain);
    for (const usedKey of [key, 'any' as const]) this.#seriesByAmount.delete(usedKey);
    return hits.filter(
      (it) => !it.isDrain && (isContinuous ? it.lastTick >= run.firstTick : isOnSchedule(it.tick, drain)),
    );
  }
}

/** Health arrives as a 32-bit number, so equal amounts differ in their last digits. */
export function roundAmount(amount: number): number {
  return Number(round(amount, 4).toPrecision(3));
}
