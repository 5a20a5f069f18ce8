// Presses each input alone, so that memory can measure what it does.
import type { ControlDigest } from '../../memory/digest/control/control.ts';
import type { EffectKnowledge } from '../../memory/effects/knowledge.ts';
import type { InputModel } from '../../memory/effects/model.ts';
import type { InputStep } from '../../protocol/inputs.ts';

/** Long enough to reach full speed in most games, and short enough to stay on a small platform. */
const HOLD_SECONDS = 0.17;
const SETTLE_SECONDS = 0.05;
/** An input that does nothing may have been blocked by a wall, so it is tried once in each of this many episodes. */
const MAX_TRIES = 3;
/** While no input has moved the body, as in a countdown, all are tried again after this long. */
const RETRY_SECONDS = 2;
/** A body that never comes to rest cannot be probed. */
const MAX_WAIT_SECONDS = 3;

export interface Probe {
  step: InputStep;
  reason: string;
}

/** The next input action of probing; undefined once there is nothing to learn by it. */
export function findProbe(
  inputs: readonly string[],
  { body, inputs: sampler }: ControlDigest,
  knowledge: EffectKnowledge,
  model: InputModel,
  tick: number,
): Probe | undefined {
  const toTicks = (seconds: number) => Math.max(Math.round(seconds * body.ticksPerSecond), 1);
  const getSamples = (input: string) => knowledge.inputs.find((it) => it.input === input);
  const isDue = (input: string) => {
    const lastTick = sampler.lastTryTicks.get(input);
    if (input === model.jump?.input || model.moves.some((move) => move.input === input)) return false;
    if (model.moves.length === 0) return lastTick === undefined || tick - lastTick > toTicks(RETRY_SECONDS);
    const wasTriedWhileFrozen = lastTick !== undefined && lastTick < (sampler.unfreezeTick ?? 0);
    return (lastTick === undefined && (getSamples(input)?.tries ?? 0) < MAX_TRIES) || wasTriedWhileFrozen;
  };
  const { measuredInput } = sampler;
  const isMeasuring =
    measuredInput !== undefined && !model.moves.some((move) => move.input === measuredInput);
  const jumpInput = model.jump?.input;
  if (jumpInput && !sampler.airTries.has(jumpInput) && getSamples(jumpInput)!.airLaunches.length === 0) {
    const reason = `Trying ${jumpInput} in the air.`;
    if (body.isAtRest && !isMeasuring)
      return {
        step: { hold: [jumpInput], ticks: Math.ceil(model.jump!.speed / model.gravity.rising) },
        reason,
      };
    if (!body.isGrounded && body.velocity.y <= 0)
      return { step: { hold: [jumpInput], tap: [jumpInput], ticks: toTicks(HOLD_SECONDS) }, reason };
  }
  const input = inputs.find(isDue);
  const lastTryTick = Math.max(sampler.firstTick ?? tick, ...sampler.lastTryTicks.values());
  const isSettling = isMeasuring || (input !== undefined && !body.isAtRest);
  if (
    isSettling &&
    (tick - lastTryTick < toTicks(MAX_WAIT_SECONDS) || (model.moves.length === 0 && !body.isGrounded))
  )
    return { step: { ticks: toTicks(SETTLE_SECONDS) }, reason: 'Waiting for the body to stop.' };
  if (input === undefined || !body.isAtRest) return undefined;
  return { step: { hold: [input], ticks: toTicks(HOLD_SECONDS) }, reason: `Trying ${input}.` };
}
