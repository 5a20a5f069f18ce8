// How a real small model plays whole episodes through LangGraph and Ollama, beside a random choice of its options.
// npm run -s bench -- local-model [SIZE] [SEEDS] [FIRST_SEED] [EPISODES]
import { playEpisodes } from 'agent-arena-bridge/testing';
import { listValidOptions } from '../../adapters/models/options.ts';
import { round } from '../../common/geometry.ts';
import { mean, sum } from '../../common/lists.ts';
import * as langgraph from '../../dist/starters/langgraph.js';
import { getSeededRandom } from '../../starters/planner/random.ts';
import { importChatModel } from '../support/chat-model.ts';
import { startOllama } from '../support/ollama.ts';

/** Reading the prompt is most of a decision's time on a CPU. */
const CONTEXT_TOKENS = 250;

const createRandomAgent = (seed) => (turn) => {
  const options = [...listValidOptions(turn).values()];
  const random = getSeededRandom(`${seed}/${turn.episode}/${turn.observation.tick}`);
  return options[Math.floor(random * options.length)] ?? { tool: 'idle' };
};

function logDecisions(arena) {
  arena.on('record', ({ type, tick, action, fallback, mistakes = [], latency_ms: latency }) => {
    if (type === 'decision')
      console.error(
        `tick ${tick}, ${Math.round(latency)} ms:`,
        fallback ?? JSON.stringify(action),
        ...mistakes,
      );
  });
}

function summarizeRuns(runs) {
  const turns = runs.flat().flatMap((episode) => episode.turns);
  const firstTryCount = turns.filter((turn) => turn.action && !turn.fallback && !turn.mistakes).length;
  return {
    scores: runs[0].map((_, index) => round(mean(runs.map((run) => run[index].score)), 1)).join(', '),
    decisions: turns.length,
    valid_at_first_try: round(firstTryCount / turns.length),
    fallbacks: turns.filter(({ fallback }) => fallback).length,
    input_tokens_per_episode: Math.round(
      sum(turns.map(({ tokens }) => tokens?.input ?? 0)) / runs.flat().length,
    ),
  };
}

export default async function* (size = '1.7B', seedCount = '5', firstSeed = '1001', episodeCount = '4') {
  const ollama = await startOllama();
  try {
    process.env.OLLAMA_HOST = ollama.host;
    const model = { provider: 'ollama', name: await importChatModel(ollama, size), temperature: 0 };
    const agent = await langgraph.createAgent({ model });
    const seeds = Array.from({ length: Number(seedCount) }, (_, index) => Number(firstSeed) + index);
    const players = {
      random: (options) => playEpisodes(createRandomAgent(options.seed), options),
      model: (options) =>
        playEpisodes(agent, {
          ...options,
          contextTokens: CONTEXT_TOKENS,
          deadlineMs: 3_600_000,
          onArena: logDecisions,
        }),
    };
    // Without memory every episode is like the first, so the first stands for them.
    for (const [player, play] of Object.entries(players)) {
      const runs = [];
      for (const seed of seeds) {
        runs.push(await play({ seed, episodes: Number(episodeCount) }));
        yield { player, seed, ...summarizeRuns(runs.slice(-1)) };
      }
      yield { player, seed: 'all', ...summarizeRuns(runs) };
    }
  } finally {
    await ollama.stop();
  }
}
