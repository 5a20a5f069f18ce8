import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { getLogPath, writeEpisodeLog } from '../../memory/log/files.ts';
import { buildMemorySetup } from '../../runtime/stored-memory.ts';
import { createTempDir } from './temp.ts';

export const JSON_FILES = ['episodes.json', 'spatial_knowledge.json', 'strategies.json'];

export function readJsonFiles(directory) {
  return JSON_FILES.map((name) => JSON.parse(readFileSync(join(directory, name), 'utf8')));
}

/** The content of every file under `directory`, by relative path. */
export function readAllFiles(directory) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(directory, path), readFileSync(path, 'latin1')]));
}

export function openReader(memory, agentId = 'scout', throughEpisode = Infinity) {
  return AgentMemory.openToRead(buildMemorySetup(agentId, { memory }), throughEpisode);
}

/** Opens an agent's memory to write, which runs recovery, and closes it again. Returns the warnings. */
export async function reopen(memory, agentId = 'scout') {
  const warnings = [];
  const setup = buildMemorySetup(agentId, { memory, onWarning: (warning) => warnings.push(warning) });
  await (await AgentMemory.openToWrite(setup)).close();
  return warnings;
}

/** A memory directory in which the agent "scout" has played these `EpisodeScript`s. */
export async function storeEpisodes(scripts) {
  const memory = createTempDir();
  const directory = join(memory, 'scout');
  mkdirSync(join(directory, 'logs'), { recursive: true });
  for (const { records } of scripts)
    await writeEpisodeLog(getLogPath(directory, records[0].episode), records);
  await reopen(memory);
  return { memory, directory };
}
