// How much memory is worth in foraging: npm run -s bench -- learning [SEEDS] [FIRST_SEED]
// Results go to eval_results/learning, and an interrupted run resumes from there.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { TokenBudget } from '../../agent/usage.ts';
import { resolveAgent } from '../../dist/cli/agents.js';
import { round } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';
import { evaluate } from '../../evaluation/evaluate.ts';
import { CHANGE_EPISODE, SETTINGS } from '../../evaluation/jobs.ts';
import { createLocalRunner } from '../../evaluation/local-runner.ts';
import { plotCurves } from '../../evaluation/plot.ts';
import { loadScenario } from '../../scenarios/load.ts';
import {
  computeCalibrationError,
  getConfirmedFraction,
  listPlaceChecks,
  countRepeatedDeaths,
} from './learning/from-logs.ts';
import { renameEntities, addPlantedHabits } from './learning/scenarios.ts';

const OUT = join('eval_results', 'learning');

export default async function* (seedCount = '30', firstSeed = '1001') {
  const seeds = Array.from({ length: Number(seedCount) }, (_, index) => Number(firstSeed) + index);
  const foraging = await loadScenario('foraging');
  async function sweep(name, scenario, settings, world, episodes) {
    const [out, memory] = [join(OUT, name), join(OUT, name, 'memory')];
    const runner = createLocalRunner(availableParallelism(), {
      resolveModule: resolveAgent,
      budget: new TokenBudget(),
      outputDirectory: resolve(out),
      keepMemory: true,
    });
    const { curves, runs } = await evaluate({
      agents: ['langgraph'],
      game: { scenario },
      settings,
      worlds: [world],
      seeds,
      episodes,
      outputDirectory: out,
      runner,
    });
    const getRuns = (setting) => runs.filter((run) => run.setting === setting);
    return {
      curves,
      score: (setting, episode) => curves.find((curve) => curve.setting === setting).scores[episode - 1].mean,
      scores: (setting) => getRuns(setting).map((run) => run.episodes.map(({ score }) => score)),
      directories: getRuns('full').map(({ key }) => join(memory, key, 'forager')),
    };
  }
  const row = (measure, value, target) => ({ measure, value: round(value, 3), target });

  const stable = await sweep('stable', foraging, SETTINGS, 'stable', 5);
  const gain = (setting, episode) => stable.score(setting, episode) - stable.score('none', episode);
  yield row(
    'room to learn, mean of episodes 1-5',
    mean([1, 2, 3, 4, 5].map((episode) => gain('all-knowing', episode))),
    '>= 30',
  );
  yield row('share of the gap closed, episode 3', gain('full', 3) / gain('all-knowing', 3), '>= 0.75');
  yield row('share of the gap closed, episode 5', gain('full', 5) / gain('all-knowing', 5), '>= 0.9');
  yield row(
    'gain over the better text memory, episode 5',
    gain('full', 5) / Math.max(gain('summaries', 5), gain('retrieval', 5)),
    'none',
  );

  const changed = await sweep('changed', foraging, ['full'], 'changed', 8);
  yield row(
    'changed world: episode 8 over episode 5',
    changed.score('full', 8) / changed.score('full', 5),
    '>= 0.9',
  );
  const deaths = await countRepeatedDeaths([...stable.directories, ...changed.directories]);
  yield row(`deaths at a hazard that had killed before, of ${deaths.all}`, deaths.repeated, '0');
  yield row(
    'calibration error, stable world',
    computeCalibrationError(await listPlaceChecks(stable.directories)),
    '<= 0.1',
  );
  const checks = await listPlaceChecks(changed.directories);
  const errorIn = (isCounted) => computeCalibrationError(checks.filter(({ episode }) => isCounted(episode)));
  yield row('calibration error, changed world: all episodes', computeCalibrationError(checks), '<= 0.1');
  yield row(
    'the same, in the episode of the change',
    errorIn((episode) => episode === CHANGE_EPISODE),
    'none',
  );
  yield row(
    'the same, in all the others',
    errorIn((episode) => episode !== CHANGE_EPISODE),
    '<= 0.1',
  );
  yield row(
    'the same, after the change',
    errorIn((episode) => episode > CHANGE_EPISODE),
    '<= 0.1',
  );

  const fresh = await sweep('new', foraging, ['none', 'full'], 'new', 5);
  const differences = fresh
    .scores('full')
    .map((scores, seed) => mean(scores) - mean(fresh.scores('none')[seed]));
  yield row('new map each episode: full minus none', mean(differences), '>= 0');
  writeFileSync(join(OUT, 'curves.svg'), plotCurves([...stable.curves, ...changed.curves, ...fresh.curves]));

  const alias = await sweep('renamed', renameEntities(foraging), ['full'], 'stable', 5);
  const original = stable.scores('full').flat();
  yield row(
    'renamed: episodes whose score differs',
    alias
      .scores('full')
      .flat()
      .filter((score, index) => score !== original[index]).length,
    '0',
  );

  const planted = await sweep('planted', addPlantedHabits(foraging), ['full'], 'stable', 20);
  yield row(
    'useful habit confirmed in 20 episodes',
    await getConfirmedFraction(planted.directories, 'boots', (points) => points > 0),
    '>= 0.9',
  );
  yield row(
    'useless habit confirmed, either way',
    await getConfirmedFraction(planted.directories, 'charm', () => true),
    '<= 0.05',
  );
}
