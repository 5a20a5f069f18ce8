// The input tokens of a capable model's turns under the LangGraph starter. The model is scripted.
// npm run -s bench -- model-tokens [SEEDS] [FIRST_SEED]
import { playEpisodes, scriptedModel } from 'agent-arena-bridge/testing';
import { round } from '../../common/geometry.ts';
import { mean, sum } from '../../common/lists.ts';
import * as langgraph from '../../starters/langgraph.ts';
import { countTokens } from '../support/tokens.ts';

const EPISODES = 3;
const NOTE =
  'Craft the optional item first, then gather every need in one plan, and continue after each stop.';

/** Plans every option that crafts or gathers, and continues when that stops. It keeps one note. */
function chooseReply({ text }) {
  const options = /^Options: (.*)$/m.exec(text)[1].split(' | ');
  if (options.includes('continue')) return { tool: 'continue', params: { reason: 'The plan still holds.' } };
  const steps = ['craft', 'gather'].flatMap((tool) =>
    options.filter((option) => option.startsWith(`${tool} `)),
  );
  return [
    { tool: 'write_note', params: { text: NOTE } },
    { tool: 'plan', params: { steps, reason: 'One route for all that the goal needs.' } },
  ];
}

export default async function* (seedCount = '10', firstSeed = '1001') {
  const model = await scriptedModel(chooseReply);
  try {
    const results = [];
    for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(seedCount); seed++) {
      const onArena = (arena) =>
        arena.on('episode', ({ summary: { episode, score } }) => {
          const requests = model.requests.splice(0);
          const tokens = requests.map(({ body, text }) => countTokens(JSON.stringify(body.tools) + text));
          results.push({ episode, score, calls: requests.length, tokens: sum(tokens) });
        });
      await playEpisodes(langgraph, { seed, episodes: EPISODES, model: model.spec, onArena });
    }
    for (const [episode, rows] of Map.groupBy(results, (result) => result.episode)) {
      const listValues = (field) => rows.map((row) => row[field]);
      yield {
        episode,
        score: round(mean(listValues('score')), 1),
        min_score: Math.min(...listValues('score')),
        calls: round(mean(listValues('calls')), 1),
        max_calls: Math.max(...listValues('calls')),
        input_tokens: Math.round(mean(listValues('tokens'))),
        max_input_tokens: Math.max(...listValues('tokens')),
      };
    }
  } finally {
    await model.close();
  }
}
