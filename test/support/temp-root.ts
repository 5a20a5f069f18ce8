import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Gives this process and its children a temp directory that is removed on exit, since killed work cannot
 * clean up.
 */
export default function isolateTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'arena-'));
  Object.assign(process.env, { TMPDIR: directory, TEMP: directory });
  process.once('exit', () => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  // npm repeats a Ctrl-C, and the second would end the process with no exit event.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
}
