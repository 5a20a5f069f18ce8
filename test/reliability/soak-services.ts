// What the bridge depends on in the soak. Each one fails at seeded moments.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { sendJson } from '../../testing/provider-formats.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { getEmbeddingText } from '../../rag/passages.ts';
import { createLetterEmbedder } from '../rag/fixtures.ts';
import { startMilvus, readStoredPassages } from '../support/milvus.ts';
import { startOllama } from '../support/ollama.ts';
import { LONG, seeded } from './account.ts';
import { startFlakyProxy } from './flaky-proxy.ts';

const QUESTIONS = ['Where is ore?', 'Where can I find minerals?', 'What killed me?', 'Who handed me a gift?'];

/** A model that fails, hangs or talks nonsense on three requests in ten. */
export async function flakyModel(random) {
  const counts = { requests: 0, faults: 0, answers: 0, answersWithoutAService: 0 };
  const model = await scriptedModel(async ({ replies, signal, body }) => {
    model.requests.length = 0;
    counts.requests++;
    const { role, content } = body.messages.at(-1);
    if (role === 'tool' && content.startsWith('{"answer"')) {
      counts.answers++;
      if (content.includes(' is unavailable')) counts.answersWithoutAService++;
    }
    const luck = random();
    if (luck >= 0.5 || (luck >= 0.3 && replies > 0))
      return { tool: body.tools.some(isExplore) ? 'explore' : 'wait' };
    if (luck >= 0.4) return { tool: 'get_episode_summary' };
    if (luck >= 0.3) {
      return {
        tool: 'ask_experience',
        params: { question: QUESTIONS[Math.floor(random() * QUESTIONS.length)] },
      };
    }
    counts.faults++;
    if (luck < 0.1) return 'I would rather not.';
    if (luck < 0.2) await sleep(LONG ? 5000 : 500, undefined, { signal });
    throw new Error('The model is overloaded.');
  });
  onTestFinished(() => model.close());
  return { name: `openai:flaky@${model.spec.url}`, counts };
}

const isExplore = (tool) => tool.function.name === 'explore';

/** Real Ollama and real Milvus, each behind a flaky proxy. */
export async function realServices() {
  const milvus = await startMilvus();
  onTestFinished(() => milvus.remove());
  const ollama = await startOllama();
  onTestFinished(() => ollama.stop());
  const embedder = await ollama.importEmbedder();
  const proxies = {
    ollama: await startFlakyProxy(new URL(ollama.host).port, { random: seeded(101), beatMs: 1000 }),
    milvus: await startFlakyProxy(milvus.address.split(':')[1], { random: seeded(102), beatMs: 1000 }),
  };
  const env = {
    OLLAMA_HOST: proxies.ollama.address,
    ARENA_EMBEDDER: `ollama:${embedder}`,
    ARENA_MILVUS_ADDRESS: proxies.milvus.address,
  };
  const byId = (passages) => passages.toSorted((a, b) => a.id.localeCompare(b.id));
  async function expectIndexed(agent, passages) {
    expect(byId(await readStoredPassages(milvus, agent))).toEqual(
      byId(passages).map((it) => ({ ...it, agent })),
    );
  }
  return { env, proxies, expectIndexed };
}

/** A mock of Ollama behind a flaky proxy, with the index in the bridge. */
export async function mockServices() {
  const random = seeded(103);
  const failedOnce = new Set();
  const embedder = createLetterEmbedder({
    async before(texts) {
      if (random() >= 0.15 || failedOnce.has(texts.join())) return;
      failedOnce.add(texts.join());
      throw new Error('Out of memory.');
    },
  });
  const replies = {
    '/api/tags': () => ({ models: [{ name: 'letters:latest', digest: 'letters' }] }),
    '/api/show': () => ({ capabilities: ['embedding'] }),
    '/api/embed': async (request) => {
      const vectors = await embedder.embed((await json(request)).input);
      return { embeddings: vectors.map((vector) => [...vector]) };
    },
  };
  const server = createServer((request, response) => {
    Promise.resolve(replies[request.url](request)).then(
      (reply) => sendJson(response, reply),
      ({ message }) => sendJson(response, { error: message }, 500),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const ollama = await startFlakyProxy(server.address().port, { random: seeded(101), beatMs: 20 });
  const env = { OLLAMA_HOST: ollama.address, ARENA_EMBEDDER: 'ollama:letters' };
  async function expectIndexed(_agent, passages) {
    const texts = passages.map((passage) => getEmbeddingText(passage).toLowerCase());
    expect(embedder.embedded).toEqual(expect.arrayContaining(texts));
  }
  return { env, proxies: { ollama }, expectIndexed };
}
