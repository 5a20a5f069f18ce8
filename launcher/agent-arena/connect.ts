// Prepares a copy of the Agent Arena game (docs/agent-arena.md) to play with nobody at the keyboard.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { addAutoload } from '../addon/run-copy.ts';
import type { ProjectFiles } from '../godot/project.ts';

const EXTENSION_FILE = 'agent_arena.gdextension';
const DRIVER_FILE = 'agent_arena_driver.gd';
const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'windows', darwin: 'macos' };
/** The game's scripts have the address in several string literals. */
const SERVER_URL = /"http:\/\/127\.0\.0\.1:5000/g;

export function isAgentArena(files: ProjectFiles): boolean {
  return files.has(EXTENSION_FILE) && files.has(join('scripts', 'autoload', 'ipc_service.gd'));
}

export async function connectAgentArena(files: ProjectFiles, directory: string): Promise<void> {
  assertExtensionBuilt(files, directory);
  for (const [name, content] of files) {
    // The C++ bindings and their build take gigabytes, and Godot would import their .obj files as meshes.
    if (/^(external|godot)[\\/]/.test(name)) files.delete(name);
    else if (name.endsWith('.gd')) {
      const source = content.toString().replace(SERVER_URL, `preload("res://${DRIVER_FILE}").get_url() + "`);
      files.set(name, Buffer.from(source));
    }
  }
  files.set(DRIVER_FILE, await readFile(join(PACKAGE_ROOT, 'godot-addon', 'drivers', DRIVER_FILE)));
  addAutoload(files, 'AgentArenaDriver', `res://${DRIVER_FILE}`);
}

function assertExtensionBuilt(files: ProjectFiles, directory: string): void {
  const platform = PLATFORMS[process.platform] ?? process.platform;
  const entry = new RegExp(String.raw`^${platform}\.debug[\w.]*\s*=\s*"res://(.+)"`, 'm');
  const library = entry.exec(files.get(EXTENSION_FILE)!.toString())?.[1];
  if (!library) throw new Error(`${join(directory, EXTENSION_FILE)} lists no debug library for ${platform}.`);
  const expected = join(...library.split('/'));
  // On macOS the library is a directory.
  if (files.keys().some((name) => name.startsWith(expected))) return;
  // The game's CMake project doubles the "lib" prefix, and by default builds the release variant.
  const built = files
    .keys()
    .find((name) => /^bin[\\/].*libagent_arena\..*\.(so|dll)$/.test(name) && name.includes(platform));
  if (built) return void files.set(expected, files.get(built)!);
  throw new Error(
    `The Agent Arena game's C++ extension is not built: ${join(directory, expected)} is missing. In that ` +
      'checkout, run `git submodule update --init`, then build the CMake project in godot/ as its BUILD_GUIDE.md describes.',
  );
}
