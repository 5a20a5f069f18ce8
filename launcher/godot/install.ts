import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorMessage } from '../../common/errors.ts';
import { buildOnce, getCachePath, createCacheDirectory } from './cache.ts';
import type { GodotSource, InstallOptions } from './source.ts';
import { REQUIRED_GODOT, readGodotVersion } from './version.ts';

export function findCachedGodot(sources: GodotSource[]): string | undefined {
  return sources
    .map(({ directory, executable }) => join(getCachePath('engines'), directory, executable))
    .find(existsSync);
}

/** Returns a cached Godot from any of the sources, or installs from the first that works. */
export async function installGodot(sources: GodotSource[], options: InstallOptions = {}): Promise<string> {
  const cached = findCachedGodot(sources);
  if (cached) return cached;

  const enginesDirectory = getCachePath('engines');
  await createCacheDirectory(enginesDirectory);
  const failures: string[] = [];
  for (const source of sources) {
    try {
      return await installFrom(source, join(enginesDirectory, source.directory), options);
    } catch (error) {
      options.signal?.throwIfAborted();
      failures.push(`${source.name}: ${getErrorMessage(error)}`);
      options.onProgress?.({ step: `${source.name} could not be installed` });
    }
  }
  throw new Error(
    [
      `${REQUIRED_GODOT} was not found and could not be fetched.`,
      ...(sources.length > 0 ? failures : [`No build is known for ${process.platform} ${process.arch}.`]),
      'Run again, or install Godot from https://godotengine.org/download and set GODOT to its executable.',
    ].join('\n'),
  );
}

async function installFrom(source: GodotSource, directory: string, options: InstallOptions): Promise<string> {
  await buildOnce(
    directory,
    async (stagingDirectory) => {
      await source.install(stagingDirectory, options);
      await readGodotVersion(join(stagingDirectory, source.executable));
    },
    {
      signal: options.signal,
      onWait: () => options.onProgress?.({ step: 'Waiting for another process that is fetching Godot' }),
    },
  );
  const executable = join(directory, source.executable);
  if (!existsSync(executable))
    throw new Error(`${directory} does not contain ${source.executable}. Delete that directory.`);
  return executable;
}
