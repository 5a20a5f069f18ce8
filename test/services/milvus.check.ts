import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from 'node:events';
import { connect as connectHttp2, createSecureServer } from 'node:http2';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { describePassage } from '../../rag/passages.ts';
import { MilvusIndex } from '../../rag/vectors/milvus-index.ts';
import { testIndexContract } from '../rag/contracts.ts';
import {
  createDrafts,
  createEvent,
  createLetterEmbedder,
  openExperience,
  createSighting,
} from '../rag/fixtures.ts';
import { startMilvus, readStoredPassages, withClient } from '../support/milvus.ts';
import { createTempDir } from '../support/temp.ts';

let server;
beforeAll(async () => {
  server = await startMilvus();
});
afterAll(() => server?.remove());

/** Options with a collection of the test's own. */
function createOptions(overrides = {}) {
  const milvus = { address: server.address, collection: `c${randomUUID().slice(0, 8)}` };
  return { embedder: createLetterEmbedder(), milvus, timeoutMs: 60_000, ...overrides };
}
const readStoredTexts = async ({ milvus }) =>
  (await readStoredPassages(milvus))
    .map((passage) => describePassage(passage))
    .sort((a, b) => a.localeCompare(b));
const waitUntil = (check) => vi.waitFor(check, { timeout: 120_000, interval: 300 });

describe('the Milvus index', () => {
  testIndexContract(
    () =>
      new MilvusIndex(server, {
        owner: randomUUID(),
        agent: 'ada',
        model: 'm',
        dimensions: 4,
        isWriter: true,
      }),
  );
});

test('bridges share a collection, and an agent sees others only in its pool', async () => {
  const shared = createOptions();
  const ids = ['a"b', 'back\\', 'new\nline'];
  const pooled = await Promise.all(
    ids.map((agent) => openExperience({ ...shared, pool: 'guild' }, { agent })),
  );
  const sameIdAgent = await openExperience(shared, { agent: ids[0] });
  await Promise.all(
    [...pooled, sameIdAgent].map(async ({ store, experience }, i) => {
      await store(createDrafts(1, [createSighting('gem', i * 10)]));
      await experience.waitUntilIndexed();
    }),
  );
  const listEvidence = async ({ ask }, filter) =>
    (await ask('Where is a gem?', filter)).evidence.map(({ position, agent }) => [position.x, agent]);
  expect(await listEvidence(sameIdAgent)).toEqual([[30, undefined]]);
  expect(await listEvidence(pooled[0])).toHaveLength(3);
  expect(await listEvidence(pooled[0], { agent: ids[0] })).toEqual([[0, undefined]]);
  expect(await listEvidence(pooled[0], { agent: ids[1] })).toEqual([[10, ids[1]]]);
  expect(await listEvidence(pooled[0], { agent: ids[2] })).toEqual([[20, ids[2]]]);
});

test('text that is over the field limit in bytes only is stored whole', async () => {
  const options = createOptions();
  const { store, experience } = await openExperience(options);
  const text = Array.from(
    { length: 8000 },
    (_, i) => `洞窟${String.fromCodePoint(0x1f300 + (i % 701))}`,
  ).join('');
  await store(createDrafts(1, [createEvent(text)]));
  await experience.waitUntilIndexed();
  const pieces = (await readStoredPassages(options.milvus)).sort((a, b) =>
    a.id.localeCompare(b.id, 'en', { numeric: true }),
  );
  expect(pieces.map((piece) => piece.message).join('')).toBe(text);
});

test('a failure whose reason is longer than the field does not block the queue', async () => {
  const options = createOptions();
  const { store, experience } = await openExperience(options);
  const text = 'no way through '.repeat(5000);
  await store(createDrafts(1, [{ tick: 1, kind: 'failed', subject: 'walk', topic: text, text }]));
  await experience.waitUntilIndexed();
  expect((await readStoredTexts(options)).join('')).toHaveLength(text.length);
});

test("an episode ingested twice has one set of rows, and none once forgotten, in any model's collection", async () => {
  const options = createOptions();
  const first = await openExperience(options);
  await first.store(
    createDrafts(1, [createSighting('gem', 1)]),
    createDrafts(1, [createSighting('gem', 1)]),
    createDrafts(2, [createSighting('rope', 9)]),
  );
  await first.close();
  expect(await readStoredTexts(options)).toEqual([
    'Saw gem in the east at (x=1, z=0).',
    'Saw rope in the east at (x=9, z=0).',
  ]);

  const { experience, store, memory } = await openExperience(
    { ...options, embedder: createLetterEmbedder({ model: 'newer' }) },
    first,
  );
  await memory.rebuild();
  await store(createDrafts(2, [createSighting('rope', 9)]));
  await experience.waitUntilIndexed();
  expect(await readStoredTexts(options)).toEqual(['Saw rope in the east at (x=9, z=0).']);
});

test("a copied memory directory leaves the original's rows alone", async () => {
  const options = createOptions();
  const original = await openExperience(options);
  await original.store(createDrafts(1, [createSighting('gem', 1)]));
  await original.close();

  const directory = createTempDir();
  cpSync(original.directory, directory, { recursive: true });
  const copy = await openExperience(options, { directory });
  await copy.memory.rebuild();
  await copy.store(createDrafts(1, [createSighting('rope', 9)]));
  await copy.experience.waitUntilIndexed();
  expect(await readStoredTexts(options)).toEqual([
    'Saw gem in the east at (x=1, z=0).',
    'Saw rope in the east at (x=9, z=0).',
  ]);
});

test('a crash of Milvus and of the bridge loses nothing, and the queue catches up', async () => {
  const options = createOptions();
  const first = await openExperience(options);
  await first.store(createDrafts(1, [createSighting('gem', 1)]));
  await first.experience.waitUntilIndexed();
  await server.stop('SIGKILL');
  onTestFinished(() => server.start());
  await first.store(createDrafts(2, [createSighting('rope', 9)], { map: 'two' }));
  expect(await first.ask('Where is a gem?')).toMatchObject({
    evidence: [{ episode: 1 }],
    unavailable: [expect.stringContaining('Milvus is unavailable')],
  });
  await first.close();

  const second = await openExperience(options, first);
  await second.store(createDrafts(3, [createSighting('bell', 20)]));
  await server.start();
  await waitUntil(async () => expect(await readStoredTexts(options)).toHaveLength(3));
  await waitUntil(async () => expect((await second.ask('Where is a gem?')).unavailable).toBeUndefined());
});

test('a collection that is not loaded is waited for, and one that is lost is filled again', async () => {
  const options = createOptions({ pool: 'guild' });
  const writer = await openExperience(options);
  await writer.store(createDrafts(1, [createSighting('gem', 1)]));
  await writer.experience.waitUntilIndexed();
  await withClient(options.milvus, (client, collection_name) =>
    client.releaseCollection({ collection_name }),
  );
  const reader = await openExperience(options, { agent: 'bob', isWriter: false });
  expect((await reader.ask('Where is a gem?')).evidence).toMatchObject([{ agent: 'ada' }]);

  await withClient(options.milvus, (client, collection_name) => client.dropCollection({ collection_name }));
  expect((await writer.ask('Where is a gem?')).evidence).toHaveLength(1);
  await waitUntil(async () => expect(await readStoredTexts(options)).toHaveLength(1));
});

test('the token is sent, over TLS that is checked', async () => {
  const proxy = await startTlsProxy('user:secret');
  const getIndexStatus = async (overrides) => {
    const options = createOptions();
    return (
      await (
        await openExperience({
          ...options,
          milvus: { ...options.milvus, address: `https://localhost:${proxy.port}`, ...overrides },
        })
      ).experience.getStatus()
    ).index;
  };
  expect(await getIndexStatus({ caFile: proxy.caFile, token: 'user:secret' })).toEqual({
    name: 'Milvus',
    ok: true,
  });
  expect((await getIndexStatus({ caFile: proxy.caFile, token: 'user:wrong' })).problem).toContain(
    'Check ARENA_MILVUS_TOKEN',
  );
  expect((await getIndexStatus({ token: 'user:secret' })).problem).toMatch(/certificate/);
});

test('agents share one client, every call has a deadline, and no search waits for a clock tick', async () => {
  const { port, caFile, calls } = await startTlsProxy('key');
  const options = createOptions();
  const milvus = { ...options.milvus, address: `https://localhost:${port}/`, caFile, token: 'key' };
  const agents = await Promise.all(
    ['ada', 'bob', 'cy'].map((agent) => openExperience({ ...options, milvus }, { agent })),
  );
  for (const { store, experience } of agents) {
    await store(createDrafts(1, [createSighting('gem', 1)]));
    await experience.waitUntilIndexed();
  }
  await agents[0].close();
  expect((await agents[1].ask('Where is a gem?')).unavailable).toBeUndefined();

  const listCalls = (method) => calls.filter(({ headers }) => headers[':path'].endsWith(`/${method}`));
  expect(listCalls('Connect')).toHaveLength(1);
  expect(listCalls('Upsert')).not.toEqual([]);
  for (const { headers } of calls) expect(headers['grpc-timeout'], headers[':path']).toMatch(/^\d{1,5}m$/);
  const [type] = await withClient(options.milvus, ({ milvusProto }) =>
    milvusProto.lookupType('SearchRequest'),
  );
  const request = type.decode(Buffer.concat(listCalls('Search')[0].chunks).subarray(5));
  expect(type.toObject(request, { enums: String, defaults: true })).toMatchObject({
    consistencyLevel: 'Bounded',
    useDefaultConsistency: false,
  });
});

test('an index that is closed deletes nothing, though its client is still in use', async () => {
  const { milvus } = createOptions();
  const tenant = { owner: 'ada', agent: 'ada', model: 'm', dimensions: 4, isWriter: true };
  const [closed, rejoined] = [new MilvusIndex(milvus, tenant), new MilvusIndex(milvus, tenant)];
  onTestFinished(() => rejoined.close());
  const checkpoint = { edition: 'e', throughEpisode: 1 };
  await rejoined.writeCheckpoint(checkpoint);
  await expect(Promise.all([closed.clear(), closed.close()])).rejects.toThrow('closed');
  expect(await rejoined.readCheckpoint()).toEqual(checkpoint);
});

test("another model's collection that a crash left with no index blocks no agent", async () => {
  const options = createOptions();
  const first = await openExperience(options);
  await first.experience.waitUntilIndexed();
  await first.close();
  await withClient(options.milvus, async (client, collection_name) => {
    await client.releaseCollection({ collection_name });
    await client.dropIndex({ collection_name, field_name: 'vector' });
  });
  const second = await openExperience({ ...options, embedder: createLetterEmbedder({ model: 'newer' }) });
  await second.store(createDrafts(1, [createSighting('gem', 1)]));
  await second.experience.waitUntilIndexed();
  expect(await second.experience.getStatus()).toMatchObject({ queued: 0, index: { ok: true } });
});

/** Milvus Lite has neither TLS nor users, so a proxy adds them. */
async function startTlsProxy(token) {
  const [keyFile, caFile] = ['key.pem', 'cert.pem'].map((name) => join(createTempDir(), name));
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', keyFile, '-out', caFile, ...subject],
    { stdio: 'ignore' },
  );
  const upstream = connectHttp2(`http://${server.address}`);
  const proxy = createSecureServer({ key: readFileSync(keyFile), cert: readFileSync(caFile) }).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => {
    proxy.close();
    upstream.destroy();
  });
  const calls = [];
  proxy.on('stream', (stream, headers) => {
    const chunks = [];
    calls.push({ headers, chunks });
    stream.on('data', (chunk) => chunks.push(chunk));
    stream.on('error', () => {});
    if (headers.authorization !== btoa(token)) {
      return stream.respond({ 'content-type': 'application/grpc', 'grpc-status': '16' }, { endStream: true });
    }
    const call = stream.pipe(upstream.request({ ...headers, ':scheme': 'http' })).on('error', () => {});
    let trailers = {};
    call.on('trailers', (sent) => (trailers = sent));
    call.on('response', (reply) => {
      if (reply['grpc-status']) return stream.respond(reply, { endStream: true });
      stream.respond(reply, { waitForTrailers: true });
      call.pipe(stream).on('wantTrailers', () => stream.sendTrailers(trailers));
    });
  });
  await once(proxy, 'listening');
  return { port: proxy.address().port, caFile, calls };
}
