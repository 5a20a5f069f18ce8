// The rules that real providers enforce, against servers on loopback that enforce the same rules.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { chatModel, graphConfig } from '../../adapters/langgraph.ts';
import { checkModel, PROBE_PROMPT } from '../../adapters/models/api.ts';
import { getEndpoint } from '../../adapters/models/spec.ts';
import { loadAgent } from '../../cli/agents.ts';
import { positionSchema } from '../../common/geometry.ts';
import { buildObject, decide } from '../../testing/index.ts';
import { startMockModel } from '../support/model.ts';

const STARTERS = ['langgraph', 'vercel', 'openai-agents'];
const actions = ['idle'];

/** `respond(path, body)` returns a JSON body, or a Response. `requests` excludes the start-up check. */
async function startProvider(respond) {
  const requests = [];
  const server = createServer((request, response) => {
    void json(request).then(async (body) => {
      const isCheck = request.url === '/api/show' || JSON.stringify(body).includes(PROBE_PROMPT);
      if (!isCheck) requests.push(body);
      const result = respond(request.url, body, isCheck);
      const reply = result instanceof Response ? result : Response.json(result);
      response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(`${await reply.text()}\n`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  vi.stubEnv('OLLAMA_HOST', url);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  return { requests, model: { provider: 'openai', name: 'mock', url: `${url}/v1` } };
}

const createError = (message, status = 400, headers = {}) =>
  Response.json({ error: { message } }, { status, headers });
const createCall = (name, fields = {}) => ({
  id: `call_${name}`,
  type: 'function',
  function: { name, arguments: '{}' },
  ...fields,
});
const createCompletion = (message, finishReason = 'stop') => ({
  id: 'mock',
  choices: [
    { index: 0, finish_reason: finishReason, message: { role: 'assistant', content: null, ...message } },
  ],
  usage: { prompt_tokens: 7, completion_tokens: 3, total_tokens: 10 },
});
const runTurn = async (starter, model, turn = {}) =>
  decide((await loadAgent(starter, { model })).agent, { actions, ...turn });

describe.each(STARTERS)('%s', (starter) => {
  test("sends a reply back with the provider's own fields", async () => {
    const signature = { extra_content: { google: { thought_signature: 'c2ln' } } };
    const reasoning = { reasoning_content: 'Check first.', reasoning_details: [{ data: 'opaque' }] };
    const { model, requests } = await startProvider((_, { messages }) =>
      createCompletion({
        ...reasoning,
        tool_calls: [createCall(messages.at(-1).role === 'tool' ? 'idle' : 'get_recipes', signature)],
      }),
    );
    const { action, fallback } = await runTurn(starter, model);
    expect([action.tool, fallback]).toEqual(['idle', undefined]);
    expect(requests[1].messages.find(({ role }) => role === 'assistant')).toMatchObject({
      ...reasoning,
      tool_calls: [signature],
    });
  });

  test('uses the Responses API, statelessly, for a model that requires it', async () => {
    const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'opaque' };
    const { model, requests } = await startProvider((path, { input }) => {
      if (path !== '/v1/responses')
        return createError('Function tools are not supported here. Use /v1/responses.');
      const name = input.at(-1).type === 'function_call_output' ? 'idle' : 'get_recipes';
      const call = {
        type: 'function_call',
        id: `fc_${name}`,
        call_id: `call_${name}`,
        name,
        arguments: '{}',
        status: 'completed',
      };
      const usage = { input_tokens: 7, output_tokens: 3, total_tokens: 10 };
      return {
        id: 'resp_1',
        object: 'response',
        created_at: 1,
        model: 'mock',
        status: 'completed',
        output: [reasoning, call],
        usage,
      };
    });
    const decision = await runTurn(starter, {
      ...model,
      name: 'gpt-5.6',
      thinking: 'low',
      maxReplyTokens: 900,
    });
    expect([decision.action.tool, decision.fallback]).toEqual(['idle', undefined]);
    expect(decision).toMatchObject({ model_calls: 2, tokens: { input: 14, output: 6 } });
    expect(requests[1]).toMatchObject({ store: false, reasoning: { effort: 'low' }, max_output_tokens: 900 });
    expect(requests[1].input).toContainEqual(expect.objectContaining({ encrypted_content: 'opaque' }));
    expect(requests[1].tools.every(({ strict }) => strict === false)).toBe(true);
  });

  test.each([
    [{ content: 'Perhaps idle({})' }, 'length', /truncated.*--max-reply-tokens/],
    [{ content: 'Perhaps idle({}).</think>I am unsure.' }, 'stop', /no valid action$/],
    [
      { content: 'I am unsure.', reasoning_content: 'idle({})', reasoning: 'idle({})' },
      'stop',
      /no valid action$/,
    ],
  ])('does not run the reasoning in %j', async (message, finishReason, reason) => {
    const { model } = await startProvider(() => createCompletion(message, finishReason));
    expect((await runTurn(starter, model)).fallback).toMatch(reason);
  });

  test('sends the settings', async () => {
    const { spec, requests } = await startMockModel([{ tool: 'idle' }]);
    await runTurn(starter, { ...spec, temperature: 0.25, thinking: 'off', maxReplyTokens: 77 });
    expect(requests[0].body).toMatchObject({ temperature: 0.25, reasoning_effort: 'none', max_tokens: 77 });
  });
});

test.each([...STARTERS, 'claude', 'mcp'])("%s makes a game's parameter names safe", async (starter) => {
  const use = z.object({
    'target name': z.string(),
    target_name: z.int(),
    個数: z.int(),
    '2größe': z.object({ 'a/b': z.int() }),
  });
  const params = { target_name_2: 'key', target_name: 1, param: '2', _2gro_e: { a_b: 3 } };
  const { requests } = await startMockModel([{ tool: 'use', params }]);
  const { action } = await runTurn(starter, { provider: 'anthropic', name: 'mock' }, { actions: { use } });
  expect(action.params).toEqual({ 'target name': 'key', target_name: 1, 個数: 2, '2größe': { 'a/b': 3 } });
  const tool = requests[0].body.tools.find((candidate) =>
    (candidate.function ?? candidate).name.endsWith('use'),
  );
  const schema = tool.input_schema ?? tool.function.parameters;
  expect(schema.required).toEqual(Object.keys(params));
  expect(schema.properties.param.description).toContain('個数');
  expect(Object.keys(schema.properties._2gro_e.properties)).toEqual(['a_b']);
});

test.each(['langgraph', 'vercel'])(
  '%s sends Anthropic the same cacheable prefix in every turn',
  async (starter) => {
    const { requests } = await startMockModel([{ tool: 'idle' }]);
    const model = { provider: 'anthropic', name: 'mock', thinking: 'high', maxReplyTokens: 30_000 };
    await runTurn(starter, model);
    await runTurn(starter, model, { trigger: 'event', observation: { tick: 9 } });
    const [first, second] = requests.map(({ body }) => body);
    expect([second.tools, second.system]).toEqual([first.tools, first.system]);
    expect(first.system.at(-1).cache_control).toEqual({ type: 'ephemeral' });
    expect(first).toMatchObject({
      thinking: { type: 'adaptive' },
      output_config: { effort: 'high' },
      max_tokens: 30_000,
    });
  },
);

test.each([
  [{}, undefined, undefined],
  [{ thinking: 'low' }, undefined, 'Hm.'],
  [
    { thinking: 'low', maxReplyTokens: 500 },
    expect.stringMatching(/truncated at the token limit/),
    undefined,
  ],
])(
  'an Ollama model that thinks for 3,000 tokens, with %j',
  async (settings, expectedFallback, resentThinking) => {
    const { requests } = await startProvider((path, { think, options, messages }) => {
      if (path === '/api/show') return { capabilities: ['completion', 'tools', 'thinking'] };
      const isTruncated = think !== false && options.num_predict < 3000;
      const name = messages.at(-1).role === 'tool' ? 'idle' : 'get_recipes';
      const message = {
        role: 'assistant',
        content: '',
        thinking: think === false ? undefined : 'Hm.',
        tool_calls: isTruncated ? undefined : [{ function: { name, arguments: {} } }],
      };
      return { message, done: true, done_reason: isTruncated ? 'length' : 'stop' };
    });
    const { fallback } = await runTurn('langgraph', { provider: 'ollama', name: 'mock', ...settings });
    expect(fallback).toEqual(expectedFallback);
    expect(requests[1].messages.at(-2).thinking).toBe(resentThinking);
  },
);

test('a streamed reply is counted, and sent back with its fields', async () => {
  const deltas = [
    { role: 'assistant', reasoning_content: 'Check ' },
    {
      reasoning_content: 'first.',
      tool_calls: [
        {
          index: 0,
          id: 'a',
          type: 'function',
          function: { name: 'idle', arguments: '{"n"' },
          signature: 's',
        },
      ],
    },
    { tool_calls: [{ index: 0, function: { arguments: ':1}' } }] },
  ];
  const events = [
    ...deltas.map((delta, index) => ({
      choices: [{ index: 0, delta, finish_reason: index === 2 ? 'tool_calls' : null }],
    })),
    { choices: [], usage: { prompt_tokens: 7, completion_tokens: 3, total_tokens: 10 } },
  ];
  const stream = `${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n`;
  const { model, requests } = await startProvider((_, body) =>
    body.stream
      ? new Response(stream, { headers: { 'content-type': 'text/event-stream' } })
      : createCompletion({ content: 'OK' }),
  );
  const chat = await chatModel(model);
  const decision = await decide(
    async (turn) => {
      const chunks = await Array.fromAsync(await chat.stream('Go.', graphConfig(turn)));
      await chat.invoke([chunks.reduce((reply, chunk) => reply.concat(chunk))]);
    },
    { actions },
  );
  expect(decision).toMatchObject({ model_calls: 2, tokens: { input: 14, output: 6 } });
  expect(requests[1].messages[0]).toMatchObject({
    reasoning_content: 'Check first.',
    tool_calls: [{ signature: 's' }],
  });
});

describe('the start-up check', () => {
  test('retries after a 429', async () => {
    let requestCount = 0;
    const { model } = await startProvider(() =>
      ++requestCount < 3
        ? createError('Slow down.', 429, { 'retry-after': '0' })
        : createCompletion({ content: 'OK' }),
    );
    expect(await checkModel(model)).toMatchObject({ api: 'chat-completions' });
    expect(requestCount).toBe(3);
  });

  test('fails for a server that rejects a tool result', async () => {
    const { model } = await startProvider((_, { messages }) =>
      messages?.length === 1
        ? createCompletion({ tool_calls: [createCall('get_status')] })
        : createError('Unknown role.'),
    );
    await expect(checkModel(model)).rejects.toThrow('Unknown role.');
  });

  test("selects the Responses API for OpenAI's own URL", async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('OPENAI_API_KEY', 'unused').stubEnv('OPENAI_BASE_URL', '');
    expect((await getEndpoint({ provider: 'openai', name: 'any' })).api).toBe('responses');
  });
});

test.each([
  ['1.7B', 1.7e9, { gem: 2 }, true],
  ['7B', 7e9, { gem: 2 }, false],
  ['1.7B, in a game with no list of needs', 1.7e9, {}, false],
])(
  'an Ollama model of %s picks an option, or else gets the tools',
  async (_, parameterCount, needs, isChoice) => {
    const { requests } = await startProvider((path, { format }) => {
      if (path === '/api/show') return { model_info: { 'general.parameter_count': parameterCount } };
      const reply = format
        ? { option: 'gather gem 2' }
        : { name: 'gather', arguments: { type: 'gem', count: 2 } };
      return {
        message: { role: 'assistant', content: JSON.stringify(reply) },
        done: true,
        prompt_eval_count: 7,
      };
    });
    const decision = await runTurn(
      'langgraph',
      { provider: 'ollama', name: 'mock' },
      {
        actions: { move_to: z.object({ target_position: positionSchema }) },
        observation: {
          needs,
          visible: [buildObject({ type: 'gem', kind: 'resource', position: { x: 3, y: 0, z: 0 } })],
        },
      },
    );
    expect(decision).toMatchObject({
      action: { tool: 'gather', params: { type: 'gem', count: 2 } },
      model_calls: 1,
    });
    expect(decision.fallback).toBeUndefined();
    expect(requests[0].format?.properties.option.enum).toEqual(
      isChoice ? ['gather gem 2', 'go_to unexplored'] : undefined,
    );
    expect(Boolean(requests[0].tools)).toBe(!isChoice);
  },
);
