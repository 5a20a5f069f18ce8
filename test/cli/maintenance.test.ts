import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { encodeRecords } from '../../memory/log/record-codec.ts';
import { getLogPath, writeEpisodeLog } from '../../memory/log/files.ts';
import { runCli } from '../support/cli.ts';
import { EpisodeScript, createObject } from '../support/episodes.ts';
import { readJsonFiles, storeEpisodes } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

const createFindEpisode = (episode, type, x, start) =>
  new EpisodeScript(episode, [createObject(type, 'resource', x, 0)], start).walk(x, 0).end();

async function stored() {
  const old = { started_at: '2020-01-01T00:00:00Z' };
  const { memory, directory } = await storeEpisodes([
    createFindEpisode(1, 'gem', 30, old),
    createFindEpisode(2, 'ore', -30),
    createFindEpisode(3, 'ore', -30),
  ]);
  const arena = (...args) => runCli([...args, '--memory', memory]);
  const getEvidence = async (type) =>
    JSON.parse((await arena('ask', `Where did I find ${type}?`, '--json')).stdout).evidence;
  return { memory, directory, arena, getEvidence };
}

test('show prints the scores and what was learned', async () => {
  const { stdout } = await (await stored()).arena('memory', 'show');
  expect(stdout).toMatch(/3 .* 50\.0/);
  expect(stdout).toContain('ore in the west');
});

test('forget says what it would delete, and deletes only when told to', async () => {
  const { directory, arena, getEvidence } = await stored();
  const before = readJsonFiles(directory);
  const asked = await arena('memory', 'forget', '1');
  expect(asked).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('episode 1: the logs and summaries'),
  });
  expect(readJsonFiles(directory)).toEqual(before);
  expect(await getEvidence('gem')).not.toEqual([]);

  expect(await arena('memory', 'forget', '1', '--yes')).toMatchObject({ code: 0 });
  expect(JSON.stringify(readJsonFiles(directory))).not.toContain('"gem"');
  expect(await getEvidence('gem')).toEqual([]);
  expect(await getEvidence('ore')).not.toEqual([]);
  expect((await arena('memory', 'forget', '9', '--yes')).stderr).toContain('no episode 9');
});

test('forget takes the ranges that it prints', async () => {
  const { arena } = await stored();
  expect((await arena('memory', 'forget', '1-2,', '3')).stdout).toContain('episodes 1-3:');
  expect((await arena('memory', 'forget', '3-1')).stderr).toContain('a range such as 4-7');
});

test('export names an episode that was cut off, and the remedy that it gives works', async () => {
  const { directory, arena } = await stored();
  await writeEpisodeLog(getLogPath(directory, 4), createFindEpisode(4, 'ore', 5).records.slice(0, -1));
  const exported = () => arena('memory', 'export', join(createTempDir(), 'scout.gz'));
  expect((await exported()).stderr).toMatch(/Left out.*episode 4.*arena memory rebuild/);
  await arena('memory', 'rebuild');
  expect(await exported()).toMatchObject({ stdout: expect.stringContaining('4 episodes'), stderr: '' });
});

test('prune shrinks logs and keeps all that was learned', async () => {
  const { directory, arena } = await stored();
  const [before, size] = [readJsonFiles(directory), statSync(getLogPath(directory, 1)).size];
  expect((await arena('memory', 'prune')).stdout).toContain('nothing to delete');
  expect((await arena('memory', 'prune', '--keep', '1', '--yes')).stdout).toContain('episodes 1-2:');
  expect(statSync(getLogPath(directory, 1)).size).toBeLessThan(size * 0.8);
  expect(await arena('memory', 'rebuild')).toMatchObject({ code: 0 });
  expect(readJsonFiles(directory)).toEqual(before);
});

test('past the TTL an episode keeps its summary and lesson, and loses its places', async () => {
  const { directory, arena } = await stored();
  const [before] = readJsonFiles(directory);
  expect((await arena('memory', 'prune', '--ttl', '30', '--yes')).stdout).toContain('episode 1: the logs');
  const [episodes, spatial] = readJsonFiles(directory);
  expect(episodes).toEqual(before);
  expect(spatial.maps[0].places.map(({ type }) => type)).toEqual(['ore']);
});

test('rebuild asks first when a log is missing', async () => {
  const { directory, arena } = await stored();
  rmSync(getLogPath(directory, 1));
  expect(await arena('memory', 'rebuild')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('logs are missing'),
  });
  expect(readJsonFiles(directory)[0].episodes).toHaveLength(3);
});

test('an export imports as the same memory, and overwrites nothing', async () => {
  const { directory, arena } = await stored();
  const [file, other] = [join(createTempDir(), 'scout.gz'), createTempDir()];
  expect(await arena('memory', 'export', file)).toMatchObject({ code: 0 });
  expect((await arena('memory', 'export', file)).stderr).toContain('exists');
  expect(await runCli(['memory', 'import', file, '--memory', other])).toMatchObject({ code: 0 });
  expect(readJsonFiles(join(other, 'scout'))).toEqual(readJsonFiles(directory));
  expect((await arena('memory', 'import', file)).stderr).toContain('already has an agent "scout"');
  expect(await arena('memory', 'import', file, '--agent-id', 'twin')).toMatchObject({ code: 0 });
  expect((await arena('query', 'get_recipes')).stderr).toContain('--agent-id: "scout", "twin"');
});

test('a bad archive imports nothing, and no archive writes outside the memory directory', async () => {
  const root = createTempDir();
  const [file, memory] = [join(root, 'archive'), join(root, 'memory')];
  const archive = (start) => gzipSync(encodeRecords(createFindEpisode(1, 'gem', 5, start).records));
  for (const bytes of [
    'words',
    gzipSync(''),
    archive().subarray(0, 200),
    gzipSync(Buffer.concat([gunzipSync(archive()), gunzipSync(archive({ episode: 2 })).subarray(0, 20)])),
    archive({ episode: '../../x' }),
    archive({ format: 9 }),
  ]) {
    writeFileSync(file, bytes);
    expect(await runCli(['memory', 'import', file, '--memory', memory])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Cannot import'),
    });
    expect(readdirSync(memory)).toEqual([]);
  }
  writeFileSync(file, archive({ agent_id: '../outside' }));
  expect(await runCli(['memory', 'import', file, '--memory', memory])).toMatchObject({ code: 0 });
  expect(existsSync(join(root, 'outside'))).toBe(false);
  expect(readFileSync(join(memory, readdirSync(memory)[0], 'episodes.json'), 'utf8')).toContain(
    '"../outside"',
  );
});
