import type { ConsistencyLevelEnum, MilvusClient } from '@zilliz/milvus2-sdk-node';
import { shortHash } from '../../common/short-hash.ts';
import { describePassage, getEmbeddingText, getTags, type Filter, type Passage } from '../passages.ts';
import type { MilvusOptions } from '../settings.ts';
import type { IndexCheckpoint, Neighbour, Row, VectorIndex } from './contracts.ts';
import {
  hasIndex,
  KEY_FIELDS,
  listCollections,
  loadCollection,
  openCollection,
  isBeingCreated,
} from './milvus-collection.ts';
import { CALL_TIMEOUT_MS, checkReply, MilvusConnection } from './milvus-connection.ts';

export interface Tenant {
  /** Stands for one agent's directory, so that two bridges may each have an agent of the same name. */
  owner: string;
  agent: string;
  pool?: string;
  model: string;
  dimensions: number;
  /** A reader creates nothing. */
  isWriter: boolean;
}

const DEFAULT_COLLECTION = 'arena_experience';
/** Part of the collection's name, so that a new schema or index gets a new collection. */
const SCHEMA_VERSION = 2;
/** By name: the number of `Strong` is 0, which the SDK's search takes for "not given". */
const [STRONG, BOUNDED] = ['Strong', 'Bounded'] as unknown as ConsistencyLevelEnum[];
/** A row's digest is the hashes of its owner, its duplicate key and its payload, each cut to this length. */
const PART_LENGTH = 10;
/** A search reads more rows until it has this many distinct passages, up to `MAX_HITS` rows. */
const MIN_DISTINCT = 10;
const MAX_HITS = 4096;
/** Equal vectors in different segments may differ in score by rounding. */
const SCORE_TOLERANCE = 1e-6;
const MAX_CACHED_PASSAGES = 4096;
/** The first search reads this many own rows, which spares later ones a second request. */
const PREFETCHED_ROWS = 1000;

interface Hit {
  digest: string;
  score: number;
}

/** Every name is stored and compared as a hash, so no text of a game or user ever enters a filter. */
const buildEquality = (field: string, value: string) => `${field} == "${shortHash(value)}"`;

/** Array.from takes several times as long. */
function toNumbers(vector: Float32Array): number[] {
  const numbers: number[] = [];
  for (let i = 0; i < vector.length; i++) numbers.push(vector[i]!);
  return numbers;
}

/** Equal for the passages in which several agents say the same thing, or the same of one place. */
function getDuplicateKey(passage: Passage): string {
  const { local, position, mergeRadius } = passage;
  if (!local || !position || !mergeRadius) return describePassage(passage);
  const cell = [position.x, position.y, position.z].map((value) => Math.round(value / mergeRadius));
  return `${getEmbeddingText(passage)} ${cell.join()}`;
}

/** One agent's rows in a collection that any number of agents and bridges share. */
export class MilvusIndex implements VectorIndex {
  readonly durable = true;
  readonly collection: string;
  readonly #prefix: string;
  readonly #connection: MilvusConnection;
  readonly #opened = new WeakMap<MilvusClient, ReturnType<typeof openCollection>>();
  readonly #ownerHash: string;
  /** By digest, which changes with the payload, so an entry is never stale. */
  readonly #passages = new Map<string, Passage>();
  /** How many rows the searches so far have needed. */
  #hitCount = 0;
  #hasPrefetched = false;

  constructor(
    options: MilvusOptions,
    private readonly tenant: Tenant,
  ) {
    this.#connection = new MilvusConnection(options);
    this.#prefix = `${options.collection ?? DEFAULT_COLLECTION}_`;
    this.collection = this.#prefix + shortHash(`${tenant.model} ${tenant.dimensions} ${SCHEMA_VERSION}`);
    this.#ownerHash = shortHash(tenant.owner);
  }

  async upsert(rows: readonly Row[], waitsUntilVisible = true): Promise<void> {
    if (rows.length === 0) return;
    // The rows of a batch share most of their names.
    const hashes = new Map<string, string>();
    const hash = (name: string) => hashes.getOrInsertComputed(name, shortHash);
    await this.#write(rows.map((row) => this.#toRecord(row, hash)));
    if (waitsUntilVisible) await this.#waitUntilVisible();
  }

  /** Reaches the collections of earlier models too. */
  async clear(): Promise<void> {
    await this.#connection.use(async (client) => {
      for (const collection_name of await listCollections(client)) {
        const ours =
          collection_name.startsWith(this.#prefix) &&
          /^[0-9a-f]{24}$/.test(collection_name.slice(this.#prefix.length));
        if (!ours || isBeingCreated(client, collection_name)) continue;
        // A crash may have left one with no index, which holds no rows and cannot be loaded.
        if (!(await hasIndex(client, collection_name))) continue;
        await loadCollection(client, collection_name);
        this.#connection.throwIfClosed();
        const filter = buildEquality('owner', this.tenant.owner);
        checkReply(await client.delete({ collection_name, filter, consistency_level: 'Strong' }));
      }
    });
    await this.#waitUntilVisible();
  }

  /** Of the passages that agents have in common, it gives one copy: the agent's own, if it has one. */
  async search(vector: Float32Array, filter: Filter, limit: number): Promise<Neighbour[]> {
    const request = { data: [toNumbers(vector)], filter: this.#buildFilter(filter) };
    const neighbours = await this.#inCollection('read', async (client, collection_name) => {
      if (!this.#hasPrefetched) {
        this.#hasPrefetched = true;
        await this.#readPassages(
          client,
          `${request.filter} and owner == "${this.#ownerHash}"`,
          PREFETCHED_ROWS,
        );
      }
      for (;;) {
        const hitCount = Math.max(limit, this.#hitCount);
        const { results } = checkReply(
          await client.search({
            ...request,
            collection_name,
            anns_field: 'vector',
            metric_type: 'IP',
            limit: hitCount,
            output_fields: ['digest'],
            consistency_level: BOUNDED,
          }),
        );
        const isFinal = results.length < hitCount || hitCount >= MAX_HITS;
        const hits = this.#dropDuplicates(results.flat() as unknown as Hit[], !isFinal).slice(0, limit);
        if (isFinal || hits.length >= Math.min(limit, MIN_DISTINCT)) return this.#toNeighbours(client, hits);
        this.#hitCount = Math.min(Math.ceil((hitCount * (MIN_DISTINCT + 1)) / (hits.length || 1)), MAX_HITS);
      }
    });
    return neighbours ?? [];
  }

  /** The checkpoint is a row, so a server that has lost its data has lost the checkpoint too. */
  async readCheckpoint(): Promise<IndexCheckpoint | undefined> {
    const reply = await this.#inCollection('read', async (client, collection_name) =>
      checkReply(
        await client.query({
          collection_name,
          filter: `id == "${this.#getRowId('mark')}"`,
          output_fields: ['payload'],
          consistency_level: STRONG,
        }),
      ),
    );
    const payload = reply?.data[0]?.payload as string | undefined;
    const checkpoint =
      payload === undefined ? undefined : (JSON.parse(payload) as IndexCheckpoint & { pool?: string });
    // Rows written for another pool must be written again.
    return checkpoint && checkpoint.pool === this.tenant.pool
      ? { edition: checkpoint.edition, throughEpisode: checkpoint.throughEpisode }
      : undefined;
  }

  writeCheckpoint(checkpoint: IndexCheckpoint): Promise<void> {
    const { owner, pool, dimensions } = this.tenant;
    return this.#write([
      {
        ...Object.fromEntries(KEY_FIELDS.map((field) => [field, 'mark'])),
        id: this.#getRowId('mark'),
        owner: shortHash(owner),
        local: false,
        tags: ['mark'],
        payload: JSON.stringify({ ...checkpoint, pool }),
        vector: Array.from({ length: dimensions }, () => dimensions ** -0.5),
      },
    ]);
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  get #pool(): string {
    const { pool, owner } = this.tenant;
    return pool === undefined ? `alone ${owner}` : `pool ${pool}`;
  }

  #getRowId(id: string): string {
    return shortHash(`${this.tenant.owner} ${id}`);
  }

  /** A `Strong` read waits for the server's next clock tick, so writes pay for it and searches need not. */
  async #waitUntilVisible(): Promise<void> {
    await this.readCheckpoint();
  }

  /** If `isTruncated`, another agent's hit that ties with the last may duplicate an own row that was cut off. */
  #dropDuplicates(hits: readonly Hit[], isTruncated: boolean): Hit[] {
    const getOwner = ({ digest }: Hit) => digest.slice(0, PART_LENGTH);
    const getKey = ({ digest }: Hit) => digest.slice(PART_LENGTH, 2 * PART_LENGTH);
    const isOwn = (hit: Hit) => this.#ownerHash.startsWith(getOwner(hit));
    const minScore = isTruncated ? hits.at(-1)!.score + SCORE_TOLERANCE : -Infinity;
    const ownerByKey = new Map(hits.filter(isOwn).map((hit) => [getKey(hit), getOwner(hit)]));
    return hits
      .filter((hit) => hit.score > minScore || isOwn(hit))
      .filter((hit) => ownerByKey.getOrInsert(getKey(hit), getOwner(hit)) === getOwner(hit));
  }

  async #toNeighbours(client: MilvusClient, hits: readonly Hit[]): Promise<Neighbour[]> {
    const passages = new Map(hits.map(({ digest }) => [digest, this.#passages.get(digest)]));
    const missing = [...passages.keys()].filter((digest) => !passages.get(digest));
    const filter = `${buildEquality('pool', this.#pool)} and digest in ${JSON.stringify(missing)}`;
    const read = missing.length > 0 ? await this.#readPassages(client, filter) : undefined;
    return hits.flatMap(({ digest, score: similarity }) => {
      const passage = passages.get(digest) ?? read?.get(digest);
      // A row may have been replaced since the search.
      return passage ? { passage, similarity } : [];
    });
  }

  /** By digest. The passages are cached too. */
  async #readPassages(client: MilvusClient, filter: string, limit?: number): Promise<Map<string, Passage>> {
    const reply = await client.query({
      collection_name: this.collection,
      filter,
      limit,
      output_fields: ['digest', 'owner', 'payload'],
      consistency_level: BOUNDED,
    });
    const rows = checkReply(reply).data as Record<'digest' | 'owner' | 'payload', string>[];
    return new Map(
      rows.map(({ digest, owner, payload }) => {
        const { agent, ...passage } = JSON.parse(payload) as Passage;
        return [
          digest,
          this.#cachePassage(digest, owner === this.#ownerHash ? passage : { ...passage, agent }),
        ];
      }),
    );
  }

  #cachePassage(digest: string, passage: Passage): Passage {
    if (this.#passages.size >= MAX_CACHED_PASSAGES) this.#passages.clear();
    return this.#passages.getOrInsert(digest, passage);
  }

  #toRecord({ passage, vector }: Row, hash: (name: string) => string) {
    const { owner, agent } = this.tenant;
    const payload = JSON.stringify({ ...passage, agent });
    const digest = [hash(owner), shortHash(getDuplicateKey(passage)), shortHash(payload)]
      .map((part) => part.slice(0, PART_LENGTH))
      .join('');
    this.#cachePassage(digest, passage);
    return {
      id: this.#getRowId(passage.id),
      digest,
      owner: hash(owner),
      pool: hash(this.#pool),
      agent: hash(agent),
      scenario: hash(passage.scenario),
      map: hash(passage.map),
      outcome: hash(passage.outcome ?? ''),
      local: passage.local,
      tags: getTags(passage).map(hash),
      payload,
      vector: toNumbers(vector),
    };
  }

  #buildFilter({ scenario, map, onlyMap, outcome, tags = [], agent }: Filter): string {
    return [
      buildEquality('pool', this.#pool),
      onlyMap ? buildEquality('map', map) : `(${buildEquality('map', map)} or local == false)`,
      ...Object.entries({ scenario, outcome, agent }).flatMap(([field, value]) =>
        value === undefined ? [] : buildEquality(field, value),
      ),
      ...tags.map((tag) => `array_contains(tags, "${shortHash(tag)}")`),
    ].join(' and ');
  }

  async #write(data: Parameters<MilvusClient['upsert']>[0]['data'] & object): Promise<void> {
    await this.#inCollection('write', async (client, collection_name) =>
      // Unlike the other calls, this one ignores the client's timeout and would wait for a day.
      checkReply(await client.upsert({ collection_name, data, timeout: CALL_TIMEOUT_MS })),
    );
  }

  /** Undefined if there is no collection yet, or nothing in it to read. */
  #inCollection<T>(
    access: 'read' | 'write',
    work: (client: MilvusClient, collection: string) => Promise<T>,
  ): Promise<T | undefined> {
    return this.#connection.use(async (client) => {
      const open = () => openCollection(client, this.collection, this.tenant);
      try {
        const collection = await this.#opened.getOrInsertComputed(client, open);
        if (!collection) return void this.#opened.delete(client);
        if (access === 'read' && isBeingCreated(client, this.collection)) return undefined;
        await collection.loaded;
        this.#connection.throwIfClosed();
        return await work(client, this.collection);
      } catch (error) {
        // The collection may have been released or lost.
        this.#opened.delete(client);
        throw error;
      }
    });
  }
}
