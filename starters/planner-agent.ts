// The rule-based planner as an agent. It plays when there is no model, and is the fallback when one fails.
import type { Agent } from 'agent-arena-bridge';
import { Planner } from './planner/planner.ts';

export function createPlannerAgent(): Agent {
  // As a fallback it may miss an episode's first turn, so it resets when the episode number changes.
  const plannersByAgent = new Map<string, { episode: number; planner: Planner }>();
  return async (turn) => {
    const { agentId, episode } = turn;
    if (plannersByAgent.get(agentId)?.episode !== episode)
      plannersByAgent.set(agentId, { episode, planner: new Planner() });
    const { planner } = plannersByAgent.get(agentId)!;
    return planner.decide(turn, await planner.recall(turn));
  };
}
