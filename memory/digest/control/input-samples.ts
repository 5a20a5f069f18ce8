// Measures what inputs do, from the input actions of any agent.
import { groundDistance, ORIGIN, type Position } from '../../../common/geometry.ts';
import type { InputStep } from '../../../protocol/inputs.ts';
import type { Observer } from '../../../protocol/observation.ts';
import type { BodyTracker } from './body.ts';
import { extrapolate, scalePosition } from './boxes.ts';

export type GroundVector = Pick<Position, 'x' | 'z'>;

/** Each list is oldest first. Speeds are in units per tick. */
export interface InputSamples {
  /** How often it was pressed alone, with the body at rest. */
  tries: number;
  /** Velocities on the ground, with -z along the camera if there is one: of a press from rest, and of a long hold. */
  moves: GroundVector[];
  runs: GroundVector[];
  /** For how many ticks' worth of `speed` it coasted after a release. */
  lags: { ticks: number; speed: number }[];
  /** The upward speed after a press on the ground; 0 if none. */
  launches: number[];
  /** The same after the first press in the air. */
  airLaunches: number[];
}

export interface MotionSamples {
  /** Downward accelerations. */
  rising: number[];
  falling: number[];
  /** Speeds on the ground after a run-up. */
  running: number[];
  /** Horizontal accelerations just after a press in the air. */
  steering: number[];
}

interface Phase {
  inputs: readonly string[];
  endTick: number;
}

/** A press shows in the position within this many ticks. */
const MAX_RESPONSE_TICKS = 3;
/** An input that is held alone for this long has brought the body to its full speed. */
const FULL_SPEED_SECONDS = 0.5;
const MAX_COAST_SECONDS = 1;
/** A shorter press is mostly lag. */
const MIN_TRIAL_SECONDS = 0.12;
/** In cells. */
const MIN_DISPLACEMENT = 0.1;
/** In cells a second squared: less is rounding error. */
const MIN_STEERING = 1;
export const MAX_MOTION_SAMPLES = 200;
const NO_INPUTS: readonly string[] = [];

export function createInputSamples(): InputSamples {
  return { tries: 0, moves: [], runs: [], lags: [], launches: [], airLaunches: [] };
}

/** Turns a vector on the ground from the world's axes to the camera's. */
export function toCameraFrame({ x, z }: Position, camera: Position | undefined): GroundVector {
  return camera ? { x: z * camera.x - x * camera.z, z: -(x * camera.x + z * camera.z) } : { x, z };
}

export class InputSampler {
  readonly samples = new Map<string, InputSamples>();
  readonly motion: MotionSamples = { rising: [], falling: [], running: [], steering: [] };
  /** By input: the tick of its latest press alone at rest, and of its latest in the air. */
  readonly lastTryTicks = new Map<string, number>();
  readonly airTries = new Set<string>();
  /** The buttons that were on the screen while an input moved the body, so they are no menu. */
  readonly overlayButtons = new Set<string>();
  /** Rises with each sample. */
  version = 0;
  /** The first tick with a body. */
  firstTick: number | undefined;
  /** When an input moved the body that had not at an earlier try, as at the end of a countdown. */
  unfreezeTick: number | undefined;
  /** Those that did nothing before any had moved the body. */
  readonly #frozenInputs = new Set<string>();
  #phases: Phase[] = [];
  #held = NO_INPUTS;
  #heldSince = 0;
  #press: { input: string; tick: number; isInAir: boolean; speed: number } | undefined;
  /** An input that was pressed alone with the body at rest, until the body is at rest again. */
  #trial:
    { input: string; tick: number; travel: Position; release?: { tick: number; length: number } } | undefined;
  /** When some input was last not held, or the body not on the ground. */
  #runStartTick = 0;
  /** The latest press in the air, and the greatest horizontal acceleration since. */
  #airPress: { tick: number; acceleration: number } | undefined;

  constructor(
    private readonly observer: Observer,
    private readonly body: BodyTracker,
  ) {}

  /** The input that was pressed alone, until its effect has ended. */
  get measuredInput(): string | undefined {
    return this.#trial?.input;
  }

  /** Call it with the steps of each game action; one that is no input action has none. */
  startAction(steps: readonly InputStep[]): void {
    let { tick } = this.observer.now;
    let previous = this.#held;
    this.#phases = [];
    const addPhase = (inputs: readonly string[], tickCount: number) => {
      if (tickCount > 0) this.#phases.push({ inputs, endTick: (tick += tickCount) });
    };
    for (const { hold = [], tap = [], ticks = 1 } of steps) {
      const released = previous.filter((input) => !tap.includes(input));
      if (released.length < previous.length) addPhase(released, 1);
      if (tap.length > 0) addPhase([...new Set([...hold, ...tap])], 1);
      addPhase(hold, ticks - Math.sign(tap.length));
      previous = this.#phases.at(-1)?.inputs ?? previous;
    }
    this.#setHeld(this.#phases[0]?.inputs ?? NO_INPUTS);
  }

  update(): void {
    const { tick } = this.observer.now;
    const { body } = this;
    if (!body.isPresent || body.wasTeleported) this.#press = this.#trial = undefined;
    if (body.isPresent) this.firstTick ??= tick;
    this.#sampleLaunch(tick);
    this.#sampleTrial(tick);
    this.#sampleFullSpeed(tick);
    this.#sampleMotion(tick);
    // The inputs of an action that has ended are released only if no other follows in the same tick.
    while (this.#phases.length > 0 && this.#phases[0]!.endTick + Number(this.#phases.length === 1) <= tick)
      this.#phases.shift();
    this.#setHeld(this.#phases[0]?.inputs ?? NO_INPUTS);
  }

  #getSamples(input: string): InputSamples {
    this.version++;
    return this.samples.getOrInsertComputed(input, createInputSamples);
  }

  #setHeld(inputs: readonly string[]): void {
    const previous = this.#held;
    const pressed = inputs.filter((input) => !previous.includes(input));
    if (pressed.length === 0 && inputs.length === previous.length) return;
    const { tick } = this.observer.now;
    const { isGrounded, isAtRest, isPresent, hasGravity, airJumpCount } = this.body;
    this.#held = inputs;
    this.#heldSince = tick;
    const [input] = pressed;
    if (input === undefined) {
      if (this.#trial) this.#trial.release = { tick, length: groundDistance(this.#trial.travel, ORIGIN) };
      return;
    }
    this.#press = this.#trial = undefined;
    if (!isGrounded) this.#airPress ??= { tick, acceleration: 0 };
    if (pressed.length > 1 || !isPresent) return;
    if (hasGravity && airJumpCount === 0) this.#press = { input, tick, isInAir: !isGrounded, speed: 0 };
    if (!isGrounded) this.airTries.add(input);
    if (inputs.length > 1 || !isAtRest) return;
    this.#trial = { input, tick, travel: ORIGIN };
    this.#getSamples(input).tries++;
    this.lastTryTicks.set(input, tick);
  }

  #sampleLaunch(tick: number): void {
    const press = this.#press;
    if (!press) return;
    if (this.body.hasLaunched) press.speed = this.body.velocity.y;
    else if (tick < press.tick + MAX_RESPONSE_TICKS) return;
    this.#press = undefined;
    this.#getSamples(press.input)[press.isInAir ? 'airLaunches' : 'launches'].push(press.speed);
  }

  /** Under a linear lag, the distance until rest is the full speed times the ticks held. */
  #sampleTrial(tick: number): void {
    const { body } = this;
    const trial = this.#trial;
    if (!trial) return;
    // Summed tick by tick, since a camera that follows the body turns meanwhile.
    trial.travel = extrapolate(trial.travel, { ...this.#getGroundVelocity(), y: 0 }, 1);
    const { input, tick: pressTick, travel, release } = trial;
    const coastTicks = tick - (release?.tick ?? tick);
    if (
      coastTicks < MAX_RESPONSE_TICKS ||
      (!body.isAtRest && coastTicks < MAX_COAST_SECONDS * body.ticksPerSecond)
    )
      return;
    this.#trial = undefined;
    const length = groundDistance(travel, ORIGIN);
    const heldTicks = release!.tick - pressTick;
    if (heldTicks < MIN_TRIAL_SECONDS * body.ticksPerSecond) return;
    if (length < MIN_DISPLACEMENT * body.cellSize) {
      if (this.samples.values().every(({ moves }) => moves.length === 0)) this.#frozenInputs.add(input);
      return;
    }
    if (this.#frozenInputs.delete(input)) this.unfreezeTick ??= pressTick;
    this.#addMove('moves', input, scalePosition(travel, 1 / heldTicks));
    const lagTicks = Math.max(1 - release!.length / length, 0) * heldTicks;
    this.#getSamples(input).lags.push({ ticks: lagTicks, speed: length / heldTicks });
  }

  #sampleFullSpeed(tick: number): void {
    const { velocity, isGrounded, isPresent, ticksPerSecond, cellSize } = this.body;
    const runTicks = Math.round(FULL_SPEED_SECONDS * ticksPerSecond);
    const speed = groundDistance(velocity, ORIGIN);
    if (!isPresent || !isGrounded || this.#held.length === 0 || speed * ticksPerSecond < cellSize / 2) {
      this.#runStartTick = tick;
      return;
    }
    if (tick - this.#runStartTick === runTicks) this.#addMotionSample('running', speed);
    if (tick - this.#heldSince === runTicks && this.#held.length === 1)
      this.#addMove('runs', this.#held[0]!, this.#getGroundVelocity());
  }

  #sampleMotion(tick: number): void {
    const { isGrounded, acceleration, velocity, ticksPerSecond, cellSize } = this.body;
    if (isGrounded) {
      this.#airPress = undefined;
      return;
    }
    if (acceleration.y < 0) this.#addMotionSample(velocity.y > 0 ? 'rising' : 'falling', -acceleration.y);
    const press = this.#airPress;
    if (!press) return;
    press.acceleration = Math.max(press.acceleration, groundDistance(acceleration, ORIGIN));
    if (tick < press.tick + MAX_RESPONSE_TICKS) return;
    this.#airPress = undefined;
    if (press.acceleration * ticksPerSecond ** 2 > MIN_STEERING * cellSize)
      this.#addMotionSample('steering', press.acceleration);
  }

  #addMotionSample(kind: keyof MotionSamples, value: number): void {
    if (this.motion[kind].length < MAX_MOTION_SAMPLES) this.motion[kind].push(value);
  }

  #getGroundVelocity(): GroundVector {
    return toCameraFrame(this.body.velocity, this.observer.senses?.body?.camera_direction);
  }

  #addMove(kind: 'moves' | 'runs', input: string, { x, z }: GroundVector): void {
    this.#getSamples(input)[kind].push({ x, z });
    for (const { text } of this.observer.senses?.screen?.buttons ?? []) this.overlayButtons.add(text);
  }
}
