import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import type { StoreContext } from './projection.ts';

/** The `superseded_in` of a row that is current. */
export const NOT_SUPERSEDED = 2 ** 47 - 1;
const COMPRESSION = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_compressionLevel]: 1 };

export function compressJson(json: string): Buffer {
  const bytes = Buffer.from(json);
  // With the size known, zstd allocates and clears only the tables that it needs.
  return zstdCompressSync(bytes, { params: COMPRESSION, pledgedSrcSize: bytes.length });
}

export function decodeJson<T>(data: Uint8Array): T {
  return JSON.parse(zstdDecompressSync(data).toString()) as T;
}

interface Version {
  episode: number;
  data: Uint8Array;
}

/** JSON documents by key, with one compressed version for each episode that changed them. */
export class DocumentTable<T> {
  readonly tables: Record<string, string>;
  readonly indexes: string[];
  /** Saves decoding it again while episodes are applied. */
  #lastWritten: { key: string; episode: number; document: T } | undefined;

  constructor(
    private readonly context: StoreContext,
    private readonly table: string,
  ) {
    this.tables = { [table]: 'key TEXT, episode INTEGER, superseded_in INTEGER, data BLOB' };
    this.indexes = [`${table} (key, episode)`, `${table} (superseded_in, episode)`];
  }

  /** The document as it was after `throughEpisode`. */
  get(key: string, throughEpisode = this.context.throughEpisode): T | undefined {
    const { database } = this.context;
    const row = database.get<Version>(
      `SELECT episode, data FROM ${this.table} WHERE key = ? AND episode <= ? ORDER BY episode DESC LIMIT 1`,
      encodeKey(key),
      throughEpisode,
    );
    // Outside a transaction the caller is not a projection, and may keep or change the result.
    return row && (database.isInTransaction ? this.#read(key, row) : decodeJson<T>(row.data));
  }

  /** The current version of the `count` documents that changed last, oldest first. The caller must not change them. */
  listLatest(count = -1): T[] {
    return this.context.database
      .all<Version & { key: string }>(
        `SELECT key, episode, data FROM ${this.table} WHERE superseded_in = ? ORDER BY episode DESC LIMIT ?`,
        NOT_SUPERSEDED,
        count,
      )
      .map((row) => this.#read(JSON.parse(row.key) as string, row))
      .reverse();
  }

  /** Adds the version of `episode`, unless a restored version covers that episode already. */
  update(key: string, episode: number, buildNext: (current: T | undefined) => T): void {
    const { database } = this.context;
    const latest = database.get<Version & { rowid: number }>(
      `SELECT rowid, episode, data FROM ${this.table} WHERE key = ? ORDER BY episode DESC LIMIT 1`,
      encodeKey(key),
    );
    if (latest && latest.episode >= episode) return;
    const current = latest && this.#read(key, latest);
    this.#lastWritten = undefined;
    const document = buildNext(current);
    const json = JSON.stringify(document);
    if (latest)
      database.run(`UPDATE ${this.table} SET superseded_in = ? WHERE rowid = ?`, episode, latest.rowid);
    database.run(
      `INSERT INTO ${this.table} VALUES (?, ?, ?, ?)`,
      encodeKey(key),
      episode,
      NOT_SUPERSEDED,
      compressJson(json),
    );
    // NaN and Infinity are stored as null, so such a document differs from its stored version.
    if (!json.includes('null')) this.#lastWritten = { key, episode, document };
  }

  #read(key: string, { episode, data }: Version): T {
    const cached = this.#lastWritten;
    return cached?.key === key && cached.episode === episode ? cached.document : decodeJson<T>(data);
  }
}

/** JSON keeps apart strings that contain NUL or are not valid Unicode. */
export const encodeKey: (key: string) => string = JSON.stringify;
