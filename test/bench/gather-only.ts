// An agent that only calls `gather` for each need: npm run -s bench -- gather-only [SEEDS] [FIRST_SEED]
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { surplus } from 'agent-arena-bridge';
import { playEpisodes } from 'agent-arena-bridge/testing';
import { round } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';
import { countRepeatedDeaths } from './learning/from-logs.ts';

const EPISODES = 5;

function gatherFirstNeed({ observation: { needs, inventory } }) {
  const [type] = Object.keys(surplus(needs, inventory));
  return { tool: 'gather', params: { type, count: needs[type] } };
}

export default async function* (seedCount = '30', firstSeed = '1001') {
  await using root = await mkdtempDisposable(join(tmpdir(), 'arena-bench-'));
  const seeds = Array.from({ length: Number(seedCount) }, (_, index) => Number(firstSeed) + index);
  const getMemoryPath = (seed) => join(root.path, String(seed));
  const runs = [];
  for (const seed of seeds)
    runs.push(await playEpisodes(gatherFirstNeed, { seed, episodes: EPISODES, memory: getMemoryPath(seed) }));
  for (let index = 0; index < EPISODES; index++) {
    const listValues = (field) => runs.map((run) => run[index][field]);
    yield {
      episode: index + 1,
      score: round(mean(listValues('score')), 1),
      decisions: round(mean(listValues('decisions')), 1),
      max_decisions: Math.max(...listValues('decisions')),
      deaths: listValues('cause').filter((cause) => cause === 'death').length,
    };
  }
  const { all, repeated } = await countRepeatedDeaths(
    seeds.map((seed) => join(getMemoryPath(seed), 'forager')),
  );
  yield { episode: 'all', deaths: all, repeated_deaths: repeated };
}
