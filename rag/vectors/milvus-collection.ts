// The schema of a collection, and creating and loading it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { MilvusClient } from '@zilliz/milvus2-sdk-node';
import { CALL_TIMEOUT_MS, checkReply } from './milvus-connection.ts';

export const KEY_FIELDS = ['owner', 'pool', 'agent', 'scenario', 'map', 'outcome', 'digest'];
/** The SDK's own enums, which cannot be named without loading it. */
const TYPES = { bool: 1, text: 21, array: 22, vector: 101 };
const INDEX_NOT_FOUND = 700;
const LOAD_POLL_MS = 100;
const createdByClient = new WeakMap<MilvusClient, Set<string>>();

/** A new collection takes seconds to load, and has no rows that a read should wait for. */
export function isBeingCreated(client: MilvusClient, collection: string): boolean {
  return createdByClient.get(client)?.has(collection) ?? false;
}

export async function listCollections(client: MilvusClient): Promise<string[]> {
  return checkReply(await client.showCollections()).data.map(({ name }) => name);
}

export async function hasIndex(client: MilvusClient, collection_name: string): Promise<boolean> {
  const reply = await client.describeIndex({ collection_name });
  return reply.status.code !== INDEX_NOT_FOUND && checkReply(reply).index_descriptions.length > 0;
}

/** The SDK's `loadCollectionSync` polls with no deadline. */
export async function loadCollection(
  client: MilvusClient,
  collection_name: string,
  timeoutMs = CALL_TIMEOUT_MS,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  checkReply(await client.loadCollectionAsync({ collection_name }));
  for (;;) {
    const { progress } = checkReply(await client.getLoadingProgress({ collection_name }));
    if (Number(progress) >= 100) return;
    if (performance.now() > deadline)
      throw new Error(`Collection ${collection_name} is ${progress}% loaded after ${timeoutMs / 1000} s`);
    await sleep(LOAD_POLL_MS);
  }
}

/** Undefined if there is no collection yet, which only a writer creates. */
export async function openCollection(
  client: MilvusClient,
  collection_name: string,
  { model, dimensions, isWriter }: { model: string; dimensions: number; isWriter: boolean },
): Promise<{ loaded: Promise<void> } | undefined> {
  const exists = async () => (await listCollections(client)).includes(collection_name);
  const isNew = !(await exists());
  if (isNew) {
    if (!isWriter) return undefined;
    // Another bridge may be creating it at the same moment.
    await createCollection(client, collection_name, model, dimensions).catch(async (error: unknown) => {
      if (!(await exists())) throw error;
    });
  }
  if (!(await hasIndex(client, collection_name))) {
    if (!isWriter) return undefined;
    // Many rows have the same vector, and a graph index gets trapped among them. A search scans one pool only.
    const index = { field_name: 'vector', index_type: 'FLAT', metric_type: 'IP' };
    checkReply(await client.createIndex({ collection_name, ...index }));
  }
  const created = createdByClient.getOrInsert(client, new Set());
  if (isNew) created.add(collection_name);
  const loaded = loadCollection(client, collection_name);
  loaded.finally(() => created.delete(collection_name)).catch(() => {});
  return { loaded };
}

async function createCollection(client: MilvusClient, collection_name: string, model: string, dim: number) {
  const key = { data_type: TYPES.text, max_length: 32 };
  checkReply(
    await client.createCollection({
      collection_name,
      description: `Agents' experience, embedded by ${model}`,
      fields: [
        { name: 'id', ...key, is_primary_key: true },
        ...KEY_FIELDS.map((name) => ({ name, ...key })),
        { name: 'local', data_type: TYPES.bool },
        { name: 'tags', data_type: TYPES.array, element_type: TYPES.text, max_capacity: 8, max_length: 32 },
        { name: 'payload', data_type: TYPES.text, max_length: 65_535 },
        { name: 'vector', data_type: TYPES.vector, dim },
      ],
    }),
  );
}
