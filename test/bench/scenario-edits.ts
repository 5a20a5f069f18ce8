// Whether the default agent recovers from an edit of each field of each bundled scenario.
// npm run -s bench -- scenario-edits [PATTERN] [SEEDS] [FIRST_SEED]
import { cp, mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';
import { loadAgent } from '../../dist/cli/agents.js';
import { playScenario } from '../../dist/runtime/play-scenario.js';
import { listBundledScenarios, loadScenario } from '../../scenarios/load.ts';
import { listEdits } from './scenario-edits/edits.ts';

const EPISODES = 3;
const TARGET_RATIO = 0.9;

/** In a team game, the scores are those of the first team, against a second that has no memory. */
async function playScores(scenario, seed, memory) {
  const [own, rival] = scenario.capture?.teams.map(({ name }) => name) ?? [];
  const finished = await playScenario({
    ...(await loadAgent('langgraph', { model: undefined })),
    ...(rival && { teams: { [rival]: { memory: 'none' } } }),
    scenario,
    seed,
    memory,
    episodes: EPISODES,
  });
  return finished.filter(({ agentId }) => !own || agentId === `${own}_1`).map(({ summary }) => summary.score);
}

async function compareMemories(scenario, seed, trainedMemory) {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'arena-bench-'));
  const play = (memory) => playScores(scenario, seed, join(scratch.path, memory));
  await cp(trainedMemory, join(scratch.path, 'old'), { recursive: true });
  return { old: await play('old'), empty: await play('empty') };
}

export default async function* (pattern = '', seedCount = '2', firstSeed = '1001') {
  await using root = await mkdtempDisposable(join(tmpdir(), 'arena-bench-'));
  const seeds = Array.from({ length: Number(seedCount) }, (_, index) => Number(firstSeed) + index);
  for (const name of await listBundledScenarios()) {
    const original = await loadScenario(name);
    const [halved, doubled] = [listEdits(original, [0.5, 2]), listEdits(original, [2, 0.5])];
    const labels = [...doubled.keys()].filter((label) => new RegExp(pattern).test(`${name} ${label}`));
    if (labels.length === 0) continue;
    const getTrainedPath = (seed) => join(root.path, `${name}-${seed}`);
    for (const seed of seeds) await playScores(original, seed, getTrainedPath(seed));
    for (const label of labels) {
      const runs = [];
      for (const seed of seeds) {
        // Odd seeds double a number and even ones halve it, unless the map then cannot be laid out.
        const [edit, opposite] = (seed % 2 ? [doubled, halved] : [halved, doubled]).map((it) =>
          it.get(label),
        );
        const compare = (scenario) => compareMemories(scenario, seed, getTrainedPath(seed));
        runs.push(
          await compare(edit).catch((error) =>
            /no room/.test(error) ? compare(opposite) : Promise.reject(error),
          ),
        );
      }
      const target = mean(runs.map(({ empty }) => empty.at(-1)));
      const curve = runs[0].old.map((_, episode) => round(mean(runs.map(({ old }) => old[episode])), 1));
      yield {
        edit: `${name} ${label}`,
        old_memory: curve.join(', '),
        empty_memory_third: round(target, 1),
        ratio: round(Math.max(...curve) / target),
        recovered: Math.max(...curve) >= TARGET_RATIO * target,
      };
    }
  }
}
