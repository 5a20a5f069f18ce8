import { writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { hasCode } from '../common/errors.ts';
import { plural } from '../common/lists.ts';
import { ADDON_DIRECTORY, installAddon } from '../launcher/addon/install.ts';
import { readProjectFile } from '../launcher/addon/project-file.ts';
import { draftGameConfig } from '../launcher/game-config/draft.ts';
import { GAME_CONFIG_FILE } from '../launcher/game-config/load.ts';
import { readProjectFiles } from '../launcher/godot/project.ts';
import { PACKAGE_ROOT } from '../common/package-root.ts';
import { print } from './terminal.ts';

export async function runAddonInit(path: string, { gameConfig }: { gameConfig?: string }): Promise<void> {
  const project = await readProjectFile(path);
  const target = gameConfig ?? join(project.directory, GAME_CONFIG_FILE);
  const schemaPath = relative(dirname(resolve(target)), join(PACKAGE_ROOT, 'arena.schema.json'));
  const draft = draftGameConfig(
    project,
    await readProjectFiles(project.directory),
    schemaPath.replaceAll(sep, '/'),
  );
  await writeFile(target, draft, { flag: 'wx' }).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error;
    throw new Error(
      `${target} exists, and was not changed. Delete it, or name another file with --game-config.`,
    );
  });
  const option = gameConfig === undefined ? '' : ` --game-config ${gameConfig}`;
  print(`${draft}\nWrote ${target}. Correct its guesses, then run \`arena addon check ${path}${option}\`.`);
}

export async function runAddonInstall(path: string): Promise<void> {
  const { project, isLinked, added, replaced, removed, backup, enabled } = await installAddon(path);
  const target = join(project, ADDON_DIRECTORY);
  const hasCopied = added.length + replaced.length + removed.length > 0;
  const lines = [
    isLinked && `${target} is a link, so its files were not changed.`,
    !isLinked && !hasCopied && `${target} is up to date.`,
    added.length > 0 && `Added ${plural(added.length, 'file')} to ${target}.`,
    replaced.length > 0 && `Replaced ${replaced.join(', ')} in ${target}.`,
    removed.length > 0 && `Removed ${plural(removed.length, 'obsolete file')}.`,
    backup && `The previous files are in ${backup}.`,
    enabled ? 'Enabled the plugin in project.godot.' : 'The plugin was already enabled.',
    (hasCopied || enabled) && 'If the project is open in Godot, choose Project > Reload Current Project.',
    `Next, add an ArenaBridge and an ArenaAgent to a scene: ${join(PACKAGE_ROOT, 'docs', 'your-game.md')}`,
  ];
  print(lines.filter(Boolean).join('\n'));
}
