import { existsSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';

export const DATABASE_FILE = 'memory.sqlite';
/** A reader's query and a writer's commit wait this long for each other. */
const BUSY_TIMEOUT_MS = 5000;
/** A long episode touches index pages in hash order, and would evict them from the default 2 MB. */
const PAGE_CACHE_KIB = 16_384;
const ERROR_CODES = { busy: 5, corrupt: 11, notDatabase: 26 };

export function isSqliteError(error: unknown, ...kinds: (keyof typeof ERROR_CODES)[]): boolean {
  if (!(error instanceof Error && 'errcode' in error)) return false;
  return kinds.length === 0 || kinds.some((kind) => ERROR_CODES[kind] === (Number(error.errcode) & 0xff));
}

/** One agent's SQLite database, with cached statements. */
export class MemoryDatabase {
  #connection = new DatabaseSync(':memory:');
  readonly #statements = new Map<string, StatementSync>();

  get isInTransaction(): boolean {
    return this.#connection.isOpen && this.#connection.isTransaction;
  }

  /** The rollback journal, unlike a write-ahead log, lets a reader work without creating a file. */
  openFile(path: string, readOnly: boolean): void {
    if (readOnly && !existsSync(path)) return;
    this.#replaceConnection(new DatabaseSync(path, { readOnly, timeout: BUSY_TIMEOUT_MS }));
    if (!readOnly)
      this.exec('PRAGMA page_size = 2048; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    this.exec(`PRAGMA cache_size = -${PAGE_CACHE_KIB}`);
    // The journal of each savepoint would otherwise go to a temporary file.
    this.exec('PRAGMA temp_store = MEMORY');
  }

  /** Continues in RAM, with a copy of the content or with none. */
  detach(content: 'copy' | 'empty'): void {
    const connection = new DatabaseSync(':memory:');
    if (content === 'copy') connection.deserialize(this.#connection.serialize());
    this.#replaceConnection(connection);
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...parameters: SQLInputValue[]): void {
    this.#prepare(sql).run(...parameters);
  }

  get<Row>(sql: string, ...parameters: SQLInputValue[]): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** Inside another transaction, it is a savepoint. */
  runTransaction(work: () => void): void {
    const isNested = this.isInTransaction;
    this.exec(isNested ? 'SAVEPOINT work' : 'BEGIN IMMEDIATE');
    try {
      work();
      this.exec(isNested ? 'RELEASE work' : 'COMMIT');
    } catch (error) {
      if (this.isInTransaction) this.exec(isNested ? 'ROLLBACK TO work; RELEASE work' : 'ROLLBACK');
      throw error;
    }
  }

  close(): void {
    if (this.#connection.isOpen) this.#connection.close();
  }

  #prepare(sql: string): StatementSync {
    return this.#statements.getOrInsertComputed(sql, () => this.#connection.prepare(sql));
  }

  #replaceConnection(connection: DatabaseSync): void {
    this.close();
    this.#statements.clear();
    this.#connection = connection;
  }
}
