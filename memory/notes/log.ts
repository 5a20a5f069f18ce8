// The log of an agent's notes: one JSON line for each change. It is apart from the episode logs, because a
// person or a hook writes between episodes, and without the memory's writer lock.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { appendFile, mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '../../agent/coerce.ts';
import { replaceFile } from '../../common/replace-file.ts';

export const NOTE_LOG_NAME = 'notes.jsonl';
const NEWLINE = 0x0a;

export const noteEntrySchema = z.object({
  id: z.int().positive(),
  /** Empty if the note was deleted. */
  text: z.string(),
  author: z.enum(['agent', 'reflection', 'hook', 'person']),
  /** The episode in progress, or else the latest; 0 before the first. */
  episode: z.int().nonnegative(),
  /** Without it, the note holds in every scenario. */
  scenario: z.string().optional(),
  map: z.string().optional(),
  /** The writer's own identifier. */
  key: z.string().optional(),
});
export type NoteEntry = z.infer<typeof noteEntrySchema>;
export type NoteAuthor = NoteEntry['author'];

export class NoteLog {
  readonly path: string;
  #entries: NoteEntry[] = [];
  #position = { inode: 0, offset: 0 };
  #hasPartialLine = false;

  constructor(
    directory: string,
    private readonly warn: (message: string) => void = () => {},
  ) {
    this.path = join(directory, 'logs', NOTE_LOG_NAME);
  }

  /** Reads only what was appended since the last call. The result is the same array unless the file was replaced. */
  read(): readonly NoteEntry[] {
    const { ino: inode = 0, size = 0 } = statSync(this.path, { throwIfNoEntry: false }) ?? {};
    if (inode !== this.#position.inode || size < this.#position.offset) {
      this.#entries = [];
      this.#position = { inode, offset: 0 };
    }
    const bytes = readRange(this.path, this.#position.offset, size);
    const completeLength = bytes.lastIndexOf(NEWLINE) + 1;
    this.#position.offset += completeLength;
    this.#hasPartialLine = completeLength < bytes.length;
    for (const line of bytes.toString('utf8', 0, completeLength).split('\n')) {
      if (!line.trim()) continue;
      const entry = noteEntrySchema.safeParse(parseJson(line.trim())).data;
      if (entry) this.#entries.push(entry);
      else this.warn(`${this.path} has a line that is not a note; it is ignored.`);
    }
    return this.#entries;
  }

  /** Appends the entry that `createEntry` returns, if any. No other process writes in between. */
  async append(createEntry: () => NoteEntry | undefined): Promise<void> {
    await using _lock = await this.#acquireLock();
    this.read();
    const entry = createEntry();
    // A write that a crash cut off must not swallow this one.
    if (entry)
      await appendFile(this.path, (this.#hasPartialLine ? '\n' : '') + encodeEntry(entry), { flush: true });
  }

  async rewrite(transform: (entries: readonly NoteEntry[]) => readonly NoteEntry[]): Promise<void> {
    await using _lock = await this.#acquireLock();
    const entries = transform(this.read());
    if (entries.length > 0) await replaceFile(this.path, entries.map(encodeEntry).join(''));
    else await rm(this.path, { force: true });
    this.#position.inode = -1;
  }

  async #acquireLock(): Promise<AsyncDisposable> {
    const { lock } = await import('proper-lockfile');
    await mkdir(dirname(this.path), { recursive: true });
    const retries = { retries: 400, minTimeout: 5, maxTimeout: 50 };
    return { [Symbol.asyncDispose]: await lock(this.path, { realpath: false, retries }) };
  }
}

function encodeEntry(entry: NoteEntry): string {
  return `${JSON.stringify(entry)}\n`;
}

function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  if (bytes.length === 0) return bytes;
  const descriptor = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}
