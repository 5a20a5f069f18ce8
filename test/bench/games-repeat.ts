// npm run -s bench -- games-repeat DIRECTORY [GAME]
// Whether whole episodes of random play repeat from their seed, with an instant agent and a slow one.
import { setTimeout as sleep } from 'node:timers/promises';
import { chooseRandomAction } from '../../agent/random-agent.ts';
import { findFirstDifference } from '../../evaluation/check-game.ts';
import { playProject } from '../../runtime/play-project.ts';
import { listExampleGames } from './games/examples.ts';

const SEEDS = [1, 2];
const EPISODES = 2;
/** Most slow decisions take a few frames of wall time, and every 50th takes this long. */
const LONG_DELAY_MS = 1200;

async function playSeed(game, seed, isSlow) {
  const log = [];
  let decisionCount = 0;
  const agent = (turn) => {
    const action = chooseRandomAction(turn, `${seed} ${turn.episode}`);
    return isSlow ? sleep(decisionCount++ % 50 === 0 ? LONG_DELAY_MS : 20, action) : action;
  };
  const onArena = (arena) => arena.on('record', (record) => log.push(record));
  await playProject({ ...game, agent, seed, episodes: EPISODES, memory: false, onArena });
  return log;
}

export default async function* (directory, name) {
  for (const game of listExampleGames(directory, name)) {
    for (const seed of SEEDS) {
      const [instant, slow] = await Promise.all([false, true].map((isSlow) => playSeed(game, seed, isSlow)));
      yield {
        game: game.name,
        seed,
        ticks: instant.filter(({ type }) => type === 'tick').length,
        ends: instant.flatMap(({ type, cause }) => (type === 'end' ? cause : [])).join(' '),
        first_difference_tick: findFirstDifference(instant, slow) ?? 'none',
      };
    }
  }
}
