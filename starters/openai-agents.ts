// An OpenAI Agents SDK agent. In this SDK you describe an Agent, and a runner loops between its model
// and its tools.
import { Agent as SdkAgent } from '@openai/agents';
import { INSTRUCTIONS, withFallback, type Agent, type AgentSetup, type Turn } from 'agent-arena-bridge';
import { agentModel, playTurn } from 'agent-arena-bridge/openai-agents';
import { createPlannerAgent } from './planner-agent.ts';

/** True uploads each turn, prompts and results included, to OpenAI's trace viewer. */
const TRACING = false;

export const withoutModel = 'a rule-based planner decides';

export async function createAgent({ model: spec }: AgentSetup): Promise<Agent> {
  if (!spec) return createPlannerAgent();

  const player = new SdkAgent<Turn>({
    name: 'Player',
    model: await agentModel(spec),
    // Keep the instructions the same in every turn, so that the provider can cache them.
    instructions: INSTRUCTIONS,
    // Add your own tools and guardrails here. `playTurn` adds the query tools and the game's actions.
    tools: [],
  });

  // The run starts from `turn.context` and stops at the first valid action.
  const agent: Agent = (turn) => playTurn(player, turn, { tracing: TRACING });
  // If the model takes no action, the planner does. That is counted and shown as a fallback.
  return withFallback(agent, createPlannerAgent());
}
