// Long memories for the benchmarks, made quickly from a few real episodes.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readEpisodeLog, writeEpisodeLog } from '../../../memory/log/files.ts';
import { getLogPath } from '../../../memory/log/files.ts';
import { buildMemorySetup } from '../../../runtime/stored-memory.ts';
import { AgentMemory } from '../../../memory/agent-memory.ts';
import { playScenario } from '../../../runtime/play-scenario.ts';
import { createPlannerAgent } from '../../../starters/planner-agent.ts';
import { EpisodeScript, createObject } from '../../support/episodes.ts';

export const AGENT = 'forager';

/** Runs a benchmark in a directory that is deleted afterwards. */
export function withTempDirectory(benchmark) {
  return async function* (...args) {
    const root = await mkdtemp(join(tmpdir(), 'arena-bench-'));
    try {
      yield* benchmark(root, ...args);
    } finally {
      await rm(root, { recursive: true, force: true });
    }
  };
}

/** The logs of ten episodes of foraging by the planner. */
export async function playTenEpisodes(root) {
  const played = await playScenario({
    agent: createPlannerAgent(),
    episodes: 10,
    memory: join(root, 'played'),
  });
  return Promise.all(played.map((episode) => readEpisodeLog(episode.logPath)));
}

/** One scripted walk among 200 objects. */
export function buildLongWalk(ticks) {
  const spread = (index, prime) => ((index * prime) % 97) - 48;
  const objects = Array.from({ length: 200 }, (_, i) =>
    createObject(
      `type ${i % 7}`,
      ['resource', 'hazard', 'obstacle'][i % 3],
      spread(i, 31),
      spread(i * i, 17),
    ),
  );
  const walk = new EpisodeScript(1, objects);
  for (let leg = 1; walk.tick < ticks; leg++) walk.walk(spread(leg, 37), spread(leg * leg, 11));
  return walk.end().records;
}

export function openWriter(memory) {
  return AgentMemory.openToWrite(buildMemorySetup(AGENT, { memory, onWarning: console.error }));
}

/** Stores `count` more episodes, repeating `logs`. `vary` gives the start record's changes by episode. */
export async function storeRepeatedEpisodes(memoryDir, logs, count, vary = (_episode) => ({})) {
  await using memory = await openWriter(memoryDir);
  memory.database.exec('PRAGMA synchronous = OFF');
  for (let index = 0; index < count; index++) {
    const episode = ++memory.lastEpisode;
    const [start, ...records] = logs[index % logs.length];
    await writeEpisodeLog(getLogPath(memory.directory, episode), [
      { ...start, episode, agent_id: AGENT, ...vary(episode) },
      ...records,
    ]);
  }
  await memory.rebuild();
  return memoryDir;
}
