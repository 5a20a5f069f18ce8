import { createWriteStream } from 'node:fs';
import { Transform, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { getErrorMessage } from '../../common/errors.ts';
import type { EpisodeRecord } from '../../protocol/records.ts';
import { createCompressor, encodeBlock, HEADER } from './format.ts';
import { encodeRecordsTransient } from './record-codec.ts';

const FLUSH_MS = 200;
const BUFFER_BYTES = 64 * 1024;

/** Appends to a log off the tick path: records are encoded while the game computes its next frame. */
export class LogWriter {
  static #pendingWriters: LogWriter[] = [];
  readonly #stream: Writable;
  readonly #finished: Promise<void>;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #bufferLength = 0;
  #records: EpisodeRecord[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** The start record is written at once, so that a kill leaves an episode and not an empty file. */
  #flushDelayMs = 0;

  constructor(path: string, onError: (error: Error) => void) {
    const compressor = createCompressor();
    const blockEncoder = new Transform({
      transform: (data: Buffer, _encoding, callback) => callback(null, encodeBlock(data)),
    });
    blockEncoder.push(HEADER);
    const file = createWriteStream(path, { flags: 'wx', flush: true });
    this.#stream = compressor;
    this.#finished = pipeline(compressor, blockEncoder, file).catch((cause: unknown) => {
      throw new Error(
        `Cannot write ${path}: ${getErrorMessage(cause)}. Free some space, or use another --memory directory.`,
      );
    });
    this.#finished.catch(onError);
  }

  append(record: EpisodeRecord): void {
    // A block of its own, so that a truncated last block loses nothing else.
    if (record.type === 'end') this.#flushAll();
    if (this.#records.push(record) === 1 && LogWriter.#pendingWriters.push(this) === 1) {
      setImmediate(LogWriter.#encodePending, 0);
    }
  }

  /** Resolves once the log is synced to the disk. */
  close(): Promise<void> {
    this.#flushAll();
    this.#stream.end();
    return this.#finished;
  }

  /** A tick may arrive in parts, so this waits for an event loop iteration that adds no writer. */
  static #encodePending(this: void, previousCount: number): void {
    const writers = LogWriter.#pendingWriters;
    if (writers.length > previousCount) setImmediate(LogWriter.#encodePending, writers.length);
    else for (const writer of writers.splice(0)) writer.#encode();
  }

  #encode(): void {
    const records = this.#records;
    if (records.length === 0) return;
    this.#records = [];
    try {
      const bytes = encodeRecordsTransient(records);
      if (this.#bufferLength + bytes.length > BUFFER_BYTES) this.#flush();
      if (bytes.length > BUFFER_BYTES) return void this.#stream.write(Buffer.from(bytes));
      this.#buffer.set(bytes, this.#bufferLength);
      this.#bufferLength += bytes.length;
      this.#timer ??= setTimeout(() => this.#flush(), this.#flushDelayMs);
    } catch (error) {
      this.#stream.destroy(error as Error);
    }
  }

  #flushAll(): void {
    this.#encode();
    this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#flushDelayMs = FLUSH_MS;
    if (this.#bufferLength > 0) this.#stream.write(Buffer.from(this.#buffer.subarray(0, this.#bufferLength)));
    this.#bufferLength = 0;
  }
}
