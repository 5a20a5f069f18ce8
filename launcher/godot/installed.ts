import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';

// Candidates are executed, so other tools whose names start with "godot" must not match.
const VERSIONED_NAME = String.raw`godot(?:[-_]?4)?(?:[-_]mono)?|godot[-_ ]?v?4\.\d.*|godot\.\w+\.opt\.tools\..+`;
const NAME_BY_PLATFORM: Partial<Record<NodeJS.Platform, RegExp>> = {
  win32: new RegExp(String.raw`^(?:${VERSIONED_NAME})(?<!console)\.exe$`, 'i'),
};
const UNIX_NAME = new RegExp(String.raw`^(?:${VERSIONED_NAME})(?:\.app)?(?<!\.zip)$`, 'i');

/** Resolves a macOS app bundle to the executable inside it. */
export function getExecutablePath(path: string): string {
  return /\.app\/?$/.test(path) ? join(path, 'Contents', 'MacOS', 'Godot') : path;
}

/** Returns the files named like Godot, on PATH first and then in the standard install directories. */
export async function findInstalledCandidates(): Promise<string[]> {
  const namePattern = NAME_BY_PLATFORM[process.platform] ?? UNIX_NAME;
  const directories = new Set([...(process.env.PATH ?? '').split(delimiter), ...getInstallDirectories()]);
  const candidates = await Promise.all(
    [...directories].filter(isAbsolute).map(async (directory) => {
      const entries = await readdir(directory).catch(() => []);
      return entries
        .filter((entry) => namePattern.test(entry))
        .map((entry) => getExecutablePath(join(directory, entry)));
    }),
  );
  return candidates.flat();
}

function getInstallDirectories(): string[] {
  const home = homedir();
  const steam = join('Steam', 'steamapps', 'common', 'Godot Engine');
  if (process.platform === 'darwin') {
    return ['/Applications', join(home, 'Applications'), join(home, 'Library', 'Application Support', steam)];
  }
  if (process.platform === 'win32') {
    const { LOCALAPPDATA = '', ProgramFiles = '', 'ProgramFiles(x86)': programFiles32 = '' } = process.env;
    return [
      join(ProgramFiles, 'Godot'),
      join(LOCALAPPDATA, 'Programs', 'Godot'),
      join(LOCALAPPDATA, 'Microsoft', 'WinGet', 'Links'),
      join(home, 'scoop', 'apps', 'godot', 'current'),
      join(programFiles32, steam),
    ];
  }
  return [
    join(home, '.local', 'bin'),
    join(home, 'Applications'),
    '/opt/godot',
    join(home, '.local', 'share', steam),
  ];
}
