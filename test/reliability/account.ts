import { hash } from 'node:crypto';
import { expect } from 'vitest';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { listLoggedEpisodes, getLogPath } from '../../memory/log/files.ts';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { EpisodeStore } from '../../memory/episodic/store.ts';
import { buildMemorySetup } from '../../runtime/stored-memory.ts';

/** Set by `npm run test:long`. */
export const LONG = Boolean(process.env.ARENA_LONG);

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed) {
  let next = 0;
  return () => hash('sha256', `${seed} ${next++}`, 'buffer').readUInt32BE() / 2 ** 32;
}

/** An agent's stored episodes, oldest first. Checks that the logs and the summaries agree, one for one. */
export async function readStoredEpisodes(memoryDir, agentId) {
  await using memory = await AgentMemory.openToRead(
    buildMemorySetup(agentId, { memory: memoryDir, onWarning: expect.unreachable }),
  );
  const episodes = [];
  for (const summary of memory.getProjection(EpisodeStore).list()) {
    const records = await readEpisodeLog(getLogPath(memory.directory, summary.episode));
    expect(records.at(-1)).toMatchObject({ type: 'end', cause: summary.cause });
    episodes.unshift({ ...summary, agentId: records[0].agent_id, goal: records[0].goal });
  }
  expect(episodes.map(({ episode }) => episode)).toEqual(await listLoggedEpisodes(memory.directory));
  return episodes;
}
