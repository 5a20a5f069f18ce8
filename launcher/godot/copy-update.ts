// Builds a project's new copy from its previous one, so that Godot imports only what has changed.
import type { Stats } from 'node:fs';
import { copyFile, cp, mkdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { listCopies, leaseCopy, moveIfUnleased } from './leases.ts';

/** Godot ignores a hidden file. */
const MANIFEST_FILE = '.arena-manifest.json';
const CLASS_DECLARATION = /(?:\b(?:class_name|extends)|@(?:tool|icon|abstract))\b.*/g;

export interface CopyManifest {
  /** Identifies the engine and the project's directory. */
  origin: string;
  /** By path within the project. */
  hashes: [name: string, hash: string][];
}

/** By placeholder: the path of the file that it stands for. */
const assetPaths = new WeakMap<Buffer, string>();

/** Stands for the content of a file that is only ever copied. It changes whenever the file does. */
export function createAssetPlaceholder(path: string, { size, mtimeMs, ctimeMs }: Stats): Buffer {
  const placeholder = Buffer.from(JSON.stringify([path, size, mtimeMs, ctimeMs]));
  assetPaths.set(placeholder, path);
  return placeholder;
}

/** Fills the empty `stagingDirectory` with `files`, which `manifest` describes. Returns whether it needs an import. */
export async function writeCopy(
  stagingDirectory: string,
  files: ReadonlyMap<string, Buffer>,
  manifest: CopyManifest,
): Promise<boolean> {
  const previousHashes = new Map((await adoptPreviousCopy(stagingDirectory, manifest.origin))?.hashes);
  let needsImport = previousHashes.size !== files.size;
  // Removals come first, since a new name may differ from an old one only in case.
  for (const name of previousHashes.keys())
    if (!files.has(name)) await rm(join(stagingDirectory, name), { force: true });
  for (const [name, hash] of manifest.hashes) {
    if (previousHashes.get(name) === hash) continue;
    const path = join(stagingDirectory, name);
    const content = files.get(name)!;
    needsImport ||= !previousHashes.has(name) || !(await hasSameDeclarations(path, content));
    await rm(path, { recursive: true, force: true });
    await mkdir(dirname(path), { recursive: true });
    await (assetPaths.has(content) ? copyFile(assetPaths.get(content)!, path) : writeFile(path, content));
  }
  await writeFile(join(stagingDirectory, MANIFEST_FILE), JSON.stringify(manifest));
  return needsImport;
}

/** All that an import takes from a script is the entry in the list of global classes. */
async function hasSameDeclarations(path: string, content: Buffer): Promise<boolean> {
  if (!path.endsWith('.gd')) return false;
  const listDeclarations = (source: Buffer) => String(source.toString().match(CLASS_DECLARATION));
  return readFile(path).then(
    (previous) => listDeclarations(previous) === listDeclarations(content),
    () => false,
  );
}

async function adoptPreviousCopy(
  stagingDirectory: string,
  origin: string,
): Promise<CopyManifest | undefined> {
  for (const copy of await listCopies(dirname(stagingDirectory))) {
    const manifest = await readFile(join(copy, MANIFEST_FILE), 'utf8')
      .then((text) => JSON.parse(text) as CopyManifest)
      .catch(() => undefined);
    if (manifest?.origin !== origin) continue;
    // Windows cannot rename onto an existing directory.
    await rmdir(stagingDirectory);
    if (await moveIfUnleased(copy, stagingDirectory)) return manifest;
    await mkdir(stagingDirectory);
    await leaseCopy(copy);
    // Godot skips the files whose timestamps are unchanged.
    return cp(copy, stagingDirectory, { recursive: true, preserveTimestamps: true }).then(
      () => manifest,
      // Another process has moved or removed it.
      () => rm(stagingDirectory, { recursive: true }).then(() => undefined),
    );
  }
  return undefined;
}
