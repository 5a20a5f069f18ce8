// Each framework used as its own manual shows, with no bridge: the same prompt, tools and model.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import * as claude from '@anthropic-ai/claude-agent-sdk';
import { tool as langchainTool } from '@langchain/core/tools';
import { END, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode } from '@langchain/langgraph/prebuilt';
import { ChatOllama } from '@langchain/ollama';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { McpServer } from '@modelcontextprotocol/server';
import * as openai from '@openai/agents';
import { INSTRUCTIONS } from 'agent-arena-bridge';
import { claudeOptions } from 'agent-arena-bridge/claude';
import { generateText, hasToolCall } from 'ai';

export const ACTION = 'idle';
const run = async () => '{"recipes":[]}';
const asContent = (text) => ({ content: [{ type: 'text', text }] });
const runAsMcp = async () => asContent(await run());
const buildMessages = (prompt) => [
  { role: 'system', content: INSTRUCTIONS },
  { role: 'user', content: prompt },
];

/** Each builds all that it can once, and returns a function that plays one turn from a prompt. */
export const BARE = {
  async langgraph(spec, specs) {
    const tools = specs.map((fields) => langchainTool(run, fields));
    const model = new ChatOllama({ model: spec.name, baseUrl: process.env.OLLAMA_HOST }).bindTools(tools);
    const graph = new StateGraph(MessagesAnnotation)
      .addNode('model', async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addNode('tools', new ToolNode(tools))
      .addEdge(START, 'model')
      .addEdge('model', 'tools')
      .addConditionalEdges('tools', ({ messages }) => (messages.at(-1).name === ACTION ? END : 'model'))
      .compile();
    return (prompt) => graph.invoke({ messages: buildMessages(prompt) });
  },

  async vercel(spec, specs) {
    const model = createOpenAICompatible({ name: 'openai', baseURL: process.env.OPENAI_BASE_URL })(spec.name);
    const tools = Object.fromEntries(
      specs.map(({ name, description, schema }) => [
        name,
        { description, inputSchema: schema, execute: run },
      ]),
    );
    return (prompt) =>
      generateText({ model, instructions: INSTRUCTIONS, prompt, tools, stopWhen: hasToolCall(ACTION) });
  },

  async 'openai-agents'(spec, specs) {
    const agent = new openai.Agent({
      name: 'Player',
      model: await new openai.OpenAIProvider({ useResponses: false }).getModel(spec.name),
      instructions: INSTRUCTIONS,
      tools: specs.map(({ name, description, schema }) =>
        openai.tool({
          name,
          description,
          parameters: { ...schema.toJSONSchema() },
          strict: false,
          execute: run,
        }),
      ),
      toolUseBehavior: { stopAtToolNames: [ACTION] },
    });
    const runner = new openai.Runner({ tracingDisabled: true });
    return (prompt) => runner.run(agent, prompt);
  },

  async claude(spec, specs) {
    const tools = specs.map(({ name, description, schema }) =>
      claude.tool(name, description, schema.shape, runAsMcp),
    );
    const stop = { matcher: `mcp__arena__${ACTION}`, hooks: [async () => ({ continue: false })] };
    const options = {
      ...(await claudeOptions(spec)),
      systemPrompt: INSTRUCTIONS,
      allowedTools: ['mcp__arena'],
      hooks: { PostToolUse: [stop] },
    };
    return async (prompt) => {
      const mcpServers = { arena: claude.createSdkMcpServer({ name: 'arena', tools }) };
      for await (const { type } of claude.query({ prompt, options: { ...options, mcpServers } })) {
        if (type === 'result') return;
      }
    };
  },

  async mcp(spec, specs) {
    let context;
    const server = new McpServer({ name: 'bare', version: '1' });
    server.registerTool('observe', {}, async () => asContent(context));
    for (const { name, description, schema } of specs)
      server.registerTool(name, { description, inputSchema: schema }, runAsMcp);
    const client = new Client({ name: 'bare', version: '1' });
    const [serverTransport, clientTransport] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(serverTransport), client.connect(clientTransport)]);
    const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
    const model = new ChatOllama({ model: spec.name, baseUrl: process.env.OLLAMA_HOST }).bindTools(
      (await client.listTools()).tools.slice(1).map(({ name, description, inputSchema: parameters }) => ({
        type: 'function',
        function: { name, description, parameters },
      })),
    );
    return async (prompt) => {
      context = prompt;
      const messages = buildMessages(await call('observe', {}));
      for (let name; name !== ACTION;) {
        const reply = await model.invoke(messages);
        const [{ id, args, ...called }] = reply.tool_calls;
        name = called.name;
        messages.push(reply, { role: 'tool', tool_call_id: id, content: await call(name, args) });
      }
    };
  },
};
