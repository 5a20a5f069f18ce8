import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { codec } from '../support/fake-game.ts';
import { startGame } from '../support/godot-game.ts';
import { createTempDir } from '../support/temp.ts';

const CODEC = 'var codec = preload("res://addons/agent_arena/internal/msgpack.gd").new()';
const REFUSED = Symbol('refused');

/** Has GDScript decode each message and encode it again. */
async function roundTripInGodot(messages) {
  const [input, output] = [join(createTempDir(), 'in'), join(createTempDir(), 'out')];
  writeFileSync(input, JSON.stringify(messages.map((bytes) => Buffer.from(bytes).toString('hex'))));
  const script = `
    ${CODEC}
    func _ready():
      var args := OS.get_cmdline_user_args()
      var output := FileAccess.open(args[2], FileAccess.WRITE)
      for hex in JSON.parse_string(FileAccess.get_file_as_string(args[1])):
        var value = codec.decode(hex.hex_decode())
        output.store_line("" if codec.has_failed else codec.encode(value).hex_encode())
      output.close()
      get_tree().quit()
  `;
  await (
    await startGame(script, { args: [input, output] })
  ).exited;
  const lines = readFileSync(output, 'utf8').split('\n').slice(0, -1);
  return lines.map((hex) => (hex ? codec.unpack(Buffer.from(hex, 'hex')) : REFUSED));
}

// Godot's strings cannot hold NUL, and it drops a leading byte order mark.
const text = fc.string({ unit: 'binary' }).filter((it) => !it.includes('\0') && !it.startsWith('\uFEFF'));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.constant(null), fc.boolean(), fc.integer(), fc.maxSafeInteger(), text),
    fc.double().filter((it) => !Object.is(it, -0)),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.array(tie('value')),
    fc.dictionary(
      text.filter((key) => key !== '__proto__'),
      tie('value'),
      { noNullPrototype: true },
    ),
  ),
}));

test('values round-trip from msgpackr to GDScript and back', async () => {
  const edges = [15, 16, 31, 32, 127, 128, 255, 256, 65_535, 65_536].flatMap((size) => [
    [size, -size, -size - 1],
    'x'.repeat(size),
    Buffer.alloc(size, 1),
    Array(size).fill(null),
    Object.fromEntries(Array.from({ length: Math.min(size, 256) }, (_, key) => [`k${key}`, key])),
  ]);
  const values = [...edges, ...(await fc.sample(value, { seed: 1, numRuns: 500 }))];
  expect(await roundTripInGodot(values.map((it) => codec.pack(it)))).toEqual(values);
});

test('a truncated or overlong message is refused, and random bytes are never a script error', async () => {
  const valid = (await fc.sample(value, { seed: 2, numRuns: 200 })).map((it) => codec.pack([it]));
  const broken = valid.flatMap((bytes) => [bytes.subarray(0, -1), Buffer.concat([bytes, Buffer.of(0)])]);
  const oversizedHeaders = ['ddffffffff', 'dfffffffff', 'dbffffffff', 'c6ffffffff'].map((hex) =>
    Buffer.from(hex, 'hex'),
  );
  const invalid = [...broken, ...oversizedHeaders, Buffer.alloc(5000, 0x91)];
  const noise = await fc.sample(fc.uint8Array({ minLength: 1, maxLength: 12 }), { seed: 3, numRuns: 2000 });
  const results = await roundTripInGodot([...invalid, ...noise]);
  expect(results).toHaveLength(invalid.length + noise.length);
  expect(new Set(results.slice(0, invalid.length))).toEqual(new Set([REFUSED]));
});

test("Godot's own types become plain data, and a circular value is truncated", async () => {
  const game = await startGame(`
    ${CODEC}
    func _ready():
      emit_value(codec.encode([Vector2(1, 2), Vector3i(1, 2, 3), &"name", PackedInt32Array([4]), {5: -(1 << 60)}]).hex_encode())
      var circular := []
      circular.append_array([circular, circular])
      codec.encode(circular)
      circular.clear()
      get_tree().quit()
  `);
  await game.exited;
  expect(codec.unpack(Buffer.from(game.values[0], 'hex'))).toEqual([
    { x: 1, y: 0, z: 2 },
    { x: 1, y: 2, z: 3 },
    'name',
    [4],
    { 5: '-1152921504606846976' },
  ]);
  expect(game.output.join()).toContain('circular reference');
});
