// Chooses the controls that avoid or catch moving objects, by predicting each short plan.
import { distance, groundDistance, lerp, type Bounds, type Position } from '../../common/geometry.ts';
import type { BodyState } from '../../memory/digest/control/body.ts';
import { extrapolate, getBodyBox, getSeparation } from '../../memory/digest/control/boxes.ts';
import type { ManeuverProgress } from '../../memory/digest/control/maneuver-progress.ts';
import type { Box } from '../../protocol/maneuver.ts';
import { copyBodyState, stepBody, type Controls, type Dynamics } from './motion.ts';
import { MAX_DROP } from './prediction.ts';
import { getControls } from './steering.ts';

export interface Mover extends Box {
  velocity: Position;
}

export interface Threat extends Mover {
  /** Landing on it pays, or may. */
  isPreyFromAbove: boolean;
  /** The greatest separation at which its type has done harm. */
  harmSeparation: number;
}

export interface EvasionSetting {
  threats: readonly Threat[];
  /** Where threats have appeared, and the distance from there at which a new one cannot be evaded. */
  spawns: readonly { point: Position; range: number }[];
  bounds: Bounds | undefined;
  /** Where the body would rather go. */
  goal?: Position;
  /** Any one of these is to be touched. */
  prey?: readonly Mover[];
}

const HORIZON_SECONDS = 1;
const WARNING_SECONDS = 0.6;
const WARNING_MARGIN = 1.25;
/** A plan holds one heading for one of these times, then another, and then stands still. */
const FIRST_LEG_SECONDS = [0.05, 0.15, 0.35];
const SECOND_LEG_SECONDS = 0.3;
/** Costs for each step. Later steps count less, since there is time to choose again. */
const COST = {
  hit: 100,
  proximity: 4,
  spawn: 40,
  offCenter: 1,
  goal: 0.15,
  move: 0.02,
  uncaught: 2,
  preyDistance: 0.3,
};
/** The separation at which prey counts as caught, with a margin for error. */
const CATCH_SEPARATION = 0.7;
const PROXIMITY_FALLOFF = 6;
const DISCOUNT_PER_SECOND = 0.1;

type PlannedBody = BodyState & { hasCaught: boolean };

/** Whether the feet of `box` are on the top of `target`, and well within it. */
function isAbove(box: Box, target: Box): boolean {
  const level = { center: { ...target.center, y: box.center.y }, half: target.half };
  return (
    box.center.y - box.half.y <= target.center.y + 1.5 * target.half.y &&
    getSeparation(box, level) < CATCH_SEPARATION
  );
}

function getMargin(box: Box, { center, half, velocity, harmSeparation }: Threat, ticks: number): number {
  return getSeparation(box, { center: extrapolate(center, velocity, ticks), half }) / harmSeparation;
}

/** Whether carrying on with `progress` would soon bring the body near a threat. */
export function isThreatened(
  dynamics: Dynamics,
  state: BodyState,
  progress: ManeuverProgress,
  threats: readonly Threat[],
): boolean {
  const { metrics, stepTicks } = dynamics;
  const body = copyBodyState(state);
  const future = progress.clone();
  for (
    let ticks = stepTicks;
    threats.length > 0 && ticks <= WARNING_SECONDS * metrics.ticksPerSecond;
    ticks += stepTicks
  ) {
    stepBody(dynamics, body, future.isOver ? {} : getControls(dynamics, future, body));
    if (!future.isOver) future.update(copyBodyState(body), stepTicks);
    const box = getBodyBox(body.point, metrics.half);
    if (threats.some((threat) => getMargin(box, threat, ticks) < WARNING_MARGIN)) return true;
  }
  return false;
}

export function chooseEvasion(dynamics: Dynamics, state: BodyState, setting: EvasionSetting): Controls {
  const { model, metrics, headings, surfaces, stepTicks } = dynamics;
  const { half, cellSize, ticksPerSecond } = metrics;
  const toSteps = (seconds: number) => Math.max(Math.round((seconds * ticksPerSecond) / stepTicks), 1);
  const stepCount = toSteps(HORIZON_SECONDS);
  const getPlaceCost = createPlaceCost(setting, cellSize);
  const predict = <T extends Mover>(movers: readonly T[]) =>
    Array.from({ length: stepCount }, (_, step) =>
      movers.map((it) => ({ ...it, center: extrapolate(it.center, it.velocity, (step + 1) * stepTicks) })),
    );
  const { threats, prey = [], goal } = setting;
  const threatsByStep = predict(threats);
  const preyByStep = predict([...prey, ...threats.filter(({ isPreyFromAbove }) => isPreyFromAbove && !goal)]);
  const discounts = threatsByStep.map(
    (_, step) => DISCOUNT_PER_SECOND ** ((step * stepTicks) / ticksPerSecond),
  );
  /** Advances `body` from step `from` to step `to`. It stops early once it costs `limit`, or has caught something. */
  const simulate = (body: PlannedBody, controls: Controls, from: number, to: number, limit: number) => {
    let total = 0;
    for (let step = from; step < to && total < limit && !body.hasCaught; step++) {
      stepBody(dynamics, body, step === from ? controls : { heading: controls.heading });
      const box = getBodyBox(body.point, half);
      let cost = getPlaceCost(body.point) + (controls.heading ? COST.move : 0);
      for (const threat of threatsByStep[step]!) {
        const separation = getSeparation(box, threat);
        const margin = separation / threat.harmSeparation - 1;
        if (threat.isPreyFromAbove && !body.isGrounded && body.point.y > threat.center.y)
          body.hasCaught ||= body.velocity.y < 0 && isAbove(box, threat);
        else if (margin < 2)
          cost += (margin < 0 ? COST.hit : 0) + COST.proximity * Math.exp(-PROXIMITY_FALLOFF * margin);
      }
      let preyDistance = Infinity;
      for (const [index, target] of preyByStep[step]!.entries()) {
        body.hasCaught ||= index < prey.length && getSeparation(box, target) < CATCH_SEPARATION;
        // Each axis counts by itself, so that a body confined to a line still lines up with distant prey.
        preyDistance = Math.min(
          preyDistance,
          Math.abs(target.center.x - box.center.x) + Math.abs(target.center.z - box.center.z),
        );
      }
      if (preyDistance < Infinity) cost += COST.uncaught + (COST.preyDistance * preyDistance) / cellSize;
      total += cost * discounts[step]!;
    }
    return total;
  };
  const walks: Controls[] = [{}, ...headings.map((heading) => ({ heading }))];
  const canJump = metrics.hasGravity && model.jump;
  const options = canJump ? [...walks, ...walks.map((it): Controls => ({ ...it, jump: 'press' }))] : walks;
  let best = { controls: walks[0]!, cost: Infinity };
  for (const first of options) {
    for (const turn of FIRST_LEG_SECONDS.map(toSteps)) {
      const turning = { ...copyBodyState(state), hasCaught: false };
      const firstCost = simulate(turning, first, 0, turn, best.cost) + (first.jump ? COST.proximity : 0);
      for (const second of walks) {
        const body = { ...copyBodyState(turning), hasCaught: turning.hasCaught };
        const stop = Math.min(turn + toSteps(SECOND_LEG_SECONDS), stepCount);
        let cost = firstCost + simulate(body, second, turn, stop, best.cost - firstCost);
        cost += simulate(body, {}, stop, stepCount, best.cost - cost);
        const { x, y, z } = body.point;
        if (!body.isGrounded && surfaces.findFloor(x, z, y, y - MAX_DROP * cellSize) === undefined)
          cost += COST.hit;
        if (cost < best.cost) best = { controls: first, cost };
      }
    }
  }
  const isRising = !state.isGrounded && state.velocity.y > 0;
  return { heading: best.controls.heading, jump: best.controls.jump ?? (isRising ? 'hold' : undefined) };
}

/** The cost of standing at a point, whatever is in view. It is computed once for each quarter cell. */
function createPlaceCost(
  { spawns, bounds, goal }: EvasionSetting,
  cellSize: number,
): (point: Position) => number {
  const middle = bounds && lerp(bounds.min, bounds.max, 0.5);
  const costs = new Map<number, number>();
  const computeCost = (point: Position) => {
    let exposure = 0;
    for (const spawn of spawns) exposure += Math.exp(-((distance(point, spawn.point) / spawn.range) ** 4));
    const offCenter = middle ? (groundDistance(point, middle) / groundDistance(bounds.min, middle)) ** 2 : 0;
    return (COST.spawn * exposure) / (spawns.length || 1) + COST.offCenter * offCenter;
  };
  return (point) => {
    const key =
      Math.round((4 * point.x) / cellSize) * 2 ** 20 + Math.round((4 * (point.z + point.y)) / cellSize);
    const attraction = goal ? (COST.goal * groundDistance(point, goal)) / cellSize : 0;
    return attraction + costs.getOrInsertComputed(key, () => computeCost(point));
  };
}
