import { isDeepStrictEqual } from 'node:util';
import type { Command, CommandReply } from './schemas.ts';
import { selectTrigger, type Action, type Trigger } from '../../protocol/records.ts';
import type { Episode, GameReply } from '../session/episode.ts';
import { IDLE, startAction } from './actions.ts';
import type { ObservationRecorder } from './observation-recorder.ts';
import type { CommandSequence, Outcome } from './navigation.ts';

/** The delay after a lost decision, so that a failing agent is not called on every tick. */
const RETRY_TICKS = 5;

interface RunningAction {
  action: Action;
  call: number;
  startTick: number;
  commands: CommandSequence;
  command: Command;
  /** A late decision's first command waits for the next request. */
  isSent: boolean;
}

/** Produces the command that the game requires on every tick, and calls the agent only on a trigger. */
export class ActionExecutor {
  #running: RunningAction | undefined;
  #trigger: Trigger | undefined;
  #retryTick = 0;
  #isStopped = false;
  /** The `reasoning` sent with an idle command. */
  #idleReason = '';
  /** Resolvers of the requests that are waiting for a decision. */
  readonly #waitingRequests = new Set<() => void>();

  constructor(
    private readonly episode: Episode,
    private readonly recorder: ObservationRecorder,
  ) {}

  /**
   * Returns the command for the latest observation. A decision slower than `timeoutMs` runs on a later tick.
   */
  async getNextCommand(newTrigger: Trigger | undefined, timeoutMs: number): Promise<CommandReply> {
    if (!this.#isStopped) {
      this.#trigger = selectTrigger([this.#trigger, newTrigger]);
      if (!this.episode.isDeciding) this.#processTick();
      if (this.episode.isDeciding) await this.#waitForDecision(timeoutMs);
    }
    if (this.episode.isDeciding && !this.#isStopped) return { ...IDLE, reasoning: 'Still deciding.' };
    const running = this.#running;
    if (!running) return { ...IDLE, reasoning: this.#idleReason };
    running.isSent = true;
    return { ...running.command, reasoning: running.action.reason || running.action.tool };
  }

  /** Stops requesting decisions. */
  stop(reason: string): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    this.#running = undefined;
    this.#idleReason = reason;
    this.#releaseRequests();
  }

  get #tick(): number {
    return this.recorder.observation.tick;
  }

  #processTick(): void {
    if (this.#running?.isSent) this.#advanceAction();
    const isRetryDue = !this.#running && this.#tick >= this.#retryTick;
    const trigger = selectTrigger([this.#trigger, isRetryDue && 'interval']);
    if (!trigger) return;
    this.#trigger = undefined;
    this.episode.requestDecision(trigger, (decision, call) => {
      this.#applyDecision(decision, call);
      this.#releaseRequests();
    });
  }

  #applyDecision({ action, error }: GameReply, call: number): void {
    if (!action) {
      if (error) this.#idleReason = `Decision lost: ${error}`;
      this.#retryTick = this.#tick + RETRY_TICKS;
      return;
    }
    const previous = this.#running;
    this.#completeAction({ status: 'cancelled', reason: 'a new action replaced it' });
    const started = { action, call, startTick: this.#tick };
    // An agent often repeats its current action. A detour in progress must not restart.
    if (previous?.action.tool === action.tool && isDeepStrictEqual(previous.action.params, action.params)) {
      this.#running = { ...previous, ...started };
    } else {
      this.#running = {
        ...started,
        commands: startAction(action, this.recorder),
        command: IDLE,
        isSent: false,
      };
      this.#advanceAction();
    }
  }

  #advanceAction(): void {
    if (!this.#running) return;
    const step = this.#running.commands.next();
    if (!step.done) {
      this.#running.command = step.value;
      this.#running.isSent = false;
      return;
    }
    this.#idleReason = `${this.#running.action.tool}: ${step.value.reason ?? step.value.status}`;
    this.#completeAction(step.value);
    this.#trigger = selectTrigger([this.#trigger, 'completion']);
  }

  #completeAction(outcome: Outcome): void {
    if (!this.#running) return;
    const { call, startTick } = this.#running;
    this.#running = undefined;
    this.episode.complete({ type: 'completion', call, duration: this.#tick - startTick, ...outcome });
  }

  #waitForDecision(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const release = () => {
        clearTimeout(timer);
        this.#waitingRequests.delete(release);
        resolve();
      };
      const timer = setTimeout(release, timeoutMs);
      this.#waitingRequests.add(release);
    });
  }

  #releaseRequests(): void {
    for (const release of this.#waitingRequests) release();
  }
}
