// What only the real server shows: sealed segments, slow loading, clock ticks and databases.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { toPassages } from '../../rag/passages.ts';
import { loadCollection } from '../../rag/vectors/milvus-collection.ts';
import { MilvusIndex } from '../../rag/vectors/milvus-index.ts';
import { createClusteredVectors } from '../bench/retrieval/clusters.ts';
import { fillPool, measureRecall } from '../bench/retrieval/pool.ts';
import {
  createDrafts,
  createEvent,
  createLetterEmbedder,
  createSighting,
  openExperience,
  SCOPE,
} from '../rag/fixtures.ts';
import { startMilvusServer } from '../support/milvus-server.ts';
import { withClient } from '../support/milvus.ts';

let server;
beforeAll(async () => {
  server = await startMilvusServer();
});
afterAll(() => server?.remove());

const createMilvusOptions = () => ({ address: server.address, collection: `c${randomUUID().slice(0, 8)}` });

test('in a sealed pool of 40 with the same passages, a member and a newcomer find the 10 nearest', async () => {
  const milvus = createMilvusOptions();
  const vectors = createClusteredVectors(100, 32);
  const drafts = Array.from({ length: 120 }, (_, index) => createEvent(`Note ${index}`));
  const rows = toPassages(createDrafts(1, drafts)).map((passage, index) => ({
    passage,
    vector: vectors[index % 60],
  }));
  const tenant = { model: 'm', pool: 'guild', dimensions: 32, agent: 'a0', isWriter: false };
  await fillPool(milvus, tenant, rows, 40);
  for (const owner of ['o0', 'newcomer']) {
    const index = new MilvusIndex(milvus, { ...tenant, owner });
    onTestFinished(() => index.close());
    expect(await measureRecall(index, rows, vectors.slice(60), SCOPE)).toBeGreaterThanOrEqual(0.98);
    // A member holds each passage itself, even where a reply ends among equal vectors.
    for (const query of vectors.slice(60)) {
      for (const { passage } of await index.search(query, SCOPE, 50))
        expect('agent' in passage).toBe(owner === 'newcomer');
    }
  }
});

test('the first question does not wait for a new collection, and an indexed passage is found at once', async () => {
  const options = { embedder: createLetterEmbedder(), milvus: createMilvusOptions(), pool: 'guild' };
  const [ada, bob] = await Promise.all(['ada', 'bob'].map((agent) => openExperience(options, { agent })));
  await ada.store(createDrafts(1, [createSighting('gem', 0)]));
  expect(await ada.ask('Where is a gem?')).not.toHaveProperty('unavailable');
  expect(ada.experience.indexer.queue.size, 'the collection is still loading').toBe(1);
  for (const [index, subject] of ['rope', 'bell', 'lamp'].entries()) {
    await ada.store(createDrafts(index + 2, [createSighting(subject, 9)]));
    await ada.experience.waitUntilIndexed();
    expect((await bob.ask(`Where is a ${subject}?`)).evidence).toMatchObject([{ subject, agent: 'ada' }]);
  }

  // A new agent with another model leaves the first model's collection unloaded.
  const [name] = await withClient(options.milvus, async (client, collection_name) => {
    await client.releaseCollection({ collection_name });
    return collection_name;
  });
  const embedder = createLetterEmbedder({ model: 'newer' });
  await (await openExperience({ ...options, embedder }, { agent: 'cy' })).experience.waitUntilIndexed();
  await withClient({ ...server, collection: name }, async (client, collection_name) => {
    expect((await client.getLoadState({ collection_name })).state).toBe('LoadStateNotLoad');
    await expect(loadCollection(client, collection_name, 0)).rejects.toThrow('% loaded after 0 s');
  });
});

test('a database that does not exist is named as the cause', async () => {
  const milvus = { ...createMilvusOptions(), database: 'missing' };
  const { experience } = await openExperience({ embedder: createLetterEmbedder(), milvus });
  expect((await experience.getStatus()).index.problem).toContain('ARENA_MILVUS_DATABASE');
});
