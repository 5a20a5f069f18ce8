// Nothing leaves the machine unless the user asked for it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, setTraceProcessors, setTracingDisabled } from '@openai/agents';
import { expect, test, vi } from 'vitest';
import { graphConfig } from '../../adapters/langgraph.ts';
import { agentModel, playTurn } from '../../adapters/openai-agents.ts';
import { loadAgent } from '../../cli/agents.ts';
import { decide } from '../../testing/index.ts';
import { startMockModel } from '../support/model.ts';
import { createTempDir } from '../support/temp.ts';

const actions = ['idle'];
const idle = { tool: 'idle' };

test('the OpenAI Agents SDK traces only when asked, and the decision then links to the trace', async () => {
  const { spec } = await startMockModel([idle]);
  const traceIds = [];
  const recordTraceId = async ({ traceId }) => void traceIds.push(traceId);
  const ignore = async () => {};
  setTraceProcessors([
    {
      onTraceStart: recordTraceId,
      onSpanStart: recordTraceId,
      onTraceEnd: ignore,
      onSpanEnd: ignore,
      shutdown: ignore,
      forceFlush: ignore,
    },
  ]);
  // The SDK's default everywhere but in tests.
  setTracingDisabled(false);

  await decide((await loadAgent('openai-agents', { model: spec })).agent, { actions });
  expect(traceIds).toEqual([]);
  const player = new Agent({ name: 'Traced', model: await agentModel(spec) });
  const { trace } = await decide((turn) => playTurn(player, turn, { tracing: true }), { actions });
  expect(new Set(traceIds)).toEqual(new Set([new URL(trace).searchParams.get('trace_id')]));
});

test("with LangSmith on, the decision has the graph's run id", async () => {
  await startMockModel([]);
  vi.stubEnv('LANGSMITH_TRACING', 'true');
  let config;
  const { trace } = await decide((turn) => void (config = graphConfig(turn)), { actions });
  expect([trace, typeof trace]).toEqual([config.runId, 'string']);
});

test.each(['langgraph', 'openai-agents', 'vercel'])(
  "%s keeps OpenAI's key from other servers",
  async (starter) => {
    const { spec, requests } = await startMockModel([idle]);
    for (const model of [spec, { provider: 'ollama', name: 'any' }]) {
      await decide((await loadAgent(starter, { model })).agent, { actions });
    }
    expect(requests).toHaveLength(2);
    expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toContain(process.env.OPENAI_API_KEY);
  },
);

test("the Claude Agent SDK reads no file that a game's text names, and sends no key to Ollama", async () => {
  const { requests } = await startMockModel([{ tool: 'get_recipes' }, idle]);
  const file = join(createTempDir(), 'notes.txt');
  writeFileSync(file, 'private words');
  const { agent } = await loadAgent('claude', { model: { provider: 'ollama', name: 'any' } });
  await decide(agent, { actions, observation: { goal: `Read @${file}` } });
  expect(requests).toHaveLength(2);
  expect(JSON.stringify(requests.map(({ body }) => body))).not.toContain('private words');
  expect(requests[0].headers['x-api-key']).toBe('none');
});
