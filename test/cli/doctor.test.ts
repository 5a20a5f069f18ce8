import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { EpisodeScript } from '../support/episodes.ts';
import { storeEpisodes } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

test('a sound set-up passes, and nothing is written', async () => {
  const cwd = createTempDir();
  const { code, stdout } = await runCli(['doctor', '--port', 0], { cwd });
  expect(code, stdout).toBe(0);
  expect(stdout.match(/^ok /gm)).toHaveLength(6);
  expect(readdirSync(cwd)).toEqual([]);
});

test('each fault is named with its remedy', async () => {
  // It holds a port, and is no Ollama and no Milvus. Node 20's fetch can miss a hang-up that comes before its request.
  const server = createServer((socket) => socket.on('error', () => {}).once('data', () => socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
  });
  const { port } = server.address();
  const { memory, directory } = await storeEpisodes([new EpisodeScript(1).end()]);
  writeFileSync(join(directory, 'episodes.json'), '{');
  const env = {
    GODOT: join(memory, 'no-godot'),
    OLLAMA_HOST: `127.0.0.1:${port}`,
    ARENA_EMBEDDER: 'ollama',
    ARENA_MILVUS_ADDRESS: `127.0.0.1:${port}`,
  };
  const { code, stdout } = await runCli(
    ['doctor', '--json', '--port', port, '--memory', memory, '--model', 'ollama:any'],
    { env },
  );
  expect(code).toBe(1);
  const failure = (check, text) => ({ check, ok: false, text: expect.stringMatching(text) });
  expect(JSON.parse(stdout).findings).toEqual([
    failure('Godot', /Set GODOT/),
    failure('Port', /in use.*--port/),
    failure('Memory', /episodes\.json is corrupt.*arena memory rebuild/),
    failure('Embedder', /ollama serve/),
    failure('Index', /Milvus/),
    failure('Model', /ollama serve/),
  ]);
});
