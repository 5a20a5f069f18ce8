// Resolves the value of --agent. No other module knows the starters.
import { statSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { importAgentModule, instantiateAgent } from '../loader/load-agent.ts';
import type { AgentModule, AgentSetup, AgentSource, LoadedAgent } from '../loader/load-agent.ts';

export const STARTER_NAMES = ['simple', 'langgraph', 'claude', 'openai-agents', 'vercel', 'mcp'];

export function resolveAgent(name: string): AgentSource {
  if (STARTER_NAMES.includes(name)) {
    const path = resolve(import.meta.dirname, '../starters', name + extname(import.meta.filename));
    return { name, path, isBundled: true };
  }
  if (!statSync(name, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`There is no agent "${name}". Use a file path, or one of: ${STARTER_NAMES.join(', ')}.`);
  }
  return { name, path: resolve(name), isBundled: false };
}

export async function importAgent(nameOrPath: string): Promise<AgentModule> {
  return importAgentModule(resolveAgent(nameOrPath));
}

export async function loadAgent(nameOrPath: string, setup: AgentSetup): Promise<LoadedAgent> {
  return instantiateAgent(await importAgent(nameOrPath), setup, nameOrPath);
}
