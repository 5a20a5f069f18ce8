import { lstat, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { replaceFile } from '../../common/replace-file.ts';
import { ignoreMissing } from '../../common/errors.ts';
import { readProjectFiles, type ProjectFiles } from '../godot/project.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { BYTE_PRESERVING_ENCODING, PROJECT_FILE, readProjectFile, enablePlugin } from './project-file.ts';

export const ADDON_DIRECTORY = join('addons', 'agent_arena');
export const ADDON_SOURCE = join(PACKAGE_ROOT, 'godot-addon', ADDON_DIRECTORY);
const PLUGIN_PATH = 'res://addons/agent_arena/plugin.cfg';

/** Internal scripts of earlier versions. They no longer compile, so an update moves them to the backup. */
const OBSOLETE_FILES = 'courier eyes grid link play roster shapes space thing tick warnings watcher'
  .split(' ')
  .flatMap((name) => [`${name}.gd`, `${name}.gd.uid`].map((file) => join('internal', file)));

export interface Installation {
  project: string;
  /** The addon's directory is a symbolic link, whose target is not modified. */
  isLinked: boolean;
  added: string[];
  replaced: string[];
  removed: string[];
  /** The directory that holds the previous version of each replaced or removed file. */
  backup?: string;
  /** False if the plugin was already enabled. */
  enabled: boolean;
}

export function readAddonFiles(): Promise<ProjectFiles> {
  return readProjectFiles(ADDON_SOURCE);
}

/** Copies the addon into a project and enables its plugin. Idempotent, and deletes no data. */
export async function installAddon(path: string): Promise<Installation> {
  const { directory: project, text } = await readProjectFile(path);
  const editedText = enablePlugin(text, PLUGIN_PATH);
  const target = join(project, ADDON_DIRECTORY);
  const isLinked = (await lstat(target).catch(ignoreMissing))?.isSymbolicLink() ?? false;
  const enabled = editedText !== text;
  const installation: Installation = { project, isLinked, added: [], replaced: [], removed: [], enabled };

  const readExisting = (name: string) => readFile(join(target, name)).catch(ignoreMissing);
  async function backUp(name: string, content: Buffer): Promise<void> {
    // Godot skips a directory whose name starts with a dot, so the classes in it do not clash.
    installation.backup ??= await mkdtemp(join(dirname(target), '.agent_arena-backup-'));
    await writeFile(await createParentDirectory(installation.backup, name), content);
  }

  for (const [name, content] of isLinked ? [] : await readAddonFiles()) {
    const existing = await readExisting(name);
    // Scenes refer to a script by the id in its .uid file, so an existing one is kept.
    if (existing && (name.endsWith('.uid') || normalizeText(existing) === normalizeText(content))) continue;
    if (existing) await backUp(name, existing);
    await replaceFile(await createParentDirectory(target, name), content);
    (existing ? installation.replaced : installation.added).push(name);
  }
  for (const name of isLinked ? [] : OBSOLETE_FILES) {
    const existing = await readExisting(name);
    if (!existing) continue;
    await backUp(name, existing);
    await rm(join(target, name));
    installation.removed.push(name);
  }
  if (enabled) {
    await replaceFile(join(project, PROJECT_FILE), Buffer.from(editedText, BYTE_PRESERVING_ENCODING));
  }
  return installation;
}

/** Ignores line endings, which Git converts on Windows. */
function normalizeText(content: Buffer): string {
  return new TextDecoder().decode(content).replaceAll('\r\n', '\n');
}

async function createParentDirectory(directory: string, name: string): Promise<string> {
  const path = join(directory, name);
  await mkdir(dirname(path), { recursive: true });
  return path;
}
