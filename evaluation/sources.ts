// Detects results that an edit has made stale.
import { createHash, hash } from 'node:crypto';
import { globSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { PACKAGE_ROOT } from '../common/package-root.ts';
import { readProjectFiles } from '../launcher/godot/project.ts';
import type { AgentSource } from '../loader/load-agent.ts';
import { getImportedFiles } from '../loader/module-hooks.ts';
import { ARENA_PROJECT } from '../scenarios/load.ts';
import type { Game, JobResult } from './jobs.ts';

const MODULE_EXTENSION = /\.[cm]?[jt]sx?$/;
/** A string literal that looks like a file name, such as './prompt.md'. */
const FILE_LITERAL = /(?<=["'`])[\p{L}\d_ ./-]{1,200}\.\w{1,10}(?=["'`])/gu;
/** A larger file is identified by its size and modification time. */
const MAX_HASHED_BYTES = 16 * 1024 * 1024;

/** Undefined if `path` is not a file. */
function hashFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return undefined;
    return hash(
      'sha256',
      stats.size > MAX_HASHED_BYTES ? `${stats.size} ${stats.mtimeMs}` : readFileSync(path),
    ).slice(0, 16);
  } catch {
    return undefined;
  }
}

/**
 * Hashes the files that a module has imported, and the data files that they name in string literals.
 * Keys are relative to the same directory as `name`, so that they hold on a worker's machine too.
 */
export function hashSources({ name, path, isBundled }: AgentSource): JobResult['sources'] {
  if (isBundled) return {};
  const modulePaths = getImportedFiles(path);
  const dataPaths = modulePaths.flatMap((modulePath) =>
    (readFileSync(modulePath, 'utf8').match(FILE_LITERAL) ?? []).map((literal) =>
      resolve(dirname(modulePath), literal),
    ),
  );
  const root = realpathSync(dirname(path));
  return Object.fromEntries(
    [...modulePaths, ...dataPaths].flatMap((filePath) => {
      const fileHash = hashFile(filePath);
      const relativePath = relative(root, filePath);
      // Not `join`, which would resolve ".." without following a link.
      const key = isAbsolute(relativePath) ? relativePath : `${dirname(name)}/${relativePath}`;
      return fileHash ? [[key.replaceAll(sep, '/'), fileHash]] : [];
    }),
  );
}

export function findChangedSources({ sources = {} }: Partial<JobResult>): string[] {
  return Object.keys(sources).filter((path) => hashFile(path) !== sources[path]);
}

/** Throws if the results were not all produced by the current code. A data file may be an agent's own log. */
export function assertModulesUnchanged(results: readonly JobResult[]): void {
  const changedPath = results.flatMap(findChangedSources).find((path) => MODULE_EXTENSION.test(path));
  if (changedPath) {
    throw new Error(
      `${changedPath} changed during the evaluation, or differs on a worker. Run the command again.`,
    );
  }
}

/** Hashes the bridge's code and the game's files. */
export async function computeFingerprint(game: Game, excludedPaths: readonly string[]): Promise<string> {
  const fingerprint = createHash('sha256');
  for (const name of globSync('dist/**/*.js', { cwd: PACKAGE_ROOT }).sort())
    fingerprint.update(readFileSync(join(PACKAGE_ROOT, name)));
  for (const project of [ARENA_PROJECT, ...('project' in game ? [game.project] : [])]) {
    for (const [name, content] of await readProjectFiles(project, excludedPaths))
      fingerprint.update(name).update(content);
  }
  if ('project' in game && game.gameConfig) fingerprint.update(readFileSync(game.gameConfig));
  return fingerprint.digest('hex');
}
