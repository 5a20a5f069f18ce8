import { setTimeout as sleep } from 'node:timers/promises';

/** An open page polls at least once a second, so one that is silent for this long was closed. */
const SILENCE_TIMEOUT_MS = 3000;
const RELEASE_TIMEOUT_MS = 10_000;
const CHECK_INTERVAL_MS = 20;

/** Tracks which pages are open, so that a bridge can wait for them before it closes its port. */
export class OpenPages {
  readonly #lastRequestTimes = new Map<string, number>();

  recordRequest(pageId: string): void {
    this.#removeSilentPages();
    this.#lastRequestTimes.set(pageId, performance.now());
  }

  release(pageId: string): void {
    this.#lastRequestTimes.delete(pageId);
  }

  /** Resolves at once if no page is open, and after RELEASE_TIMEOUT_MS at the latest. */
  async waitUntilReleased(): Promise<void> {
    const deadline = performance.now() + RELEASE_TIMEOUT_MS;
    this.#removeSilentPages();
    while (this.#lastRequestTimes.size > 0 && performance.now() < deadline) {
      await sleep(CHECK_INTERVAL_MS);
      this.#removeSilentPages();
    }
  }

  #removeSilentPages(): void {
    for (const [pageId, time] of this.#lastRequestTimes)
      if (performance.now() - time > SILENCE_TIMEOUT_MS) this.release(pageId);
  }
}
