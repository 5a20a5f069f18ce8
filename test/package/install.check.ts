// Installs the package as a user does, with real downloads, so it is not part of `npm test`.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { PACKAGE_ROOT } from '../../common/package-root.ts';

const NOBODY = 65_534;
const root = mkdtempSync(join(tmpdir(), 'arena package-'));
chmodSync(root, 0o777);
afterAll(() => rmSync(root, { recursive: true, force: true }), 600_000);

const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|XDG_|GODOT$|ARENA_)/i.test(name));
const user = {
  ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }),
  env: { ...Object.fromEntries(inherited), HOME: root },
};
const run = (command, args, options) =>
  promisify(execFile)(command, args, { maxBuffer: Infinity, ...options });
const runAsUser = (cwd, command, ...args) => run(command, args, { ...user, cwd });

const SOURCES = {
  async 'npm pack'() {
    const { stdout } = await run('npm', ['pack', '--silent', '--pack-destination', root], {
      cwd: PACKAGE_ROOT,
    });
    return join(root, stdout.trim().split('\n').at(-1));
  },
  async 'a git URL'() {
    // Git reads only a repository that the user owns.
    await run('git', ['bundle', 'create', join(root, 'bundle'), 'HEAD'], { cwd: PACKAGE_ROOT });
    await runAsUser(root, 'git', 'clone', 'bundle', 'repository');
    return `git+${pathToFileURL(join(root, 'repository')).href}`;
  },
};

const AGENT = `import type { Turn } from 'agent-arena-bridge';
import { graphConfig } from 'agent-arena-bridge/langgraph';

export default async function agent(turn: Turn) {
  const { locations } = await turn.query('recall_location', { name: 'berry' });
  // @ts-expect-error A result has its real type, not any.
  void locations.confidence;
  return { tool: 'idle', reason: String(graphConfig(turn).signal.aborted) };
}
`;

function listFileTimes(directory) {
  return readdirSync(directory, { recursive: true }).map(
    (path) => `${String(path)} ${lstatSync(join(directory, path)).mtimeMs}`,
  );
}

test.each(Object.keys(SOURCES))('installed from %s, it plays, inspects and has its types', async (source) => {
  const cwd = join(root, `from ${source}`);
  mkdirSync(cwd);
  chmodSync(cwd, 0o777);
  writeFileSync(join(cwd, 'agent.mts'), AGENT);
  await runAsUser(
    cwd,
    'npm',
    'install',
    '--no-audit',
    '--prefix',
    '.',
    await SOURCES[source](),
    'typescript',
    '@types/node@26',
  );
  const installed = listFileTimes(join(cwd, 'node_modules'));

  const arena = join(cwd, 'node_modules', '.bin', 'arena');
  const played = await runAsUser(cwd, arena, 'run', '--headless', '--json');
  expect(JSON.parse(played.stdout).score).toBeGreaterThan(0);
  const customAgentRun = await runAsUser(cwd, arena, 'run', '--headless', '--json', '--agent', 'agent.mts');
  expect(JSON.parse(customAgentRun.stdout)).toMatchObject({ episode: 2, lost_decisions: 0 });

  const inspect = spawn(arena, ['inspect', '--port', '0'], { ...user, cwd });
  onTestFinished(() => {
    inspect.kill('SIGKILL');
  });
  const address = String((await once(inspect.stdout, 'data'))[0]).trim();
  const page = await fetch(address);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await page.text());
  expect((await fetch(new URL(script, page.url))).status).toBe(200);

  const checks = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  await runAsUser(cwd, join(cwd, 'node_modules', '.bin', 'tsc'), ...checks, 'agent.mts');
  expect(listFileTimes(join(cwd, 'node_modules'))).toEqual(installed);
});
