import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_ANSWER } from '../../rag/answer.ts';
import { decodePassage, encodePassage } from '../../rag/passage-codec.ts';
import { MAX_TEXT_BYTES, splitText, toPassages } from '../../rag/passages.ts';
import { at, createDrafts, createEvent, createPassage, openExperience, createSighting } from './fixtures.ts';

const getPositions = ({ evidence }) => evidence.map(({ position }) => position?.x);
const killed = {
  tick: 9,
  kind: 'died',
  subject: 'acid',
  place_type: 'acid',
  region: 'east',
  position: at(8),
};

test('repeats are merged and counted, and an episode given twice counts once', async () => {
  const { store, ask } = await openExperience();
  const second = createDrafts(2, [createSighting('gem', 2), createSighting('gem', 30)], {
    outcome: 'partial',
  });
  await store(createDrafts(1, [createSighting('gem', 1)]), second, second);
  expect((await ask('Where are the gems?')).evidence).toMatchObject([
    { episode: 2, tick: 5, kind: 'found', subject: 'gem', position: at(2), times: 2, source: 'past' },
    { position: at(30), times: 1 },
  ]);
});

test('with nothing relevant it says so and gives no evidence', async () => {
  const { store, ask } = await openExperience();
  await store(createDrafts(1, [createSighting('gem', 1), killed]));
  for (const question of ['Where is the rope?', 'How do I craft a rope?', 'Did a bat kill me?', '???']) {
    expect(await ask(question), question).toMatchObject({ answer: NO_ANSWER, match: 'none', evidence: [] });
  }
});

test('a passage is a direct answer only if it accounts for every word', async () => {
  const { store, ask } = await openExperience();
  await store(createDrafts(1, [createSighting('gem', 1), createEvent('The code of door7 is 4711.')]));
  for (const question of ['Where did I find a gem?', 'What is the code of door7?'])
    expect((await ask(question)).match, question).toBe('direct');
  for (const question of [
    'Where is the red gem?',
    'Which gem is nearest?',
    'Where is no gem?',
    'How many gems?',
  ])
    expect(await ask(question), question).toMatchObject({
      match: 'related',
      answer: expect.stringMatching(/^This does not/),
    });
});

test('a typo is corrected, and the answer says so', async () => {
  const { store, ask } = await openExperience();
  await store(createDrafts(1, [createSighting('crystal', 1)]));
  expect((await ask('Where is the crytsal?')).answer).toMatch(
    /^I take "crytsal" to mean crystal\. Saw crystal/,
  );
});

test('what has just happened can be asked about at once', async () => {
  const current = createDrafts(1, [createEvent('The lever opened the gate.')], { outcome: undefined });
  const { evidence } = await (
    await openExperience()
  ).ask('What opened the gate?', {}, { unstored: toPassages(current) });
  expect(evidence).toMatchObject([{ episode: 1, source: 'current' }]);
});

test.each(['key', 'map', 'trap', 'health_pack', 'Old Coin', '宝石'])(
  'an object may be called %s',
  async (name) => {
    const { store, ask } = await openExperience();
    await store(createDrafts(1, [createSighting(name, 1), createSighting('gem', 20)]));
    expect(getPositions(await ask(`Where did I find ${name}?`))).toEqual([1]);
  },
);

test('on another map, harms are remembered but places are not', async () => {
  const { store, ask } = await openExperience();
  await store(createDrafts(1, [createSighting('gem', 1), killed]));
  expect((await ask('Where is a gem?', { map: 'two' })).evidence).toEqual([]);
  const result = await ask('What killed me?', { map: 'two' });
  expect(result.evidence).toMatchObject([{ text: 'Killed by acid.' }]);
  expect(getPositions(result)).toEqual([undefined]);
  expect(getPositions(await ask('What killed me?'))).toEqual([8]);
});

test('filters narrow the evidence', async () => {
  const { store, ask } = await openExperience();
  await store(
    createDrafts(1, [createSighting('acid', 30)]),
    createDrafts(2, [killed], { outcome: 'failure' }),
  );
  const listEpisodes = async (filter) =>
    (await ask('Where is acid?', filter)).evidence.map(({ episode }) => episode);
  expect(await listEpisodes({ outcome: 'failure' })).toEqual([2]);
  expect(await listEpisodes({ tags: ['found:acid'] })).toEqual([1]);
  expect(await listEpisodes({ scenario: 'other' })).toEqual([]);
  expect(await listEpisodes({ agent: 'bob' })).toEqual([]);
  expect(await listEpisodes({ agent: 'ada' })).toHaveLength(2);
});

test('a rebuild without an episode equals a memory that never had it, also after a restart', async () => {
  const sighting = fc
    .tuple(fc.constantFrom('gem', 'rope'), fc.integer({ min: 0, max: 20 }))
    .map((it) => createSighting(...it));
  const played = fc.record({
    drafts: fc.array(sighting, { maxLength: 4 }),
    map: fc.constantFrom('one', 'one', 'b', 'c', 'd', 'e', 'f'),
    outcome: fc.constantFrom('success', 'failure'),
  });
  await fc.assert(
    fc.property(fc.array(played, { minLength: 3, maxLength: 8 }), async (episodes) => {
      const entries = episodes.map((it, i) => createDrafts(i + 1, it.drafts, it));
      const [dropped, without] = [await openExperience(), await openExperience()];
      await dropped.store(...entries);
      await dropped.ask('gem');
      await dropped.memory.rebuild();
      for (const side of [dropped, without])
        await side.store(...entries.filter(({ episode }) => episode !== 2));
      const expected = await without.ask('Where are gems and rope?');
      expect(await dropped.ask('Where are gems and rope?')).toEqual(expected);
      await dropped.close();
      expect(await (await openExperience({}, dropped)).ask('Where are gems and rope?')).toEqual(expected);
    }),
    { seed: 4, numRuns: 12 },
  );
});

test('thousands of passages are all there after a restart, and the newest match comes first', async () => {
  const first = await openExperience();
  const offers = Array.from({ length: 2500 }, (_, tick) =>
    createEvent(`Trader t${tick} offered rope.`, tick),
  );
  await first.store(createDrafts(1, offers));
  await first.close();
  const { ask } = await openExperience({}, first);
  const listTicks = async (question) => (await ask(question)).evidence.map(({ tick }) => tick);
  expect(await listTicks('Which trader offered rope?')).toEqual([2499, 2498, 2497, 2496, 2495]);
  for (const tick of [0, 1000, 2499]) expect(await listTicks(`t${tick}`)).toEqual([tick]);
});

test('a long text is split between characters, and nothing is lost', async () => {
  const text = fc.array(fc.constantFrom('洞窟', '🔥', 'word ', 'é'), { minLength: 300, maxLength: 1500 });
  await fc.assert(
    fc.property(text, (parts) => {
      const pieces = splitText(parts.join(''));
      expect(pieces.join('')).toBe(parts.join(''));
      expect(
        pieces.every((piece) => piece.isWellFormed() && Buffer.byteLength(piece) <= MAX_TEXT_BYTES),
      ).toBe(true);
    }),
    { seed: 4, numRuns: 30 },
  );
});

test('a stored passage is read back the same, whichever fields it has', async () => {
  const text = fc.string({ unit: 'binary' });
  const fields = fc.record(
    { message: text, count: fc.nat(), is_hidden: fc.boolean(), merit: fc.integer(), topic: text },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.property(fields, (overrides) => {
      const passage = createPassage('id', overrides);
      expect(decodePassage(encodePassage(passage))).toEqual(passage);
    }),
    { seed: 4 },
  );
});
