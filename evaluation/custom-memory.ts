import type { Turn } from '../agent/contract.ts';
import { importAgentModule, validateExtensions } from '../loader/load-agent.ts';
import type { AgentModule, AgentSource, LoadedAgent } from '../loader/load-agent.ts';

/** The exports of a custom memory's file. */
interface MemoryModule extends Pick<AgentModule, 'hooks' | 'queryTools'> {
  /** Called before each decision. Its lines are added to the context. */
  briefing?(turn: Turn): readonly string[] | Promise<readonly string[]>;
}

/** Gives an agent a custom memory's briefing, query tools and hooks. */
export async function attachMemory(
  loaded: LoadedAgent,
  source: AgentSource,
  onError: (error: unknown) => void,
): Promise<LoadedAgent> {
  const memory: MemoryModule = await importAgentModule(source);
  validateExtensions(memory, source.name);
  if (typeof memory.briefing !== 'function' && (memory.briefing !== undefined || !memory.queryTools)) {
    throw new Error(`${source.name} is not a memory. Export a briefing(turn) function, queryTools or both.`);
  }
  return {
    async agent(turn) {
      try {
        turn.addBriefing((await memory.briefing?.(turn)) ?? []);
      } catch (error) {
        onError(error);
      }
      return loaded.agent(turn);
    },
    hooks: [...(memory.hooks ?? []), ...(loaded.hooks ?? [])],
    queryTools: [...(loaded.queryTools ?? []), ...(memory.queryTools ?? [])],
  };
}
