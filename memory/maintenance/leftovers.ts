// The copies that any command, finished or not, may have left of an agent's data.
import { existsSync, globSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BACKUP_SUFFIX, TEMP_FILE_SUFFIX } from '../../common/replace-file.ts';
import { NOTE_LOG_NAME } from '../notes/log.ts';
import { DirectoryLockedError, WriterLock } from '../store/writer-lock.ts';

export const STAGING_PREFIX = '.import-';

/** The backups and temporary files that may hold data of `episodes`. Those of a log hold only its own. */
export function findLeftovers(directory: string, episodes: ReadonlySet<number> | 'all'): string[] {
  const isLeftover = (name: string) => BACKUP_SUFFIX.test(name) || name.endsWith(TEMP_FILE_SUFFIX);
  const isAffected = (name: string) =>
    episodes === 'all' ||
    dirname(name) !== 'logs' ||
    basename(name).startsWith(NOTE_LOG_NAME) ||
    episodes.has(parseInt(basename(name), 10));
  const names = globSync(['*', 'logs/*'], { cwd: directory }).filter(
    (name) => isLeftover(name) && isAffected(name),
  );
  return [...names.sort().map((name) => join(directory, name)), ...findAbandonedImports(dirname(directory))];
}

/** The staging directories of imports that were killed. One in progress holds its lock. */
export function findAbandonedImports(memoryDirectory: string): string[] {
  const paths = existsSync(memoryDirectory) ? globSync(`${STAGING_PREFIX}*`, { cwd: memoryDirectory }) : [];
  return paths
    .map((name) => join(memoryDirectory, name))
    .filter((path) => {
      try {
        using _lock = new WriterLock(path);
        return true;
      } catch (error) {
        if (error instanceof DirectoryLockedError) return false;
        throw error;
      }
    });
}
