import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeLog, getLogPath, readEpisodeLog, writeEpisodeLog } from '../../../memory/log/files.ts';
import { encodeRecords } from '../../../memory/log/record-codec.ts';
import { waitUntil, startArena } from '../../support/arena.ts';
import { runCli } from '../../support/cli.ts';
import { EpisodeScript, createObject } from '../../support/episodes.ts';
import { connectFakeGame } from '../../support/fake-game.ts';
import { QUICK } from '../../support/random-episodes.ts';
import { JSON_FILES, openReader, readJsonFiles, reopen, storeEpisodes } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';

const episode = (number) =>
  new EpisodeScript(number, [createObject('gem', 'resource', 5, 0)]).walk(5, 0).end('objective');
const threeEpisodes = () => storeEpisodes([1, 2, 3].map(episode));
const readSummaries = (directory) => readJsonFiles(directory)[0].episodes;
const removeDerivedFiles = (directory) =>
  [...JSON_FILES, 'memory.sqlite'].forEach((name) => rmSync(join(directory, name)));

function readBackups(directory) {
  const names = readdirSync(join(directory, 'logs')).filter((name) => name.includes('.damaged'));
  return names.map((name) => readFileSync(join(directory, 'logs', name)));
}

/** Zeroes the end of the log, as a bad disk might. */
function corruptTail(directory, number) {
  const bytes = readFileSync(getLogPath(directory, number));
  writeFileSync(getLogPath(directory, number), bytes.fill(0, bytes.length - 20));
  return bytes;
}

test('corruption of a log that is already learned changes nothing, and a rebuild asks first', async () => {
  const { memory, directory } = await threeEpisodes();
  const before = readJsonFiles(directory);
  const bytes = corruptTail(directory, 3);
  await reopen(memory);
  const { code, stdout } = await runCli(['memory', 'rebuild', '--memory', memory]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/episode 3: .*corrupt/)]);
  expect(readJsonFiles(directory)).toEqual(before);
  expect(readFileSync(getLogPath(directory, 3))).toEqual(bytes);
});

test.each([2, 3])('log %i, when corrupt, is backed up and learned up to the corruption', async (number) => {
  const { memory, directory } = await threeEpisodes();
  const bytes = corruptTail(directory, number);
  removeDerivedFiles(directory);
  expect(await reopen(memory)).toEqual([expect.stringMatching(/msgpack is corrupt after \d\d records/)]);
  expect(readBackups(directory)).toEqual([bytes]);
  expect(readSummaries(directory).map(({ outcome }) => outcome)).toEqual(
    Array(3)
      .fill('success')
      .with(number - 1, 'interrupted'),
  );
});

test('an empty log is reported once, and the others are learned', async () => {
  const { memory, directory } = await threeEpisodes();
  writeFileSync(getLogPath(directory, 4), '');
  await writeEpisodeLog(getLogPath(directory, 5), episode(5).records);
  expect(await reopen(memory)).toEqual([expect.stringContaining('000004.msgpack is empty')]);
  expect(readSummaries(directory).map((summary) => summary.episode)).toEqual([1, 2, 3, 5]);
  expect(await reopen(memory)).toEqual([]);
});

test.each([1, 2])(
  'whatever bytes of a format %i log change, memory opens, the next episode is learned and no record is lost',
  async (format) => {
    const { records } = episode(1);
    const whole = Buffer.from(
      format === 1 ? encodeRecords(records.with(0, { ...records[0], format })) : await encodeLog(records),
    );
    const changes = fc.array(fc.tuple(fc.noBias(fc.nat(whole.length - 1)), fc.noBias(fc.nat(255))), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.property(changes, async (edits) => {
        const { memory, directory } = await storeEpisodes([]);
        const bytes = Buffer.from(whole);
        for (const [at, byte] of edits) bytes[at] = byte;
        fc.pre(bytes[whole.indexOf('format') + 'format'.length] === format);
        writeFileSync(getLogPath(directory, 1), bytes);
        await writeEpisodeLog(getLogPath(directory, 2), episode(2).records);
        await (await openReader(memory)).close();
        await reopen(memory);
        expect(readSummaries(directory).at(-1)).toMatchObject({ episode: 2, outcome: 'success' });
        const [backup] = readBackups(directory);
        const kept = backup ?? (await readEpisodeLog(getLogPath(directory, 1))).length;
        expect(kept).toEqual(backup ? bytes : records.length);
        expect(await reopen(memory)).toEqual([]);
      }),
      { ...QUICK, numRuns: 30 },
    );
  },
);

test('a log of a newer format is refused and left untouched', async () => {
  const { memory, directory } = await threeEpisodes();
  const bytes = Buffer.concat([encodeRecords([{ ...episode(4).records[0], format: 99 }]), Buffer.of(0xc1)]);
  writeFileSync(getLogPath(directory, 4), bytes);
  await expect(reopen(memory)).rejects.toThrow(/format version 99.*Update/);
  expect(readFileSync(getLogPath(directory, 4))).toEqual(bytes);
});

test('the temporary files of a killed save are never read, and do not pile up', async () => {
  const { memory, directory } = await threeEpisodes();
  const before = readJsonFiles(directory);
  writeFileSync(join(directory, 'episodes.json.1234.arena-tmp'), '{"format_version": 99, "epi');
  writeFileSync(`${getLogPath(directory, 9)}.1234.arena-tmp`, 'torn');
  expect(await reopen(memory)).toEqual([]);
  expect(readJsonFiles(directory)).toEqual(before);
  expect(readdirSync(directory).join()).not.toContain('arena-tmp');
});

test('a save that fails is reported by name, and the next one makes up for it', async () => {
  const memory = createTempDir();
  const arena = await startArena({ agent: () => ({ tool: 'wait' }), memory });
  const failures = [];
  arena.on('hookFailed', ({ hook }) => failures.push(hook));
  const game = await connectFakeGame(arena.url);
  game.begin();
  await waitUntil(() => expect(arena.records('start')).toHaveLength(1));
  const obstruction = join(memory, 'ann', 'episodes.json');
  rmSync(obstruction);
  mkdirSync(obstruction);
  game.end({ score: 1 });
  await waitUntil(() => expect(arena.episodes).toHaveLength(1));
  expect(failures).toEqual(['episode-summary']);
  rmSync(obstruction, { recursive: true });
  game.start();
  game.end({ score: 2 });
  await waitUntil(() => expect(arena.episodes).toHaveLength(2));
  expect(readSummaries(join(memory, 'ann'))).toMatchObject([{ score: 1 }, { score: 2 }]);
});
