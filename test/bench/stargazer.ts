// The default agent's mean score and ticks in each of five episodes of the example, over 20 seeds.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import { loadAgent } from '../../cli/agents.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { playProject } from '../../runtime/play-project.ts';

const SEEDS = 20;
const project = join(PACKAGE_ROOT, 'examples', 'stargazer');

async function play(seed) {
  const memory = await mkdtemp(join(tmpdir(), 'arena-bench-'));
  const { agent } = await loadAgent('langgraph', { model: undefined });
  const finished = await playProject({ project, agent, seed, memory, episodes: 5 });
  await rm(memory, { recursive: true });
  return finished.map(({ summary }) => summary);
}

export default async function* () {
  const runs = [];
  for (let seed = 1; seed <= SEEDS; seed++) runs.push(await play(seed));
  for (const index of runs[0].keys()) {
    const mean = (field) => round(sum(runs.map((run) => run[index][field])) / SEEDS, 1);
    yield {
      episode: index + 1,
      score: mean('score'),
      ticks: mean('ticks'),
      won: runs.filter((run) => run[index].outcome === 'success').length,
      better_than_first: runs.filter((run) => run[index].score > run[0].score).length,
    };
  }
}
