import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { readManifest } from '../../adapters/peers.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { runCli } from './cli.ts';
import { createTempDir } from './temp.ts';

const PROGRAMS = {
  arena: 'agent-arena-bridge/dist/cli/main.js',
  tsc: 'typescript/bin/tsc',
  tsx: 'tsx/dist/cli.mjs',
  vitest: 'vitest/vitest.mjs',
};

/** A new project with the packages that it declares, linked from this checkout in place of a download. */
export async function createLinkedProject(starter) {
  const cwd = join(createTempDir(), 'My Agent');
  expect((await runCli(['init', cwd, '--starter', starter])).code).toBe(0);
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(cwd, 'package.json'), 'utf8'));
  for (const [name, range] of Object.entries({
    ...readManifest().dependencies,
    ...dependencies,
    ...devDependencies,
  })) {
    const link = join(cwd, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    const target = range.startsWith('file:')
      ? join(cwd, range.slice(5))
      : join(PACKAGE_ROOT, 'node_modules', name);
    symlinkSync(target, link, 'junction');
  }
  const npx = (program, ...args) =>
    promisify(execFile)(process.execPath, [join('node_modules', PROGRAMS[program]), ...args], { cwd }).then(
      (output) => ({ code: 0, ...output }),
      (error) => error,
    );
  return { cwd, npx };
}
