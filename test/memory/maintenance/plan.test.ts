import { cpSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { AgentMemory } from '../../../memory/agent-memory.ts';
import { getLogPath, listLoggedEpisodes, readEpisodeLog } from '../../../memory/log/files.ts';
import { exportLogs, importLogs } from '../../../memory/maintenance/archive.ts';
import { executePlan, planForget, planPrune } from '../../../memory/maintenance/plan.ts';
import { PROJECTIONS } from '../../../runtime/projections.ts';
import { buildMemorySetup } from '../../../runtime/stored-memory.ts';
import { createLetterEmbedder } from '../../rag/fixtures.ts';
import { createObject, EpisodeScript } from '../../support/episodes.ts';
import { episodeSequences, QUICK } from '../../support/random-episodes.ts';
import { openReader, readAllFiles, readJsonFiles, reopen, storeEpisodes } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';

async function runPlan(memory, createPlan, experience = {}) {
  await using writer = await AgentMemory.openToWrite(buildMemorySetup('scout', { memory, experience }));
  const plan = await createPlan(writer);
  await executePlan(writer, plan);
  return plan;
}

function createChatEpisode(episode, text) {
  const script = new EpisodeScript(episode, [createObject('gem', 'resource', 3, 0)]).walk(3, 0);
  script.records.push({ type: 'event', event: 'chat', text, position: script.position });
  return script.end();
}

/** The names of the files that hold `word`, with logs decompressed. */
async function findWord(memory, word) {
  const files = readAllFiles(memory);
  for (const name of Object.keys(files).filter((it) => it.includes('.msgpack'))) {
    files[name] = JSON.stringify(await readEpisodeLog(join(memory, name)));
  }
  return Object.keys(files).filter((name) => files[name].includes(word));
}

test.each([[[2]], ['all']])('forgetting %j leaves no copy that any command made', async (episodes) => {
  const scripts = ['walrus', 'zebra', 'heron'].map((word, index) =>
    createChatEpisode(index + 1, `The password is ${word}.`),
  );
  const quoting = scripts[2].records.find(({ type }) => type === 'decision');
  Object.assign(quoting, {
    context: 'I heard zebra.',
    queries: [...quoting.queries, { tool: 'ask_experience', input: {}, result: 'zebra' }],
  });
  const { memory, directory } = await storeEpisodes(scripts);
  const experience = { embedder: createLetterEmbedder(), milvus: undefined };
  await runPlan(
    memory,
    async (writer) => {
      await writer.projections.at(-1).partitions.get(undefined);
      return planPrune(writer, { keep: 9 });
    },
    experience,
  );
  const log = getLogPath(directory, 2);
  for (const copy of [`${log}.damaged-1`, `${log}.abcd.arena-tmp`]) cpSync(log, copy);
  cpSync(join(directory, 'memory.sqlite'), join(directory, 'memory.sqlite.damaged-1'));
  cpSync(join(directory, 'logs'), join(memory, '.import-killed', 'logs'), { recursive: true });
  mkdirSync(join(directory, 'experience'));
  writeFileSync(join(directory, 'experience', 'journal.jsonl'), 'zebra');
  writeFileSync(
    join(directory, 'episodes.json'),
    readFileSync(join(directory, 'episodes.json'), 'utf8').replace('{', '{"mine":1,'),
  );
  writeFileSync(join(directory, 'notes.txt'), "A user's own file.");

  const plan = await runPlan(memory, (writer) => planForget(writer, episodes));
  expect(await findWord(memory, 'zebra')).toEqual([]);
  expect(plan.leftovers).toHaveLength(5);
  expect(await findWord(memory, 'own file')).toHaveLength(1);
  expect(plan.redact).toEqual(episodes === 'all' ? [] : [3]);
  expect((await findWord(memory, 'Some text.')).length).toBe(episodes === 'all' ? 0 : 1);
  expect((await findWord(memory, 'get_recipes')).length).toBe(episodes === 'all' ? 0 : 2);
});

test('an agent that has forgotten everything can be restored from its export', async () => {
  const { memory, directory } = await storeEpisodes([createChatEpisode(1, 'Hello.')]);
  const [before, file] = [readJsonFiles(directory), join(createTempDir(), 'backup.gz')];
  await exportLogs(await openReader(memory), file);
  await runPlan(memory, (writer) => planForget(writer, 'all'));
  await importLogs(file, memory, PROJECTIONS);
  await reopen(memory);
  expect(readJsonFiles(directory)).toEqual(before);
});

test('an export names a corrupt log, and what it wrote imports', async () => {
  const { memory, directory } = await storeEpisodes(
    [1, 2, 3].map((episode) => createChatEpisode(episode, 'Hello.')),
  );
  truncateSync(getLogPath(directory, 2), 100);
  const [file, restored] = [join(createTempDir(), 'backup.gz'), createTempDir()];
  expect(await exportLogs(await openReader(memory), file)).toEqual({
    count: 2,
    unfinished: [],
    unreadable: [2],
  });
  await importLogs(file, restored, PROJECTIONS);
  expect(await listLoggedEpisodes(join(restored, 'scout'))).toEqual([1, 3]);
});

test('pruning keeps all that was learned, and a TTL keeps summaries, recipes, procedures and warnings', async () => {
  const getRules = ([{ episodes }, , { scenarios }]) => [
    episodes,
    scenarios.map(({ recipes, procedures, harms }) => [recipes, procedures, harms]),
  ];
  await fc.assert(
    fc.asyncProperty(episodeSequences, async (scripts) => {
      const { memory, directory } = await storeEpisodes(scripts);
      const before = readJsonFiles(directory);
      await runPlan(memory, async (writer) => ({
        ...(await planPrune(writer, { keep: 0 })),
        isRebuild: true,
      }));
      expect(readJsonFiles(directory)).toEqual(before);
      await runPlan(memory, (writer) => planPrune(writer, { keep: 0, ttlDays: -1 }));
      expect(readJsonFiles(directory)[1].maps).toEqual([]);
      expect(getRules(readJsonFiles(directory))).toEqual(getRules(before));
    }),
    { ...QUICK, numRuns: 15 },
  );
});
