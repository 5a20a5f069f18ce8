import { expect, test } from 'vitest';
import { buildReplay } from '../../../inspector/data/replay.ts';
import { at, EpisodeScript } from '../../support/episodes.ts';

const listTexts = (script) =>
  buildReplay(script.records).events.map(({ text }) => text.replace(/ in the .*:/, ':'));

test.each([
  [
    'a respawn nearby',
    100,
    { health: 100, position: at(1, 0) },
    ['and was knocked out.', 'Sent back to (x=1, z=0).'],
  ],
  ['a fall that costs some health', 10, { position: at(30, 0) }, ['30 left.', 'Teleported to (x=30, z=0).']],
  ['damage that armour reduced', 45, { health: 20 }, ['20 left.']],
])('%s is described as such', (_, amount, changes, expectedEndings) => {
  const script = new EpisodeScript(1).walk(3, 0).hurt(60, 'fire').wait(20);
  script.wait(1, () => {
    script.reportDamage(amount, 'pit');
    Object.assign(script, changes);
  });
  expect(listTexts(script.wait(2)).slice(1)).toEqual(
    expectedEndings.map((text) => expect.stringContaining(text)),
  );
});

test('a delayed respawn is no walk, and fast travel is no teleport', () => {
  const respawned = new EpisodeScript(1).walk(20, 0).hurt(100, 'pit').wait(30);
  respawned.wait(1, () => Object.assign(respawned, { health: 100, position: at(0, 0) }));
  expect(listTexts(respawned)).toEqual(['Hurt by pit: lost 100 health, 0 left.', 'Sent back to (x=0, z=0).']);
  const fast = new EpisodeScript(1);
  expect(listTexts(fast.wait(5, (index) => (fast.position = at(8 * index, 0))))).toEqual([]);
});

test('each repeat of a failed action is listed at its own tick', () => {
  const script = new EpisodeScript(1).fail('dig', {}, 'too hard').fail('dig', {}, 'too hard');
  expect(buildReplay(script.records).events).toEqual(
    [0, 1].map((tick) => ({ tick, kind: 'failed', text: 'dig failed: too hard' })),
  );
});
