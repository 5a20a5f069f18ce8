import { globSync, readFileSync, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { isRunning } from '../../common/is-running.ts';
import { isSqliteError } from './database.ts';

export const LOCK_FILE = 'writer.lock';
/** A format 1 writer touches its `writer-PID-*.lock` every second. */
const FORMAT_1_HEARTBEAT_TIMEOUT_MS = 3000;
/** Where a SQLite file's header stores `user_version`. */
const PID_OFFSET = 60;
/** The device and inode of each lock file that this thread holds. */
const heldFileIds = new Set<string>();

export class DirectoryLockedError extends Error {
  constructor(directory: string, pid: unknown) {
    super(
      `${directory} is in use by process ${String(pid)}. Stop it, or use another agent id or --memory directory.`,
    );
  }
}

/** An open SQLite transaction on a file of its own, which the system releases when the process dies. */
export class WriterLock implements Disposable {
  readonly #path: string;
  readonly #connection: DatabaseSync;
  readonly #fileId: string;

  constructor(private readonly directory: string) {
    // Migrating under a running older bridge would lose what it writes next.
    const format1Pid = findFormat1Writer(directory);
    if (format1Pid !== undefined) throw new DirectoryLockedError(directory, format1Pid);
    this.#path = join(directory, LOCK_FILE);
    this.#connection = new DatabaseSync(this.#path);
    try {
      this.#connection.exec('PRAGMA page_size = 512; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY');
      this.#connection.exec(`PRAGMA user_version = ${process.pid}; BEGIN IMMEDIATE`);
    } catch (error) {
      using connection = this.#connection;
      if (!isSqliteError(error, 'busy')) throw error;
      connection.exec('PRAGMA busy_timeout = 1000');
      throw new DirectoryLockedError(
        directory,
        connection.prepare('PRAGMA user_version').get()?.user_version,
      );
    }
    this.#fileId = getFileId(this.#path)!;
    heldFileIds.add(this.#fileId);
  }

  assertHeld(): void {
    if (getFileId(this.#path) === this.#fileId) return;
    throw new Error(`${this.directory} was deleted, moved or replaced during play. Start again.`);
  }

  [Symbol.dispose](): void {
    if (this.#connection.isOpen) heldFileIds.delete(this.#fileId);
    this.#connection[Symbol.dispose]();
  }
}

function getFileId(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/**
 * Whether the last process to lock `directory` is running. It takes no lock, so it cannot make a writer fail.
 * Call it only in the thread that creates `WriterLock`s: closing the file would release another thread's lock.
 */
export function hasActiveWriter(directory: string): boolean {
  const path = join(directory, LOCK_FILE);
  const fileId = getFileId(path);
  if ((fileId && heldFileIds.has(fileId)) || findFormat1Writer(directory) !== undefined) return true;
  // A process id from before the last boot may have been reused.
  if (!fileId || statSync(path).mtimeMs < Date.now() - uptime() * 1000) return false;
  const header = readFileSync(path);
  const pid = header.length >= PID_OFFSET + 4 ? header.readInt32BE(PID_OFFSET) : 0;
  return pid > 0 && pid !== process.pid && isRunning(pid);
}

function findFormat1Writer(directory: string): number | undefined {
  for (const name of globSync('writer-*.lock', { cwd: directory })) {
    const pid = Number(name.split('-')[1]);
    const ageMs = Date.now() - (statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (ageMs < FORMAT_1_HEARTBEAT_TIMEOUT_MS && isRunning(pid)) return pid;
  }
  return undefined;
}
