// What every vector index and every embedder must do.
import { expect, onTestFinished, test } from 'vitest';
import { dot } from '../../rag/vectors/contracts.ts';
import { SCOPE, createPassage, toUnitVector } from './fixtures.ts';

const createVector = (angle) => toUnitVector([Math.cos(angle), Math.sin(angle), 0, 0]);
const createRow = (id, angle = 0, overrides = {}) => ({
  passage: createPassage(id, overrides),
  vector: createVector(angle),
});

/** `create` gives an empty index of 4 dimensions. */
export function testIndexContract(create) {
  async function createFilledIndex(...rows) {
    const index = create();
    onTestFinished(() => index.close());
    await index.upsert(rows);
    const searchIds = async (filter = {}, limit = 10, angle = 0) =>
      (await index.search(createVector(angle), { ...SCOPE, ...filter }, limit)).map((hit) => hit.passage.id);
    return { index, searchIds };
  }

  test('gives the nearest first, whole, and with their similarity', async () => {
    const { index } = await createFilledIndex(
      createRow('far', 1.2),
      createRow('near', 0.1),
      createRow('mid', 0.5),
    );
    expect(await index.search(createVector(0), SCOPE, 2)).toEqual([
      { passage: createPassage('near'), similarity: expect.closeTo(Math.cos(0.1), 4) },
      { passage: createPassage('mid'), similarity: expect.closeTo(Math.cos(0.5), 4) },
    ]);
  });

  test('finds a row at once, 50 times over', async () => {
    const { index, searchIds } = await createFilledIndex();
    for (let i = 0; i < 50; i++) {
      await index.upsert([createRow(`row ${i}`, i / 10)]);
      expect(await searchIds({}, 1, i / 10)).toEqual([`row ${i}`]);
    }
  });

  test('keeps one set of rows that are given twice, and none once it is cleared', async () => {
    const { index, searchIds } = await createFilledIndex(createRow('a'), createRow('b', 1));
    await index.upsert([createRow('a'), createRow('b', 1)]);
    expect(await searchIds()).toEqual(['a', 'b']);
    await index.clear();
    expect(await searchIds()).toEqual([]);
  });

  test('filters by scenario, map, outcome and tags, whatever their names hold', async () => {
    const hostileName = 'a" or "1" == "1\n\\';
    const { searchIds } = await createFilledIndex(
      createRow('plain'),
      createRow('lost', 0.1, { outcome: 'failure', subject: hostileName }),
      createRow('general', 0.2, { map: hostileName, local: false }),
      createRow('elsewhere', 0.3, { map: hostileName }),
      createRow('other game', 0.4, { scenario: hostileName }),
    );
    expect(await searchIds()).toEqual(['plain', 'lost', 'general']);
    expect(await searchIds({ onlyMap: true })).toEqual(['plain', 'lost']);
    expect(await searchIds({ map: hostileName })).toEqual(['general', 'elsewhere']);
    expect(await searchIds({ scenario: hostileName })).toEqual(['other game']);
    expect(await searchIds({ outcome: 'failure' })).toEqual(['lost']);
    expect(await searchIds({ tags: ['found', hostileName] })).toEqual(['lost']);
  });

  test('keeps a checkpoint, which is no search result, until it is cleared', async () => {
    const { index, searchIds } = await createFilledIndex();
    expect(await index.readCheckpoint()).toBeUndefined();
    await index.writeCheckpoint({ edition: 'e', throughEpisode: 3 });
    expect(await index.readCheckpoint()).toEqual({ edition: 'e', throughEpisode: 3 });
    expect(await searchIds({ scenario: undefined })).toEqual([]);
    await index.clear();
    expect(await index.readCheckpoint()).toBeUndefined();
  });
}

export function testEmbedderContract(create) {
  test('gives one unit vector for each text, in order', async () => {
    const texts = ['a cave', '', '洞窟 🔥', 'long '.repeat(4000), 'a cave'];
    const vectors = await create().embed(texts, 'document');
    expect(vectors.map((vector) => dot(vector, vector))).toEqual(texts.map(() => expect.closeTo(1, 3)));
    expect(dot(vectors[0], vectors[4])).toBeCloseTo(1, 3);
    expect(await create().embed([], 'query')).toEqual([]);
  });

  test('tells upper-case texts apart', async () => {
    const [a, b] = await create().embed(['FIRE NORTH', 'BERRY SOUTH'], 'document');
    expect(dot(a, b)).toBeLessThan(0.95);
  });

  test('has an identity that lasts', async () => {
    const identity = await create().identify();
    expect(identity).not.toBe('');
    expect(await create().identify()).toBe(identity);
  });
}
