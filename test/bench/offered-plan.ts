// An agent that always takes the first of its options: npm run -s bench -- offered-plan [SEEDS] [FIRST_SEED]
import { playEpisodes } from 'agent-arena-bridge/testing';
import { round } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';

const EPISODES = 3;
const TARGET_SCORE = 90;

const takeFirstOption = (turn) => turn.options[0];

export default async function* (seedCount = '100', firstSeed = '1001') {
  const runs = [];
  for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(seedCount); seed++)
    runs.push((await playEpisodes(takeFirstOption, { seed, episodes: EPISODES })).map(({ score }) => score));
  for (let episode = 1; episode <= EPISODES; episode++) {
    yield {
      episode,
      score: round(mean(runs.map((scores) => scores[episode - 1])), 1),
      seeds_at_target: runs.filter((scores) => Math.max(...scores.slice(0, episode)) >= TARGET_SCORE).length,
    };
  }
}
