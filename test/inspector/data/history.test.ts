import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getLogPath } from '../../../memory/log/files.ts';
import { getBeliefsAfter } from '../../../inspector/data/beliefs.ts';
import { SpatialStore } from '../../../memory/spatial/store.ts';
import { StrategyStore } from '../../../memory/strategy/store.ts';
import { Observer } from '../../../protocol/observation.ts';
import { getDecisionDetail, buildReplay } from '../../../inspector/data/replay.ts';
import { StoredHistory } from '../../../inspector/data/stored-history.ts';
import { UnsavedHistory } from '../../../inspector/data/unsaved-history.ts';
import { EpisodeScript } from '../../support/episodes.ts';
import { episodeSequences, QUICK } from '../../support/random-episodes.ts';
import { readJsonFiles, storeEpisodes } from '../../support/stored.ts';

const walks = (...scores) =>
  scores.map((score, index) => new EpisodeScript(index + 1).walk(5, 5).end('time', score));

test('a replay has in view, at each frame, what the agent had', async () => {
  await fc.assert(
    fc.property(episodeSequences, ([{ records }]) => {
      const { objects, frames } = buildReplay(records);
      const observer = new Observer(records[0]);
      const expected = [];
      for (const record of records.slice(1)) {
        observer.apply(record);
        expected[observer.now.tick] = [...observer.visible.keys()].sort();
      }
      const inView = (frame) =>
        objects
          .filter(({ from, lostAt = Infinity }) => from <= frame && frame < lostAt)
          .map(({ name }) => name)
          .sort();
      expect(frames.tick.map((_, frame) => inView(frame))).toEqual(expected);
    }),
    QUICK,
  );
});

test('a late decision is shown with the tick that it was asked about', () => {
  const { records } = new EpisodeScript(1).walk(5, 0);
  const [decision] = records.splice(
    records.findIndex(({ type }) => type === 'decision'),
    1,
  );
  records.splice(10, 0, decision);
  expect(getDecisionDetail(records, 0).observation).toMatchObject({ tick: 0, position: { x: 0 } });
  expect(getDecisionDetail(records, 1)).toBeUndefined();
});

test('the past equals the files as they were then', async () => {
  const choices = fc.array(fc.record({ map: fc.nat(13), scenario: fc.nat(1) }), {
    minLength: 35,
    maxLength: 35,
  });
  await fc.assert(
    fc.property(
      episodeSequences,
      choices,
      fc.integer({ min: 1, max: 35 }),
      async (scripts, starts, episode) => {
        const logs = starts.map(({ map, scenario }, index) => {
          const [start, ...rest] = scripts[index % scripts.length].records;
          return {
            records: [{ ...start, episode: index + 1, map: `m${map}`, scenario: `s${scenario}` }, ...rest],
          };
        });
        const history = new StoredHistory((await storeEpisodes(logs)).memory, 'scout');
        const [, { maps }, { scenarios }] = readJsonFiles(
          (await storeEpisodes(logs.slice(0, episode))).directory,
        );
        for (const part of maps)
          expect(await history.read(SpatialStore, (it) => it.maps.get(part.map, episode))).toEqual(part);
        for (const part of scenarios)
          expect(await history.read(StrategyStore, (it) => it.scenarios.get(part.scenario, episode))).toEqual(
            part,
          );
      },
    ),
    { ...QUICK, numRuns: 6 },
  );
});

test('a past whose logs are gone is marked partial, and a replaced memory is read afresh', async () => {
  const { memory, directory } = await storeEpisodes(walks(1, 2, 3));
  rmSync(getLogPath(directory, 1));
  rmSync(join(directory, 'memory.sqlite'));
  const history = new StoredHistory(memory, 'scout');
  const isPartial = async (episode) => (await getBeliefsAfter(history, episode, 'cave')).partial;
  expect([await isPartial(2), await isPartial(3)]).toEqual([true, false]);
  rmSync(directory, { recursive: true });
  cpSync((await storeEpisodes(walks(7, 8, 9, 10))).directory, directory, { recursive: true });
  expect((await history.refresh()).rows.map(({ score }) => score)).toEqual([7, 8, 9, 10]);
});

test('with memory off, only the latest episodes are held', async () => {
  const [bridge, reader] = [new UnsavedHistory(), new UnsavedHistory()];
  const scripts = walks(1, 2, 3, 4, 5, 6, 7);
  for (const { records } of scripts) {
    for (const [index, record] of records.entries()) {
      bridge.addRecord(records[0].episode, record);
      if (index === 10) reader.addBatch(bridge.drain());
    }
  }
  reader.addBatch(bridge.drain());
  expect(await reader.readLog(3)).toEqual(scripts[2].records);
  await expect(reader.readLog(2)).rejects.toThrow('only the latest 5');
});
