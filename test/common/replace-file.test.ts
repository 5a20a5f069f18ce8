import fs, { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createTempDir } from '../support/temp.ts';

// Before the import, which takes hold of the function.
const rename = vi.spyOn(fs, 'rename');
const { replaceFile } = await import('../../common/replace-file.ts');

test('a file that Windows holds open for a moment is replaced once it is free', async () => {
  const directory = createTempDir();
  const refuse = (_from, _to, done) => done(Object.assign(new Error('held'), { code: 'EPERM' }));
  rename.mockImplementationOnce(refuse).mockImplementationOnce(refuse);
  await replaceFile(join(directory, 'notes'), 'new');
  expect(rename).toHaveBeenCalledTimes(3);
  expect([readdirSync(directory), readFileSync(join(directory, 'notes'), 'utf8')]).toEqual([
    ['notes'],
    'new',
  ]);
});

test.skipIf(process.platform === 'win32').each([0o600, 0o666])('mode %i is kept', async (mode) => {
  const path = join(createTempDir(), 'notes');
  writeFileSync(path, 'old');
  chmodSync(path, mode);
  await replaceFile(path, 'new');
  expect(statSync(path).mode & 0o777).toBe(mode);
});
