// A LangGraph agent. Each turn runs this graph once:
//
//   recall ──> decide ──> act ──> end
//                ^─────────┘  until an action has been taken
//
// With --model, an LLM decides. Without, a rule-based planner takes its place in the same graph.
import type { AIMessage } from '@langchain/core/messages';
import { Annotation, END, MessagesAnnotation, Overwrite, START, StateGraph } from '@langchain/langgraph';
import { isSettled, withFallback } from 'agent-arena-bridge';
import type { ActionChoice, Agent, AgentSetup } from 'agent-arena-bridge';
import {
  askModel,
  chatModel,
  chooseOption,
  getTurn,
  graphConfig,
  openingMessages,
  runToolCalls,
  shouldChooseOption,
  turnContext,
  type TurnRuntime,
} from 'agent-arena-bridge/langgraph';
import { createPlannerAgent } from './planner-agent.ts';
import type { Knowledge } from './planner/knowledge.ts';
import { Planner } from './planner/planner.ts';

// The state is what the nodes share. Each returns only the part that it changes. The turn is not
// state: it is in the runtime context, which a checkpointer does not serialize.
const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  knowledge: Annotation<Knowledge>,
  choice: Annotation<ActionChoice | undefined>,
});
type State = typeof State.State;

export const withoutModel = 'a rule-based planner decides';

export async function createAgent({ model: spec }: AgentSetup): Promise<Agent> {
  const model = spec && (await chatModel(spec));
  const planner = new Planner();

  // Recall: query memory before planning. A small model rarely does so unprompted.
  async function recall(_: State, runtime: TurnRuntime) {
    const turn = getTurn(runtime);
    if (!model) return { knowledge: await planner.recall(turn) };
    const notes: string[] = [];
    if (turn.trigger === 'start' || turn.trigger === 'event') {
      const { answer, evidence } = await turn.query('ask_experience', {
        question: 'What hurt or killed me?',
      });
      if (evidence.length > 0) notes.push(`Experience: ${answer}`);
    }
    // Each turn is a new conversation, even if a checkpointer has kept the previous one.
    return { messages: new Overwrite(openingMessages(turn, notes)) };
  }

  // Decide: a model replies with tool calls, or if very small picks an option; the planner names an action.
  async function decide({ messages, knowledge }: State, runtime: TurnRuntime) {
    const turn = getTurn(runtime);
    if (model && shouldChooseOption(model, turn)) return { choice: await chooseOption(model, turn) };
    if (model) return { messages: [await askModel(model, turn, messages)] };
    return { choice: await planner.decide(turn, knowledge) };
  }

  // Act: query tools run locally. The first valid action goes to the game.
  async function act({ messages, choice }: State, runtime: TurnRuntime) {
    const turn = getTurn(runtime);
    if (!choice) return { messages: await runToolCalls(turn, messages.at(-1) as AIMessage) };
    turn.act(choice);
    return {};
  }

  // Loop until there is an action or the turn's reply limit is reached.
  const selectNextNode = (_: State, runtime: TurnRuntime) => (isSettled(getTurn(runtime)) ? END : 'decide');

  const graph = new StateGraph(State, turnContext)
    .addNode('recall', recall)
    .addNode('decide', decide)
    .addNode('act', act)
    .addEdge(START, 'recall')
    .addEdge('recall', 'decide')
    .addEdge('decide', 'act')
    .addConditionalEdges('act', selectNextNode, ['decide', END])
    .compile();

  const agent: Agent = async (turn) => {
    // `askModel` applies the turn's limits itself. Remove the option if a node calls a model directly.
    await graph.invoke({}, graphConfig(turn, { watchModels: false }));
  };
  // If the model takes no action, the planner does. That is counted and shown as a fallback.
  return model ? withFallback(agent, createPlannerAgent()) : agent;
}
