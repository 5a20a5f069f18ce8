// Accounting of model calls and tokens, for each turn and for the whole process.
import { plural } from '../common/lists.ts';

export interface Usage {
  model_calls: number;
  input_tokens: number;
  output_tokens: number;
}

/** Who observed a model call: the agent or its adapter, a framework's callback, or the HTTP client. */
export type UsageSource = 'agent' | 'callback' | 'http';

export const NO_USAGE: Readonly<Usage> = { model_calls: 0, input_tokens: 0, output_tokens: 0 };

function combineUsage(a: Usage, b: Usage, combine: (a: number, b: number) => number): Usage {
  return {
    model_calls: combine(a.model_calls, b.model_calls),
    input_tokens: combine(a.input_tokens, b.input_tokens),
    output_tokens: combine(a.output_tokens, b.output_tokens),
  };
}

export const addUsage = (a: Usage, b: Usage) => combineUsage(a, b, (x, y) => x + y);
export const subtractUsage = (a: Usage, b: Usage) => combineUsage(a, b, (x, y) => x - y);

/** Reads the usage fields of an episode's summary, which omits them if no model was called. */
export function getUsage({ model_calls = 0, input_tokens = 0, output_tokens = 0 }: Partial<Usage>): Usage {
  return { model_calls, input_tokens, output_tokens };
}

export function formatUsage({
  model_calls: calls,
  input_tokens: input,
  output_tokens: output,
}: Usage): string {
  return `${plural(calls, 'model call')}, ${input.toLocaleString('en')} input and ${output.toLocaleString('en')} output tokens`;
}

export const BUDGET_EXHAUSTED = 'The token budget is exhausted.';

export class TokenBudget {
  usage: Usage = NO_USAGE;

  /** `limit` is in input plus output tokens. */
  constructor(public limit = Infinity) {}

  get remainingTokens(): number {
    return this.limit - this.usage.input_tokens - this.usage.output_tokens;
  }

  get isExhausted(): boolean {
    return this.remainingTokens <= 0;
  }

  assertRemaining(): void {
    if (this.isExhausted) throw new Error(BUDGET_EXHAUSTED);
  }

  add(usage: Usage): void {
    this.usage = addUsage(this.usage, usage);
  }
}

/** Covers every model call of this process, including those of hooks and of unfinished turns. */
export const processBudget = new TokenBudget();

/** One turn's usage. Several sources may observe the same call, so their maximum is used, not their sum. */
export class TurnUsage {
  total: Usage = NO_USAGE;
  readonly #bySource: Partial<Record<UsageSource, Usage>> = {};

  add(source: UsageSource, usage: Usage): void {
    const sourceTotal = (this.#bySource[source] = addUsage(this.#bySource[source] ?? NO_USAGE, usage));
    const total = combineUsage(this.total, sourceTotal, Math.max);
    processBudget.add(subtractUsage(total, this.total));
    this.total = total;
  }
}
