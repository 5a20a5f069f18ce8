import { expect, onTestFinished, test, vi } from 'vitest';
import { openMemory, playScenario } from '../../index.ts';
import { EpisodeScript, createObject } from '../support/episodes.ts';
import { writeShortScenario } from '../support/model.ts';
import { storeEpisodes } from '../support/stored.ts';

const failWith = (message) => () => {
  throw new Error(message);
};

test('a program that listens to nothing is warned of a lost decision and a failed hook', async () => {
  const emitted = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => emitted.mockRestore());
  await playScenario({
    scenario: await writeShortScenario(),
    memory: false,
    agent: failWith('no plan'),
    hooks: [{ name: 'upload', run: failWith('\x1b[2Jno network') }],
  });
  expect(emitted.mock.calls.map(([message]) => message)).toEqual([
    'forager lost a decision: no plan',
    'Hook "upload" failed: \uFFFD[2Jno network',
  ]);
});

test("editing a stored memory's answer does not change the next one", async () => {
  const episode = new EpisodeScript(1, [createObject('gem', 'resource', 30, 0)]).walk(30, 0).end();
  const stored = await openMemory({ memory: (await storeEpisodes([episode])).memory });
  const findGem = async () => (await stored.query('recall_location', { name: 'gem' })).locations[0];
  (await findGem()).position.x = 999;
  expect((await findGem()).position.x).toBe(30);
});
