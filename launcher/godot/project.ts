import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { buildOnce, getCachePath } from './cache.ts';
import { runChild } from './child-process.ts';
import { createAssetPlaceholder, writeCopy, type CopyManifest } from './copy-update.ts';
import { leaseCopy, pruneCopies } from './leases.ts';

const EXCLUDED_NAMES = new Set(['.git', '.DS_Store', 'node_modules']);
/** A larger file is not read, unless it may be a script, a scene or a setting. */
const MAX_READ_BYTES = 100_000;
const SOURCE_FILE = /\.(t?scn|t?res|gd|cs|godot|gdextension|json|cfg|import)$/;

/** By each file's path within the project. A large asset has a placeholder for its content. */
export type ProjectFiles = Map<string, Buffer>;

export const toResourcePath = (name: string) => `res://${name.replaceAll(sep, '/')}`;

/** Returns an imported copy of the project, because importing writes into a directory that may be read-only. */
export async function prepareProject(
  godot: string,
  projectDirectory: string,
  signal?: AbortSignal,
): Promise<string> {
  if (!existsSync(join(projectDirectory, 'project.godot'))) {
    throw new Error(
      `${projectDirectory} is not a Godot project. Pass the directory that contains project.godot.`,
    );
  }
  return importCopy(
    godot,
    { directory: projectDirectory, files: await readProjectFiles(projectDirectory) },
    signal,
  );
}

/** Reads once, so that a script saved meanwhile cannot make a copy differ from its key. */
export async function readProjectFiles(
  root: string,
  excludedPaths: readonly string[] = [],
): Promise<ProjectFiles> {
  const files: ProjectFiles = new Map();
  async function readDirectory(directory: string, ancestors: string[]): Promise<void> {
    const realPath = await realpath(join(root, directory));
    if (ancestors.includes(realPath)) return;
    for (const entry of (await readdir(join(root, directory))).sort()) {
      const name = join(directory, entry);
      const path = resolve(root, name);
      if (EXCLUDED_NAMES.has(entry) || excludedPaths.includes(path)) continue;
      // Links are followed, since addons are often linked in; editors leave dangling ones as lock files.
      const info = await stat(path).catch(() => undefined);
      if (info?.isFile()) {
        const isAsset = info.size > MAX_READ_BYTES && !SOURCE_FILE.test(entry);
        files.set(name, isAsset ? createAssetPlaceholder(path, info) : await readFile(path));
      }
      // Godot neither imports nor exports a hidden directory, and a .venv can hold gigabytes.
      else if (info?.isDirectory() && !entry.startsWith('.'))
        await readDirectory(name, [...ancestors, realPath]);
    }
  }
  await readDirectory('', []);
  return files;
}

/** `files` are those of the project in `directory`, with any changes for the run. */
export async function importCopy(
  godot: string,
  { directory, files }: { directory: string; files: ProjectFiles },
  signal?: AbortSignal,
): Promise<string> {
  // Size and mtime detect an in-place upgrade. A bare command name has neither.
  const executable = await stat(godot).catch(() => undefined);
  const engine = [godot, executable?.size, executable?.mtimeMs];
  const hashes: CopyManifest['hashes'] = Array.from(files, ([name, content]) => [
    name,
    hash('sha256', content),
  ]);
  const key = hash('sha256', JSON.stringify([engine, hashes])).slice(0, 16);
  const copy = join(getCachePath('projects'), key);

  await leaseCopy(copy);
  const populate = async (stagingDirectory: string) => {
    const origin = JSON.stringify([engine, resolve(directory)]);
    if (!(await writeCopy(stagingDirectory, files, { origin, hashes }))) return;
    // Script errors are left to the launch: here, a script that preloads a new asset reports false ones.
    let needsBlender = false;
    const onLine = (line: string) => (needsBlender ||= line.includes('Blender path is invalid or not set'));
    await runChild(godot, ['--headless', '--path', stagingDirectory, '--import'], { signal, onLine });
    // Godot then imports no file at all, and still exits with code 0.
    if (needsBlender) {
      const names = [...files.keys()].filter((name) => name.endsWith('.blend'));
      throw new Error(
        `Godot needs Blender to import ${names.slice(0, 5).join(', ')}. Set the Blender path in Godot's editor ` +
          'settings, or export the models as .glb and turn off filesystem/import/blender/enabled.',
      );
    }
  };
  await buildOnce(copy, populate, { signal });
  await pruneCopies(copy);
  return copy;
}
