// The typed query against plain arithmetic, over enough episodes to fill blocks of series.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createQueryRunner } from '../../../agent/tool-registry.ts';
import { sum } from '../../../common/lists.ts';
import { AgentMemory } from '../../../memory/agent-memory.ts';
import { EpisodeStore } from '../../../memory/episodic/store.ts';
import { HistoryStore } from '../../../memory/history/store.ts';
import { runQuery } from '../../../memory/query/engine.ts';
import { AgentMemoryView } from '../../../memory/view.ts';
import { openMemory } from '../../../runtime/stored-memory.ts';
import { at, createObject, EpisodeScript } from '../../support/episodes.ts';
import { openReader, storeEpisodes } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';

const OPERATORS = {
  '=': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '>=': (a, b) => a >= b,
};
const equals = (field, value) => ({ field, op: '=', value });

function addMessages(script, texts) {
  for (const text of texts)
    script.wait(1).records.push({ type: 'event', event: 'chat', text, position: at(0, 0) });
  return script;
}

test('counts, totals and ranks equal those of a plain list, as of any episode, while writing and after', async () => {
  const arbitrary = fc.record({
    score: fc.nat(20),
    gems: fc.nat(2),
    won: fc.nat(1),
    map: fc.constantFrom('a', 'b'),
  });
  // Episode numbers have gaps after `forget`.
  const episodes = (await fc.sample(arbitrary, { seed: 1, numRuns: 280 })).map((it, index) => ({
    ...it,
    episode: 2 * index + 1,
  }));
  const setup = { directory: createTempDir(), agentId: 'scout', projections: [EpisodeStore, HistoryStore] };
  await using writer = await AgentMemory.openToWrite(setup);
  writer.database.exec('PRAGMA synchronous = OFF');
  const gemQuery = { from: 'events', where: [equals('kind', 'collected')] };
  for (const [index, { episode, map, gems, won, score }] of episodes.entries()) {
    const script = new EpisodeScript(episode, [], { map }).wait(1).changeInventory({ gem: gems });
    await writer.storeEpisode(script.end(won ? 'objective' : 'defeat', score).digest);
    if (index % 43 > 0) continue;
    const { stats } = await runQuery(new AgentMemoryView(writer), gemQuery);
    expect(stats.sum).toBe(sum(episodes.slice(0, index + 1).map((it) => it.gems)));
  }

  const condition = fc.record({
    field: fc.constantFrom('score', 'won', 'collected:gem', 'episode'),
    op: fc.constantFrom(...Object.keys(OPERATORS)),
    value: fc.oneof(fc.nat(2), fc.nat(20), fc.nat(560)),
  });
  const limits = fc.constantFrom(1, 253, 255, 257, 400, 511, Infinity);
  const property = fc.asyncProperty(
    fc.array(condition, { maxLength: 2 }),
    limits,
    async (conditions, limit) => {
      await using reader = await AgentMemory.openToRead(setup, limit);
      const view = new AgentMemoryView(reader);
      const meets = (it, { field, op, value }) => OPERATORS[op](it[field] ?? it.gems, value);
      const expected = episodes.filter(
        (it) => it.episode <= limit && it.map === 'a' && conditions.every((c) => meets(it, c)),
      );
      const where = [...conditions, equals('map', 'a')];
      const ranked = await runQuery(view, {
        from: 'episodes',
        where,
        measure: 'score',
        order: 'highest',
        count: 3,
      });
      const scores = expected.map(({ score }) => score).sort((a, b) => b - a);
      expect([ranked.count, ranked.stats.sum]).toEqual([expected.length, sum(scores)]);
      expect(ranked.rows.map(({ score }) => score)).toEqual(scores.slice(0, 3));
      const events = await runQuery(view, { from: 'events', where: [...where, ...gemQuery.where], count: 1 });
      expect(events.stats.sum).toBe(sum(expected.map(({ gems }) => gems)));
      expect(events.rows[0]?.episode).toBe(expected.findLast(({ gems }) => gems > 0)?.episode);
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 40 });
});

test('messages beyond the limit on series are still counted, and beyond that on events are flagged', async () => {
  const listTexts = (prefix, length) => Array.from({ length }, (_, index) => `${prefix} number${index}`);
  const scripts = [listTexts('early', 290), listTexts('late', 20), listTexts('flood', 400)].map(
    (texts, index) => addMessages(new EpisodeScript(index + 1), texts).end(),
  );
  const view = new AgentMemoryView(await openReader((await storeEpisodes(scripts)).memory));
  const findMessages = (value, lastEpisode) =>
    runQuery(view, {
      from: 'events',
      where: [
        { field: 'message', op: 'has', value },
        { field: 'episode', op: '<=', value: lastEpisode },
      ],
    });
  expect((await runQuery(view, { from: 'events' })).count).toBe(710);
  for (const [word, count] of Object.entries({ early: 290, late: 20 })) {
    const result = await findMessages(word, 2);
    expect([result.count, result.caveat]).toEqual([count, undefined]);
  }
  expect((await findMessages('flood', 3)).caveat).toContain('not kept');
});

test('query_memory takes what a model sends, and says how to correct the rest', async () => {
  const gems = [createObject('gem', 'resource', 8, 0), createObject('gem', 'resource', -3, 0)];
  const script = new EpisodeScript(1, gems).take(gems[0]).hurt(5, 'acid').end('objective', 70);
  const { memory } = await storeEpisodes([script]);
  const stored = await openMemory({ memory });
  const query = (input) => stored.query('query_memory', input);
  expect(
    await query({
      from: 'episodes',
      where: 'hurt:acid > 4 AND outcome=="success", score<=70',
      measure: 'score',
    }),
  ).toMatchObject({ count: 1, stats: { max: 70 } });
  expect((await query({ from: 'places', where: 'type=Gems', near: '7,0' })).rows).toMatchObject([
    { distance: 1 },
    { distance: 10 },
  ]);
  expect((await query({ from: 'actions' })).rows).toMatchObject([{ step: 1, text: 'collect 1 gem' }]);
  expect((await query({ from: 'events', where: 'subject=gold' })).caveat).toBe('Nothing is called gold.');
  for (const [input, message] of [
    [{ from: 'episodes', measure: 'speed' }, 'Use one of: episode, score'],
    [{ from: 'episodes', where: 'outcome=won' }, 'Use one of: success'],
    [{ from: 'episodes', where: 'score=high' }, '"score" is a number'],
    [{ from: 'events', where: 'constructor=x' }, 'Use one of: kind'],
    [{ from: 'episodes', where: 'won' }, 'Write FIELD OP VALUE'],
    [{ from: 'episodes', where: 'score>1 or score<0' }, 'Write FIELD OP VALUE'],
    [{ from: 'places', near: 'moon' }, 'near must be'],
    [{ from: 'recipes', near: 'gem' }, 'Use it in places'],
  ])
    await expect(query(input)).rejects.toThrow(message);

  const baseline = new AgentMemoryView(await openReader(memory), { mode: 'retrieval' });
  for (const from of ['episodes', 'events', 'places', 'actions'])
    expect(
      (await createQueryRunner('scout', baseline.createTools()).query('query_memory', { from })).count,
    ).toBe(0);
});
