import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { ignoreMissing } from '../../common/errors.ts';
import { replaceFile } from '../../common/replace-file.ts';
import { yieldIfOverdue } from '../../common/yielding.ts';
import { FORMAT_VERSION, type EpisodeRecord } from '../../protocol/records.ts';
import { createCompressor, decodeLog, encodeBlock, HEADER, isClosedLog, isFinishedLog } from './format.ts';
import { encodeRecords } from './record-codec.ts';

const LOG_NAME = /^\d+\.msgpack$/;
/** The most that truncating a block can lose. */
const RECORDS_PER_BLOCK = 500;

export function getLogPath(directory: string, episode: number): string {
  return join(directory, 'logs', `${String(episode).padStart(6, '0')}.msgpack`);
}

/** In ascending order. */
export async function listLoggedEpisodes(directory: string): Promise<number[]> {
  const names = (await readdir(join(directory, 'logs')).catch(ignoreMissing)) ?? [];
  const episodes = names.filter((name) => LOG_NAME.test(name)).map((name) => parseInt(name, 10));
  return episodes.filter((episode) => episode > 0).sort((a, b) => a - b);
}

/** Returns the records up to the first corrupt one. */
export async function readEpisodeLog(path: string): Promise<EpisodeRecord[]> {
  return (await decodeLog(path, await readFile(path))).records;
}

/** Returns undefined if the log is missing, is being written, or needs recovery by the next writer. */
export async function readFinishedLog(
  directory: string,
  episode: number,
): Promise<EpisodeRecord[] | undefined> {
  const records = await readEpisodeLog(getLogPath(directory, episode)).catch(ignoreMissing);
  return records && isFinishedLog(records, episode) ? records : undefined;
}

/** Whether `readFinishedLog` would return records, for an episode that memory has stored. */
export async function hasFinishedLog(directory: string, episode: number): Promise<boolean> {
  const path = getLogPath(directory, episode);
  const bytes = await readFile(path).catch(ignoreMissing);
  if (!bytes) return false;
  return isClosedLog(bytes, episode) || isFinishedLog((await decodeLog(path, bytes)).records, episode);
}

/** Encodes records of any format in the current one. */
export async function encodeLog(records: readonly EpisodeRecord[]): Promise<Buffer> {
  const blocks: Buffer[] = [HEADER];
  const compressor = createCompressor().on('data', (data: Buffer) => blocks.push(encodeBlock(data)));
  const body = records.map((record) =>
    record.type === 'start' ? { ...record, format: FORMAT_VERSION } : record,
  );
  const last = body.splice(-1);
  for (let index = 0; index < body.length; index += RECORDS_PER_BLOCK) {
    compressor.write(encodeRecords(body.slice(index, index + RECORDS_PER_BLOCK)));
    await yieldIfOverdue();
  }
  await finished(compressor.end(encodeRecords(last)));
  return Buffer.concat(blocks);
}

export async function writeEpisodeLog(path: string, records: readonly EpisodeRecord[]): Promise<void> {
  await replaceFile(path, await encodeLog(records));
}
