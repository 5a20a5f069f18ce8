// The built command, as users run it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../../../common/package-root.ts';

const MAIN = join(PACKAGE_ROOT, 'dist', 'cli', 'main.js');

/** Resolves to the seconds that it took. */
export async function timeCommand(...args) {
  const startTime = performance.now();
  await promisify(execFile)(process.execPath, [MAIN, ...args.map(String)]);
  return (performance.now() - startTime) / 1000;
}

/** Starts `inspect` or `serve` on a free port. `address` is its inspector's. */
export async function startServer(command, memory) {
  const child = spawn(process.execPath, [MAIN, command, '--memory', memory, '--port', '0']);
  const exited = once(child, 'exit');
  const address = await new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (text) => {
      const match = /http:\S+\/inspector/.exec((output += text));
      if (match) resolve(match[0]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    void exited.then(() => reject(new Error(output)));
  });
  return { address, stop: () => child.kill() && exited };
}
