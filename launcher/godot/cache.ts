import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { hasCode } from '../../common/errors.ts';
import { renameWithRetry } from '../../common/replace-file.ts';

interface WaitOptions {
  onWait?: () => void;
  signal?: AbortSignal;
}

const LOCK_POLL_MS = 100;

export function getCachePath(name: string): string {
  return resolve(process.env.ARENA_CACHE || envPaths('agent-arena-bridge', { suffix: '' }).cache, name);
}

/** Creates `directory` atomically unless it exists. `populate` writes to a staging directory. */
export async function buildOnce(
  directory: string,
  populate: (stagingDirectory: string) => Promise<void>,
  options: WaitOptions = {},
): Promise<void> {
  // A locked directory may be about to be removed.
  if (!existsSync(`${directory}.lock`) && existsSync(directory)) return;
  await using _lock = await lockEntry(directory, options);
  if (existsSync(directory)) return;
  const stagingDirectory = await mkdtemp(getStagingPrefix(directory));
  await populate(stagingDirectory);
  await renameWithRetry(stagingDirectory, directory);
}

/** Moves `directory` to `target` if `isUnused` returns true while it is locked. By default that removes it. */
export async function moveIfUnused(
  directory: string,
  isUnused: () => Promise<boolean>,
  // Renamed first, so that an interrupted removal leaves no partial directory under the real name.
  target = `${getStagingPrefix(directory)}removed`,
): Promise<boolean> {
  await using _lock = await lockEntry(directory, {});
  if (!existsSync(directory) || !(await isUnused())) return false;
  await renameWithRetry(directory, target);
  return true;
}

const getStagingPrefix = (directory: string) => `${directory}.stage-`;

async function removeStagingDirectories(directory: string): Promise<void> {
  const prefix = basename(getStagingPrefix(directory));
  for (const name of await readdir(dirname(directory))) {
    if (name.startsWith(prefix)) {
      await rm(join(dirname(directory), name), { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

/** Disposal removes the entry's staging directories, including those of killed processes, and unlocks it. */
async function lockEntry(directory: string, options: WaitOptions): Promise<AsyncDisposable> {
  await createCacheDirectory(dirname(directory));
  const release = await waitForLock(directory, options);
  // A cleanup error must not mask the caller's result; the next lock holder retries.
  const cleanUp = () => removeStagingDirectories(directory).catch(() => {});
  await cleanUp();
  return {
    [Symbol.asyncDispose]: () =>
      cleanUp()
        .then(() => release())
        .catch(() => {}),
  };
}

export async function createCacheDirectory(directory: string): Promise<void> {
  try {
    await mkdir(directory, { recursive: true });
  } catch (cause) {
    throw new Error(
      `Cannot create the cache directory ${directory}. Set ARENA_CACHE to a writable directory.`,
      {
        cause,
      },
    );
  }
}

async function waitForLock(directory: string, { onWait, signal }: WaitOptions): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  for (;;) {
    signal?.throwIfAborted();
    try {
      // A lock lost while the machine slept must not crash the process: at worst the rename fails.
      return await lock(directory, { realpath: false, stale: 20_000, onCompromised: () => {} });
    } catch (error) {
      if (!hasCode(error, 'ELOCKED')) throw error;
    }
    onWait?.();
    await sleep(LOCK_POLL_MS);
  }
}
