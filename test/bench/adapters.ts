// Each starter's turn against the bare framework: one query and one action from a scripted model. The two
// are interleaved within a real game, so that load affects both equally.
import { playEpisodes, scriptedModel } from 'agent-arena-bridge/testing';
import { ACTION, BARE } from './adapters/bare.ts';

const PROVIDERS = {
  langgraph: 'ollama',
  'openai-agents': 'openai',
  vercel: 'openai',
  mcp: 'ollama',
  claude: 'anthropic',
};
const TICKS_PER_TURN = 10;

/** Uses the second half of the samples, after warm-up. */
function getWarmMedian(times) {
  const warm = times.slice(times.length >> 1).sort((a, b) => a - b);
  return warm[warm.length >> 1];
}

export default async function* (...selectedStarters) {
  const model = await scriptedModel(({ replies }) => ({ tool: replies === 0 ? 'get_recipes' : ACTION }));
  Object.assign(process.env, model.env);
  for (const [starter, provider] of Object.entries(PROVIDERS)) {
    if (selectedStarters.length > 0 && !selectedStarters.includes(starter)) continue;
    const spec = { provider, name: 'scripted' };
    const adapter = await (await import(`../../starters/${starter}.ts`)).createAgent({ model: spec });
    const times = { adapter: [], bare: [] };
    let bare;
    let prompt;
    async function agent(turn) {
      bare ??= await BARE[starter](spec, [...turn.queryTools, ...turn.skillTools, ...turn.actionTools]);
      // The adapter pays for writing the context; the bare framework is given the one before.
      prompt ??= turn.context;
      const sides = Object.entries({ adapter: () => adapter(turn), bare: () => bare(prompt) });
      for (const [side, play] of times.bare.length % 2 ? sides : sides.reverse()) {
        const startTime = performance.now();
        await play();
        times[side].push(performance.now() - startTime);
        if (model.requests.splice(0).length !== 2) throw new Error(`${side} did not ask the model twice.`);
      }
      prompt = turn.context;
    }
    const turns = starter === 'claude' ? 30 : 600;
    const [played] = await playEpisodes(agent, { maxTicks: turns * TICKS_PER_TURN });
    const failed = played.turns.find(({ error, fallback }) => error ?? fallback);
    if (failed) throw new Error(`${starter}: ${failed.error ?? failed.fallback}`);
    const [adapterMs, bareMs] = [getWarmMedian(times.adapter), getWarmMedian(times.bare)];
    const roundSignificant = (value) => Number(value.toPrecision(3));
    yield {
      starter,
      adapter_ms: roundSignificant(adapterMs),
      bare_ms: roundSignificant(bareMs),
      ratio: roundSignificant(adapterMs / bareMs),
    };
  }
  await model.close();
}
