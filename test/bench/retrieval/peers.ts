// Other memories, for comparison. mem0ai is no dependency: install it in any directory and name that in PEERS.
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { InMemoryStore } from '@langchain/langgraph';

/** Each peer takes texts and returns a search, which gives `{ index, score }` best first. */
export async function createPeers(embedder, directory) {
  const vectors = new Map();
  async function embed(texts, role) {
    const missing = [...new Set(texts)].filter((text) => !vectors.has(role + text));
    (await embedder.embed(missing, role)).forEach((vector, index) =>
      vectors.set(role + missing[index], [...vector]),
    );
    return texts.map((text) => vectors.get(role + text));
  }
  const embeddings = {
    embedDocuments: (texts) => embed(texts, 'document'),
    // mem0ai embeds what it stores as a query, so a stored text is recognized by its prefix.
    embedQuery: async (text) =>
      (await embed([text], /^Episode \d+, tick/.test(text) ? 'document' : 'query'))[0],
  };
  const dims = (await embeddings.embedQuery('a')).length;

  async function storeInLangGraph(texts) {
    const store = new InMemoryStore({ index: { dims, embeddings, fields: ['text'] } });
    for (const [index, text] of texts.entries()) await store.put(['agent'], String(index), { text });
    return async (query, limit) =>
      (await store.search(['agent'], { query, limit })).map(({ key, score }) => ({
        index: Number(key),
        score,
      }));
  }

  async function storeInMem0(texts) {
    const { Memory } = loadMem0(directory);
    const memory = new Memory({
      embedder: { provider: 'langchain', config: { model: embeddings } },
      vectorStore: {
        provider: 'memory',
        config: { collectionName: 'bench', dimension: dims, dbPath: ':memory:' },
      },
      // Never called, since nothing is inferred.
      llm: {
        provider: 'langchain',
        config: { model: { invoke: () => Promise.reject(new Error('no model')) } },
      },
      disableHistory: true,
    });
    for (const [index, text] of texts.entries())
      await memory.add(text, { userId: 'agent', infer: false, metadata: { index } });
    return async (query, topK) =>
      (await memory.search(query, { filters: { user_id: 'agent' }, topK })).results.map(
        ({ metadata, score }) => ({ index: metadata.index, score }),
      );
  }

  if (!process.env.PEERS)
    console.error('SKIPPED: mem0ai, because PEERS names no directory that it is installed in.');
  return { InMemoryStore: storeInLangGraph, ...(process.env.PEERS && { mem0ai: storeInMem0 }) };
}

export function loadMem0(directory) {
  Object.assign(process.env, { MEM0_TELEMETRY: 'false', MEM0_DIR: directory });
  return createRequire(join(resolve(process.env.PEERS), 'index.js'))('mem0ai/oss');
}
