// The speed of ask_experience: npm run -s bench -- experience [search] [command] [milvus]
// Rivals take turns within one run, so a busy machine slows them alike.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InMemoryStore } from '@langchain/langgraph';
import { round } from '../../common/geometry.ts';
import { toPassages } from '../../rag/passages.ts';
import { EmbeddedIndex } from '../../rag/vectors/embedded-index.ts';
import { loadMem0 } from './retrieval/peers.ts';
import { createClusteredVectors, findExactNearest } from './retrieval/clusters.ts';
import { readGame, storeGame } from './retrieval/episodes.ts';
import { getCpuTimeMs, timeInterleaved } from './timing/interleave.ts';

const DIMENSIONS = 768;
const WHERE = { scenario: 's', map: 'm' };
const directory = await mkdtemp(join(tmpdir(), 'arena-bench-'));

/** A row for each rival: its median time, and its ratio to the first one's. */
async function* race(title, rounds, rivals, clock) {
  const medians = await timeInterleaved(Object.values(rivals), rounds, clock);
  for (const [i, rival] of Object.keys(rivals).entries()) {
    yield { path: title, rival, ms: round(medians[i]), ratio: round(medians[i] / medians[0]) };
  }
}

function toRows(vectors) {
  const drafts = vectors.map((_, tick) => ({
    tick,
    kind: 'event',
    subject: 'note',
    message: `Note ${tick}`,
  }));
  const passages = toPassages({ episode: 1, ...WHERE, outcome: 'success', mergeRadius: 1, drafts });
  return passages.map((passage, i) => ({ passage, vector: vectors[i] }));
}

async function* search() {
  for (const [count, rounds] of [
    [1000, 31],
    [100_000, 3],
  ]) {
    const vectors = createClusteredVectors(count + 101, DIMENSIONS);
    const queries = vectors.splice(count);
    const asArrays = queries.map((query) => Array.from(query));
    const index = new EmbeddedIndex();
    await index.upsert(toRows(vectors));
    const embeddings = {
      embedDocuments: async (texts) => texts.map((text) => Array.from(vectors[text])),
      embedQuery: async (text) => asArrays[text],
    };
    const store = new InMemoryStore({ index: { dims: DIMENSIONS, embeddings, fields: ['text'] } });
    for (const i of vectors.keys()) await store.put(['agent'], String(i), { text: String(i) });
    const rivals = {
      ours: (i) => index.search(queries[i], WHERE, 10),
      InMemoryStore: (i) => store.search(['agent'], { query: String(i), limit: 10 }),
    };
    if (process.env.PEERS) {
      const mem0 = new (loadMem0(directory).MemoryVectorStore)({ dimension: DIMENSIONS, dbPath: ':memory:' });
      await mem0.insert(
        vectors,
        vectors.map((_, i) => String(i)),
        vectors.map(() => ({ user_id: 'agent' })),
      );
      rivals.mem0ai = (i) => mem0.search(asArrays[i], 10, { user_id: 'agent' });
    }
    let found = 0;
    const checked = queries.slice(0, count > 1000 ? 20 : 100);
    for (const query of checked) {
      const exact = findExactNearest(vectors, query, 10);
      found += (await index.search(query, WHERE, 10)).filter(({ passage }) =>
        exact.includes(passage.tick),
      ).length;
    }
    yield* race(
      `Search ${count} vectors, recall@10 ${round(found / checked.length / 10, 3)}`,
      rounds,
      rivals,
      getCpuTimeMs,
    );
  }
}

async function* command() {
  const game = readGame('highlands');
  const episodes = Array.from({ length: 100 }, (_, i) => {
    const [start, ...records] = game[i % game.length];
    return [{ ...start, episode: i + 1 }, ...records];
  });
  const memory = await storeGame(join(directory, 'hundred'), episodes);
  const main = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
  yield* race('On 100 episodes', 9, {
    'node -e 0': () => execFileSync(process.execPath, ['-e', '0']),
    'arena ask': () =>
      execFileSync(process.execPath, [main, 'ask', '--memory', memory, 'How do I craft a torch?']),
  });
}

async function* milvus() {
  const { startMilvus, withClient } = await import('../support/milvus.ts');
  const { MilvusIndex } = await import('../../rag/vectors/milvus-index.ts');
  const server = await startMilvus();
  const index = new MilvusIndex(server, {
    owner: 'o',
    agent: 'a',
    model: 'm',
    dimensions: DIMENSIONS,
    isWriter: true,
  });
  try {
    const rows = toRows(createClusteredVectors(1000, DIMENSIONS));
    await index.upsert(rows);
    const [results] = await withClient(server, async (client, collection_name) => {
      const timed = [];
      const all = await client.query({
        collection_name,
        filter: 'local == false',
        output_fields: ['*'],
        limit: 100,
      });
      const filter = `pool == "${all.data[0].pool}" and scenario == "${all.data[0].scenario}" and (map == "${all.data[0].map}" or local == false)`;
      const request = {
        collection_name,
        filter,
        metric_type: 'IP',
        limit: 50,
        output_fields: ['owner', 'payload'],
        consistency_level: 'Bounded',
      };
      for await (const row of race('Milvus search', 15, {
        'bare SDK': (i) => client.search({ ...request, data: [Array.from(rows[i].vector)] }),
        ours: (i) => index.search(rows[i].vector, WHERE, 50),
      }))
        timed.push(row);
      for await (const row of race('Milvus upsert of 100', 41, {
        'bare SDK': () => client.upsert({ collection_name, data: all.data }),
        ours: () => index.upsert(rows.slice(0, 100), false),
      }))
        timed.push(row);
      return timed;
    });
    yield* results;
  } finally {
    await index.close();
    await server.remove();
  }
}

export default async function* experience(...chosen) {
  try {
    for (const part of [search, command, milvus])
      if (chosen.length === 0 || chosen.includes(part.name)) yield* part();
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
