import { getErrorMessage } from '../../common/errors.ts';
import { describeFailure, startChild } from './child-process.ts';

const MIN_VERSION = '4.4';
const VERSION_TIMEOUT_MS = 30_000;

export const REQUIRED_GODOT = `Godot ${MIN_VERSION} or later`;

/** Orders dotted versions such as 4.5.1 and 4.10. */
export const compareVersions = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true });

/** Returns a version such as 4.5.1. Throws if the addon cannot run on this executable. */
export async function readGodotVersion(executable: string): Promise<string> {
  const signal = AbortSignal.timeout(VERSION_TIMEOUT_MS);
  const result = await startChild(executable, ['--version'], { signal }).ended;
  // The exit code is ignored: Godot 3 prints its version and then fails.
  const version = /^\d+(?:\.\d+)+(?=\.[a-z])/m.exec(result.lastLines.join('\n'))?.[0];
  if (!version) {
    throw new Error(
      result.code === 0 ? `${executable} printed no Godot version.` : describeFailure(executable, result),
    );
  }
  if (compareVersions(version, MIN_VERSION) >= 0) return version;
  throw new Error(`${executable} is Godot ${version}, which is too old.`);
}

/** Why the addon cannot run on this executable, or undefined if it can. */
export function getGodotProblem(executable: string): Promise<string | undefined> {
  return readGodotVersion(executable).then(() => undefined, getErrorMessage);
}
