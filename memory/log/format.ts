// A log is a header, then one zstd stream of records, cut into blocks that each carry a CRC-32.
// Header and blocks are MessagePack values, so an older bridge reads the version and refuses the file.
import type { Transform } from 'node:stream';
import { promisify } from 'node:util';
import { constants, crc32, createZstdCompress, zstdDecompress, zstdDecompressSync } from 'node:zlib';
import { Packr } from 'msgpackr';
import { forEachYielding } from '../../common/yielding.ts';
import { FORMAT_VERSION, type EpisodeRecord, type StartRecord } from '../../protocol/records.ts';
import { codec } from './message-pack-writer.ts';
import { decodeRecords } from './record-codec.ts';
import { isValidRecord } from './record-schema.ts';

export const HEADER = Buffer.from(
  new Packr({ useRecords: false, variableMapSize: true }).pack({ type: 'start', format: FORMAT_VERSION }),
);
/** MessagePack's `bin 32`. Its length and the checksum follow, each a big-endian uint32. */
const BLOCK_TAG = 0xc6;
const BLOCK_PREFIX_BYTES = 9;
/** Bounds the memory of each open log; a larger window gains under 1%. */
const WINDOW_LOG = 18;
/** For less than this, a call to the thread pool costs more than the decompression. */
const CHUNK_BYTES = 128 * 1024;

export interface DecodedLog {
  /** Up to the first corrupt one. */
  records: EpisodeRecord[];
  /** The encoding of `records`, unless the log is corrupt. */
  body: Buffer;
  isCorrupt: boolean;
  /** False for format 1, which is the bare records. */
  hasChecksums: boolean;
}

export function assertReadableFormat(path: string, version: unknown): void {
  if (typeof version !== 'number' || version <= FORMAT_VERSION) return;
  throw new Error(
    `${path} has format version ${version}, and this bridge reads up to ${FORMAT_VERSION}. ` +
      'It was left untouched. Update agent-arena-bridge, or use another --memory directory.',
  );
}

/**
 * Compresses encoded records. Each write is flushed, so it is readable after a kill.
 * A log is `HEADER`, then `encodeBlock` of each chunk of the output.
 */
export function createCompressor(): Transform {
  const params = { [constants.ZSTD_c_windowLog]: WINDOW_LOG };
  return createZstdCompress({ flush: constants.ZSTD_e_flush, params });
}

export function encodeBlock(data: Buffer): Buffer {
  const prefix = Buffer.alloc(BLOCK_PREFIX_BYTES, BLOCK_TAG);
  prefix.writeUInt32BE(data.length + 4, 1);
  prefix.writeUInt32BE(crc32(data), 5);
  return Buffer.concat([prefix, data]);
}

async function decompress(data: Buffer): Promise<Buffer> {
  const options = { finishFlush: constants.ZSTD_e_flush, chunkSize: CHUNK_BYTES };
  return data.length < CHUNK_BYTES
    ? zstdDecompressSync(data, options)
    : promisify(zstdDecompress)(data, options);
}

const hasHeader = (bytes: Buffer) => bytes.subarray(0, HEADER.length).equals(HEADER);

/** Returns the blocks before the first invalid one, and the offset at which they end. */
function readBlocks(bytes: Buffer): { blocks: Buffer[]; end: number } {
  const blocks: Buffer[] = [];
  let end = HEADER.length;
  while (end + BLOCK_PREFIX_BYTES < bytes.length && bytes[end] === BLOCK_TAG) {
    const next = end + 5 + bytes.readUInt32BE(end + 1);
    const data = bytes.subarray(end + BLOCK_PREFIX_BYTES, next);
    if (next > bytes.length || data.length === 0 || crc32(data) !== bytes.readUInt32BE(end + 5)) break;
    blocks.push(data);
    end = next;
  }
  return { blocks, end };
}

/** Decodes a log of any readable format. */
export async function decodeLog(path: string, bytes: Buffer): Promise<DecodedLog> {
  const { blocks, end } = readBlocks(bytes);
  const hasChecksums = hasHeader(bytes) || blocks.length > 0;
  const body = hasChecksums ? await decompress(Buffer.concat(blocks)) : bytes;
  const { records, isComplete } = await decodeRecords(body);
  if (records[0]?.type === 'start') assertReadableFormat(path, records[0].format);
  const validCount = hasChecksums ? records.length : await countValidRecords(records);
  const hasInvalidRecord = records.splice(validCount).length > 0;
  const hasInvalidBlock = hasChecksums && (!hasHeader(bytes) || end < bytes.length);
  return { records, body, hasChecksums, isCorrupt: !isComplete || hasInvalidRecord || hasInvalidBlock };
}

/** Whether a writer closed this log of `episode`, and its checksums hold. Decodes only the start record. */
export function isClosedLog(bytes: Buffer, episode: number): boolean {
  const { blocks, end } = readBlocks(bytes);
  if (!hasHeader(bytes) || end < bytes.length) return false;
  let start: Partial<StartRecord> | undefined;
  try {
    // It throws for a stream that has no end.
    const body = zstdDecompressSync(Buffer.concat(blocks), { chunkSize: CHUNK_BYTES });
    codec.unpackMultiple(body, (value: typeof start) => {
      start = value;
      return false;
    });
  } catch {
    return false;
  }
  return start?.episode === episode;
}

export async function countValidRecords(records: readonly EpisodeRecord[]): Promise<number> {
  let count = 0;
  await forEachYielding(records.entries(), ([index, record]) => {
    if (index === count && isValidRecord(record)) count++;
  });
  return count;
}

/** Whether the records are the whole of that episode. */
export function isFinishedLog(records: readonly EpisodeRecord[], episode: number): boolean {
  return records[0]?.type === 'start' && records[0].episode === episode && records.at(-1)?.type === 'end';
}
