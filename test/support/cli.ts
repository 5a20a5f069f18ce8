import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, vi } from 'vitest';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command, as a user would. It is killed if it outlives the test. */
export function startCli(args, { env = {}, cwd } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args.map(String)], {
    env: { ...process.env, ...env },
    cwd,
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  onTestFinished(() => {
    child.kill('SIGKILL');
  });
  return {
    child,
    output,
    done: once(child, 'close').then(([code]) => ({ code, ...output })),
    /** Resolves to the match, once the pattern appears on either stream. */
    async waitFor(pattern) {
      await vi.waitFor(() => expect(output.stderr + output.stdout).toMatch(pattern), { timeout: 90_000 });
      return (output.stderr + output.stdout).match(pattern);
    },
  };
}

export function runCli(args, options) {
  return startCli(args, options).done;
}

export function parseJsonLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The `--json` lines of a headless run that must succeed. */
export async function runEpisodes(args, options) {
  const { code, stdout, stderr } = await runCli(['run', '--headless', '--json', ...args], options);
  expect(code, stderr).toBe(0);
  return parseJsonLines(stdout);
}
