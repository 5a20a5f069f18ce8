// A Claude Agent SDK agent. This SDK owns the whole loop: each turn is one `query()`, configured by options.
// Tools come from an in-process MCP server, and hooks can intercept each call.
import type { Options } from '@anthropic-ai/claude-agent-sdk';
import { INSTRUCTIONS, withFallback, type Agent, type AgentSetup } from 'agent-arena-bridge';
import { claudeOptions, playTurn } from 'agent-arena-bridge/claude';
import { createPlannerAgent } from './planner-agent.ts';

export const withoutModel = 'a rule-based planner decides';

export async function createAgent({ model: spec }: AgentSetup): Promise<Agent> {
  if (!spec) return createPlannerAgent();

  const options: Options = {
    // The model and its key, with the SDK's own file, shell and web tools switched off.
    ...(await claudeOptions(spec)),
    systemPrompt: INSTRUCTIONS,
    // Add your own hooks here. A PreToolUse hook could deny a walk into a known danger; the model
    // knows the tools as mcp__arena__NAME.
    hooks: {},
  };

  // The query starts from `turn.context`, and a hook ends it at the first valid action.
  const agent: Agent = (turn) => playTurn(turn, options);
  // If the model takes no action, the planner does. That is counted and shown as a fallback.
  return withFallback(agent, createPlannerAgent());
}
