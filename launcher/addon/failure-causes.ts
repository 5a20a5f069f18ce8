// Godot reports a broken asset, extension or dependency at the script that uses it. This finds the real cause.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runChild } from '../godot/child-process.ts';
import { ErrorLog } from '../godot/error-log.ts';
import { toResourcePath, type ProjectFiles } from '../godot/project.ts';

export interface FailedRun {
  godot: string;
  /** The imported copy. */
  project: string;
  files: ProjectFiles;
}

const PUBLIC_CLASS =
  /^class_name (Arena(?:Agent|Bridge|Call|Param|Perceivable|InputActions|MoveAction|ScreenReader|TerrainSensor))\b/m;
const UNRESOLVED_SCRIPT = /Could not (?:resolve|parse|preload)[a-z ]* (?:class|script) "([^"]+)"/;
const HINTS: [RegExp, string][] = [
  [
    /\.gdextension\b/,
    'A GDExtension did not load. Build its library for this platform and this Godot version.',
  ],
  [
    /res:\/\/.*\.cs\b/,
    '`arena run` does not build C#. Use `arena serve`, and start the game from the editor.',
  ],
  [/\.blend\b/, 'A .blend file was not imported. Export it as .glb, or check the Blender import settings.'],
  [/inside the addon.*Invalid (call|type)/, 'An action handler must take one argument, an ArenaCall.'],
];

/** Returns the causes of `failure` that the project's files show, most specific first. */
export async function findFailureCauses(failure: string, run: FailedRun): Promise<string[]> {
  return [
    ...(await findFailedImports(failure, run)),
    ...(await findBrokenDependency(failure, run)),
    ...findClassClashes(run.files),
    ...HINTS.filter(([pattern]) => pattern.test(failure)).map(([, hint]) => hint),
  ];
}

async function findFailedImports(failure: string, { project, files }: FailedRun): Promise<string[]> {
  const causes = [];
  for (const [name, content] of files) {
    if (!failure.includes(toResourcePath(name))) continue;
    const metadata = await readFile(join(project, `${name}.import`), 'utf8').catch(() => '');
    if (!/^valid=false/m.test(metadata)) continue;
    const isPointer = content.subarray(0, 64).includes('git-lfs');
    const reason = isPointer
      ? 'It is a Git LFS pointer; run `git lfs pull`.'
      : 'It is corrupt or unsupported.';
    causes.push(`${toResourcePath(name)} could not be imported. ${reason}`);
  }
  return causes;
}

/** For a syntax error in a dependency, Godot prints only the line that refers to it. */
async function findBrokenDependency(
  failure: string,
  { godot, project, files }: FailedRun,
): Promise<string[]> {
  const reference = UNRESOLVED_SCRIPT.exec(failure)?.[1];
  if (!reference) return [];
  const declaration = new RegExp(String.raw`\bclass_name\s+${RegExp.escape(reference)}\b`);
  const [name] =
    listScripts(files).find(
      ([path, source]) => toResourcePath(path) === reference || declaration.test(source),
    ) ?? [];
  if (!name) return [];
  const errorLog = new ErrorLog();
  const args = ['--headless', '--path', project, '--check-only', '--script', toResourcePath(name)];
  // A failed check exits with code 1.
  await runChild(godot, args, { onLine: (line) => errorLog.addLine(line) }).catch(() => {});
  return [errorLog.describeScriptError() ?? []].flat();
}

function findClassClashes(files: ProjectFiles): string[] {
  const declarations = Map.groupBy(listScripts(files), ([, source]) => PUBLIC_CLASS.exec(source)?.[1]);
  return [...declarations]
    .filter(([className, scripts]) => className && scripts.length > 1)
    .map(([className, scripts]) => {
      const paths = scripts.map(([name]) => toResourcePath(name)).join(' and ');
      return `${paths} both declare the addon's class ${className}. Rename or remove the one outside the addon.`;
    });
}

function listScripts(files: ProjectFiles): [string, string][] {
  return [...files]
    .filter(([name]) => name.endsWith('.gd'))
    .map(([name, content]) => [name, content.toString()]);
}
