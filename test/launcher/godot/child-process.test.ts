import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { isWindows } from './fixtures.ts';

test.skipIf(isWindows)('with no file descriptor left, a start fails with its cause and no crash', () => {
  const script = `
    import { openSync } from 'node:fs';
    import { runChild } from ${JSON.stringify(new URL('../../../dist/launcher/godot/child-process.js', import.meta.url))};
    const { stdout } = process;
    try { for (;;) openSync('/dev/null'); } catch {}
    await runChild('true', []).catch(({ message }) => stdout.write(message));`;
  const command = 'ulimit -n 64 && exec "$0" --input-type=module -e "$1"';
  expect(String(execFileSync('sh', ['-c', command, process.execPath, script]))).toMatch(
    /could not be started.*EMFILE/,
  );
});
