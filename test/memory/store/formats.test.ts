// Memory that any version has stored must open in every later one. test/fixtures/make-memory.ts adds a format.
import * as fs from 'node:fs/promises';
import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { importLogs } from '../../../memory/maintenance/archive.ts';
import { FORMAT_VERSION } from '../../../protocol/records.ts';
import { PROJECTIONS } from '../../../runtime/projections.ts';
import { openMemory } from '../../../runtime/stored-memory.ts';
import { runEpisodes } from '../../support/cli.ts';
import { writeShortScenario } from '../../support/model.ts';
import { readAllFiles, readJsonFiles, reopen } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';

vi.mock('node:fs/promises', { spy: true });

const FIXTURES = join(import.meta.dirname, '../../fixtures/memory');
/** The first episode of format-1-pruned is expired, and the second is compacted. */
const NAMES = [
  ...Array.from({ length: FORMAT_VERSION }, (_, index) => `format-${index + 1}`),
  'format-1-pruned',
];
const PARTS = {
  'all its files': () => true,
  'its logs alone': (name) => name === 'logs',
  'all but its logs': (name) => name !== 'logs',
};

function copyFixture(name, isKept = PARTS['all its files']) {
  const memory = createTempDir();
  cpSync(join(FIXTURES, name), memory, { recursive: true });
  for (const file of readdirSync(join(memory, 'forager'))) {
    if (!isKept(file)) rmSync(join(memory, 'forager', file), { recursive: true });
  }
  return memory;
}

/** Compares what the query tools return with the fixture's own JSON files. */
async function expectWhole(memory, name) {
  const [{ episodes }, { maps }, { scenarios }] = readJsonFiles(join(FIXTURES, name, 'forager'));
  const stored = await openMemory({ memory });
  expect((await stored.query('get_episode_summary')).episodes).toMatchObject(
    episodes.toReversed().map(({ episode, score, outcome, ticks, collected, reflection: { lesson } }) => ({
      episode,
      score,
      outcome,
      ticks,
      collected,
      reflection: { lesson },
    })),
  );
  const { locations } = await stored.query('query_spatial_memory', {
    position: { x: 0, z: 0 },
    radius: 1000,
    count: 1000,
  });
  const formatPlace = ({ type, position: { x, z }, count, episodes_seen: seen }) =>
    [type, x.toFixed(0), z.toFixed(0), count, seen].join();
  expect(locations.map(formatPlace).sort()).toEqual(maps[0].places.map(formatPlace).sort());
  expect((await stored.query('get_recipes')).recipes).toMatchObject(scenarios[0].recipes);
  const { type } = maps[0].places.find(({ kind }) => kind === 'resource');
  const { evidence } = await stored.query('ask_experience', { question: `Where is the ${type}?` });
  expect(evidence[0]).toMatchObject({ text: expect.stringContaining(type), position: expect.anything() });
  await stored.close();
}

describe.each(NAMES)('%s', (name) => {
  test.each(Object.keys(PARTS))('opens whole from %s, and only a writer changes it', async (part) => {
    const memory = copyFixture(name, PARTS[part]);
    const files = readAllFiles(memory);
    await expectWhole(memory, name);
    expect(readAllFiles(memory)).toEqual(files);
    expect((await reopen(memory, 'forager')).filter((warning) => !warning.includes('was migrated'))).toEqual(
      [],
    );
    await expectWhole(memory, name);
    expect(await reopen(memory, 'forager')).toEqual([]);
  });
});

test('a format 1 directory can be played on', async () => {
  const flags = ['--memory', copyFixture('format-1'), '--scenario', await writeShortScenario()];
  expect(await runEpisodes(flags)).toMatchObject([{ episode: 3 }]);
});

test('a format 1 export imports whole', async () => {
  const memory = createTempDir();
  expect(await importLogs(join(FIXTURES, 'format-1-pruned.gz'), memory, PROJECTIONS)).toBe('forager');
  await expectWhole(memory, 'format-1-pruned');
});

test.each([
  ['writeFile', 'all its files'],
  ['writeFile', 'all but its logs'],
  ['rm', 'all but its logs'],
])('a migration that stops at any %s, with %s, loses nothing', async (operation, part) => {
  const original = (await vi.importActual('node:fs/promises'))[operation];
  let failureCount = 0;
  for (let isFinished = false; !isFinished; failureCount++) {
    const memory = copyFixture('format-1', PARTS[part]);
    let remaining = failureCount;
    vi.mocked(fs[operation]).mockImplementation((...args) =>
      remaining-- > 0 ? original(...args) : Promise.reject(new Error('killed')),
    );
    isFinished = await reopen(memory, 'forager').then(
      () => true,
      () => false,
    );
    vi.mocked(fs[operation]).mockReset();
    await expectWhole(memory, 'format-1');
    await reopen(memory, 'forager');
    await expectWhole(memory, 'format-1');
  }
  expect(failureCount).toBeGreaterThan(3);
});
