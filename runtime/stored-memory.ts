import type { QueryTool, Turn } from '../agent/contract.ts';
import { createQueryRunner, mergeQueryTools } from '../agent/tool-registry.ts';
import { AgentMemory, type MemorySetup } from '../memory/agent-memory.ts';
import { DEFAULT_MEMORY_DIR, getAgentDirectory, resolveAgentId } from '../memory/store/directories.ts';
import { AgentMemoryView } from '../memory/view.ts';
import type { ExperienceOptions } from '../rag/settings.ts';
import { ExperienceStore, type ExperienceStatus } from '../rag/store.ts';
import { readExperienceOptions } from './experience-options.ts';
import { PROJECTIONS } from './projections.ts';

export interface StoredMemoryOptions {
  memory?: string;
  /** Needed only when the directory holds several agents. */
  agentId?: string;
  /** Your own, offered beside the built-in ones. */
  queryTools?: readonly QueryTool[];
  /** By default, what the ARENA_* variables say. */
  experience?: ExperienceOptions;
  onWarning?: (message: string) => void;
}

export interface StoredMemory extends Pick<Turn, 'agentId' | 'query' | 'queryTools'> {
  experienceStatus(): Promise<ExperienceStatus>;
  /** Closes its database, and its connection to Milvus if it has one. */
  close(): Promise<void>;
}

export function buildMemorySetup(agentId: string, options: StoredMemoryOptions): MemorySetup {
  const { memory = DEFAULT_MEMORY_DIR, experience = readExperienceOptions(), onWarning: warn } = options;
  return {
    directory: getAgentDirectory(memory, agentId),
    agentId,
    projections: PROJECTIONS,
    options: { experience },
    warn,
  };
}

/** The query tools on what an agent has stored, for its latest map. Only `write_note` writes. */
export async function openMemory(options: StoredMemoryOptions = {}): Promise<StoredMemory> {
  const agentId = await resolveAgentId(options);
  const memory = await AgentMemory.openToRead(buildMemorySetup(agentId, options));
  const queryTools = mergeQueryTools(new AgentMemoryView(memory).createTools(), options.queryTools);
  const runner = createQueryRunner(agentId, queryTools);
  return {
    agentId,
    // A result is made of memory's own objects.
    query: async (name, input) => structuredClone(await runner.query(name, input)),
    queryTools,
    experienceStatus: () => memory.getProjection(ExperienceStore).getStatus(),
    close: () => memory.close(),
  };
}

let emptyMemory: AgentMemory | undefined;

/** What an agent reads when memory is off. */
export function getEmptyMemory(): AgentMemory {
  return (emptyMemory ??= AgentMemory.createEmpty(PROJECTIONS));
}
