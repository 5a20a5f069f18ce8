// The changes made to the cached copy of a user's project before it runs.
import { createHash } from 'node:crypto';
import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { ProjectFiles } from '../godot/project.ts';
import { ADDON_DIRECTORY, ADDON_SOURCE, readAddonFiles } from './install.ts';
import {
  BYTE_PRESERVING_ENCODING,
  PROJECT_FILE,
  appendSection,
  getStringSetting,
  type ProjectFile,
} from './project-file.ts';

const SOURCE_FILE = /\.(t?scn|res|gd|cs|godot)$/;
const REFERRING_FILE = /\.(t?scn|t?res|gd|cs|godot|json|cfg)$/;

const hashPath = (path: string) => createHash('sha256').update(path).digest('hex').slice(0, 12);

/** The name that the addon derives in the original directory: internal/game_name.gd. */
export async function getGameName({ directory, text }: ProjectFile): Promise<string> {
  const setting = getStringSetting(text, 'application', 'config/name') ?? '';
  const name = Buffer.from(setting, BYTE_PRESERVING_ENCODING).toString().replace(/\\(.)/g, '$1');
  const defaultNames = await readFile(join(ADDON_SOURCE, 'internal', 'default_project_names.json'), 'utf8');
  if (name && !(JSON.parse(defaultNames) as string[]).includes(name)) return name;
  return `${name || 'Unnamed game'} ${hashPath((await realpath(directory)).replaceAll(sep, '/'))}`;
}

/** Replaces the copy's project.godot with one that has the run's settings appended. */
export async function overrideSettings(files: ProjectFiles, project: ProjectFile): Promise<void> {
  const { directory, text } = project;
  const name = Buffer.from(await getGameName(project)).toString(BYTE_PRESERVING_ENCODING);
  const settings = [
    // A separate `user://`, so that an agent cannot overwrite the user's saved games.
    'config/use_custom_user_dir=true',
    `config/custom_user_dir_name="agent-arena-bridge/saves/${hashPath(directory)}"`,
    // The copy's own path changes with each edit.
    `config/name="${name.replace(/["\\]/g, '\\$&')}"`,
  ];
  let edited = appendSection(text, 'application', settings);
  // A project that treats warnings as errors would fail on the addon's scripts.
  edited = appendSection(edited, 'debug', ['gdscript/warnings/enable=false']);
  if (hasOnlyUnusedBlendFiles(files)) {
    // Without Blender, one .blend file stops the whole import.
    edited = appendSection(edited, 'filesystem', ['import/blender/enabled=false']);
  }
  files.set(PROJECT_FILE, Buffer.from(edited, BYTE_PRESERVING_ENCODING));
}

/** `settings` are lines of project.godot, which override any earlier ones. */
export function addSettings(files: ProjectFiles, section: string, settings: string[]): void {
  const text = files.get(PROJECT_FILE)!.toString(BYTE_PRESERVING_ENCODING);
  files.set(PROJECT_FILE, Buffer.from(appendSection(text, section, settings), BYTE_PRESERVING_ENCODING));
}

/** The new autoload is the last. */
export function addAutoload(files: ProjectFiles, name: string, script: string): void {
  addSettings(files, 'autoload', [`${name}="*${script}"`]);
}

function hasOnlyUnusedBlendFiles(files: ProjectFiles): boolean {
  const blendFiles = [...files.keys()].filter((name) => name.endsWith('.blend'));
  const uids = blendFiles.flatMap(
    (name) =>
      files
        .get(`${name}.import`)
        ?.toString()
        .match(/uid:\/\/\w+/) ?? [],
  );
  const references = ['.blend"', ".blend'", '.blend\0', ...uids];
  return blendFiles.length > 0 && !hasReference(files, REFERRING_FILE, references);
}

/** Whether any file whose name matches `namePattern` contains one of `references`. */
export function hasReference(files: ProjectFiles, namePattern: RegExp, references: string[]): boolean {
  return files
    .entries()
    .some(([name, content]) => namePattern.test(name) && references.some((text) => content.includes(text)));
}

/** Adds the addon if it is absent, as in an example or a checkout that does not version it. */
export async function supplyAddon(files: ProjectFiles): Promise<void> {
  if (findBridgeScript(files)) return;
  for (const [name, content] of await readAddonFiles()) files.set(join(ADDON_DIRECTORY, name), content);
}

/** Whether a scene or script of the game refers to the ArenaBridge class or its script. */
export function hasOwnBridge(files: ProjectFiles): boolean {
  const uid = files
    .get(`${findBridgeScript(files)}.uid`)
    ?.toString()
    .trim();
  const references = ['ArenaBridge', 'arena_bridge.gd', ...(uid ? [uid] : [])];
  const gameFiles = new Map(files.entries().filter(([name]) => !name.includes(`${sep}agent_arena${sep}`)));
  return hasReference(gameFiles, SOURCE_FILE, references);
}

/** A compressed scene or an extension may create a bridge with no readable reference to it. */
export function mayHaveBridge(files: ProjectFiles): boolean {
  const isOpaque = ([name, content]: [string, Buffer]) =>
    name.endsWith('.gdextension') || (name.endsWith('.scn') && content.subarray(0, 4).includes('RSCC'));
  return hasOwnBridge(files) || files.entries().some(isOpaque);
}

/** Whether the copy's addon limits a `--fixed-fps` game to normal speed. Version 0.1.0 does not. */
export function supportsPacing(files: ProjectFiles): boolean {
  return files.get(findBridgeScript(files) ?? '')?.includes('--arena-pace') ?? false;
}

/** Adds a .gdignore to a new memory directory inside the project, so that Godot neither lists nor exports it. */
export async function hideFromEditor(memory: string, project: string): Promise<void> {
  if (memory.startsWith(project + sep) && (await mkdir(memory, { recursive: true }))) {
    await writeFile(join(memory, '.gdignore'), '');
  }
}

function findBridgeScript(files: ProjectFiles): string | undefined {
  return [...files.keys()].find((name) => name.endsWith(`${sep}agent_arena${sep}arena_bridge.gd`));
}
