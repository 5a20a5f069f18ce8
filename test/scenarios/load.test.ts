import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadScenario } from '../../scenarios/load.ts';
import { createTempDir } from '../support/temp.ts';

const foraging = await loadScenario('foraging');
const TEXT = JSON.stringify(foraging, null, 2);

function writeScenarioFile(text, encoding) {
  const path = join(createTempDir(), 'mine.json');
  writeFileSync(path, text, encoding);
  return path;
}

test('UTF-16, comments and a trailing comma read like the clean file', async () => {
  const text = `\uFEFF/* Mine */${TEXT.replace(/\n}$/, ',\n}')}`;
  expect(await loadScenario(writeScenarioFile(text, 'utf16le'))).toEqual(foraging);
});

test.each([
  ['"size": NaN, "x":', /mine\.json.*line \d+ \(InvalidSymbol at "NaN"\)/],
  ['"size": 30, "size":', /mine\.json.*map\.size is duplicated on line \d+/],
  ['"sise":', /mine\.json.*map\.size.*"sise"/],
])('%s is rejected, with the file and the location', async (edit, message) => {
  await expect(loadScenario(writeScenarioFile(TEXT.replace('"size":', edit)))).rejects.toThrow(message);
});

test('a file of 3 GB is rejected by the size limit', async () => {
  const path = writeScenarioFile('');
  truncateSync(path, 3e9);
  await expect(loadScenario(path)).rejects.toThrow('over 1 MiB');
});
