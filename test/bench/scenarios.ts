// How much the default agent learns in crafting_chain and team_capture.
//   npm run build && npx tsx test/bench/scenarios.ts [crafting_chain|team_capture] [FIRST_SEED] [SEEDS]
// The scenarios and the planner were tuned on seeds below 100.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sum } from '../../common/lists.ts';
import { loadAgent } from '../../dist/cli/agents.js';
import { playScenario } from '../../dist/runtime/play-scenario.js';

const [only, firstSeed = 1001, count = 20] = process.argv.slice(2);
const seeds = Array.from({ length: Number(count) }, (_, index) => Number(firstSeed) + index);
const LEARNED_BY = 5;
const MATCH_EPISODES = 6;

async function play(options) {
  const memory = await mkdtemp(join(tmpdir(), 'arena-bench-'));
  try {
    return await playScenario({
      ...(await loadAgent('langgraph', { model: undefined })),
      ...options,
      memory,
    });
  } finally {
    await rm(memory, { recursive: true });
  }
}

async function craftingChain(scenario) {
  const runs = [];
  for (const seed of seeds) {
    const run = (await play({ scenario, seed, episodes: LEARNED_BY })).map(({ summary }) => summary);
    console.error(
      `seed ${seed}: ${run.map(({ ticks, cause }) => (cause === 'objective' ? ticks : cause)).join(' ')}`,
    );
    runs.push(run);
  }
  // No failure may flatter the ratio: a first episode that fails is left out, and a last one misses the target.
  const means = runs[0].map((_, index) => {
    const won = runs.map((run) => run[index]).filter(({ cause }) => cause === 'objective');
    const mean = sum(won.map(({ ticks }) => ticks)) / won.length;
    console.log(
      `episode ${index + 1}: ${won.length} of ${runs.length} swords, mean ${mean.toFixed(0)} ticks`,
    );
    return won.length < runs.length && index > 0 ? Infinity : mean;
  });
  const ratio = means.at(-1) / means[0];
  console.log(
    `${scenario}: episode ${LEARNED_BY} takes ${ratio.toFixed(2)} of episode 1's ticks (target: at most 0.5)`,
  );
  return ratio <= 0.5;
}

async function teamCapture(scenario) {
  const games = [];
  for (const seed of seeds) {
    for (const [side, rival] of [
      ['red', 'blue'],
      ['blue', 'red'],
    ]) {
      const finished = await play({
        scenario,
        seed,
        episodes: MATCH_EPISODES,
        teams: { [rival]: { memory: 'none' } },
      });
      const run = finished
        .filter(({ agentId }) => agentId === `${side}_1`)
        .map(({ summary }) => ({ episode: summary.episode, won: summary.outcome === 'success' }));
      console.error(`seed ${seed}, memory on ${side}: ${run.map(({ won }) => (won ? 'W' : '-')).join('')}`);
      games.push(...run);
    }
  }
  const winRate = (label, counts) => {
    const counted = games.filter(counts);
    const wins = counted.filter(({ won }) => won).length;
    console.log(`${label}: the team with memory won ${wins} of ${counted.length}`);
    return wins / counted.length;
  };
  for (let number = 1; number <= MATCH_EPISODES; number++)
    winRate(`episode ${number}`, ({ episode }) => episode === number);
  return (
    winRate(
      `${scenario} from episode ${LEARNED_BY} on (target: 70%)`,
      ({ episode }) => episode >= LEARNED_BY,
    ) >= 0.7
  );
}

for (const [scenario, measure] of Object.entries({
  crafting_chain: craftingChain,
  team_capture: teamCapture,
})) {
  if ((only ?? scenario) === scenario && !(await measure(scenario))) process.exitCode = 1;
}
