import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { EpisodeStore } from '../../memory/episodic/store.ts';
import { addToTallies } from '../../memory/episodic/tallies.ts';
import { encodeLog, getLogPath, writeEpisodeLog } from '../../memory/log/files.ts';
import { SpatialStore } from '../../memory/spatial/store.ts';
import { Projection } from '../../memory/store/projection.ts';
import { AgentMemoryView } from '../../memory/view.ts';
import { buildMemorySetup, openMemory } from '../../runtime/stored-memory.ts';
import { EpisodeScript, createObject } from '../support/episodes.ts';
import { episodeSequences, QUICK } from '../support/random-episodes.ts';
import {
  JSON_FILES,
  openReader,
  readAllFiles,
  readJsonFiles,
  reopen,
  storeEpisodes,
} from '../support/stored.ts';

const episode = (number) => new EpisodeScript(number, [createObject('gem', 'resource', 20, 0)]).walk(20, 0);
const storeTwoEpisodes = () => storeEpisodes([episode(1).end(), episode(2).end('objective')]);

test('learning with a restart after each episode equals learning in one go', async () => {
  await fc.assert(
    fc.property(episodeSequences, async (scripts) => {
      const stepwise = await storeEpisodes([]);
      for (const { records } of scripts) {
        await writeEpisodeLog(getLogPath(stepwise.directory, records[0].episode), records);
        await reopen(stepwise.memory);
      }
      expect(readJsonFiles(stepwise.directory)).toEqual(
        readJsonFiles((await storeEpisodes(scripts)).directory),
      );
    }),
    { ...QUICK, numRuns: 15 },
  );
});

test('memory as it was before an episode equals one that never went further', async () => {
  const scripts = Array.from({ length: 25 }, (_, index) =>
    new EpisodeScript(index + 1, [createObject('gem', 'resource', index, 9)])
      .walk(index, 0)
      .end('time', index),
  );
  const inputs = {
    position: { x: 0, z: 0 },
    radius: 99,
    name: 'gem',
    episode: 20,
    question: 'Where are gems?',
    count: 30,
    from: 'episodes',
  };
  const queryAll = (memory) =>
    Promise.all(
      new AgentMemoryView(memory)
        .createTools()
        .filter(({ isWrite }) => !isWrite)
        .map((tool) => tool.run(tool.schema.parse(inputs))),
    );
  await using shorter = await openReader((await storeEpisodes(scripts.slice(0, 23))).memory);
  await using earlier = await openReader((await storeEpisodes(scripts)).memory, 'scout', 23);
  expect(await queryAll(earlier)).toEqual(await queryAll(shorter));
});

test('the database keeps the summaries and maps that the JSON files no longer show', async () => {
  const scripts = Array.from({ length: 120 }, (_, index) =>
    new EpisodeScript(index + 1, [], { map: `m${index % 30}` })
      .hurt(1, index % 7 ? 'rat' : 'owl')
      .end(index % 3 ? 'time' : 'death', index),
  );
  const { memory, directory } = await storeEpisodes(scripts);
  await using reader = await openReader(memory);
  const store = reader.getProjection(EpisodeStore);
  const summaries = store.list().toArray().reverse();
  const [{ episodes, earlier }, { maps }] = readJsonFiles(directory);
  expect([summaries.length, maps.length]).toEqual([120, 10]);
  expect(episodes).toEqual(summaries.slice(20));
  expect(earlier.tallies).toEqual(summaries.slice(0, 20).reduce(addToTallies, []));
  const tagged = store.list({ tags: ['hurt:owl', 'time'] }).map(({ episode }) => episode - 1);
  expect(tagged.toArray().reverse()).toEqual(
    [...scripts.keys()].filter((index) => index % 7 === 0 && index % 3 > 0),
  );
  expect(reader.getProjection(SpatialStore).maps.get('m0').episodes).toBe(4);
});

class TickTotals extends Projection {
  name = 'tick-totals';
  tables = { tick_totals: 'episode INTEGER, ticks INTEGER' };

  applyEpisode({ start, observer }) {
    this.context.database.run('INSERT INTO tick_totals VALUES (?, ?)', start.episode, observer.now.tick);
    if (start.goal === 'Fail.') throw new Error('a bug');
  }
}

test('a projection that is added later learns from the old logs, for a reader and a writer', async () => {
  const setup = buildMemorySetup('scout', await storeTwoEpisodes());
  for (const open of ['openToRead', 'openToWrite', 'openToRead']) {
    await using memory = await AgentMemory[open]({
      ...setup,
      projections: [...setup.projections, TickTotals],
    });
    expect(memory.database.get('SELECT sum(ticks) AS total FROM tick_totals').total).toBe(160);
    expect(memory.getProjection(EpisodeStore).list().toArray()).toHaveLength(2);
  }
});

test("a projection's bug rolls back its episode, and the log is neither blamed nor touched", async () => {
  const { memory, directory } = await storeEpisodes([]);
  for (const [number, goal] of [
    [1, 'Fail.'],
    [2, 'Win.'],
  ]) {
    await writeEpisodeLog(
      getLogPath(directory, number),
      new EpisodeScript(number, [], { goal }).end().records,
    );
  }
  const logs = readAllFiles(join(directory, 'logs'));
  const warnings = [];
  const setup = buildMemorySetup('scout', { memory, onWarning: (warning) => warnings.push(warning) });
  await using writer = await AgentMemory.openToWrite({
    ...setup,
    projections: [...setup.projections, TickTotals],
  });
  expect(warnings).toEqual([expect.stringMatching(/Episode 1 .*internal error \(a bug\).* is intact/)]);
  expect(
    writer.database.all('SELECT episode FROM tick_totals UNION ALL SELECT episode FROM episodes'),
  ).toEqual([{ episode: 2 }, { episode: 2 }]);
  expect(readAllFiles(join(directory, 'logs'))).toEqual(logs);
});

test('a corrupt database is backed up and derived again, and a reader leaves it alone', async () => {
  const { memory, directory } = await storeTwoEpisodes();
  writeFileSync(join(directory, 'memory.sqlite'), 'not a database'.repeat(100));
  const files = readAllFiles(directory);
  const stored = await openMemory({ memory });
  expect((await stored.query('get_episode_summary')).episodes).toHaveLength(2);
  expect(readAllFiles(directory)).toEqual(files);
  expect(await reopen(memory)).toEqual([expect.stringMatching(/memory.sqlite is corrupt.*Kept as/)]);
  expect(await reopen(memory)).toEqual([]);
});

test('with neither a database nor logs, the JSON files are not lost', async () => {
  const { memory, directory } = await storeTwoEpisodes();
  const before = readJsonFiles(directory);
  for (const name of ['memory.sqlite', 'logs']) rmSync(join(directory, name), { recursive: true });
  await reopen(memory);
  await writeEpisodeLog(getLogPath(directory, 3), episode(3).end().records);
  await reopen(memory);
  const [{ episodes }, { maps }] = readJsonFiles(directory);
  expect(episodes.slice(0, 2)).toEqual(before[0].episodes);
  expect(maps[0].places).toMatchObject([{ episodes_seen: 3 }]);
});

test.each(JSON_FILES)('an edit of %s, even during play, is backed up and reported', async (name) => {
  const { memory, directory } = await storeTwoEpisodes();
  const warnings = [];
  await using writer = await AgentMemory.openToWrite(
    buildMemorySetup('scout', { memory, onWarning: (it) => warnings.push(it) }),
  );
  const edited = readFileSync(join(directory, name), 'utf8').replace('{', '{"comment": "Never go north.",');
  writeFileSync(join(directory, name), edited);
  await writer.storeEpisode(episode(3).end().digest);
  expect(warnings).toEqual([expect.stringContaining(`${name} was edited`)]);
  expect(readFileSync(/Kept as (.*)\.$/.exec(warnings[0])[1], 'utf8')).toBe(edited);
});

test.each(JSON_FILES)('a corrupt %s is backed up, reported and rebuilt', async (name) => {
  const { memory, directory } = await storeTwoEpisodes();
  const before = readJsonFiles(directory);
  writeFileSync(join(directory, name), '{"format_version": 1, "agent');
  expect(await reopen(memory)).toEqual([expect.stringContaining(`${name} is corrupt`)]);
  expect(readJsonFiles(directory)).toEqual(before);
  const copy = readdirSync(directory).find((file) => file.startsWith(`${name}.damaged`));
  expect(readFileSync(join(directory, copy), 'utf8')).toBe('{"format_version": 1, "agent');
});

test('a file saved with a BOM and CRLF reads like the clean one', async () => {
  const { memory, directory } = await storeTwoEpisodes();
  const path = join(directory, 'episodes.json');
  writeFileSync(path, `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await reopen(memory)).toEqual([]);
});

test('a newer format is refused and left untouched', async () => {
  const { memory, directory } = await storeTwoEpisodes();
  writeFileSync(join(directory, 'strategies.json'), '{"format_version": 99}');
  await expect(reopen(memory)).rejects.toThrow(/format version 99.*Update/);
  expect(readFileSync(join(directory, 'strategies.json'), 'utf8')).toBe('{"format_version": 99}');
});

test('a log torn by a crash becomes an interrupted episode, but a reader leaves it alone', async () => {
  const { memory, directory } = await storeTwoEpisodes();
  writeFileSync(getLogPath(directory, 3), (await encodeLog(episode(3).records)).subarray(0, -15));
  const latest = async () => (await (await openMemory({ memory })).query('get_episode_summary')).episodes[0];
  expect(await latest()).toMatchObject({ episode: 2 });
  await reopen(memory);
  expect(await latest()).toMatchObject({ episode: 3, outcome: 'interrupted', ticks: 80 });
});

test('a reader catches up from the logs without writing', async () => {
  const { memory, directory } = await storeTwoEpisodes();
  await writeEpisodeLog(getLogPath(directory, 3), episode(3).end().records);
  const files = readAllFiles(directory);
  const { locations } = await (await openMemory({ memory })).query('recall_location', { name: 'Gems' });
  expect(locations).toMatchObject([{ type: 'gem', episodes_seen: 3 }]);
  expect(readAllFiles(directory)).toEqual(files);
});
