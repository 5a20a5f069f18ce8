import { MAX_WAITING_RECORDS, LimitExceededError } from '../../protocol/limits.ts';
import type { Marker } from '../../protocol/messages.ts';
import type {
  CompletionRecord,
  Decision,
  DecisionRecord,
  EndRecord,
  PlayRecord,
  Trigger,
} from '../../protocol/records.ts';
import type { EpisodeHandler, PlanReply } from './contracts.ts';

/** What the game is sent. With no `action` it goes on as it was; `error` is set if a decision was lost. */
export type GameReply = Pick<Decision, 'action' | 'error' | 'fallback'>;

/** Sends a reply to the game. `call` identifies the action in its completion. */
export type DecisionCallback = (reply: GameReply, call: number) => void;

/**
 * One agent's episode. A game may start it while the previous one is still being stored, so records are
 * buffered until `open` is called.
 */
export class Episode {
  readonly ended: Promise<void>;
  #isDeciding = false;
  #resolveEnded!: () => void;
  #hasEnded = false;
  #handler: EpisodeHandler | undefined;
  #bufferedRecords: PlayRecord[] = [];
  #deferredRequest: (() => void) | undefined;
  #tick = 0;
  #score = 0;
  #lastCall = 0;
  /** An array, because a Map that is emptied each tick creates garbage that only a major GC frees. */
  readonly #pendingCalls: { call: number; tick: number }[] = [];

  /** `queuedCounts` counts the records buffered by all of the agent's unopened episodes. */
  constructor(private readonly queuedCounts = { records: 0 }) {
    this.ended = new Promise((resolve) => (this.#resolveEnded = resolve));
  }

  /** True from `requestDecision` until its callback runs. No other decision may be requested meanwhile. */
  get isDeciding(): boolean {
    return this.#isDeciding;
  }

  open(handler: EpisodeHandler): void {
    this.#handler = handler;
    this.queuedCounts.records -= this.#bufferedRecords.length;
    for (const record of this.#bufferedRecords.splice(0)) handler.record(record);
    if (!this.#hasEnded) this.#deferredRequest?.();
  }

  /** For an episode beyond the agent's limit: discards records and answers pending requests. */
  decline(): void {
    this.open({
      record() {},
      decide: () => ({ error: 'this agent has played all its episodes', queries: [], latency_ms: 0 }),
      startPlan: () => ({}),
      advancePlan: () => undefined,
      getMarkers: () => [],
      finish: () => Promise.resolve(),
    });
  }

  record(record: PlayRecord): void {
    if (record.type === 'tick') {
      this.#tick = record.tick;
      this.#score = record.score;
    }
    if (this.#handler) return this.#handler.record(record);
    if (record.type === 'tick' && this.queuedCounts.records >= MAX_WAITING_RECORDS) {
      throw new LimitExceededError(
        `${MAX_WAITING_RECORDS} records wait for an earlier episode's hooks. Use lockstep, or quicker hooks.`,
      );
    }
    this.queuedCounts.records++;
    this.#bufferedRecords.push(record);
  }

  getMarkers(): Marker[] {
    return this.#handler?.getMarkers() ?? [];
  }

  requestDecision(trigger: Trigger, onDecision: DecisionCallback, tick = this.#tick): void {
    this.#isDeciding = true;
    if (!this.#handler) {
      this.#deferredRequest = () => this.requestDecision(trigger, onDecision, tick);
      return;
    }
    const reply = this.#handler.advancePlan(trigger);
    if (reply) return this.#recordStep(reply, onDecision, tick);
    const decision = this.#handler.decide(trigger);
    if (decision instanceof Promise)
      void decision.then((result) => this.#recordDecision(result, trigger, onDecision, tick));
    else this.#recordDecision(decision, trigger, onDecision, tick);
  }

  #recordDecision(decision: Decision, trigger: Trigger, onDecision: DecisionCallback, tick: number): void {
    // With the real-time clock, a decision can arrive after the end; it is discarded.
    if (this.#hasEnded) return;
    const call = ++this.#lastCall;
    if (decision.action && !decision.is_skill) this.#pendingCalls.push({ call, tick: this.#tick });
    // Mutated in place, because a spread costs ten times as much.
    const record = decision as DecisionRecord;
    record.type = 'decision';
    record.tick = tick;
    record.trigger = trigger;
    record.call = call;
    this.record(record);
    if (!decision.is_skill) return this.#sendReply(onDecision, decision, call);
    this.#recordStep(this.#handler!.startPlan(decision), onDecision, tick, decision.fallback);
  }

  #recordStep(
    { action, drew_on }: PlanReply,
    onDecision: DecisionCallback,
    tick: number,
    fallback?: string,
  ): void {
    const call = ++this.#lastCall;
    if (action) {
      this.#pendingCalls.push({ call, tick: this.#tick });
      this.record({ type: 'step', tick, call, action, drew_on });
    }
    this.#sendReply(onDecision, { action, fallback }, call);
  }

  #sendReply(onDecision: DecisionCallback, reply: GameReply, call: number): void {
    this.#isDeciding = false;
    onDecision(reply, call);
  }

  /** False if no such call is pending. */
  complete(completion: CompletionRecord): boolean {
    const pending = this.#pendingCalls;
    const index = pending.findIndex(({ call }) => call === completion.call);
    if (index < 0) return false;
    if (index === pending.length - 1) pending.pop();
    else pending.splice(index, 1);
    this.record(completion);
    return true;
  }

  end(end: Omit<EndRecord, 'type'>): void {
    if (this.#hasEnded) return;
    for (const { call, tick } of this.#pendingCalls.splice(0)) {
      const duration = this.#tick - tick;
      this.record({ type: 'completion', call, status: 'cancelled', duration, reason: 'the episode ended' });
    }
    this.record({ type: 'end', cause: end.cause, score: end.score, detail: end.detail });
    this.#hasEnded = true;
    this.#resolveEnded();
  }

  interrupt(detail: string): void {
    this.end({ cause: 'interrupted', score: this.#score, detail });
  }
}
