import { basename, resolve } from 'node:path';
import { getDebianSource } from './debian.ts';
import { findCachedGodot, installGodot } from './install.ts';
import { getExecutablePath, findInstalledCandidates } from './installed.ts';
import { getOfficialBuild, createOfficialSource, LATEST_VERSION } from './official.ts';
import type { GodotSource, InstallOptions } from './source.ts';
import { compareVersions, getGodotProblem, readGodotVersion, REQUIRED_GODOT } from './version.ts';

export type { InstallProgress } from './source.ts';

/** The Godot executable to use: `GODOT`, else the newest installed one, else one fetched into the cache. */
export async function ensureGodot(options: InstallOptions = {}): Promise<string> {
  options.signal?.throwIfAborted();
  return (await findUserGodot()) ?? installGodot(await getSources(), options);
}

/** As `ensureGodot`, but it fetches nothing. */
export async function findGodot(): Promise<string | undefined> {
  return (await findUserGodot()) ?? findCachedGodot(await getSources());
}

/**
 * As `ensureGodot`, but fetches the latest release if the project was saved by a newer Godot than the one
 * found. If that is not possible, the older one is returned with a warning.
 */
export async function ensureGodotForProject(
  projectVersion: string | undefined,
  options: InstallOptions = {},
): Promise<{ godot: string; warning?: string }> {
  const godot = await ensureGodot(options);
  if (projectVersion === undefined) return { godot };
  const version = await readGodotVersion(godot);
  if (compareVersions(version, projectVersion) >= 0) return { godot };
  if (!process.env.GODOT && compareVersions(LATEST_VERSION, projectVersion) >= 0) {
    try {
      return { godot: await installGodot(getOfficialSources(), options) };
    } catch {
      // `installGodot` has reported the failure through `onProgress`.
      options.signal?.throwIfAborted();
    }
  }
  const warning =
    `The project was made for Godot ${projectVersion}, but runs on ${version} (${godot}), so it may fail or ` +
    `behave differently. Install Godot ${projectVersion} or later, and set GODOT to its executable.`;
  return { godot, warning };
}

async function findUserGodot(): Promise<string | undefined> {
  if (process.env.GODOT) return resolveConfiguredGodot(process.env.GODOT);
  const probes = (await findInstalledCandidates()).map((executable) =>
    readGodotVersion(executable).then(
      (version) => [{ executable, version }],
      () => [],
    ),
  );
  const engines = (await Promise.all(probes)).flat();
  return engines.sort((a, b) => compareVersions(b.version, a.version))[0]?.executable;
}

function getOfficialSources(): GodotSource[] {
  const build = getOfficialBuild(process.platform, process.arch);
  return build ? [createOfficialSource(build)] : [];
}

/** Debian's package may be older, and is the fallback for a machine that reaches only an apt mirror. */
async function getSources(): Promise<GodotSource[]> {
  return [...getOfficialSources(), await getDebianSource()].filter((source) => source !== undefined);
}

async function resolveConfiguredGodot(setting: string): Promise<string> {
  const path = getExecutablePath(setting);
  // A bare name is looked up on PATH.
  const executable = path === basename(path) ? path : resolve(path);
  const problem = await getGodotProblem(executable);
  if (!problem) return executable;
  throw new Error(
    `GODOT is set, but ${problem}\nSet GODOT to the executable of ${REQUIRED_GODOT}, or unset it to have one fetched.`,
  );
}
