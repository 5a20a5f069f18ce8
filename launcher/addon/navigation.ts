// Keeps navigation on the main thread. On another, its result would arrive in a different tick of each run.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProjectFiles } from '../godot/project.ts';
import { ADDON_SOURCE } from './install.ts';
import { addSettings, hasReference } from './run-copy.ts';
import { replaceInCode, rewriteScripts } from './scripts.ts';

/** A region bakes on a thread unless the argument is `false`. */
const THREADED_BAKE = String.raw`\b(bake_navigation_(?:mesh|polygon))\((?:true)?\)`;

export async function disableNavigationThreads(files: ProjectFiles): Promise<void> {
  // The addon applies these too, but only from the first scene that uses it, and not in version 0.1.0.
  const settings = await readFile(join(ADDON_SOURCE, 'internal', 'lockstep_settings.json'), 'utf8');
  for (const [path, value] of Object.entries(JSON.parse(settings) as Record<string, boolean>)) {
    const [section, ...key] = path.split('/');
    addSettings(files, section!, [`${key.join('/')}=${value}`]);
  }
  if (!hasReference(files, /\.gd$/, ['bake_navigation_'])) return;
  // A script may have a method of that name, with other parameters.
  if (hasReference(files, /\.gd$/, ['func bake_navigation_mesh(', 'func bake_navigation_polygon('])) return;
  // Deferred, so that `bake_finished` is still emitted after the caller has begun to await it.
  rewriteScripts(files, (source) =>
    replaceInCode(source, THREADED_BAKE, (_, method) => `${method as string}.call_deferred(false)`),
  );
}
