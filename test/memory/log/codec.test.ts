import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeLog, readEpisodeLog } from '../../../memory/log/files.ts';
import { decodeLog, isClosedLog } from '../../../memory/log/format.ts';
import { decodeRecords, encodeRecords } from '../../../memory/log/record-codec.ts';
import { LogWriter } from '../../../memory/log/writer.ts';
import { EpisodeScript } from '../../support/episodes.ts';
import { createTempDir } from '../../support/temp.ts';

const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const text = fc.oneof(fc.string(), fc.string({ unit: 'grapheme', maxLength: 40, size: 'max' }));
const position = fc.record({ x: number, y: number, z: number });
const fields = fc.dictionary(fc.constantFrom('a', 'b'), fc.oneof(number, text));
const shape = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required) });

const object = shape(
  { name: text, type: text, kind: text, position, radius: number, concealed: fc.boolean() },
  { estimated: fc.boolean(), fields },
);
const decision = {
  type: fc.constant('decision'),
  tick: fc.nat(),
  trigger: text,
  call: fc.nat(),
  queries: fc.array(shape({ tool: text, input: fields }), { maxLength: 1 }),
  latency_ms: number,
};
const record = fc.oneof(
  shape(
    { type: fc.constant('sight'), seen: fc.array(object), lost: fc.array(text) },
    { removed: fc.array(text) },
  ),
  shape(
    { type: fc.constant('completion'), call: fc.nat(), status: text, duration: fc.nat() },
    { reason: text, data: fields },
  ),
  shape(decision, {
    action: shape({ tool: text, params: fields, reason: text }),
    error: text,
    context: text,
  }),
);
const ticks = (length) =>
  Array.from({ length }, (_, tick) => ({
    type: 'tick',
    tick,
    position: { x: tick / 3, y: 0, z: 1 },
    health: 9,
    view_radius: 5,
    score: 0,
  }));

test('a record keeps each optional field, whichever way it is stored', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(record), async (records) => {
      expect(await decodeRecords(encodeRecords(records))).toEqual({ records, isComplete: true });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  [0, 127, 128, 2 ** 32 - 1, 2 ** 32, -1, 0.5, 0.1, Math.fround(0.1), 1e300],
  ['', 'é', 'ā', 'a'.repeat(31), 'a'.repeat(32), 'a'.repeat(200_000)],
  [null, true, false, [], {}, { nested: [{ x: 1 }] }],
  [15, 16].map((length) => Object.fromEntries(Array.from({ length }, (_, index) => [`key${index}`, index]))),
  [15, 16, 70_000].map((length) => Array(length).fill(0.25)),
])('parameters at the size limits of MessagePack types are kept (%#)', async (...values) => {
  const action = { tool: 'act', params: { values }, reason: '' };
  const records = [
    { type: 'decision', tick: 0, trigger: 'start', call: 1, action, queries: [], latency_ms: 0 },
  ];
  expect(await decodeRecords(encodeRecords(records))).toEqual({ records, isComplete: true });
});

test.each([0, 15, 16, 65_535, 65_536])('%i records are encoded end to end', async (count) => {
  const { records, isComplete } = await decodeRecords(encodeRecords(ticks(count)));
  expect([records.length, records[0]?.tick ?? 0, isComplete]).toEqual([count, 0, true]);
});

test('records that span chunks are decoded up to where they are truncated', async () => {
  const lengths = fc.array(fc.oneof(fc.nat(100), fc.nat(200_000)), { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(lengths, async (sizes) => {
      const records = sizes.map((size) => ({ type: 'event', event: 'é'.repeat(size) }));
      const decoded = await decodeRecords(encodeRecords(records).subarray(0, -1));
      expect(decoded).toEqual({ records: records.slice(0, -1), isComplete: false });
    }),
    { seed: 8, numRuns: 20 },
  );
});

describe('a log of 3,000 ticks', async () => {
  const records = [
    new EpisodeScript(1).records[0],
    ...ticks(3000),
    { type: 'end', cause: 'time', score: 1, detail: '' },
  ];
  const bytes = await encodeLog(records);

  test('is compressed, and a truncated last block loses only the end record', async () => {
    expect(bytes.length).toBeLessThan(encodeRecords(records).length / 2);
    expect(await decodeLog('log', bytes)).toMatchObject({ records, isCorrupt: false });
    expect(await decodeLog('log', bytes.subarray(0, -15))).toMatchObject({
      records: records.slice(0, -1),
      isCorrupt: true,
    });
  });

  test('counts as closed only when whole, even if it is cut between two blocks', () => {
    expect([isClosedLog(bytes, 1), isClosedLog(bytes, 2)]).toEqual([true, false]);
    const lengths = Array.from(bytes.keys()).filter((length) => bytes[length] === 0xc6);
    expect(lengths.length).toBeGreaterThan(6);
    expect(lengths.filter((length) => isClosedLog(bytes.subarray(0, length), 1))).toEqual([]);
  });

  test('reveals any flipped bit, and returns only true records from before it', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(7), async (offset, bit) => {
        const decoded = await decodeLog('log', Buffer.from(bytes.with(offset, bytes[offset] ^ (1 << bit))));
        expect(decoded.isCorrupt).toBe(true);
        expect(isDeepStrictEqual(decoded.records, records.slice(0, decoded.records.length))).toBe(true);
        expect(decoded.records.length).toBeGreaterThan((offset / bytes.length) * records.length - 1000);
      }),
      { seed: 2, numRuns: 60 },
    );
  });
});

test('writers side by side keep every record in order, across chunks', async () => {
  const directory = createTempDir();
  const records = ticks(8000);
  records.splice(4000, 0, { type: 'event', text: 'x'.repeat(200_000) });
  const paths = ['a', 'b'].map((name) => join(directory, name));
  const writers = paths.map((path) => new LogWriter(path, () => {}));
  for (const [index, next] of records.entries()) {
    for (const writer of writers) writer.append(next);
    if (index % 97 === 0) await setImmediate();
  }
  await Promise.all(writers.map((writer) => writer.close()));
  for (const path of paths) expect(await readEpisodeLog(path)).toEqual(records);
});
