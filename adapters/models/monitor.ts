import { BUDGET_EXHAUSTED, processBudget } from '../../agent/usage.ts';
import type { Decision } from '../../protocol/records.ts';
import { AGENT_FAILED } from './turn.ts';

const MAX_CONSECUTIVE_FAILURES = 5;

interface AgentStatus {
  consecutiveFailures: number;
  hasReportedCalls?: boolean;
}

/**
 * Stops a run when its token budget is exhausted or its model is unavailable. A failure is a decision
 * whose requests failed or timed out; a reply with an invalid action is not one.
 */
export class ModelMonitor {
  failureCount = 0;
  lastError: string | undefined;
  readonly #statuses = new Map<string, AgentStatus>();
  readonly #controller = new AbortController();
  /** Its reason is the error to report. */
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(private readonly hasModel: boolean) {}

  /** Called after the decision is logged, so that the stored episode includes its tokens. */
  recordDecision(agentId: string, { action, error, fallback, model_calls: callCount }: Decision): void {
    this.checkBudget();
    const status = this.#statuses.getOrInsertComputed(agentId, () => ({ consecutiveFailures: 0 }));
    const usesModel = this.hasModel || status.hasReportedCalls;
    if (String(fallback).startsWith(AGENT_FAILED) || (usesModel && !action && !callCount)) {
      this.failureCount++;
      status.consecutiveFailures++;
      this.lastError = fallback ?? error;
    } else if (callCount || !status.hasReportedCalls) {
      // A decision that an agent makes without its model does not show that the model has recovered.
      status.consecutiveFailures = 0;
    }
    status.hasReportedCalls ||= Boolean(callCount);
    if (status.consecutiveFailures >= MAX_CONSECUTIVE_FAILURES) this.#controller.abort(this.#createError());
  }

  checkBudget(): void {
    if (processBudget.isExhausted) this.#controller.abort(new Error(BUDGET_EXHAUSTED));
  }

  /** For the end of a run: throws if the model failed and did not reply again. */
  assertModelRecovered(): void {
    if (this.#statuses.values().some(({ consecutiveFailures }) => consecutiveFailures > 0))
      throw this.#createError();
  }

  #createError(): Error {
    return new Error(`The model is unavailable. Its last error: ${this.lastError}`);
  }
}
