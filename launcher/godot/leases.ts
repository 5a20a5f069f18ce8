import { readdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isRunning } from '../../common/is-running.ts';
import { createCacheDirectory, moveIfUnused } from './cache.ts';

export const MAX_CACHED_COPIES = 5;

const LEASE_NAME = /^(\w+)\.lease-(\d+)$/;
const COPY_OR_STAGING_NAME = /^(\w+)(?:\.stage-\w+)?$/;

/** Protects a project copy from pruning for as long as this process lives. */
export async function leaseCopy(copy: string): Promise<void> {
  await createCacheDirectory(dirname(copy));
  await writeFile(`${copy}.lease-${process.pid}`, '');
}

/** Removes the copies beside `currentCopy` that are neither leased nor among the most recently used. */
export async function pruneCopies(currentCopy: string): Promise<void> {
  const directory = dirname(currentCopy);
  await utimes(currentCopy, new Date(), new Date());
  const leased = await readLeasedKeys(directory);
  for (const copy of (await listCopies(directory)).slice(MAX_CACHED_COPIES)) {
    // A failed removal must not fail the run.
    if (!leased.has(basename(copy))) await moveIfUnleased(copy).catch(() => {});
  }
}

/** With no `target`, the copy is removed. Returns false if a process uses it, or it no longer exists. */
export function moveIfUnleased(copy: string, target?: string): Promise<boolean> {
  return moveIfUnused(copy, async () => !(await readLeasedKeys(dirname(copy))).has(basename(copy)), target);
}

/** Most recently used first. A copy that is only being staged is listed too. */
export async function listCopies(directory: string): Promise<string[]> {
  const copies: { key: string; usedAt: number }[] = [];
  for (const name of await readdir(directory)) {
    const key = COPY_OR_STAGING_NAME.exec(name)?.[1];
    const info = key && (await stat(join(directory, name)).catch(() => undefined));
    if (key && info) copies.push({ key, usedAt: info.mtimeMs });
  }
  return [...new Set(copies.sort((a, b) => b.usedAt - a.usedAt).map(({ key }) => join(directory, key)))];
}

/** Also deletes the leases of processes that have ended. */
async function readLeasedKeys(directory: string): Promise<Set<string>> {
  const keys = new Set<string>();
  for (const name of await readdir(directory)) {
    const [, key, pid] = LEASE_NAME.exec(name) ?? [];
    if (!key) continue;
    if (isRunning(Number(pid))) keys.add(key);
    else await rm(join(directory, name), { force: true });
  }
  return keys;
}
