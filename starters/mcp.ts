// An MCP host, like a chat app or an editor configured with `arena mcp`. It reads the tools and the context
// from an MCP server, and passes them to a model.
import { HumanMessage, SystemMessage, type BaseMessage } from '@langchain/core/messages';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { INSTRUCTIONS, isSettled, withFallback, type Agent, type AgentSetup } from 'agent-arena-bridge';
import { askModel, chatModel, runToolCalls } from 'agent-arena-bridge/langgraph';
import { McpBridge } from 'agent-arena-bridge/mcp';
import { createPlannerAgent } from './planner-agent.ts';

async function fetchTools(client: Client) {
  return (await client.listTools()).tools
    .filter(({ name }) => name !== 'observe')
    .map(({ name, description = '', inputSchema }) => ({ name, description, parameters: inputSchema }));
}

/** Server and client share this process. With `arena mcp`, the transport is stdio instead. */
async function connectClient() {
  const bridge = new McpBridge();
  const client = new Client({ name: 'player', version: '1.0.0' });
  const [serverTransport, clientTransport] = InMemoryTransport.createLinkedPair();
  await Promise.all([bridge.createServer().connect(serverTransport), client.connect(clientTransport)]);

  async function call(name: string, input: unknown, signal: AbortSignal): Promise<string> {
    if (typeof input !== 'object') return `Error: The input for ${name} must be a JSON object.`;
    const { content } = await client.callTool({ name, arguments: { ...input } }, { signal });
    return content.map((block) => (block.type === 'text' ? block.text : '(An image.)')).join('\n');
  }

  // The list is fetched once, and again whenever the server says that it has changed.
  let tools: ReturnType<typeof fetchTools> | undefined;
  client.setNotificationHandler('notifications/tools/list_changed', () => (tools = undefined));
  return { bridge, call, listTools: () => (tools ??= fetchTools(client)) };
}

export const withoutModel = 'a rule-based planner decides';

export async function createAgent({ model: spec }: AgentSetup): Promise<Agent> {
  if (!spec) return createPlannerAgent();
  const model = await chatModel(spec);
  const sessions = new Map<string, Awaited<ReturnType<typeof connectClient>>>();

  const agent: Agent = async (turn) => {
    if (!sessions.has(turn.agentId)) sessions.set(turn.agentId, await connectClient());
    const { bridge, call, listTools } = sessions.get(turn.agentId)!;
    // The server now has a turn to offer.
    void bridge.agent(turn);

    // This host observes for the model, and offers it all the other tools.
    const messages: BaseMessage[] = [
      new SystemMessage(INSTRUCTIONS),
      new HumanMessage(await call('observe', {}, turn.signal)),
    ];
    const tools = await listTools();

    while (!isSettled(turn)) {
      const reply = await askModel(model, turn, messages, tools);
      // With the signal, a call of a turn that is over cannot act in the next one.
      const results = await runToolCalls(turn, reply, (name, input) => call(name, input ?? {}, turn.signal));
      messages.push(reply, ...results);
    }
  };
  // If the model takes no action, the planner does. That is counted and shown as a fallback.
  return withFallback(agent, createPlannerAgent());
}
