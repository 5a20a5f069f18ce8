// One contract for every adapter, through its starter, its real framework and a model on loopback.
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { DEFAULT_REPLY_TOKENS } from '../../adapters/models/request-settings.ts';
import { DEFAULT_LIMITS, setLimits } from '../../adapters/models/turn.ts';
import { TOKENS_PER_REPLY } from '../../testing/provider-formats.ts';
import { positionSchema } from '../../common/geometry.ts';
import { importAgent, loadAgent } from '../../cli/agents.ts';
import { defineQueryTool } from '../../agent/define-tool.ts';
import { createScreenshotTool } from '../../agent/images.ts';
import { decide, playEpisodes } from '../../testing/index.ts';
import { startMockModel } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

/** The first provider gets the whole contract. */
const PROVIDERS = {
  langgraph: ['ollama', 'anthropic', 'openai'],
  claude: ['anthropic', 'ollama'],
  'openai-agents': ['openai', 'ollama', 'anthropic'],
  vercel: ['openai', 'ollama', 'anthropic'],
  mcp: ['openai'],
};

const actions = {
  move_to: z.object({ target_position: positionSchema }),
  wait: z.object({ ticks: z.int().min(1).max(9) }),
  idle: z.object({}),
};
const double = defineQueryTool({
  name: 'double',
  description: 'Doubles a number.',
  schema: z.object({ n: z.number() }),
  run: ({ n }) => ({ doubled: 2 * n }),
});
/** One grey pixel. */
const JPEG = Uint8Array.fromBase64(
  '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wAALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAP/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP//Z',
);
const createWaitCall = (ticks) => ({ tool: 'wait', params: { ticks, reason: 'Resting.' } });
const createWaitAction = (ticks) => ({ tool: 'wait', params: { ticks }, reason: 'Resting.' });

/** Providers reject invalid JSON arguments, a tool result without its call, and an empty message. */
function expectWellFormed({ messages }) {
  const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls);
  for (const call of calls) expect(JSON.parse(call.function.arguments)).toBeTypeOf('object');
  const callIds = [...calls, ...blocks.filter(({ type }) => type === 'tool_use')].map(({ id }) => id);
  const resultIds = [...messages, ...blocks].flatMap((item) => item.tool_call_id ?? item.tool_use_id ?? []);
  expect(new Set(resultIds)).toEqual(new Set(callIds));
  expect(messages.filter(({ content, tool_calls }) => !content?.length && !tool_calls?.length)).toEqual([]);
}

describe.each(Object.entries(PROVIDERS))('%s', (starter, providers) => {
  async function runTurn(script, { provider = providers[0], ...turn } = {}) {
    const { requests } = await startMockModel(script);
    const { agent } = await loadAgent(starter, { model: { provider, name: 'mock' } });
    const decision = await decide(agent, { actions, queryTools: [double], ...turn });
    return { ...decision, requests };
  }

  test.each(providers)('gives %s the context and every tool, and records the decision', async (provider) => {
    const turn = { provider, observation: { goal: 'Find the key.' }, briefing: ['The key is north.'] };
    const decision = await runTurn([{ tool: 'double', params: { n: 21 } }, createWaitCall(3)], turn);
    const [first, second, ...more] = decision.requests;

    expect(decision).toMatchObject({
      action: createWaitAction(3),
      tokens: { input: 2 * TOKENS_PER_REPLY.input, output: 2 * TOKENS_PER_REPLY.output },
      model_calls: 2,
    });
    expect([decision.fallback, decision.error, decision.trace, more]).toEqual([
      undefined,
      undefined,
      undefined,
      [],
    ]);
    expect(decision.queries.at(-1)).toEqual({ tool: 'double', input: { n: 21 }, result: { doubled: 42 } });
    expect(decision.latency_ms).toBeGreaterThan(0);
    expect(decision.context).toMatch(/Find the key[^]*The key is north/);
    expect(first.text).toContain(decision.context);
    let offered;
    await decide((item) => void (offered = [...item.queryTools, ...item.skillTools, ...item.actionTools]), {
      actions,
      queryTools: [double],
    });
    expect(first.tools.toSorted()).toEqual(offered.map(({ name }) => name).toSorted());
    expect(second.text).toContain('{"doubled":42}');
  });

  test.each(providers)('gives %s a screenshot as an image, and keeps it out of the log', async (provider) => {
    const queryTools = [createScreenshotTool(async () => JPEG)];
    const { requests, queries, action } = await runTurn([{ tool: 'take_screenshot' }, createWaitCall(3)], {
      provider,
      queryTools,
    });
    expect(action).toEqual(createWaitAction(3));
    expect(JSON.stringify(requests[1].body)).toMatch(
      new RegExp(`("images":\\["|"data":"|url":"data:image/jpeg;base64,)${RegExp.escape(JPEG.toBase64())}"`),
    );
    expect(queries.at(-1).result).toEqual({ media_type: 'image/jpeg', byte_count: JPEG.length });
  });

  test('takes the first valid action of a reply, with its numbers written as strings', async () => {
    const { action, requests } = await runTurn([
      [createWaitCall(99), createWaitCall('2'), createWaitCall(5)],
    ]);
    expect(action).toEqual(createWaitAction(2));
    expect(requests).toHaveLength(1);
  });

  test('runs a plan and keeps a note, from one reply', async () => {
    const steps = ['go_to (x=5, z=0)', 'wait 2'];
    const {
      action,
      queries,
      is_skill: isSkill,
    } = await runTurn([
      [
        { tool: 'plan', params: { steps } },
        { tool: 'write_note', params: { text: 'East is safe.' } },
      ],
    ]);
    expect([isSkill, action.params.steps[1]]).toEqual([true, { tool: 'wait', params: { ticks: 2 } }]);
    expect(queries.at(-1)).toMatchObject({ tool: 'write_note', result: { id: 1 } });
  });

  test('tells the model what to correct, and recovers a call written as text', async () => {
    const written = `Sure!\n\`\`\`json\n${JSON.stringify({ name: 'wait', arguments: createWaitCall(4).params })}\n\`\`\``;
    const { action, fallback, requests } = await runTurn([
      createWaitCall(99),
      { tool: 'fly' },
      'I am thinking.',
      written,
    ]);
    expect([action, fallback]).toEqual([createWaitAction(4), undefined]);
    expect(requests).toHaveLength(4);
    expect(requests[1].text).toMatch(/ticks: Too big.*<=9/);
    expect(requests[2].text).toMatch(/fly/);
    expect(requests[3].text).toContain(
      'Call one action tool now: gather, go_to, plan, continue, move_to, wait, idle.',
    );
  });

  const broken = { tool: 'wait', params: '{"ticks": oops' };
  test.each(providers.filter((provider) => provider !== 'ollama'))(
    'sends %s a conversation that it accepts, after an empty reply and arguments that are not JSON',
    async (provider) => {
      const script = ['', broken, [broken, { tool: 'double', params: { n: 1 } }], createWaitCall(1)];
      const { action, fallback, requests } = await runTurn(script, { provider });
      expect([action, fallback]).toEqual([createWaitAction(1), undefined]);
      for (const { body } of requests) expectWellFormed(body);
    },
  );

  test('offers actions named "pick-up" and "observe"', async () => {
    const named = { 'pick-up': z.object({}), observe: z.object({}) };
    for (const name of Object.keys(named)) {
      const script = ({ tools }) => ({ tool: tools.find((tool) => tool.endsWith(name)) ?? 'none' });
      const { action, fallback } = await runTurn(script, { actions: named });
      expect([action?.tool, fallback]).toEqual([name, undefined]);
    }
  });

  test("applies the turn's reply limit, not the framework's", async () => {
    await startMockModel(({ replies }) =>
      replies < 14 ? { tool: 'double', params: { n: replies } } : createWaitCall(1),
    );
    const { agent } = await loadAgent(starter, { model: { provider: providers[0], name: 'mock' } });
    const agentWithLimits = (turn) => {
      setLimits(turn, { replies: 15, queries: 15 });
      return agent(turn);
    };
    const { action, fallback } = await decide(agentWithLimits, { actions, queryTools: [double] });
    expect([action, fallback]).toEqual([createWaitAction(1), undefined]);
  });

  test.each(providers.filter((provider) => provider === 'ollama'))(
    'caps the reply of an %s model, which may never end',
    async (provider) => {
      const [{ body }] = (await runTurn([createWaitCall(1)], { provider })).requests;
      expect(body.max_tokens ?? body.options?.num_predict).toBe(DEFAULT_REPLY_TOKENS);
    },
  );

  test.each([
    ['prose', 'I might wait, or not.', DEFAULT_LIMITS.proseReplies],
    ['queries without end', { tool: 'double', params: { n: 1 } }, DEFAULT_LIMITS.replies],
  ])('marks a fallback after %s', async (_, reply, expectedRequests) => {
    const { action, fallback, requests, queries, tokens } = await runTurn([reply]);
    expect(action).toBeDefined();
    expect(fallback).toBe('the model took no valid action');
    expect(requests).toHaveLength(expectedRequests);
    expect(tokens.output).toBe(expectedRequests * TOKENS_PER_REPLY.output);
    expect(queries.filter(({ tool }) => tool === 'double').length).toBeLessThanOrEqual(
      DEFAULT_LIMITS.queries,
    );
  });

  test("marks a fallback with the server's error", async () => {
    const { action, fallback } = await runTurn(() => Promise.reject(new Error('out of credit')));
    expect(action).toBeDefined();
    expect(fallback).toContain('out of credit');
  });

  test('aborts the model request when the turn is abandoned', async () => {
    let openTurn;
    const { requests } = await startMockModel(() => new Promise(() => openTurn.abandon('too late')));
    const { agent } = await loadAgent(starter, { model: { provider: providers[0], name: 'mock' } });
    const decision = await decide((turn) => agent((openTurn = turn)), { actions });
    expect(decision).toMatchObject({ action: undefined, error: 'too late' });
    await vi.waitFor(() => expect(requests[0].signal.aborted).toBe(true), 30_000);
  });

  test('plays by the planner when there is no model', async () => {
    const decision = await decide((await loadAgent(starter, { model: undefined })).agent, { actions });
    expect([decision.action.tool, decision.fallback]).toEqual(['go_to', undefined]);
  });
});

test('each plays a whole episode in Godot, and remembers those played under the others', async () => {
  const memory = createTempDir();
  const { requests } = await startMockModel(({ text, replies }) =>
    replies === 0 && text.includes('Tick 0 ')
      ? { tool: 'get_episode_summary', params: { count: 9 } }
      : { tool: 'explore', params: { reason: 'Looking.' } },
  );
  for (const [index, [starter, [provider]]] of Object.entries(PROVIDERS).entries()) {
    const model = { provider, name: 'mock' };
    const [episode] = await playEpisodes(await importAgent(starter), { model, memory, maxTicks: 40 });
    expect(episode, starter).toMatchObject({
      episode: index + 1,
      ticks: 40,
      lost_decisions: 0,
      fallbacks: 0,
    });
    expect(episode.turns[0].queries.at(-1).result.episodes).toHaveLength(index);
    expect(episode.turns.every(({ action }) => action.reason === 'Looking.')).toBe(true);
  }
  expect(requests.at(-1).text).toContain('From memory:');
});

test("under LangGraph, an Ollama model's reply after prose is constrained to the action schema", async () => {
  const { requests } = await startMockModel(['Hm.', '{"name": "idle", "arguments": {}}']);
  const { agent } = await loadAgent('langgraph', { model: { provider: 'ollama', name: 'mock' } });
  const { action, mistakes } = await decide(agent, { actions });
  expect([action.tool, mistakes]).toEqual(['idle', ['No tool call in the reply: "Hm."']]);
  const allowed = ({ body }) => body.format?.anyOf.map(({ properties }) => properties.name.const);
  expect(requests.map(allowed)).toEqual([
    undefined,
    ['gather', 'go_to', 'plan', 'continue', ...Object.keys(actions)],
  ]);
});
