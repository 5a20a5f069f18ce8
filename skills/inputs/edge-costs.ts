// What a maneuver is expected to cost, in ticks: from its own outcomes, or else from a prediction and similar failures.
import { distance, type Position } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';
import type { Area, Edge, Outcome } from '../../memory/transitions/area.ts';
import { PATTERNS, type Box, type Maneuver, type Pattern } from '../../protocol/maneuver.ts';
import type { Dynamics } from './motion.ts';
import type { PredictionCache } from './prediction-cache.ts';

export interface Leg {
  maneuver: Maneuver;
  end: Position;
  cost: number;
}

/** In seconds. */
const PENALTY = {
  untriedJump: 0.1,
  marginal: 0.6,
  void: 0.4,
  doubtfulFloor: 1,
  marginalOverVoid: 5,
  nearMiss: 3,
  failure: 2.5,
  loss: 20,
  damage: 5,
  repeat: 0.3,
};
/** In cells: how far a failure speaks for similar maneuvers. */
const FAILURE_SPREAD = 1;
const OTHER_PATTERN_WEIGHT = 0.4;
/** For each episode since a failure, so that a changed level is tried again. */
const FAILURE_DECAY = { failure: 0.85, loss: 0.97 };

/** Valid while the area does not change. */
export class EdgeCosts {
  readonly area: Area;
  readonly #legs = new Map<string, Leg | undefined>();
  readonly #failuresByState = new Map<number, Outcome[]>();

  constructor(
    readonly dynamics: Dynamics,
    readonly hazards: readonly Box[],
    private readonly episode: number,
    /** By state and maneuver key: how often it was taken since the last gain. */
    private readonly repeatCounts: ReadonlyMap<string, number>,
    private readonly predictions: PredictionCache,
  ) {
    this.area = dynamics.surfaces.area;
  }

  /** What the maneuvers that were taken from `from` are known to do, intended or not. */
  listLearnedLegs(from: Position): (Leg & { hasTouched: boolean })[] {
    const edges = this.area.edges.get(this.area.getStateKey(from));
    return [...(edges?.values() ?? [])].flatMap((edge) => this.#toLearnedLeg(from, edge) ?? []);
  }

  /** The cheapest maneuver to `target` that has not been taken from `from`. */
  predictLeg(from: Position, target: Position, via?: Box): Leg | undefined {
    const { area } = this;
    const key = `${area.getStateKey(from)} ${area.getStateKey(target)} ${via ? area.getStateKey(via.center) : ''}`;
    return this.#legs.getOrInsertComputed(key, () => {
      const { model, metrics } = this.dynamics;
      let best: Leg | undefined;
      for (const pattern of PATTERNS) {
        if (pattern !== 'walk' && (!model.jump || !metrics.hasGravity)) break;
        if (pattern === 'double' && !model.jump!.airSpeed) continue;
        if (this.#lingers(pattern, from)) continue;
        const leg = this.#predict({ pattern, from, target, via, lag: model.lag });
        if (leg && leg.cost < (best?.cost ?? Infinity)) best = leg;
        if (leg?.isCertain) break;
      }
      return best;
    });
  }

  wasTaken(maneuver: Maneuver): boolean {
    const { area } = this;
    return area.edges.get(area.getStateKey(maneuver.from))?.has(area.getManeuverKey(maneuver)) ?? false;
  }

  /** In ticks. */
  getFailurePenalty({ pattern, from, target, via }: Maneuver): number {
    const { area } = this;
    const spread = FAILURE_SPREAD * area.cellSize;
    const failures = this.#failuresByState.getOrInsertComputed(area.getStateKey(from), () =>
      area.failures.filter(({ maneuver }) => distance(maneuver!.from, from) < 3 * spread),
    );
    let seconds = 0;
    for (const { maneuver: other, ending, damage, hasTouched, episode } of failures) {
      const isMiss = !ending && !damage && !hasTouched;
      if (isMiss && !via) continue;
      const aimGap = isMiss ? distance(other!.via!.center, via!.center) : distance(other!.target, target);
      const similarity = Math.exp(-(distance(other!.from, from) ** 2 + aimGap ** 2) / (2 * spread ** 2));
      const kind = ending ? 'loss' : 'failure';
      const weight =
        FAILURE_DECAY[kind] ** (this.episode - episode) *
        (other!.pattern === pattern ? 1 : OTHER_PATTERN_WEIGHT);
      seconds += similarity * weight * (damage && !ending ? PENALTY.damage : PENALTY[kind]);
    }
    return this.#toTicks(seconds);
  }

  /** A body must leave a floor that gives way at once. */
  #lingers(pattern: Pattern, from: Position): boolean {
    const { model, surfaces } = this.dynamics;
    return (
      (pattern === 'walk' || pattern === 'leap') && model.jump !== undefined && surfaces.isUnstable(from)
    );
  }

  #predict(maneuver: Maneuver): (Leg & { isCertain: boolean }) | undefined {
    if (this.#isKnown(maneuver)) return undefined;
    const prediction = this.predictions.predict(this.dynamics, maneuver, this.hazards);
    if (!prediction) return undefined;
    const { ticks, end, crossesVoid, isNearMiss, weak } = prediction;
    const { surfaces } = this.dynamics;
    const isWalk = maneuver.pattern === 'walk';
    const marginPenalty =
      (weak
        ? Number(weak.isNearMiss) * PENALTY.marginal
        : PENALTY[crossesVoid ? 'marginalOverVoid' : 'marginal']) +
      Number(isNearMiss) * PENALTY.nearMiss;
    const risk = this.#toTicks(marginPenalty) + this.getFailurePenalty(maneuver);
    const premium = this.#toTicks(
      (isWalk ? 0 : PENALTY.untriedJump) +
        (crossesVoid ? PENALTY.void : 0) +
        (surfaces.isUnstable(end) || surfaces.isPartlyBlocked(maneuver.target) ? PENALTY.doubtfulFloor : 0),
    );
    // A walk is predicted from rest, but usually continues another.
    const headStart = isWalk ? Math.min(maneuver.lag, ticks / 2) : 0;
    return {
      maneuver,
      end: isWalk && maneuver.via ? end : maneuver.target,
      cost: ticks - headStart + risk + premium,
      isCertain: risk < this.#toTicks(PENALTY.untriedJump),
    };
  }

  /** One that only ever failed is predicted again once its failures have decayed, in a later episode. */
  #isKnown(maneuver: Maneuver): boolean {
    const { area } = this;
    const edge = area.edges.get(area.getStateKey(maneuver.from))?.get(area.getManeuverKey(maneuver));
    return (
      edge?.outcomes.some((outcome) => area.isSuccess(outcome) || outcome.episode === this.episode) ?? false
    );
  }

  #toLearnedLeg(from: Position, { outcomes }: Edge): (Leg & { hasTouched: boolean }) | undefined {
    const { area } = this;
    // A plain action of the agent's is no maneuver, and cannot be steered.
    if (!outcomes[0]!.maneuver) return undefined;
    const model = outcomes.findLast((outcome) => area.isSuccess(outcome)) ?? outcomes.at(-1)!;
    const { maneuver, to, ending } = model;
    if (!maneuver || ending === 'loss' || !to.point || this.#lingers(maneuver.pattern, from))
      return undefined;
    const isIntended = area.isSuccess(model);
    const end = (isIntended && !maneuver.via) || ending ? maneuver.target : to.point;
    if (!this.#hasFloor(end)) return undefined;
    const matching = outcomes.filter((outcome) =>
      isIntended
        ? area.isSuccess(outcome)
        : outcome.to.point && distance(outcome.to.point, end) < area.cellSize,
    );
    // Outcomes of this episode weigh double, since the level may have changed.
    const getShare = (test: (outcome: Outcome) => boolean) =>
      mean(
        outcomes.flatMap((it) => Array<number>(it.episode === this.episode ? 2 : 1).fill(Number(test(it)))),
      );
    const seconds =
      getShare((it) => !matching.includes(it)) * 2 * PENALTY.failure +
      getShare(({ ending: result }) => result === 'loss') * 2 * PENALTY.loss +
      getShare(({ damage }) => damage > 0) * PENALTY.damage +
      (isIntended ? 0 : PENALTY.marginal) +
      (this.repeatCounts.get(`${area.getStateKey(from)} ${area.getManeuverKey(maneuver)}`) ?? 0) ** 2 *
        PENALTY.repeat;
    const travelTicks = distance(from, { ...end, y: from.y }) / this.dynamics.model.speed;
    return {
      maneuver: { ...maneuver, from },
      end,
      cost: Math.max(mean(matching.map(({ ticks }) => ticks)), travelTicks, 1) + this.#toTicks(seconds),
      hasTouched: isIntended && maneuver.via !== undefined,
    };
  }

  /** False if terrain shows that the floor has gone since. */
  #hasFloor({ x, y, z }: Position): boolean {
    const { surfaces } = this.dynamics;
    const tolerance = this.area.cellSize / 2;
    return (
      !surfaces.isUnstable({ x, y, z }) ||
      surfaces.findFloor(x, z, y + tolerance, y - tolerance) !== undefined
    );
  }

  #toTicks(seconds: number): number {
    return seconds * this.dynamics.metrics.ticksPerSecond;
  }
}
