import { getErrorMessage } from '../../common/errors.ts';

export interface ServiceStatus {
  name: string;
  ok: boolean;
  problem?: string;
}

/** Follows whether one service works, and tells of each new outage once. */
export class ServiceHealth {
  /** How many calls are in flight. */
  pendingCallCount = 0;
  #problem: string | undefined;

  constructor(
    readonly name: string,
    private readonly warn: (message: string) => void,
  ) {}

  /** `hasTimedOut` says that a call in flight has taken too long. */
  getStatus(hasTimedOut: boolean): ServiceStatus {
    const problem = hasTimedOut && this.pendingCallCount > 0 ? this.timeoutMessage : this.#problem;
    return { name: this.name, ok: problem === undefined, ...(problem && { problem }) };
  }

  get timeoutMessage(): string {
    return `${this.name} is unavailable: it did not answer in time. Check its address, and that it runs.`;
  }

  async track<T>(work: () => Promise<T>): Promise<T> {
    this.pendingCallCount++;
    try {
      const result = await work();
      this.#problem = undefined;
      return result;
    } catch (cause) {
      const problem = `${this.name} is unavailable: ${getErrorMessage(cause)}`;
      if (this.#problem === undefined)
        this.warn(`${problem} Questions are answered by keywords until it is back.`);
      this.#problem = problem;
      throw new Error(problem, { cause });
    } finally {
      this.pendingCallCount--;
    }
  }
}
