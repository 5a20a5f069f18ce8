import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EpisodeDigest } from '../../../memory/digest/digest.ts';
import { rankByRetention, compactLog, expireLog } from '../../../memory/maintenance/retention.ts';
import { findPatterns, rankBySimilarity } from '../../../memory/episodic/similarity.ts';
import { summarize } from '../../../memory/episodic/summary.ts';
import { parseReply, validateLesson, buildLessonPrompt } from '../../../memory/episodic/written-lesson.ts';
import { createMapKnowledge, mergePlaces } from '../../../memory/spatial/places.ts';
import { createScenarioKnowledge, mergeScenarioKnowledge } from '../../../memory/strategy/knowledge.ts';
import { at, EpisodeScript, createObject } from '../../support/episodes.ts';
import { episodeSequences, QUICK } from '../../support/random-episodes.ts';

function createDeath(source, episode = 1) {
  const gem = createObject('gem', 'resource', 5, 0);
  const script = new EpisodeScript(episode, [gem], { needs: { gem: 3 } });
  return summarize(script.take(gem).walk(9, 9).hurt(100, source).end('death', 10).digest);
}
const createWin = (episode) => summarize(new EpisodeScript(episode).end('objective', 90).digest);

test('a failure is summarized with its cause, its place, a lesson and a critique', () => {
  const summary = createDeath('lava');
  expect(summary).toMatchObject({ outcome: 'failure', cause: 'death', damage: 100, collected: { gem: 1 } });
  expect(summary.key_events.at(-1)).toMatchObject({
    kind: 'died',
    subject: 'lava',
    position: at(9, 9),
    valence: -1,
  });
  expect(summary.tags).toEqual(['failure', 'death', 'collected:gem', 'died:lava']);
  expect(summary.reflection.lesson).toContain('lava at (x=9, z=9)');
  expect(summary.reflection.critique).toContain('Still lacked 2 gem');
  expect(createWin(1).reflection.critique).toBeUndefined();
});

test('likeness counts first, then outcome and age', () => {
  const episodes = [createWin(90), createDeath('lava', 80), createDeath('bat', 70), createDeath('lava', 2)];
  const situation = {
    scenario: 'mine',
    map: 'cave',
    tags: ['failure', 'death', 'collected:gem', 'died:lava'],
  };
  expect(rankBySimilarity(situation, episodes).map(({ episode }) => episode)).toEqual([80, 2, 70, 90]);
});

test('episodes that end alike form a pattern', () => {
  const patterns = findPatterns([
    createDeath('lava', 4),
    createWin(3),
    createDeath('lava', 2),
    createDeath('lava', 1),
  ]);
  expect(patterns).toMatchObject([
    { episodes: [4, 2, 1], mean_score: 10, text: expect.stringContaining('died:lava') },
  ]);
});

describe("a model's lesson", () => {
  const summary = createDeath('lava');
  const reply = (lesson, facts) => `Sure!\n\`\`\`json\n${JSON.stringify({ lesson, facts })}\n\`\`\``;

  test('is kept with the logged facts that it cites', () => {
    expect(buildLessonPrompt(summary)).toMatch(/2\. Tick \d+: Killed by lava/);
    const { evidence } = validateLesson(parseReply(reply('Stay off the lava at x=9.', [2])), summary);
    expect(evidence).toEqual([expect.stringContaining('Killed by lava')]);
  });

  test.each([
    ['a fact that does not exist', reply('Be careful.', [40]), /fact 40/],
    ['a figure of its own', reply('Stay off the lava at x=77.', [2]), /"77"/],
    ['a subject that its facts do not name', reply('The gem is by the lava.', [2]), /"gem"/],
    ['no facts', reply('Be careful.', []), /cited no facts/],
    ['prose', 'I think I did well.', /not JSON/],
  ])('is refused for %s', (_, text, problem) => {
    expect(() => validateLesson(parseReply(text), summary)).toThrow(problem);
  });
});

describe('retention', () => {
  test('favours the recent, the dramatic and the much used', () => {
    const order = rankByRetention([
      createWin(1),
      createWin(2),
      createDeath('lava', 3),
      createWin(4),
      { ...createWin(5), drew_on: [1] },
    ]);
    expect(order.map(({ episode }) => episode)).toEqual([3, 1, 5, 4, 2]);
  });

  test('a compacted log teaches exactly what the whole one did, and an expired one keeps its summary', async () => {
    const learn = (records) => {
      const digest = EpisodeDigest.fromRecords(records);
      return [
        summarize(digest),
        mergePlaces(createMapKnowledge(digest), digest),
        mergeScenarioKnowledge(createScenarioKnowledge('mine'), digest),
      ];
    };
    await fc.assert(
      fc.property(episodeSequences, ([{ records, digest }]) => {
        expect(learn(compactLog(records))).toEqual(learn(records));
        expect(compactLog(compactLog(records))).toEqual(compactLog(records));
        expect(summarize(EpisodeDigest.fromRecords(expireLog(records, [])))).toEqual(summarize(digest));
      }),
      { ...QUICK, numRuns: 200 },
    );
  });
});

test('a long episode keeps its opening, and of the rest each step in which something happened', () => {
  const script = new EpisodeScript(1);
  const pace = () => Array.from({ length: 2000 }, (_, step) => script.walk((step % 2) / 4 + 0.25, 0));
  pace();
  script.fail('open', {}, 'It is locked.');
  pace();
  script.act('poke', {}, () => script.hurt(5, 'wasp')).walk(1, 1);
  pace();
  const { steps, totals } = script.end('time', 0).digest;
  expect(totals.decisions).toBe(6003);
  expect(steps.slice(0, 500).map(({ call }) => call)).toEqual(Array.from({ length: 500 }, (_, at) => at + 1));
  expect(steps.slice(500).map(({ call }) => call)).toEqual([2001, 4002, 4003, 6003]);
});
