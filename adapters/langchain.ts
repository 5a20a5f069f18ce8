// Middleware for LangChain's prebuilt agent, `createAgent`.
import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import {
  appendImage,
  ensureUniqueId,
  getCallOptions,
  getTurn,
  recordReply,
  runToolCalls,
  turnContext,
} from './langgraph.ts';
import { modelTools, toFunctionTools } from './models/tools.ts';
import { callTool, INSTRUCTIONS, isSettled } from './models/turn.ts';
import { importWithPeers } from './peers.ts';

const { createMiddleware } = await importWithPeers(import('langchain'));

/** Gives the agent the turn's context and tools, and ends its loop at the first valid action or at a limit. */
export function arenaMiddleware() {
  return createMiddleware({
    name: 'ArenaMiddleware',
    contextSchema: turnContext,
    beforeAgent({ messages }, runtime) {
      const { context } = getTurn(runtime);
      const lastMessage = messages.at(-1);
      const hasContext = HumanMessage.isInstance(lastMessage) && lastMessage.text.includes(context);
      return hasContext ? undefined : { messages: [new HumanMessage(context)] };
    },
    beforeModel: {
      canJumpTo: ['end'],
      hook: (_, runtime) => (isSettled(getTurn(runtime)) ? { jumpTo: 'end' } : undefined),
    },
    async wrapModelCall(request, callModel) {
      const turn = getTurn(request.runtime);
      const ownNames = new Set(request.tools.map(({ name }) => name));
      const tools = [
        ...request.tools,
        ...toFunctionTools(modelTools(turn).filter(({ name }) => !ownNames.has(name))),
      ];
      const hasInstructions =
        request.systemMessage.text !== '' || SystemMessage.isInstance(request.messages[0]);
      const systemMessage = hasInstructions ? request.systemMessage : new SystemMessage(INSTRUCTIONS);
      const messages = [...request.messages];
      // The agent would stop at a reply with no parsed tool call, so such replies are handled here.
      for (;;) {
        const modelSettings = { ...getCallOptions(request.model, turn), ...request.modelSettings };
        const reply = await callModel({
          ...request,
          tools,
          systemMessage,
          messages: appendImage(messages, turn),
          modelSettings,
        });
        recordReply(turn, reply);
        if (reply.tool_calls?.length) return ensureUniqueId(reply, messages);
        messages.push(reply, ...(await runToolCalls(turn, reply)));
        if (isSettled(turn)) return new AIMessage(reply.text || '(No reply.)');
      }
    },
    async wrapToolCall(request, callOwnTool) {
      if (request.tool) return callOwnTool(request);
      const { id = '', name, args } = request.toolCall;
      return new ToolMessage({
        tool_call_id: id,
        name,
        content: await callTool(getTurn(request.runtime), name, args),
      });
    },
  });
}
