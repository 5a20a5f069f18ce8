// Maps agent ids to directories, which users may also link, copy and rename.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readJson } from '../../common/json-file.ts';
import { shortHash } from '../../common/short-hash.ts';
import { getLogPath, listLoggedEpisodes, readEpisodeLog } from '../log/files.ts';
import { DATABASE_FILE } from './database.ts';

export const DEFAULT_MEMORY_DIR = 'persistent_memory';
const PLAIN_ID = /^[a-z0-9][a-z0-9_-]{0,63}$/;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/;
const HASHED_NAME = /~[0-9a-f]{16}$/;

/** An id that is not plain gets a hash, so that ids stay distinct on every file system. */
export function getCanonicalName(agentId: string): string {
  if (PLAIN_ID.test(agentId) && !RESERVED_ON_WINDOWS.test(agentId)) return agentId;
  const slug = agentId.toLowerCase().replace(/[^a-z0-9_-]+/g, '_');
  return `${slug.slice(0, 40)}~${shortHash(agentId).slice(0, 16)}`;
}

function listNames(memoryDirectory: string): string[] {
  return existsSync(memoryDirectory)
    ? readdirSync(memoryDirectory).filter((name) => !name.startsWith('.'))
    : [];
}

function hasMemory(directory: string): boolean {
  return ['logs', DATABASE_FILE, 'episodes.json'].some((name) => existsSync(join(directory, name)));
}

/** The canonical directory or, failing that, one that a user named `agentId`. Inverts `listAgents`. */
export function getAgentDirectory(memoryDirectory: string, agentId: string): string {
  const canonical = join(memoryDirectory, getCanonicalName(agentId));
  if (existsSync(canonical)) return canonical;
  const name = agentId.replace(/^\.\//, '');
  const isUserNamed = listNames(memoryDirectory).includes(name) && hasMemory(join(memoryDirectory, name));
  return isUserNamed ? join(memoryDirectory, name) : canonical;
}

/** A copied or renamed directory has its name as its id, or `./NAME` if another agent has that id. */
export async function listAgents(memoryDirectory: string): Promise<string[]> {
  const names = new Set(listNames(memoryDirectory));
  const ids: string[] = [];
  for (const name of names) {
    const directory = join(memoryDirectory, name);
    if (!hasMemory(directory)) continue;
    const storedId = HASHED_NAME.test(name) ? await readStoredId(directory) : name;
    if (storedId !== undefined && getCanonicalName(storedId) === name) ids.push(storedId);
    else ids.push(names.has(getCanonicalName(name)) ? `./${name}` : name);
  }
  return ids.sort();
}

async function readStoredId(directory: string): Promise<string | undefined> {
  const header = await readJson(
    join(directory, 'strategies.json'),
    z.object({ agent_id: z.string() }),
    () => {},
  );
  if (header) return header.agent_id;
  const [episode] = await listLoggedEpisodes(directory);
  const [start] = episode === undefined ? [] : await readEpisodeLog(getLogPath(directory, episode));
  return start?.type === 'start' ? start.agent_id : undefined;
}

/** Returns the id that the options select, or throws an error that lists the ids. */
export async function resolveAgentId(options: { memory?: string; agentId?: string }): Promise<string> {
  const { memory = DEFAULT_MEMORY_DIR, agentId } = options;
  const ids = await listAgents(memory);
  const listed = ids.map((id) => JSON.stringify(id)).join(', ');
  if (ids.length === 0)
    throw new Error(`${memory} holds no memory. Play with \`arena run\` first, or pass --memory.`);
  if (agentId === undefined && ids.length > 1) throw new Error(`Choose an agent with --agent-id: ${listed}.`);
  if (agentId !== undefined && !ids.includes(agentId)) {
    throw new Error(`${memory} has no agent "${agentId}". It has: ${listed}.`);
  }
  return agentId ?? ids[0]!;
}
