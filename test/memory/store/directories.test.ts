import { cpSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getAgentDirectory, getCanonicalName, listAgents } from '../../../memory/store/directories.ts';
import { EpisodeScript } from '../../support/episodes.ts';
import { QUICK } from '../../support/random-episodes.ts';
import { reopen, storeEpisodes } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';

test('agent ids stay apart and inside the memory directory, even where case is ignored', async () => {
  const awkward = fc.constantFrom(
    '..',
    '../x',
    'a/b',
    'a\\b',
    'con',
    'CON',
    'Bob',
    'bob',
    'bob.',
    '\ud800',
    '\udc00',
  );
  const id = fc.oneof(awkward, fc.string({ unit: 'binary', minLength: 1, maxLength: 200 }));
  await fc.assert(
    fc.property(fc.uniqueArray(id, { minLength: 2 }), (ids) => {
      const directories = ids.map((agentId) => join('memory', getCanonicalName(agentId)));
      expect(new Set(directories.map((directory) => directory.toLowerCase())).size).toBe(ids.length);
      expect(new Set(directories.map(dirname))).toEqual(new Set(['memory']));
      expect(
        directories.filter(
          (directory) => !/^memory.[\w~-]{1,64}$/.test(directory) || directory.endsWith('con'),
        ),
      ).toEqual([]);
    }),
    { ...QUICK, numRuns: 300 },
  );
});

test('each linked, copied or renamed directory is listed under an id that leads back to it', async () => {
  const { memory, directory } = await storeEpisodes([new EpisodeScript(1).end()]);
  await reopen(memory, 'Player');
  const target = join(createTempDir(), 'other-disk');
  renameSync(directory, target);
  symlinkSync(target, directory);
  symlinkSync(join(target, 'missing'), join(memory, 'broken-link'));
  const hashed = getCanonicalName('Player');
  for (const name of ['backup', 'Scout copy', 'Player', `old-${hashed}`])
    cpSync(target, join(memory, name), { recursive: true });

  const ids = await listAgents(memory);
  expect(Object.fromEntries(ids.map((id) => [id, getAgentDirectory(memory, id)]))).toEqual({
    scout: directory,
    backup: join(memory, 'backup'),
    'Scout copy': join(memory, 'Scout copy'),
    Player: join(memory, hashed),
    './Player': join(memory, 'Player'),
    [`old-${hashed}`]: join(memory, `old-${hashed}`),
  });
});
