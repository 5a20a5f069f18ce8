import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { createTempDir } from '../support/temp.ts';

function runWithEnvFile(content, args = ['scenario']) {
  const cwd = createTempDir();
  writeFileSync(join(cwd, '.env'), content);
  return runCli(args, { cwd, env: { ARENA_EMBEDDER: undefined, GODOT: undefined } });
}

test("an ineffective bridge setting is reported without its value, and other tools' lines are ignored", async () => {
  const lines = [
    'set OPENAI_API_KEY=sk-private',
    'ARENA_EMBEDER=ollama',
    'GODOT /opt/godot',
    'source other',
    "ARENA_TOKEN='it's'",
    'export ARENA_DEBUG=',
  ];
  const { code, stderr } = await runWithEnvFile(lines.join('\r\n'));
  expect(code).toBe(0);
  expect(stderr.trim().split('\n')).toEqual([
    'Warning: line 1 of .env has no effect. Write it as OPENAI_API_KEY=VALUE.',
    expect.stringMatching(/line 2 .*ARENA_EMBEDER is not one of .*ARENA_EMBEDDER/),
    expect.stringMatching(/line 3 .*GODOT=VALUE/),
    expect.stringMatching(/line 5 .*ARENA_TOKEN has an unbalanced quote/),
  ]);
});

test.each(['~', '$HOME'])('a path may begin with %s, as in a shell', async (home) => {
  const { stdout } = await runWithEnvFile(`GODOT=${home}/no-such-godot`, ['doctor', '--port', 0]);
  expect(stdout).toContain(join(homedir(), 'no-such-godot'));
});

test.each(['OTHER= \n', 'OTHER=1\r', 'ARENA_POOL="open\n'])(
  '%j does not affect the next line',
  async (line) => {
    const { stderr } = await runWithEnvFile(`${line}ARENA_EMBEDDER="nomic"`, [
      'serve',
      '--port',
      0,
      '--agent',
      'simple',
    ]);
    expect(stderr).toContain('ARENA_EMBEDDER is set in .env');
  },
);

test('every setting that the docs name is known', async () => {
  const pages = ['.env.example', ...['cli', 'agents', 'experience'].map((name) => `docs/${name}.md`)];
  const names = pages.flatMap((page) => readFileSync(page, 'utf8').match(/\bARENA_\w*[A-Z]\b/g) ?? []);
  expect(await runWithEnvFile(names.map((name) => `${name}=\n`).join(''))).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test.each([
  ['ARENA_EMBEDDER=nomic', /not an embedder.*\nARENA_EMBEDDER is set in \.env/],
  ['ARENA_ASK_TIMEOUT=3s', /number of seconds.*\nARENA_ASK_TIMEOUT is set in \.env/],
])('%s is rejected with the file, the name and the fix', async (line, message) => {
  const args = ['serve', '--port', 0, '--agent', 'simple', '--no-memory'];
  expect(await runWithEnvFile(line, args)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
});

test('a file that is not text stops a command, but not --help', async () => {
  const bytes = Buffer.of(0xe9, 0x0a);
  expect((await runWithEnvFile(bytes)).stderr).toContain('.env is not UTF-8');
  expect((await runWithEnvFile(bytes, ['--help'])).code).toBe(0);
});
