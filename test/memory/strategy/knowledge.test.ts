import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createScenarioKnowledge, mergeScenarioKnowledge } from '../../../memory/strategy/knowledge.ts';
import { scenarioKnowledgeSchema } from '../../../memory/strategy/schemas.ts';
import { EpisodeScript, createObject } from '../../support/episodes.ts';
import { episodeSequences, QUICK } from '../../support/random-episodes.ts';

const learn = (...scripts) =>
  scripts.reduce(
    (known, { digest }) => mergeScenarioKnowledge(known, digest),
    createScenarioKnowledge('mine'),
  );

function gather(episode, { detour = 0, cause = 'objective' } = {}) {
  const [gem, ore] = [createObject('gem', 'resource', 10, 0), createObject('ore', 'resource', 30, 0)];
  return new EpisodeScript(episode, [gem, ore]).walk(0, detour).take(gem).take(ore).end(cause);
}

test('a procedure gains a version when it is done faster, and loses standing when it fails', () => {
  const { procedures } = learn(gather(1, { detour: 20 }), gather(2), gather(3, { cause: 'death' }));
  expect(procedures).toMatchObject([
    { steps: [{ item: 'gem' }, { item: 'ore' }], version: 2, episode: 2, uses: 3, success_rate: 0.7 },
  ]);
});

test('an interrupted episode is not learned as a failure', () => {
  const knowledge = learn(gather(1), gather(2, { cause: 'interrupted' }));
  expect(knowledge.trials).toHaveLength(1);
  expect(knowledge.procedures).toMatchObject([{ uses: 1, success_rate: 1 }]);
});

test('a recipe is pieced together from failed attempts, and completed by a success', () => {
  const attempts = new EpisodeScript(1)
    .fail('craft_item', { recipe: 'ring' }, 'No forge.', { station: 'forge' })
    .fail('craft_item', { recipe: 'ring' }, 'No gems.', { inputs: { gem: 2 } })
    .end();
  expect(learn(attempts).recipes).toMatchObject([
    { item: 'ring', station: 'forge', inputs: { gem: 2 }, complete: false },
  ]);
  const success = new EpisodeScript(2)
    .changeInventory({ gem: 2, ore: 3 })
    .craft('ring', { gem: 2, ore: 1 })
    .end();
  expect(learn(attempts, success).recipes).toMatchObject([
    { inputs: { gem: 2, ore: 1 }, complete: true, last_made: { episode: 2 } },
  ]);
});

test('a warning is a hypothesis after one episode and confirmed after two', () => {
  const bitten = (episode) => new EpisodeScript(episode).walk(5, 5).hurt(30, 'bat').end();
  expect(learn(bitten(1)).strategies).toMatchObject([{ status: 'hypothesis', confirmations: 1 }]);
  expect(learn(bitten(1), bitten(2)).strategies).toMatchObject([
    { text: 'Avoid bat: it cost 60 health in 2 episodes.', status: 'confirmed', episodes: [1, 2] },
  ]);
});

test('any episodes merge into knowledge that fits the format', async () => {
  await fc.assert(
    fc.property(episodeSequences, (scripts) => {
      const knowledge = learn(...scripts);
      expect(scenarioKnowledgeSchema.parse(knowledge)).toEqual(knowledge);
    }),
    { ...QUICK, numRuns: 200 },
  );
});
