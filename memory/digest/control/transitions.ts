// Splits an episode into transitions: from this state, that action led there.
import { roundPosition, type Position } from '../../../common/geometry.ts';
import type { Maneuver } from '../../../protocol/maneuver.ts';
import type { Observer } from '../../../protocol/observation.ts';
import type { PlanStep } from '../../../protocol/records.ts';
import type { Screen } from '../../../protocol/senses.ts';
import type { BodyTracker } from './body.ts';
import { getGap } from './boxes.ts';
import { ManeuverProgress } from './maneuver-progress.ts';

/** What a screen with enabled buttons shows. A bar is a fraction of its maximum. */
export interface ScreenState {
  texts: string[];
  buttons: string[];
  bars: [label: string, fraction: number][];
}

export interface State {
  /** In the body frame. Absent with no body. */
  point?: Position;
  screen?: ScreenState;
}

export interface Transition {
  scene: string;
  tick: number;
  from: State;
  /** One of these two is set. */
  maneuver?: Maneuver;
  action?: PlanStep;
  to: State;
  ticks: number;
  reward: number;
  damage: number;
  /** Whether a maneuver touched its `via`. */
  hasTouched?: boolean;
  /** A respawn counts as a loss. */
  ending?: 'win' | 'loss';
}

/** An ending this soon after a button press is that press's result, whatever was done in between. */
const DELAYED_ENDING_SECONDS = 3;
/** Past this many, an episode's plain actions are kept only if they were rewarded or were on a screen. */
const MAX_ROUTINE_TRANSITIONS = 500;

export function getScreenState(screen: Screen | undefined): ScreenState | undefined {
  const buttons = screen?.buttons.filter(({ enabled }) => enabled) ?? [];
  if (!screen || buttons.length === 0) return undefined;
  const checked = buttons.filter((button) => button.checked).map(({ text }) => `${text} is checked`);
  return {
    texts: [...screen.texts.map(({ text }) => text), ...checked],
    buttons: buttons.map(({ text }) => text),
    bars: screen.bars.map(({ name, label, value, max }) => [label ?? name, max ? value / max : 0]),
  };
}

export class TransitionTracker {
  readonly transitions: Transition[] = [];
  /** The maneuver in progress. */
  progress: ManeuverProgress | undefined;
  /** Whether a respawn now would be a loss, and not a door or a teleporter. */
  #hasFallen = false;
  #score = 0;
  #open:
    | (Pick<Transition, 'scene' | 'tick' | 'from' | 'maneuver' | 'action'> & {
        score: number;
        health: number;
      })
    | undefined;

  constructor(
    private readonly observer: Observer,
    private readonly body: BodyTracker,
  ) {}

  get scene(): string {
    return this.observer.senses?.screen?.scene ?? '';
  }

  /** With no `maneuver`, the one in progress was abandoned, and says nothing of its route. */
  startManeuver(maneuver: Maneuver | undefined): void {
    this.#begin(maneuver && { maneuver, from: { point: maneuver.from } });
    this.progress = maneuver && new ManeuverProgress(maneuver, this.body, this.body.point);
  }

  startAction({ tool, params }: PlanStep): void {
    this.#begin({ action: { tool, params }, from: this.#getState() });
  }

  update(elapsedTicks: number): void {
    const { progress, body } = this;
    if (!progress) {
      const { runningAction, senses } = this.observer;
      // A button has had its effect only once the screen has settled.
      if (!runningAction && (!this.#open?.from.screen || senses?.screen?.settled)) this.#close();
      return;
    }
    if (!body.isPresent || this.scene !== this.#open!.scene) return this.#begin(undefined);
    if (body.wasTeleported) return this.#close(this.#hasFallen ? 'loss' : undefined);
    const { via } = progress.maneuver;
    // A reward shows a touch that is too slight to tell from the boxes.
    if (via && this.observer.now.score > this.#score && getGap(body.box, via) <= 0)
      progress.hasTouched = true;
    this.#score = this.observer.now.score;
    progress.update(body, elapsedTicks);
    this.#hasFallen = !body.isGrounded || this.observer.now.health < this.#open!.health;
    if (progress.isOver) this.#close();
  }

  finish(ending: Transition['ending']): void {
    const count = this.transitions.length;
    if (ending || !this.progress) this.#close(ending);
    const oldestTick = this.observer.now.tick - DELAYED_ENDING_SECONDS * this.body.ticksPerSecond;
    const press = this.transitions.findLast(({ from, action }) => from.screen && action);
    if (!ending || !press || press.tick + press.ticks < oldestTick || press === this.transitions[count])
      return;
    if (this.transitions[count]) this.transitions[count].ending = undefined;
    press.ending = ending;
  }

  #begin(start: Pick<Transition, 'from' | 'maneuver' | 'action'> | undefined): void {
    if (!this.progress) this.#close();
    const { tick, score, health } = this.observer.now;
    this.#open = start && { ...start, scene: this.scene, tick, score, health };
    this.progress = undefined;
    this.#score = score;
  }

  #close(ending?: Transition['ending']): void {
    if (!this.#open) return;
    const { score, health, ...start } = this.#open;
    const { now } = this.observer;
    const transition: Transition = {
      ...start,
      to: this.#getState(),
      ticks: now.tick - start.tick,
      reward: now.score - score,
      damage: Math.max(health - now.health, 0),
      hasTouched: this.progress?.hasTouched,
      ending,
    };
    const { maneuver, from, reward } = transition;
    if (maneuver || from.screen || reward || ending || this.transitions.length < MAX_ROUTINE_TRANSITIONS)
      this.transitions.push(transition);
    this.#open = this.progress = undefined;
  }

  #getState(): State {
    const { isPresent, point } = this.body;
    return {
      point: isPresent ? roundPosition(point) : undefined,
      screen: getScreenState(this.observer.senses?.screen),
    };
  }
}
