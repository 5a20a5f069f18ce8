// npm run -s bench -- released DIRECTORY
// Commands against another version's, in CPU time. DIRECTORY is a built checkout of version 0.1.0.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { round } from '../../common/geometry.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { encodeLog, getLogPath, readEpisodeLog } from '../../memory/log/files.ts';
import { encodeRecords } from '../../memory/log/record-codec.ts';
import { AGENT, withTempDirectory } from './memory/histories.ts';

const PLAYED_COUNT = 30;
const STORED_COUNT = 1000;

/** In seconds, with the game's process. */
async function measureCpuTime(root, ...args) {
  const command = [process.execPath, join(root, 'dist', 'cli', 'main.js'), ...args.map(String)];
  const { stderr } = await promisify(execFile)('bash', [
    '-c',
    'TIMEFORMAT="%U %S"; time "$@"',
    '-',
    ...command,
  ]);
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return user + system;
}

/** Yields each command and its time. Each version works on repeats of its own episodes, in its own format. */
async function* measureVersion(root, directory, encode) {
  const [played, stored, imported, archive] = ['played', 'stored', 'imported', 'archive.gz'].map((name) =>
    join(directory, name),
  );
  await measureCpuTime(root, 'run', '--headless', '--no-memory');
  yield [
    'run',
    await measureCpuTime(root, 'run', '--headless', '--episodes', PLAYED_COUNT, '--memory', played),
  ];
  for (let episode = 1; episode <= STORED_COUNT; episode++) {
    const [start, ...records] = await readEpisodeLog(
      getLogPath(join(played, AGENT), ((episode - 1) % PLAYED_COUNT) + 1),
    );
    const path = getLogPath(join(stored, AGENT), episode);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, await encode([{ ...start, episode }, ...records]));
  }
  await measureCpuTime(root, 'run', '--headless', '--memory', stored);
  yield ['rebuild', await measureCpuTime(root, 'memory', 'rebuild', '--memory', stored)];
  yield ['export', await measureCpuTime(root, 'memory', 'export', archive, '--memory', stored)];
  yield ['import', await measureCpuTime(root, 'memory', 'import', archive, '--memory', imported)];
}

export default (directory) =>
  withTempDirectory(async function* (root) {
    if (!directory) throw new Error('Pass the directory of a built checkout.');
    const released = measureVersion(resolve(directory), join(root, 'released'), encodeRecords);
    // The versions alternate, since the speed of a shared core drifts.
    for await (const [command, seconds] of measureVersion(PACKAGE_ROOT, join(root, 'current'), encodeLog)) {
      const [, releasedSeconds] = (await released.next()).value;
      yield {
        command,
        released_s: round(releasedSeconds),
        current_s: round(seconds),
        speedup: round(releasedSeconds / seconds),
      };
    }
  })();
