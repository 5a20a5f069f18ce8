// The commands that the page and the terminal suggest, ready to paste.
import { resolve } from 'node:path';
import { DEFAULT_MEMORY_DIR } from '../memory/store/directories.ts';

function quoteArgument(text: string): string {
  if (process.platform === 'win32') return /^[\w.:\\/-]+$/.test(text) ? text : `"${text}"`;
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The path is absolute, since a page's reader may be in any working directory. */
export function formatMemoryOption(memoryDirectory: string): string {
  return `--memory ${quoteArgument(resolve(memoryDirectory))}`;
}

/** For the terminal that `memoryDirectory` was given in. */
export function formatInspectCommand(memoryDirectory: string): string {
  return `arena inspect${memoryDirectory === DEFAULT_MEMORY_DIR ? '' : ` ${formatMemoryOption(memoryDirectory)}`}`;
}
