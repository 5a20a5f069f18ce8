import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { ModelSpec } from '../adapters/models/spec.ts';
import { importWithPeers } from '../adapters/peers.ts';
import { isRecord } from '../agent/coerce.ts';
import type { Agent } from '../agent/contract.ts';
import { getErrorMessage } from '../common/errors.ts';
import type { ArenaOptions } from '../runtime/options.ts';
import { registerModuleHooks } from './module-hooks.ts';

/** The location of an agent's module. */
export interface AgentSource {
  /** As given to `--agent`. */
  name: string;
  /** Absolute. */
  path: string;
  /** A bundled module needs no compilation and has no module-level state. */
  isBundled: boolean;
}

export interface AgentSetup {
  /** The value of `--model`, if one was given. */
  model: ModelSpec | undefined;
  /** Present under `arena eval`. `directory` starts empty, and is the working directory. */
  job?: { directory: string; seed: number; setting: string; world: string };
}

/** The exports of an agent file: the agent as its default export, or `createAgent`. */
export interface AgentModule extends Pick<ArenaOptions, 'hooks' | 'queryTools'> {
  default?: Agent;
  /** Describes what decides when no model is given. Printed at the start of a run. */
  withoutModel?: string;
  createAgent?(setup: AgentSetup): Agent | Promise<Agent>;
}

export type LoadedAgent = Pick<AgentModule, 'hooks' | 'queryTools' | 'withoutModel'> & { agent: Agent };

export async function importAgentModule({ name, path, isBundled }: AgentSource): Promise<AgentModule> {
  const importModule = () => importWithPeers<AgentModule>(import(pathToFileURL(path).href));
  if (isBundled) return importModule();
  // Windows PowerShell's `>` writes UTF-16, which Node reports as a syntax error.
  if (readFileSync(path).subarray(0, 4).includes(0))
    throw new Error(`${name} is not UTF-8 text. Save it as UTF-8.`);
  await registerModuleHooks();
  try {
    const module = await importModule();
    // A CommonJS module's exports are its default export.
    return isRecord(module.default) ? { ...module, ...(module.default as AgentModule) } : module;
  } catch (cause) {
    throw new Error(`Cannot load the agent ${name}: ${getErrorMessage(cause)}`, { cause });
  }
}

/** Creates the module's agent and validates its other exports. */
export async function instantiateAgent(
  module: AgentModule,
  setup: AgentSetup,
  name = 'The module',
): Promise<LoadedAgent> {
  if (setup.model && !module.createAgent) {
    throw new Error(`${name} cannot use --model. Export createAgent({ model }) from it, or omit the option.`);
  }
  const agent = module.createAgent ? await module.createAgent(setup) : module.default;
  if (typeof agent !== 'function') {
    throw new Error(`${name} exports no agent. Add \`export default (turn) => ({ tool, params })\`.`);
  }
  validateExtensions(module, name);
  const { hooks, queryTools, withoutModel } = module;
  return { agent, hooks, queryTools, withoutModel };
}

/** Called at load time, because hooks and tools first run after model calls have been paid for. */
export function validateExtensions({ hooks, queryTools }: AgentModule, name: string): void {
  if (!isRunnableList(hooks)) {
    throw new Error(
      `${name} exports invalid hooks. Write \`export const hooks = [{ name, run(episode) {} }]\`.`,
    );
  }
  if (!isRunnableList(queryTools)) {
    throw new Error(
      `${name} exports invalid queryTools. Write \`export const queryTools = [defineQueryTool({ … })]\`.`,
    );
  }
}

function isRunnableList(list: unknown = []): boolean {
  return (
    Array.isArray(list) &&
    list.every((item: { run?: unknown } | undefined) => typeof item?.run === 'function')
  );
}
