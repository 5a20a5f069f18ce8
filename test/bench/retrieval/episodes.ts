// The recorded games, as records and as memory directories.
import { readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { AgentMemory } from '../../../memory/agent-memory.ts';
import { getLogPath } from '../../../memory/log/files.ts';
import { encodeRecords } from '../../../memory/log/record-codec.ts';
import { getAgentDirectory } from '../../../memory/store/directories.ts';
import { ExperienceStore } from '../../../rag/store.ts';
import { buildMemorySetup } from '../../../runtime/stored-memory.ts';

export const AGENT = 'forager';

/** The records of each episode. Games joined by "+" are played one after the other. */
export function readGame(name) {
  const episodes = name
    .split('+')
    .flatMap((part) =>
      JSON.parse(String(gunzipSync(readFileSync(join(import.meta.dirname, `games/${part}.json.gz`))))),
    );
  return episodes.map(([start, ...records], index) => [{ ...start, episode: index + 1 }, ...records]);
}

/** Writes the memory that playing `episodes` would have left, and returns its directory. */
export async function storeGame(memoryDirectory, episodes, experience = {}) {
  const directory = getAgentDirectory(memoryDirectory, AGENT);
  await mkdir(join(directory, 'logs'), { recursive: true });
  for (const [start, ...records] of episodes)
    await writeFile(
      getLogPath(directory, start.episode),
      encodeRecords([{ ...start, agent_id: AGENT }, ...records]),
    );
  const setup = buildMemorySetup(AGENT, { memory: memoryDirectory, experience, onWarning: console.error });
  await using memory = await AgentMemory.openToWrite(setup);
  await memory.getProjection(ExperienceStore).waitUntilIndexed();
  return memoryDirectory;
}
