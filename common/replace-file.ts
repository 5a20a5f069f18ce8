import { randomUUID } from 'node:crypto';
import { chmod, copyFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import stubborn from 'stubborn-fs';

/** The suffix of a file that is still being written. */
export const TEMP_FILE_SUFFIX = '.arena-tmp';

const RENAME_TIMEOUT_MS = 10_000;

/** Windows refuses a rename while a reader or a virus scanner has either file open. */
export function renameWithRetry(from: string, to: string): Promise<void> {
  return stubborn.retry.rename({ timeout: RENAME_TIMEOUT_MS })(from, to);
}

/**
 * Replaces a file atomically. The write-file-atomic package is unsuitable: it
 * takes the short write of a nearly full disk for success, and renames the truncated file.
 */
export async function replaceFile(path: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  // A link stays a link, and a private file stays private.
  const target = await realpath(path).catch(() => path);
  const previous = await stat(target).catch(() => undefined);
  const tempPath = `${target}.${randomUUID().slice(0, 8)}${TEMP_FILE_SUFFIX}`;
  try {
    await writeFile(tempPath, content, { mode: previous?.mode, flush: true });
    // The umask may have removed group permissions. Some file systems have no modes.
    if (previous) await chmod(tempPath, previous.mode).catch(() => {});
    await renameWithRetry(tempPath, target);
  } catch (error) {
    await rm(tempPath, { force: true });
    throw error;
  }
}

const BACKUP_REASONS = ['damaged', 'edited', 'migrated'] as const;
export const BACKUP_SUFFIX = new RegExp(`\\.(${BACKUP_REASONS.join('|')})-\\d+$`);

/** Copies a file to `PATH.REASON-TIME`, and returns that path. */
export async function backUpFile(path: string, reason: (typeof BACKUP_REASONS)[number]): Promise<string> {
  const backupPath = `${path}.${reason}-${Date.now()}`;
  await copyFile(path, backupPath);
  return backupPath;
}
