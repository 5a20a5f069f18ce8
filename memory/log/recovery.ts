import { readFile, rm } from 'node:fs/promises';
import { backUpFile } from '../../common/replace-file.ts';
import type { EpisodeRecord } from '../../protocol/records.ts';
import { getLogPath, writeEpisodeLog } from './files.ts';
import { decodeLog, HEADER, isFinishedLog } from './format.ts';

export interface RecoveryOptions {
  warn: (message: string) => void;
  /** Set if memory holds the episode already, so that a partial log must not replace what it learned. */
  isKnown?: boolean;
}

/**
 * Reads a log as its writer: migrates it to the current format, and closes it as interrupted if it
 * has no end record. No byte is dropped without a backup.
 */
export async function recoverLog(
  directory: string,
  episode: number,
  { warn, isKnown }: RecoveryOptions,
): Promise<EpisodeRecord[] | undefined> {
  const path = getLogPath(directory, episode);
  const bytes = await readFile(path);
  const { records, isCorrupt, hasChecksums } = await decodeLog(path, bytes);
  const validCount = records.length;
  const isOpen = records.at(-1)?.type !== 'end';
  if (isKnown && !isFinishedLog(records, episode)) return undefined;
  if (isOpen) {
    const score = records.findLast((record) => record.type === 'tick')?.score ?? 0;
    const detail = isCorrupt ? 'its log is corrupt' : 'the bridge was killed';
    records.push({ type: 'end', cause: 'interrupted', score, detail });
  }
  if (!isFinishedLog(records, episode)) {
    const isEmpty = HEADER.subarray(0, bytes.length).equals(bytes);
    const backup = isEmpty ? '' : ` Kept as ${await backUpFile(path, 'damaged')}.`;
    warn(`${path} is ${isEmpty ? 'empty' : 'corrupt'}, so episode ${episode} is left out.${backup}`);
    await rm(path);
    return undefined;
  }
  if (isCorrupt) {
    const backup = await backUpFile(path, 'damaged');
    warn(`${path} is corrupt after ${validCount} records, which are used. Kept as ${backup}.`);
  }
  if (isCorrupt || isOpen || !hasChecksums) await writeEpisodeLog(path, records);
  return records;
}
