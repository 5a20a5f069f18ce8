// npm run -s bench -- games-learning DIRECTORY [GAME] [SEED_COUNT] [FIRST_SEED]
// The default agent's curve on each public game, beside the same agent with no memory and random inputs.
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseRandomAction } from '../../agent/random-agent.ts';
import { playProject } from '../../runtime/play-project.ts';
import { createPlannerAgent } from '../../starters/planner-agent.ts';
import { listExampleGames } from './games/examples.ts';

const EPISODE_COUNTS = { 'dodge-the-creeps': 20, '2d-platformer': 30, '3d-platformer': 20, jrpg: 10 };
/** A baseline learns nothing, so its episodes are independent samples. */
const BASELINE_EPISODE_COUNT = 2;

export default async function* (directory, onlyName, seedCount = '10', firstSeed = '101') {
  for (const { name, project, gameConfig } of listExampleGames(directory, onlyName)) {
    for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(seedCount); seed++) {
      await using memory = await mkdtempDisposable(join(tmpdir(), 'games-learning-'));
      const baseline = { memory: false, episodes: BASELINE_EPISODE_COUNT };
      const settings = {
        memory: { agent: createPlannerAgent(), memory: memory.path, episodes: EPISODE_COUNTS[name] },
        none: { ...baseline, agent: createPlannerAgent() },
        random: { ...baseline, agent: (turn) => chooseRandomAction(turn, `${seed} ${turn.episode}`) },
      };
      for (const [setting, options] of Object.entries(settings)) {
        const summaries = (await playProject({ project, gameConfig, seed, ...options })).map(
          ({ summary }) => summary,
        );
        const scores = summaries.map(({ score }) => Math.round(10 * score) / 10).join(' ');
        yield { game: name, seed, setting, scores, ticks: summaries.map(({ ticks }) => ticks).join(' ') };
      }
    }
  }
}
