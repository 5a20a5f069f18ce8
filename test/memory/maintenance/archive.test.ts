import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeRecords } from '../../../memory/log/record-codec.ts';
import { importLogs } from '../../../memory/maintenance/archive.ts';
import { PROJECTIONS } from '../../../runtime/projections.ts';
import { EpisodeScript, createObject } from '../../support/episodes.ts';
import { QUICK } from '../../support/random-episodes.ts';
import { createTempDir } from '../../support/temp.ts';

const scripts = [1, 2].map((episode) =>
  new EpisodeScript(episode, [createObject('gem', 'resource', 1, 1)]).end(),
);
const WHOLE = Buffer.from(encodeRecords(scripts.flatMap(({ records }) => records)));
const damage = fc.array(fc.tuple(fc.nat(WHOLE.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });

test('whatever bytes of an archive change, it is refused and leaves nothing, or becomes one agent', async () => {
  const isAllOrNothing = async (changes) => {
    const root = createTempDir();
    const [file, memory] = [join(root, 'archive'), join(root, 'memory')];
    const bytes = Buffer.from(WHOLE);
    for (const [at, value] of changes) bytes[at] = value;
    writeFileSync(file, gzipSync(bytes));
    const refusal = await importLogs(file, memory, PROJECTIONS).then(() => '', String);
    expect(refusal).toMatch(/^$|Cannot import/);
    expect([readdirSync(root).length, readdirSync(memory).length]).toEqual([2, refusal ? 0 : 1]);
  };
  await fc.assert(fc.property(damage, isAllOrNothing), QUICK);
});
