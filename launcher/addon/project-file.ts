// Reads and edits project.godot in place, so that every other byte stays as the editor saved it.
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { getErrorMessage } from '../../common/errors.ts';

export const PROJECT_FILE = 'project.godot';
/** Round-trips every byte, whatever the file's real encoding. */
export const BYTE_PRESERVING_ENCODING = 'latin1';

const GODOT_4_CONFIG_VERSION = 5;
const STRING = String.raw`"(?:[^"\\]|\\[^])*"`;
const LINE_START = String.raw`^(?:\xEF\xBB\xBF)?[ \t]*`;
// Strings and comments are matched only to be skipped: a description may hold what looks like a setting.
const TOKEN = new RegExp(
  String.raw`${STRING}|;.*|${LINE_START}(?:\[(?<section>[a-z_]\w*)\]|(?<key>[\w./-]+)[ \t]*=[ \t]*)`,
  'gim',
);
const LIST_WITHOUT_END = new RegExp(String.raw`^PackedStringArray\s*\((?:\s*${STRING}\s*,?)*(?=\s*\))`);

export interface ProjectFile {
  directory: string;
  text: string;
}

/** `path` is the project's directory or its project.godot. */
export async function readProjectFile(path: string): Promise<ProjectFile> {
  const directory = resolve(basename(path) === PROJECT_FILE ? dirname(path) : path);
  const file = join(directory, PROJECT_FILE);
  const text = await readFile(file, BYTE_PRESERVING_ENCODING).catch((cause: unknown) => {
    throw new Error(
      `${directory} is not a Godot project (${getErrorMessage(cause)}). Pass the directory that contains ${PROJECT_FILE}.`,
    );
  });
  if (text.includes('\0')) throw new Error(`${file} is not UTF-8 text. Save it as UTF-8.`);
  if (getNumberSetting(text, '', 'config_version')! < GODOT_4_CONFIG_VERSION) {
    throw new Error(`${directory} is a Godot 3 project. Open it in Godot 4.4 or later to convert it.`);
  }
  return { directory, text };
}

/** Returns the offset of a setting's value. As in Godot, the last occurrence wins. */
function findValueOffset(text: string, section: string, key: string): number | undefined {
  let currentSection = '';
  let valueOffset: number | undefined;
  for (const { 0: token, groups, index } of text.matchAll(TOKEN)) {
    currentSection = groups!.section ?? currentSection;
    if (currentSection === section && groups!.key === key) valueOffset = index + token.length;
  }
  return valueOffset;
}

export function listSettingKeys(text: string, section: string): string[] {
  let currentSection = '';
  return [...text.matchAll(TOKEN)].flatMap(({ groups }) => {
    currentSection = groups!.section ?? currentSection;
    return currentSection === section ? (groups!.key ?? []) : [];
  });
}

/** Returns a string setting with its escape sequences unchanged. */
export function getStringSetting(text: string, section: string, key: string): string | undefined {
  const offset = findValueOffset(text, section, key);
  return offset === undefined
    ? undefined
    : new RegExp(`^${STRING}`).exec(text.slice(offset))?.[0].slice(1, -1);
}

/** The major and minor version of the editor that last saved the project. */
export function getProjectVersion(text: string): string | undefined {
  const offset = findValueOffset(text, 'application', 'config/features');
  const features = offset === undefined ? undefined : LIST_WITHOUT_END.exec(text.slice(offset))?.[0];
  return features?.match(/"(\d+\.\d+)"/)?.[1];
}

export function getNumberSetting(text: string, section: string, key: string): number | undefined {
  const offset = findValueOffset(text, section, key);
  return offset === undefined ? undefined : Number.parseFloat(text.slice(offset));
}

/** Godot merges a section that appears twice, and normalizes the file when it next saves. */
export function appendSection(text: string, section: string, lines: readonly string[]): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  return text + [...(text.endsWith('\n') ? [] : ['']), '', `[${section}]`, '', ...lines, ''].join(newline);
}

export function enablePlugin(text: string, plugin: string): string {
  const entry = `"${plugin}"`;
  const offset = findValueOffset(text, 'editor_plugins', 'enabled');
  if (offset === undefined)
    return appendSection(text, 'editor_plugins', [`enabled=PackedStringArray(${entry})`]);
  const list = LIST_WITHOUT_END.exec(text.slice(offset))?.[0].trimEnd();
  if (!list) {
    const line = text.slice(0, offset).split('\n').length;
    throw new Error(
      `The list of plugins on line ${line} of ${PROJECT_FILE} cannot be read, so nothing was changed. ` +
        'It should look like enabled=PackedStringArray("res://addons/NAME/plugin.cfg").',
    );
  }
  if (list.includes(entry)) return text;
  const end = offset + list.length;
  return `${text.slice(0, end)}${list.endsWith('"') ? ', ' : ''}${entry}${text.slice(end)}`;
}
