// Edits the GDScript of a project's copy.
import type { ProjectFiles } from '../godot/project.ts';
import { BYTE_PRESERVING_ENCODING } from './project-file.ts';

const STRING_OR_COMMENT = String.raw`"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*`;

/** Replaces each match of `pattern` outside strings and comments. */
export function replaceInCode(
  source: string,
  pattern: string,
  replace: (match: string, ...groups: unknown[]) => string,
): string {
  return source.replace(
    new RegExp(`(${STRING_OR_COMMENT})|${pattern}`, 'g'),
    (match, skipped: string | undefined, ...groups: unknown[]) => skipped ?? replace(match, ...groups),
  );
}

export function rewriteScripts(files: ProjectFiles, rewrite: (source: string) => string): void {
  for (const [name, content] of files) {
    if (!name.endsWith('.gd')) continue;
    files.set(
      name,
      Buffer.from(rewrite(content.toString(BYTE_PRESERVING_ENCODING)), BYTE_PRESERVING_ENCODING),
    );
  }
}
