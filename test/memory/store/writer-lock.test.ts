import { existsSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasActiveWriter, WriterLock } from '../../../memory/store/writer-lock.ts';
import { waitUntil, startArena } from '../../support/arena.ts';
import { runCli, startCli } from '../../support/cli.ts';
import { connectFakeGame } from '../../support/fake-game.ts';
import { createTempDir } from '../../support/temp.ts';

/** A bridge in its own process, with one episode stored and the next in progress. */
async function startPlayingBridge() {
  const memory = createTempDir();
  const bridge = startCli(['serve', '--port', 0, '--agent', 'simple', '--memory', memory]);
  const game = await connectFakeGame((await bridge.waitFor(/ws:\/\/[\d.]+:\d+/))[0]);
  game.begin();
  game.tick();
  game.end({ score: 5 });
  game.start();
  await bridge.waitFor(/episode 1: score 5/);
  return { memory, directory: join(memory, 'ann'), bridge };
}

test('a second writer is told, a reader works during play, and a killed writer holds nobody up', async () => {
  const { memory, bridge } = await startPlayingBridge();
  const rebuild = () => runCli(['memory', 'rebuild', '--memory', memory]);
  expect(await rebuild()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`in use by process ${bridge.child.pid}. Stop it`),
  });
  const { stdout } = await runCli(['query', 'get_episode_summary', '--memory', memory]);
  expect(JSON.parse(stdout).episodes).toMatchObject([{ episode: 1, score: 5 }]);
  bridge.child.kill('SIGKILL');
  await bridge.done;
  expect(await rebuild()).toMatchObject({ code: 0 });
});

test.runIf(process.platform === 'linux')('a suspended writer keeps its directory', async () => {
  const { directory, bridge } = await startPlayingBridge();
  bridge.child.kill('SIGSTOP');
  expect(() => new WriterLock(directory)).toThrow(`in use by process ${bridge.child.pid}`);
});

test('hasActiveWriter ignores a released lock, and a process id from before the last boot', async () => {
  const { directory } = await startPlayingBridge();
  expect(hasActiveWriter(directory)).toBe(true);
  utimesSync(join(directory, 'writer.lock'), 1, 1);
  expect(hasActiveWriter(directory)).toBe(false);

  const ownDirectory = createTempDir();
  expect(hasActiveWriter(ownDirectory)).toBe(false);
  {
    using _lock = new WriterLock(ownDirectory);
    expect(hasActiveWriter(ownDirectory)).toBe(true);
  }
  expect(hasActiveWriter(ownDirectory)).toBe(false);
});

test('a second writer in the same process is refused, also through a link, until the first releases', () => {
  const [directory, link] = [createTempDir(), join(createTempDir(), 'link')];
  symlinkSync(directory, link);
  {
    using _lock = new WriterLock(directory);
    expect(() => new WriterLock(link)).toThrow(`in use by process ${process.pid}`);
  }
  expect(() => new WriterLock(link)[Symbol.dispose]()).not.toThrow();
});

test('a running format 1 writer is not migrated under, and a dead one holds nobody up', () => {
  const directory = createTempDir();
  const path = join(directory, `writer-${process.ppid}-1-abc.lock`);
  writeFileSync(path, '');
  expect(() => new WriterLock(directory)).toThrow(`in use by process ${process.ppid}`);
  utimesSync(path, 1, 1);
  writeFileSync(join(directory, 'writer-99999999-1-abc.lock'), '');
  expect(() => new WriterLock(directory)[Symbol.dispose]()).not.toThrow();
});

test('a writer whose directory was deleted stops, and reports no episode', async () => {
  const memory = createTempDir();
  const arena = await startArena({ agent: () => ({ tool: 'wait' }), memory });
  const game = await connectFakeGame(arena.url);
  game.begin();
  await waitUntil(() => expect(existsSync(join(memory, 'ann', 'logs', '000001.msgpack'))).toBe(true));
  rmSync(join(memory, 'ann'), { recursive: true });
  game.end();
  await game.closed;
  expect(arena.faults).toEqual([expect.stringContaining('was deleted')]);
  expect(arena.episodes).toEqual([]);
});
