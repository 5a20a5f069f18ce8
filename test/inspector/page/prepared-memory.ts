import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { listen } from '../../../bridge/server.ts';
import { getInspectorUrl, Inspector } from '../../../inspector/inspector.ts';
import { getLogPath, writeEpisodeLog } from '../../../memory/log/files.ts';
import { NOTE_LOG_NAME } from '../../../memory/notes/log.ts';
import { reopen } from '../../support/stored.ts';
import { buildEpisodesByAgent, SCOUT_NOTES } from './episodes.ts';

let preparing;
afterAll(async () => {
  const { server, memory } = (await preparing) ?? {};
  await server?.close();
  if (memory) rmSync(memory, { recursive: true });
});

async function prepareMemory() {
  const memory = mkdtempSync(join(tmpdir(), 'arena-test-'));
  for (const [agentId, scripts] of Object.entries(buildEpisodesByAgent())) {
    const directory = join(memory, agentId);
    mkdirSync(join(directory, 'logs'), { recursive: true });
    for (const { records } of scripts) {
      records[0].agent_id = agentId;
      await writeEpisodeLog(getLogPath(directory, records[0].episode), records);
    }
    await reopen(memory, agentId);
  }
  const noteLines = SCOUT_NOTES.map((note) => `${JSON.stringify(note)}\n`);
  writeFileSync(join(memory, 'scout', 'logs', NOTE_LOG_NAME), noteLines.join(''));
  const server = await listen({ config: {} }, {}, new Inspector({ memory }).routes);
  return { memory, server, address: getInspectorUrl(server) };
}

/** A memory directory with several games, and the inspector that serves it. Tests must not change it. */
export function getPreparedMemory() {
  return (preparing ??= prepareMemory());
}
