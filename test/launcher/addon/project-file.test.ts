import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { enablePlugin } from '../../../launcher/addon/project-file.ts';

const PLUGIN = 'res://addons/new/plugin.cfg';
const KEYWORDS = ['[editor_plugins]\n', '[application]\r\n', 'enabled=', 'PackedStringArray(', '"res://old"'];
const PUNCTUATION = ['name=', ')', ',', ';', '"', '\\', '\n', ' ', '\xEF\xBB\xBF'];
const piece = fc.constantFrom(...KEYWORDS, ...PUNCTUATION);

function tryEnablePlugin(text) {
  try {
    return enablePlugin(text, PLUGIN);
  } catch (error) {
    if (error.message.includes('nothing was changed')) return undefined;
    throw error;
  }
}

test('any text is refused, or gains the plugin in one place and loses nothing', async () => {
  const assertIsInsertion = (pieces) => {
    const text = pieces.join('');
    const edited = tryEnablePlugin(text);
    if (edited === undefined) return;
    let at = 0;
    while (at < text.length && text[at] === edited[at]) at++;
    expect(edited.endsWith(text.slice(at))).toBe(true);
    expect(edited.split(PLUGIN)).toHaveLength(2);
  };
  await fc.assert(fc.property(fc.array(piece, { maxLength: 12 }), assertIsInsertion), {
    seed: 1,
    numRuns: 2000,
  });
});
