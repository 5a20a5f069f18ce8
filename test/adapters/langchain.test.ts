import { tool } from '@langchain/core/tools';
import { Annotation, Command, interrupt, MemorySaver, START, StateGraph } from '@langchain/langgraph';
import { ChatOpenAICompletions } from '@langchain/openai';
import { createAgent } from 'langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { arenaMiddleware } from '../../adapters/langchain.ts';
import {
  ArenaStore,
  arenaTools,
  chatModel,
  getTurn,
  graphConfig,
  openingMessages,
  turnContext,
} from '../../adapters/langgraph.ts';
import { DEFAULT_LIMITS, INSTRUCTIONS } from '../../adapters/models/turn.ts';
import { openMemory } from '../../index.ts';
import { createPlannerAgent } from '../../starters/planner-agent.ts';
import { buildObject, decide, playEpisodes } from '../../testing/index.ts';
import { startMockModel } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const actions = { wait: z.object({ ticks: z.int() }) };
const waitCall = { tool: 'wait', params: { ticks: '2' } };
const waitAction = { tool: 'wait', params: { ticks: 2 } };
const createOwnModel = ({ url }) =>
  new ChatOpenAICompletions({ model: 'own', apiKey: 'none', configuration: { baseURL: url } });

describe('the prebuilt agent with the middleware', () => {
  async function runTurn(script, options = {}) {
    const { spec, requests } = await startMockModel(script);
    const agent = createAgent({ model: createOwnModel(spec), middleware: [arenaMiddleware()], ...options });
    const config = (turn) => ({ ...graphConfig(turn), configurable: { thread_id: 'one' } });
    const decision = await decide((turn) => agent.invoke({ messages: [] }, config(turn)), { actions });
    return { ...decision, requests };
  }

  test('queries, uses its own tool, recovers from prose, and stops at the first action', async () => {
    const tools = [tool(() => 'heads', { name: 'flip', description: 'Flips a coin.', schema: z.object({}) })];
    const script = [
      [{ tool: 'get_recipes' }, { tool: 'flip' }],
      'Hm.',
      [waitCall, { tool: 'wait', params: { ticks: 9 } }],
    ];
    const { requests, ...decision } = await runTurn(script, { tools, checkpointer: new MemorySaver() });
    expect(decision).toMatchObject({
      action: waitAction,
      error: undefined,
      model_calls: 3,
      tokens: { input: 300 },
    });
    expect(requests).toHaveLength(3);
    expect(requests[0].text).toBe(`${INSTRUCTIONS}\n${decision.context}`);
    expect(requests[2].text).toMatch(/"recipes"[^]*heads[^]*Call one action tool now/);
  });

  test('stops at the reply limit', async () => {
    const { action, requests } = await runTurn([{ tool: 'get_recipes' }]);
    expect([action, requests.length]).toEqual([undefined, DEFAULT_LIMITS.replies]);
  });
});

describe.each([
  ["the user's model and graphConfig", createOwnModel, graphConfig],
  ['chatModel and no graphConfig', chatModel, () => ({ recursionLimit: 1000 })],
])('the prebuilt agent without the middleware, with %s', (_, createModel, createConfig) => {
  test.each([
    ['an action', waitCall, 1, { action: waitAction, error: undefined }],
    ['the reply limit', { tool: 'get_recipes' }, DEFAULT_LIMITS.replies, { action: undefined }],
  ])('makes no request after %s, and records its tokens', async (_name, reply, callCount, expected) => {
    const { spec, requests } = await startMockModel([reply]);
    const model = await createModel(spec);
    const agent = (turn) =>
      createAgent({ model, tools: arenaTools(turn) }).invoke(
        { messages: openingMessages(turn) },
        createConfig(turn),
      );
    expect(await decide(agent, { actions })).toMatchObject({
      ...expected,
      model_calls: callCount,
      tokens: { input: 100 * callCount, output: 10 * callCount },
    });
    expect(requests).toHaveLength(callCount);
  });
});

test('the turn in the runtime context survives an interrupt and a resume', async () => {
  const graph = new StateGraph(Annotation.Root({ ticks: Annotation }), turnContext)
    .addNode('approve', (_, runtime) =>
      getTurn(runtime).act({ tool: 'wait', params: { ticks: interrupt('How long?') } }),
    )
    .addEdge(START, 'approve')
    .compile({ checkpointer: new MemorySaver() });
  const agent = async (turn) => {
    const config = { ...graphConfig(turn), configurable: { thread_id: 'one' } };
    await graph.invoke({}, config);
    await graph.invoke(new Command({ resume: 2 }), config);
  };
  expect(await decide(agent, { actions })).toMatchObject({ action: waitAction, error: undefined });
});

describe('ArenaStore', () => {
  test("reads the current turn's memory in a graph, and writes notes", async () => {
    const graph = new StateGraph(Annotation.Root({ items: Annotation }))
      .addNode('recall', async (_, { store }) => {
        await store.put(['notes'], 'route', { text: 'Go south.' });
        await store.put(['notes'], 'other', { text: 'Wait.' });
        await store.put(['notes'], 'route', { text: 'Go north.' });
        await store.delete(['notes'], 'other');
        return {
          items: [...(await store.search(['places'], { query: 'key' })), ...(await store.search(['notes']))],
        };
      })
      .addEdge(START, 'recall')
      .compile({ store: new ArenaStore() });
    let state;
    const observation = { visible: [buildObject({ type: 'key' })] };
    await decide(async (turn) => void (state = await graph.invoke({}, graphConfig(turn))), {
      actions,
      observation,
    });
    expect(state.items).toMatchObject([
      { namespace: ['places'], value: { type: 'key' } },
      { namespace: ['notes'], key: 'route', value: { id: 1, text: 'Go north.' } },
    ]);
  });

  test('searches, filters and gets stored memory, and rejects other writes', async () => {
    const memory = createTempDir();
    await playEpisodes(createPlannerAgent(), { memory, episodes: 2, maxTicks: 400 });
    const store = new ArenaStore(await openMemory({ memory }));
    expect(await store.search(['episodes'], { offset: 1 })).toMatchObject([
      { key: '1', value: { episode: 1 } },
    ]);
    const [place] = await store.search(['places'], { filter: { kind: 'resource' } });
    expect((await store.get(['places'], place.key)).value).toEqual(place.value);
    const [evidence] = await store.search(['experience'], { query: `Where is ${place.value.type}?` });
    expect(evidence.value.text).toContain(place.value.type);
    expect([await store.get(['episodes'], '9'), await store.search(['other'])]).toEqual([null, []]);
    expect(await store.listNamespaces({ prefix: ['places'] })).toEqual([['places']]);
    await expect(store.delete(['places'], place.key)).rejects.toThrow('only write');
  });
});
