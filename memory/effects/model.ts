// The conclusions that the stored samples support.
import { mean, rankBy } from '../../common/lists.ts';
import { splitTouches, type EffectKnowledge, type Touch, type TypeKnowledge } from './knowledge.ts';

/** Speeds are in units per tick, and accelerations in units per tick squared. */
export interface InputModel {
  /** Unit vectors, with -z along the camera if there is one. */
  moves: { input: string; x: number; z: number; speed: number }[];
  speed: number;
  /** A released body travels on for this many ticks' worth of its velocity. */
  lag: number;
  airLag: number;
  jump: { input: string; speed: number; airSpeed: number } | undefined;
  gravity: { rising: number; falling: number };
  /** The inputs that were tried, and did nothing to the body. */
  idleInputs: string[];
}

export type ContactEffect =
  'harms' | 'rewards' | 'is_picked_up' | 'wins' | 'opens_menu' | 'nothing' | 'unknown';

/** The fraction of touches that must show an effect. Avoiding harm wrongly costs less than the reverse. */
const MIN_SHARE = { harm: 0.25, other: 0.4 };
/** A type's effect is judged by this many of its latest touches. */
const JUDGED_TOUCHES = 12;
const SAME_DIRECTION_COSINE = 0.9;
const FREE_RUN_FRACTION = 0.97;

/** Fewer samples of steering in the air may all be of a press that changed nothing. */
const MIN_STEERING_SAMPLES = 4;

/** Rounds towards the higher value. */
function getQuantile(values: readonly number[], fraction: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * fraction)];
}

export function getMedian(values: readonly number[]): number | undefined {
  return getQuantile(values, 0.5);
}

export function buildInputModel({ inputs, motion }: Pick<EffectKnowledge, 'inputs' | 'motion'>): InputModel {
  const jumps = inputs.map(({ input, launches, airLaunches }) => ({
    input,
    speed: getMedian(launches) ?? 0,
    airSpeed: getMedian(airLaunches) ?? 0,
  }));
  const [jump] = rankBy(
    jumps.filter(({ speed }) => speed > 0),
    ({ speed }) => speed,
  );
  const runningSpeed = getQuantile(motion.running, 0.75) ?? 0;
  const moves = inputs.flatMap(({ input, moves: presses, runs }) => {
    // A slower run was sliding along a wall, which turned it.
    const samples = [
      ...presses,
      ...runs.filter(({ x, z }) => Math.hypot(x, z) >= FREE_RUN_FRACTION * runningSpeed),
    ];
    const getAgreeing = (a: { x: number; z: number }) =>
      samples.filter(
        (b) => a.x * b.x + a.z * b.z > SAME_DIRECTION_COSINE * Math.hypot(a.x, a.z) * Math.hypot(b.x, b.z),
      );
    const [agreeing] = rankBy(samples.map(getAgreeing), ({ length }) => length);
    if (!agreeing || input === jump?.input) return [];
    const [x, z] = [getMedian(agreeing.map((it) => it.x))!, getMedian(agreeing.map((it) => it.z))!];
    const length = Math.hypot(x, z);
    return {
      input,
      x: x / length,
      z: z / length,
      speed: getMedian(agreeing.map((it) => Math.hypot(it.x, it.z)))!,
    };
  });
  const isActive = (input: string) => input === jump?.input || moves.some((move) => move.input === input);
  const [rising, falling] = [getMedian(motion.rising), getMedian(motion.falling)];
  const speed = Math.max(getMedian(moves.map((move) => move.speed)) ?? 0, runningSpeed);
  // A body that had not reached its full speed takes longer to stop from that.
  const lags = inputs.flatMap((it) => (it.input === jump?.input ? [] : it.lags));
  const lag = getMedian(lags.map((sample) => sample.ticks * Math.max(speed / sample.speed, 1))) ?? 0;
  const steering =
    motion.steering.length >= MIN_STEERING_SAMPLES ? getQuantile(motion.steering, 0.75)! : Infinity;
  return {
    moves,
    speed,
    lag,
    airLag: Math.max(lag, speed / (2 * steering)),
    jump: rising === undefined ? undefined : jump,
    gravity: { rising: rising ?? falling ?? 0, falling: falling ?? rising ?? 0 },
    idleInputs: inputs.filter(({ input, tries }) => tries > 0 && !isActive(input)).map(({ input }) => input),
  };
}

export function isHarmful({ results }: Touch): boolean {
  return results.includes('death') || results.includes('damage');
}

export function vanishesWhenTaken({ touches }: TypeKnowledge): boolean {
  const count = touches.filter(({ results }) => results.includes('pickup')).length;
  return count >= MIN_SHARE.other * touches.length;
}

function getShare(touches: readonly Touch[], test: (touch: Touch) => boolean): number {
  return mean(touches.map((touch) => Number(test(touch))));
}

/** What landing on an object of a harmful type does. */
export function getLandingEffect({ touches }: TypeKnowledge): 'rewards' | 'harms' | 'nothing' | 'unknown' {
  const [above] = splitTouches(touches, JUDGED_TOUCHES);
  // One harmful landing may have been a near miss from the side.
  if (above.length <= 1 && above.every(isHarmful)) return 'unknown';
  if (getShare(above, ({ reward }) => reward > 0) >= MIN_SHARE.other) return 'rewards';
  return above.some(isHarmful) ? 'harms' : 'nothing';
}

export function getContactEffect(knowledge: TypeKnowledge | undefined): ContactEffect {
  const touches = knowledge?.touches.slice(-JUDGED_TOUCHES) ?? [];
  if (touches.length === 0) return 'unknown';
  const groups = splitTouches(knowledge!.touches, JUDGED_TOUCHES);
  if (groups.some((group) => getShare(group, isHarmful) >= MIN_SHARE.harm)) return 'harms';
  if (getShare(touches, ({ reward }) => reward > 0) >= MIN_SHARE.other) return 'rewards';
  if (getShare(touches, ({ results }) => results.includes('pickup')) >= MIN_SHARE.other)
    return 'is_picked_up';
  if (touches.some(({ results }) => results.includes('win'))) return 'wins';
  return touches.some(({ results }) => results.includes('menu')) ? 'opens_menu' : 'nothing';
}
