// `arena eval` one job at a time, and with a job for each core.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import { withTempDirectory } from './memory/histories.ts';
import { timeCommand } from './timing/command.ts';

const SEEDS = 4;
const SETTINGS = ['none', 'full'];
const EPISODES = 5;

/** Of the whole machine, so nothing else may run meanwhile. */
function getCoreTimes() {
  const times = cpus().map((cpu) => cpu.times);
  return { idle: sum(times.map(({ idle }) => idle)), all: sum(times.flatMap(Object.values)) };
}

export default withTempDirectory(async function* (root) {
  const evaluate = (...args) => timeCommand('eval', '--out', join(root, 'out'), '--fresh', ...args);
  // The first run may have to import the project.
  await evaluate('--seeds', 1, '--settings', 'none', '--episodes', 1);
  for (const jobs of [1, availableParallelism()]) {
    const before = getCoreTimes();
    const seconds = await evaluate(
      '--seeds',
      SEEDS,
      '--settings',
      SETTINGS.join(),
      '--episodes',
      EPISODES,
      '--jobs',
      jobs,
    );
    const after = getCoreTimes();
    yield {
      jobs,
      episodes_per_minute: Math.round((60 * SEEDS * SETTINGS.length * EPISODES) / seconds),
      cores_busy: round(1 - (after.idle - before.idle) / (after.all - before.all)),
    };
  }
});
