import type { Box, Maneuver } from '../../protocol/maneuver.ts';
import type { Dynamics } from './motion.ts';
import { predictManeuver, type Prediction } from './prediction.ts';

/** Terrain that comes into view seldom changes a prediction between two cells that were known. */
const MAX_AGE_SECONDS = 5;
/** A prediction is marginal if a body that is this much slower and weaker would fail. */
const WEAK_BODY = { speed: 0.85, jump: 0.95 };

export interface RatedPrediction extends Prediction {
  /** The same for a weaker body. */
  weak: Prediction | undefined;
}

/** Keeps predictions from one decision to the next, since they are most of the cost of a search. */
export class PredictionCache {
  readonly #predictions = new Map<string, RatedPrediction | undefined>();
  #signature = '';

  /** Call it before each search. */
  update({ model, metrics, surfaces }: Dynamics, hazards: readonly Box[], tick: number): void {
    const { speed, lag, airLag, jump } = model;
    const signature = [
      ...[speed, lag, airLag, jump?.speed, jump?.airSpeed].map((value) => value?.toPrecision(2)),
      hazards.length,
      surfaces.area.terrain.unstable.size,
      // With no terrain, each new foothold is a floor.
      surfaces.area.terrain.layout ? 0 : surfaces.area.footholds.size,
      Math.floor(tick / (MAX_AGE_SECONDS * metrics.ticksPerSecond)),
    ].join();
    if (signature !== this.#signature) this.#predictions.clear();
    this.#signature = signature;
  }

  predict(dynamics: Dynamics, maneuver: Maneuver, hazards: readonly Box[]): RatedPrediction | undefined {
    const { model, surfaces } = dynamics;
    const key = `${surfaces.area.getStateKey(maneuver.from)} ${surfaces.area.getManeuverKey(maneuver)}`;
    return this.#predictions.getOrInsertComputed(key, () => {
      const prediction = predictManeuver(dynamics, maneuver, hazards);
      if (!prediction || (maneuver.pattern === 'walk' && !prediction.crossesVoid))
        return prediction && { ...prediction, weak: prediction };
      const jump = model.jump && {
        ...model.jump,
        speed: model.jump.speed * WEAK_BODY.jump,
        airSpeed: model.jump.airSpeed * WEAK_BODY.jump,
      };
      const weakModel = { ...model, speed: model.speed * WEAK_BODY.speed, jump };
      return { ...prediction, weak: predictManeuver({ ...dynamics, model: weakModel }, maneuver, hazards) };
    });
  }
}
