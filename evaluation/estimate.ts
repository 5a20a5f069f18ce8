import { modelTools, toFunctionTools } from '../adapters/models/tools.ts';
import { INSTRUCTIONS } from '../adapters/models/turn.ts';
import { DEFAULT_CONTEXT_TOKENS } from '../agent/context/lines.ts';
import type { Agent } from '../agent/contract.ts';
import { mean, sum } from '../common/lists.ts';
import { estimateTokens } from '../common/tokens.ts';
import type { Job } from './jobs.ts';
import { playAnyGame } from './play.ts';

/** A game without a time limit may never end for the pilot agent. */
const MAX_PILOT_DECISIONS = 300;
const JSON_CHARS_PER_TOKEN = 4;

export interface CostEstimate {
  decisionCount: number;
  /** For one model call in each decision. */
  inputTokens: number;
  /** Whether the pilot episode was stopped early, which makes these lower bounds. */
  isLowerBound: boolean;
}

/** Extrapolates from one episode by `pilotAgent`, which must not call a model. */
export async function estimateCost(
  jobs: readonly Job[],
  pilotAgent: Agent,
  options: { signal: AbortSignal; excludedPaths: readonly string[] },
): Promise<CostEstimate> {
  const promptSizes: number[] = [];
  const limitReached = new AbortController();
  await playAnyGame({
    ...options,
    ...jobs[0]!.game,
    seed: jobs[0]!.seed,
    memory: false,
    signal: AbortSignal.any([options.signal, limitReached.signal]),
    onArena() {},
    agent(turn) {
      const toolTokens = JSON.stringify(toFunctionTools(modelTools(turn))).length / JSON_CHARS_PER_TOKEN;
      // The pilot has no memory, which fills the context in later episodes.
      const contextTokens =
        (estimateTokens(turn.context) + (jobs[0]!.contextTokens ?? DEFAULT_CONTEXT_TOKENS)) / 2;
      const promptSize = toolTokens + estimateTokens(INSTRUCTIONS) + contextTokens;
      if (promptSizes.push(promptSize) >= MAX_PILOT_DECISIONS) limitReached.abort();
      return pilotAgent(turn);
    },
  });
  const decisionCount = promptSizes.length * sum(jobs.map(({ episodes }) => episodes));
  return {
    decisionCount,
    inputTokens: decisionCount && decisionCount * mean(promptSizes),
    isLowerBound: limitReached.signal.aborted,
  };
}
