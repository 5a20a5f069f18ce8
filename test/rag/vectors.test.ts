import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { toSettings } from '../../rag/settings.ts';
import { EmbeddedIndex } from '../../rag/vectors/embedded-index.ts';
import { Embeddings } from '../../rag/vectors/embeddings.ts';
import { toGrpcAddress } from '../../rag/vectors/milvus-connection.ts';
import { OllamaEmbedder } from '../../rag/vectors/ollama-embedder.ts';
import { createClusteredVectors, findExactNearest } from '../bench/retrieval/clusters.ts';
import { findFreePort } from '../support/service.ts';
import { testEmbedderContract, testIndexContract } from './contracts.ts';
import {
  createDrafts,
  createEvent,
  SCOPE,
  createLetterEmbedder,
  openExperience,
  createPassage,
  createSighting,
} from './fixtures.ts';

describe('the embedded index', () => {
  testIndexContract(() => new EmbeddedIndex());

  test('finds nearly all that an exact scan finds, once it uses sketches', async () => {
    const all = createClusteredVectors(3020, 256);
    const queries = all.splice(3000);
    const index = new EmbeddedIndex();
    await index.upsert(all.map((vector, i) => ({ passage: createPassage(String(i)), vector })));
    let found = 0;
    for (const query of queries) {
      const exact = findExactNearest(all, query, 10);
      found += (await index.search(query, SCOPE, 10)).filter((hit) =>
        exact.includes(Number(hit.passage.id)),
      ).length;
    }
    expect(found / 200).toBeGreaterThanOrEqual(0.95);
  });
});

describe('an embedder of your own', () => {
  testEmbedderContract(() => createLetterEmbedder());
});

test('a text that the model refuses costs only its own vector', async () => {
  const before = async (texts) => {
    if (texts.includes('bad')) throw new Error('NaN');
  };
  const vectors = await new Embeddings(createLetterEmbedder({ before })).embed(
    ['one', 'bad', 'two'],
    'document',
  );
  expect(vectors.map(Boolean)).toEqual([true, false, true]);

  const { store, experience, ask } = await openExperience({ embedder: createLetterEmbedder({ before }) });
  await store(
    createDrafts(1, [
      createEvent('bad'),
      createEvent(`${'lorem ipsum '.repeat(1700)} lever`),
      createSighting('gem', 1),
    ]),
  );
  await experience.waitUntilIndexed();
  expect(await experience.getStatus()).toMatchObject({ queued: 0, embedder: { ok: true } });
  expect((await ask('lever')).evidence).toHaveLength(1);
});

test('a text that fails twice by chance still gets its vector', async () => {
  let failures = 2;
  const before = async (texts) => {
    if (texts.includes('gem') && failures-- > 0) throw new Error('The runner has died.');
  };
  expect(await new Embeddings(createLetterEmbedder({ before })).embed(['gem'], 'document')).toEqual([
    expect.any(Float32Array),
  ]);
});

test.each([
  ['a full queue', (response) => response.writeHead(503, { 'content-type': 'application/json' }).end('{}')],
  ["a proxy's page", (response) => response.writeHead(500).end('<html>')],
  ['a dropped connection', (response) => response.destroy()],
])('%s is not taken for a text that Ollama refuses', async (_, fail) => {
  let requests = 0;
  const server = createServer((_request, response) =>
    ++requests % 2 === 1 && requests < 4 ? fail(response) : response.end('{"embeddings": [[1]]}'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const log = vi.spyOn(console, 'log');
  onTestFinished(() => {
    log.mockRestore();
    server.close();
  });
  const embeddings = new Embeddings(new OllamaEmbedder('any', `127.0.0.1:${server.address().port}`));
  await expect(embeddings.embed(['gem'], 'document')).rejects.toThrow('does not answer');
  expect(await embeddings.embed(['gem'], 'document')).toEqual([Float32Array.of(1)]);
  expect(log).not.toHaveBeenCalled();
});

test.each([
  ['localhost', 'localhost:19530'],
  ['[::1]', '[::1]:19530'],
  ['http://localhost:1/', 'http://localhost:1'],
  ['https://localhost/', 'https://localhost'],
])('the Milvus address %s is read as %s', (address, expected) =>
  expect(toGrpcAddress(address)).toBe(expected),
);

test('each text is embedded once, even after a restart', async () => {
  const first = await openExperience({ embedder: createLetterEmbedder() });
  await first.store(createDrafts(1, [createSighting('gem', 1)]));
  await first.close();

  const embedder = createLetterEmbedder();
  const second = await openExperience({ embedder }, first);
  await second.store(createDrafts(2, [createSighting('gem', 20), createSighting('rope', 9)]));
  await second.experience.waitUntilIndexed();
  expect(embedder.embedded).toEqual(['Saw rope in the east.', 'rope']);
});

test('a question and its unknown words take one request to the embedder', async () => {
  const requests = [];
  const embedder = createLetterEmbedder({ before: async (texts) => void requests.push(texts) });
  const { store, ask, experience } = await openExperience({ embedder });
  await store(createDrafts(1, [createSighting('gem', 1)]));
  await experience.waitUntilIndexed();

  requests.length = 0;
  await ask('Where is the jewel?');
  expect(requests).toEqual([['Where is the jewel?', 'jewel']]);

  requests.length = 0;
  expect((await ask('Where is a gem?', {}, { subject: 'gem' })).evidence).toHaveLength(1);
  expect(requests).toEqual([]);
});

test.each([26, 12])(
  'a new model of %i dimensions is noticed, and all is embedded again',
  async (dimensions) => {
    const first = await openExperience({ embedder: createLetterEmbedder() });
    await first.store(createDrafts(1, [createSighting('gem', 1)]));
    await first.close();

    const embedder = createLetterEmbedder({ model: 'newer', dimensions });
    const { ask, warnings } = await openExperience({ embedder, timeoutMs: 60_000 }, first);
    await ask('Where is the gem?');
    expect(embedder.embedded).toContain('Saw gem in the east.');
    expect(warnings).toEqual([expect.stringContaining('model is now newer')]);
  },
);

test('while the model loads, episodes are stored and questions answered; then ingestion finishes', async () => {
  const { promise: loading, resolve: finishLoading } = Promise.withResolvers();
  const { store, ask, experience } = await openExperience({
    embedder: createLetterEmbedder({ before: () => loading }),
    timeoutMs: 200,
  });
  await store(createDrafts(1, [createSighting('gem', 1)]));
  const early = await ask('Where is the gem?');
  expect(early.evidence).toHaveLength(1);
  expect(early.unavailable[0]).toContain('Letters is unavailable: it did not answer in time.');
  expect(await experience.getStatus()).toMatchObject({ queued: 1 });

  finishLoading();
  await vi.waitFor(async () => expect((await experience.getStatus()).queued).toBe(0), 30_000);
  await vi.waitFor(async () => expect((await ask('Where is the gem?')).unavailable).toBeUndefined(), 30_000);
});

test('with Milvus down from the start, the process lives, says so, and answers by keywords', async () => {
  const milvus = { address: `127.0.0.1:${await findFreePort()}` };
  const { store, ask, experience, warnings } = await openExperience({
    embedder: createLetterEmbedder(),
    milvus,
    timeoutMs: 60_000,
  });
  await store(createDrafts(1, [createSighting('gem', 1)]));
  const { evidence, unavailable } = await ask('Where is the gem?');
  expect(evidence).toHaveLength(1);
  expect(unavailable).toEqual([expect.stringMatching(/^Milvus is unavailable.*ARENA_MILVUS_ADDRESS/s)]);
  expect(warnings).toHaveLength(1);
  expect(await experience.getStatus()).toMatchObject({
    queued: 1,
    index: { ok: false },
    embedder: { ok: true },
  });
});

test.each([
  [{ embedder: 'openai:x' }, 'Write ollama:NAME'],
  [{ milvus: { address: 'x' } }, 'Set ARENA_EMBEDDER'],
  [{ pool: 'p' }, 'Set ARENA_MILVUS_ADDRESS'],
  [{ embedder: 'ollama', milvus: { address: 'x', collection: 'a-b' } }, 'letters, digits'],
])('%j is refused with a remedy', (options, remedy) => {
  expect(() => toSettings(options)).toThrow(remedy);
});

test('passages count as queued although the embedder was unreachable from the start', async () => {
  const embedder = {
    ...createLetterEmbedder(),
    identify: () => Promise.reject(new Error('Connection refused.')),
  };
  const { store, experience } = await openExperience({ embedder });
  await store(createDrafts(1, [createSighting('gem', 1)]));
  await vi.waitFor(async () => expect((await experience.getStatus()).queued).toBe(1), 3000);
});
