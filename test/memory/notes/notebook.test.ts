import { appendFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { NoteLog } from '../../../memory/notes/log.ts';
import { Notebook } from '../../../memory/notes/notebook.ts';
import { QUICK } from '../../support/random-episodes.ts';
import { createTempDir } from '../../support/temp.ts';

const ORIGIN = { author: 'agent', episode: 1, scenario: 'mine' };
const openNotebook = (directory) => new Notebook(new NoteLog(directory));
const listTexts = (notebook, scenario) => notebook.list(scenario).map(({ text }) => text);

test('two writers and a new reader agree on any sequence of changes', async () => {
  const change = fc.record({
    key: fc.constantFrom('a', 'b', 'c'),
    text: fc.oneof(fc.constant(''), fc.string({ unit: 'grapheme' })),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(change, { maxLength: 8 }), async (changes) => {
      const directory = createTempDir();
      const writers = [openNotebook(directory), openNotebook(directory)];
      const expected = new Map();
      for (const [index, { key, text }] of changes.entries()) {
        await writers[index % 2].write({ key, text }, ORIGIN);
        if (text.trim()) expected.set(key, text.trim());
        else expected.delete(key);
      }
      for (const notebook of [...writers, openNotebook(directory)])
        expect(new Map(notebook.list().map(({ key, text }) => [key, text]))).toEqual(expected);
    }),
    { ...QUICK, numRuns: 15 },
  );
});

test('concurrent writes get distinct ids', async () => {
  const directory = createTempDir();
  const ids = await Promise.all(
    ['a', 'b', 'c', 'd'].map((text) => openNotebook(directory).write({ text }, ORIGIN)),
  );
  expect(ids.sort((a, b) => a - b)).toEqual([1, 2, 3, 4]);
});

test('a line that a crash cut off loses no other note', async () => {
  const warn = vi.fn();
  const log = new NoteLog(createTempDir(), warn);
  const notebook = new Notebook(log);
  await notebook.write({ text: 'First.' }, ORIGIN);
  appendFileSync(log.path, '{"id":2,"text":"Cu');
  await notebook.write({ text: 'Second.' }, ORIGIN);
  expect(listTexts(notebook)).toEqual(['First.', 'Second.']);
  expect(warn).toHaveBeenCalledOnce();
});

test("a note is for its scenario, is not duplicated, hides keys, and only a person changes a person's", async () => {
  vi.stubEnv('SOME_API_KEY', 'sk-0123456789');
  const notebook = new Notebook(undefined);
  await notebook.write({ text: 'Everywhere.' }, { author: 'person', episode: 0 });
  for (const text of ['Use sk-0123456789', ' Use sk-0123456789 '])
    expect(await notebook.write({ text }, ORIGIN)).toBe(2);
  vi.unstubAllEnvs();
  expect([listTexts(notebook, 'mine'), listTexts(notebook, 'other')]).toEqual([
    ['Everywhere.', 'Use …'],
    ['Everywhere.'],
  ]);
  await expect(notebook.write({ id: 1, text: '' }, ORIGIN)).rejects.toThrow("a person's");
  await expect(notebook.write({ id: 9, text: 'x' }, ORIGIN)).rejects.toThrow('no note 9');
  await expect(notebook.write({ text: 'x'.repeat(1001) }, ORIGIN)).rejects.toThrow('at most 1000');
});
