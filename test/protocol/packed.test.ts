import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProtocolError } from '../../protocol/messages.ts';
import { decodeTicks, encodeReplies } from '../../protocol/packed.ts';
import { encodeRow, STATUS, toBytes, toNumbers, TRIGGER } from '../support/fake-game.ts';

const seeded = { seed: 1, numRuns: 500 };
const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const point = fc.tuple(finite, finite, finite);
const toPosition = ([x, y, z]) => ({ x, y, z });

test('a tick decodes to what was packed, at any byte offset', async () => {
  const agent = fc.record({
    slot: fc.nat(),
    tick: fc.nat(),
    at: point,
    health: finite,
    view: fc.nat(),
    score: finite,
    trigger: fc.constantFrom(...Object.keys(TRIGGER)),
    visible: fc.option(fc.array(fc.nat()), { nil: undefined }),
    completions: fc.array(
      fc.record({ call: fc.nat(), status: fc.constantFrom(...Object.keys(STATUS)), duration: fc.nat() }),
    ),
  });
  const pack = ({ trigger, completions, ...rest }) =>
    encodeRow({
      ...rest,
      trigger: TRIGGER[trigger],
      completions: completions.map(({ call, status, duration }) => [call, STATUS[status], duration]),
    });
  await fc.assert(
    fc.property(fc.array(agent), fc.array(fc.tuple(fc.nat(), point)), fc.nat(7), (agents, moves, offset) => {
      const bytes = Buffer.concat([Buffer.alloc(offset), toBytes(agents.flatMap(pack))]).subarray(offset);
      expect(decodeTicks([bytes, toBytes(moves.flat(2)), []])[0]).toEqual({
        rows: agents.map(({ slot, tick, at, health, view, score, trigger, visible, completions }) => ({
          slot,
          tick,
          position: toPosition(at),
          vitals: { health, view_radius: view, score },
          trigger: trigger === 'none' ? undefined : trigger,
          visible,
          completions: completions.map((completion) => ({ type: 'completion', ...completion })),
        })),
        moved: moves.map(([handle, at]) => ({ handle, position: toPosition(at) })),
        notes: [],
      });
    }),
    seeded,
  );
});

test('any other input is decoded or refused with a protocol error', async () => {
  const numbers = fc.array(
    fc.oneof({ arbitrary: fc.integer({ min: -6, max: 5 }), weight: 20 }, fc.double()),
    {
      maxLength: 30,
      size: 'max',
    },
  );
  const bytes = fc.oneof({ arbitrary: numbers.map(toBytes), weight: 8 }, fc.uint8Array(), fc.jsonValue());
  const getDecodeError = (message) => {
    try {
      decodeTicks(message);
      return undefined;
    } catch (error) {
      return error;
    }
  };
  const errors = (
    await fc.sample(fc.tuple(bytes, bytes, fc.jsonValue(), fc.option(bytes, { nil: undefined, freq: 2 })), {
      seed: 1,
      numRuns: 3000,
    })
  ).map(getDecodeError);
  expect(errors.filter((error) => error && !(error instanceof ProtocolError))).toEqual([]);
});

test('held ticks decode as they would one by one', async () => {
  const tick = fc.tuple(fc.array(fc.nat()), fc.array(fc.tuple(fc.nat(), point)));
  await fc.assert(
    fc.property(fc.array(tick, { minLength: 1 }), (ticks) => {
      const parts = ticks.map(([slots, moves]) => [
        slots.flatMap((slot) => encodeRow({ slot })),
        moves.flat(2),
      ]);
      const join = (count, column) => parts.slice(0, count).flatMap((part) => part[column]);
      const boundaries = parts
        .slice(1)
        .flatMap((_, index) => [0, 1].map((column) => join(index + 1, column).length));
      const message = [toBytes(join(Infinity, 0)), toBytes(join(Infinity, 1)), [], toBytes(boundaries)];
      expect(decodeTicks(message)).toEqual(parts.flatMap((part) => decodeTicks([...part.map(toBytes), []])));
    }),
    seeded,
  );
});

test('a negative view radius is refused', () => {
  expect(() => decodeTicks([toBytes(encodeRow({ view: -1 })), toBytes([]), []])).toThrow(
    /view radius.*0 or more/,
  );
});

test('replies put numbers and other values in the documented order', async () => {
  const param = (name, schema) => ({ name, required: false, schema });
  const params = [
    param('to', { format: 'position' }),
    param('word', { type: 'string' }),
    param('count', { type: 'integer' }),
  ];
  const given = fc.record(
    { to: point.map(toPosition), word: fc.string(), count: fc.integer() },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.property(given, (values) => {
      const call = { id: 4, actionIndex: 5, spec: { params }, params: values };
      const [bytes, others] = encodeReplies([
        { slot: 1, serial: 2, call },
        { slot: 6, serial: 7 },
      ]);
      const { to = toPosition([NaN, NaN, NaN]), count = NaN, word = null } = values;
      expect(toNumbers(bytes)).toEqual([1, 2, 4, 5, to.x, to.y, to.z, count, 6, 7, 0, -1]);
      expect(others).toEqual([word]);
    }),
    seeded,
  );
});
