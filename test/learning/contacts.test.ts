import { expect, test } from 'vitest';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { describeWin, extractWin } from '../../memory/transitions/win.ts';

const size = { x: 20, y: 0, z: 20 };
const createObject = (name, type, x) => ({
  name,
  type,
  kind: 'other',
  position: { x, y: 0, z: 0 },
  radius: 10,
  concealed: false,
  size,
});
const createTick = (tick, score) => ({
  type: 'tick',
  tick,
  position: { x: 0, y: 0, z: 0 },
  health: 100,
  view_radius: 300,
  score,
});
const OPENING = [
  {
    type: 'start',
    episode: 1,
    needs: {},
    recipes: [],
    ticks_per_second: 60,
    actions: [{ name: 'wait', role: 'wait' }],
  },
  createTick(0, 0),
  { type: 'sense', body: { present: true, size } },
];

test('a reward that comes two seconds after an object vanished is its own, and not that of one touched since', () => {
  const records = [
    ...OPENING,
    { type: 'sight', seen: [createObject('Coin', 'coin', 19)], lost: [] },
    createTick(1, 0),
    { type: 'sight', seen: [createObject('Crab', 'crab', -15)], lost: ['Coin'] },
    ...Array.from({ length: 120 }, (_, index) => createTick(index + 2, Number(index === 119))),
  ];
  const { contacts } = EpisodeDigest.fromRecords(records).control.readTick().contacts;
  expect(contacts.filter(({ reward }) => reward > 0)).toMatchObject([{ object: { type: 'coin' } }]);
});

test.each([0, 10])(
  'a reward goes to the object that vanishes %i ticks later, not to a nearer one',
  (delay) => {
    const records = [
      ...OPENING,
      {
        type: 'sight',
        seen: [createObject('Crab', 'crab', -15), createObject('Coin', 'coin', 19)],
        lost: [],
      },
      ...Array.from({ length: 12 }, (_, index) => index + 1).flatMap((tick) => [
        createTick(tick, 1),
        ...(tick === 1 + delay ? [{ type: 'sight', seen: [], lost: ['Coin'] }] : []),
      ]),
    ];
    const { contacts } = EpisodeDigest.fromRecords(records).control.readTick().contacts;
    expect(contacts.map(({ object, reward }) => [object.type, reward])).toEqual([
      ['crab', 0],
      ['coin', 1],
    ]);
  },
);

test('of the objects that appeared during a won episode, only one that did something is a step of the win', () => {
  const records = [
    ...OPENING,
    createTick(1, 0),
    { type: 'sight', seen: [createObject('Fly', 'fly', -19), createObject('Gem', 'gem', 15)], lost: [] },
    createTick(2, 1),
    createTick(200, 1),
    { type: 'sight', seen: [createObject('Gate', 'gate', 5)], lost: [] },
    { type: 'end', cause: 'objective', score: 1, detail: '' },
  ];
  expect(describeWin(extractWin(EpisodeDigest.fromRecords(records)))).toMatch(
    /by: touch gem, then touch gate\.$/,
  );
});
