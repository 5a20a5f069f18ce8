import { expect, test } from 'vitest';
import { EpisodeDigest } from '../../../memory/digest/digest.ts';
import { extractEffects } from '../../../memory/effects/knowledge.ts';
import { createObject, EpisodeScript } from '../../support/episodes.ts';

test('extracting effects in every tick gives the same result as extracting them once', () => {
  const objects = [createObject('spike', 'hazard', 3, 0), createObject('bush', 'obstacle', -3, 0)];
  const script = new EpisodeScript(1, objects, { actions: [{ name: 'wait', role: 'wait' }] });
  for (let lap = 0; lap < 40; lap++) script.walk(3, 0).hurt(1, 'spike').walk(-3, 0).wait(20);
  const [start, ...records] = script.end().records;
  const digest = new EpisodeDigest(start);
  for (const record of records) {
    if (record.type === 'tick') extractEffects(digest);
    digest.apply(record);
  }
  const effects = extractEffects(digest);
  expect(effects).toEqual(extractEffects(script.digest));
  const latestTicks = digest.control.contacts.contacts
    .filter(({ object }) => object.type === 'spike')
    .slice(-20)
    .map(({ tick }) => tick);
  expect(effects.types.map(({ type, touches }) => [type, touches.length])).toEqual([
    ['spike', 20],
    ['bush', 20],
  ]);
  expect(effects.types[0].touches.map(({ tick }) => tick)).toEqual(latestTicks);
});
