import { relative, resolve } from 'node:path';
import { toResourcePath, type ProjectFiles } from '../godot/project.ts';
import { getStringSetting, type ProjectFile } from './project-file.ts';
import { hasReference } from './run-copy.ts';

/** Returns the engine arguments that play `scene`, or the main scene. Throws if it does not exist. */
export function getSceneArguments(
  { directory, text }: ProjectFile,
  files: ProjectFiles,
  scene?: string,
): string[] {
  const toFileName = (path: string) => relative(directory, resolve(directory, path.replace(/^res:\/\//, '')));
  if (scene !== undefined) {
    const name = toFileName(scene);
    if (files.has(name) && /\.t?scn$/.test(name)) return [toResourcePath(name)];
    throw new Error(
      `${directory} has no scene ${scene}. Pass its path in the project, such as res://main.tscn.`,
    );
  }
  const remedy = 'Set one in the project settings, or name one with --scene.';
  const mainScene = getStringSetting(text, 'application', 'run/main_scene');
  if (!mainScene) throw new Error(`${directory} has no main scene. ${remedy}`);
  // Godot reports a missing path clearly, but for an unknown uid it tries to open the project manager.
  const isUnknownUid =
    mainScene.startsWith('uid://') &&
    !hasReference(files, /\.(tscn|import)$/, [mainScene]) &&
    !files.keys().some((name) => name.endsWith('.scn'));
  if (isUnknownUid)
    throw new Error(`${directory} has no scene with its main scene's id, ${mainScene}. ${remedy}`);
  return [];
}
