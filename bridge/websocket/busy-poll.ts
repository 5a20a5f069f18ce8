// Waking a sleeping process takes longer than a fast game needs for its next tick.
const POLL_MS = 1.5;
/** Limits the backoff. On a shared core, polling only delays the game. */
const MAX_SKIP_COUNT = 1024;

/** Busy-polls for POLL_MS after a reply to avoid wake-up latency; backs off exponentially on a miss. */
export class AdaptiveBusyPoll {
  /** Undefined while no message is awaited. */
  #deadline: number | undefined;
  #isPolling = false;
  #remainingSkips = 0;
  #backoff = 1;

  onReplySent(): void {
    if (this.#remainingSkips-- > 0) return;
    this.#deadline = performance.now() + POLL_MS;
    if (!this.#isPolling) this.#poll();
  }

  onMessageReceived(): void {
    if (this.#deadline !== undefined) this.#backoff = Math.ceil(this.#backoff / 2);
    this.#deadline = undefined;
  }

  readonly #poll = (): void => {
    if (this.#deadline !== undefined && performance.now() > this.#deadline) {
      this.#deadline = undefined;
      this.#remainingSkips = this.#backoff = Math.min(2 * this.#backoff, MAX_SKIP_COUNT);
    }
    this.#isPolling = this.#deadline !== undefined;
    if (this.#isPolling) setImmediate(this.#poll);
  };
}
