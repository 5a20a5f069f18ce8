// One test file, so that all suites share one browser and one prepared memory.
import { describe, expect, test } from 'vitest';
import { CHROMIUM } from '../support/chromium.ts';
import { runCli } from '../support/cli.ts';
import './page/browser.ts';
import { getPreparedMemory } from './page/prepared-memory.ts';

describe.skipIf(!CHROMIUM)('in Chromium', async () => {
  await import('./page/general.ts');
  await import('./page/learning.ts');
  await import('./page/map.ts');
  await import('./page/episode.ts');
  await import('./page/memory.ts');
  await import('./page/genres.ts');
  await import('./page/live.ts');
});

test('bad requests and a bad --eval are refused with their cause', async () => {
  const { address, memory } = await getPreparedMemory();
  const fetchStatus = async (path, options) => (await fetch(address + path, options)).status;
  expect(await fetchStatus('/api/replay?agent=scout&episode=1')).toBe(200);
  expect(await fetchStatus('/api/replay?agent=scout&episode=first')).toBe(400);
  expect(await fetchStatus('/api/replay?agent=../scout&episode=1')).toBe(404);
  expect(await fetchStatus('/api/constructor')).toBe(404);
  expect(await fetchStatus('/..%2Fapi.js')).toBe(404);
  expect(await fetchStatus('/api/overview', { method: 'POST' })).toBe(405);
  const { code, stderr } = await runCli(['inspect', '--eval', memory, '--port', 0]);
  expect([code, stderr]).toEqual([1, expect.stringContaining('Pass an output directory of `arena eval`')]);
});
