// Recall and latency on the real Milvus server, in a sealed pool of 40: npm run -s bench -- milvus-server
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { mean } from '../../common/lists.ts';
import { shortHash } from '../../common/short-hash.ts';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { AgentMemoryView } from '../../memory/view.ts';
import { getEmbeddingText, matchesFilter } from '../../rag/passages.ts';
import { ExperienceStore } from '../../rag/store.ts';
import { MilvusIndex } from '../../rag/vectors/milvus-index.ts';
import { OllamaEmbedder } from '../../rag/vectors/ollama-embedder.ts';
import { buildMemorySetup } from '../../runtime/stored-memory.ts';
import { startMilvusServer } from '../support/milvus-server.ts';
import { withClient } from '../support/milvus.ts';
import { startOllama } from '../support/ollama.ts';
import { AGENT, readGame, storeGame } from './retrieval/episodes.ts';
import { QUESTIONS } from './retrieval/passage-questions.ts';
import { fillPool, measureRecall } from './retrieval/pool.ts';
import { timeInterleaved } from './timing/interleave.ts';

const AGENT_COUNT = 40;
const POOL = 'guild';

export default async function* () {
  await using stack = new AsyncDisposableStack();
  const directory = stack.use(await mkdtempDisposable(join(tmpdir(), 'arena-bench-')));
  const server = stack.adopt(await startMilvusServer(), (it) => it.remove());
  const ollama = stack.adopt(await startOllama(), (it) => it.stop());
  const embedder = new OllamaEmbedder(await ollama.importEmbedder(), ollama.host);
  const experience = { embedder, milvus: { address: server.address }, pool: POOL, timeoutMs: 60_000 };
  const game = readGame('highlands');
  await storeGame(directory.path, game.slice(0, -1), experience);
  const memory = stack.use(
    await AgentMemory.openToWrite(buildMemorySetup(AGENT, { memory: directory.path, experience })),
  );
  const store = memory.getProjection(ExperienceStore);
  const passages = [...store.passages.listChangedAfter(0)];
  const vectors = await embedder.embed(passages.map(getEmbeddingText), 'document');
  const rows = passages.map((passage, index) => ({ passage, vector: vectors[index] }));
  const tenant = { model: await embedder.identify(), pool: POOL, dimensions: vectors[0].length };
  await fillPool(server, tenant, rows, AGENT_COUNT - 1);

  const [start, ...records] = game.at(-1);
  const filter = { scenario: start.scenario, map: start.map };
  const texts = QUESTIONS.map(({ text }) => text);
  const queries = await embedder.embed(texts, 'query');
  const searched = rows.filter(({ passage }) => matchesFilter(passage, filter));
  for (const [searcher, owner] of Object.entries({ member: 'o0', newcomer: 'new' })) {
    const index = stack.adopt(
      new MilvusIndex(server, { ...tenant, owner, agent: owner, isWriter: false }),
      (it) => it.close(),
    );
    const recall = round(await measureRecall(index, searched, queries, filter), 3);
    yield {
      measure: `recall@10 of a ${searcher}: ${queries.length} questions, ${rows.length} passages each`,
      value: recall,
    };
  }

  const digest = EpisodeDigest.fromRecords([start, ...records.slice(0, records.length >> 1)]);
  const tool = new AgentMemoryView(memory, { digest })
    .createTools()
    .find(({ name }) => name === 'ask_experience');
  const ask = async (question) => {
    const { unavailable } = await tool.run({ question, count: 5 });
    if (unavailable) throw new Error(unavailable.join(' '));
  };
  await ask('Where is the warm-up?');
  const [timings] = await withClient(server, async (client, collection_name) => {
    const [pool, scenario, map] = [`pool ${POOL}`, filter.scenario, filter.map].map((name) =>
      shortHash(name),
    );
    const searchBare = async (text) =>
      client.search({
        collection_name,
        data: [[...(await embedder.embed([text], 'query'))[0]]],
        filter: `pool == "${pool}" and scenario == "${scenario}" and (map == "${map}" or local == false)`,
        metric_type: 'IP',
        limit: 50,
        output_fields: ['owner', 'payload'],
        consistency_level: 'Bounded',
      });
    const retrieval = new AgentMemoryView(memory, { digest, mode: 'retrieval' })
      .createTools()
      .find(({ name }) => name === 'ask_experience');
    const tasks = {
      'bare search: embed the question, and read 50 rows': (index) => searchBare(texts[index]),
      'a question during play': (index) => ask(texts[index]),
      'a question that goes to passage search': (index) =>
        retrieval.run({ question: `${texts[index]} `, count: 5 }),
    };
    const samples = Object.values(tasks).map(() => []);
    const sampledTasks = Object.values(tasks).map((task, taskIndex) => async (index) => {
      const startTime = performance.now();
      await task(index);
      samples[taskIndex].push(performance.now() - startTime);
    });
    const medians = await timeInterleaved(sampledTasks, texts.length);
    const getP95 = (times) => times.toSorted((a, b) => a - b)[Math.floor(0.95 * times.length)];
    return Object.keys(tasks).map((name, index) => ({
      measure: `${name}, ms`,
      value: round(medians[index]),
      ratio: round(medians[index] / medians[0]),
      mean_ratio: round(mean(samples[index]) / mean(samples[0])),
      p95_ratio: round(getP95(samples[index]) / getP95(samples[0])),
    }));
  });
  yield* timings;
}
