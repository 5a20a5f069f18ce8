// A Vercel AI SDK agent. `generateText` runs the tool loop: it asks the model, runs the tools that
// the model calls, and asks again, until `stopWhen` says so or the model answers in text.
import { answerText, INSTRUCTIONS, isSettled, withFallback } from 'agent-arena-bridge';
import type { Agent, AgentSetup } from 'agent-arena-bridge';
import { arenaTools, languageModel, turnSettings } from 'agent-arena-bridge/vercel';
import { generateText, type ModelMessage } from 'ai';
import { createPlannerAgent } from './planner-agent.ts';

export const withoutModel = 'a rule-based planner decides';

export async function createAgent({ model: spec }: AgentSetup): Promise<Agent> {
  if (!spec) return createPlannerAgent();
  const model = await languageModel(spec);

  const agent: Agent = async (turn) => {
    // The context holds the goal, what is in view, and a short briefing from memory.
    const messages: ModelMessage[] = [{ role: 'user', content: turn.context }];
    while (!isSettled(turn)) {
      const { text, responseMessages } = await generateText({
        model,
        instructions: INSTRUCTIONS,
        messages,
        // Query tools answer from memory. The first valid action goes to the game.
        tools: arenaTools(turn),
        // `stopWhen`, the deadline and the token count.
        ...turnSettings(turn),
      });
      // Text is no action. It may spell out a tool call; if not, the model is asked for one.
      messages.push(...responseMessages, { role: 'user', content: await answerText(turn, text) });
    }
  };
  // If the model takes no action, the planner does. That is counted and shown as a fallback.
  return withFallback(agent, createPlannerAgent());
}
