import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sendJson } from '../../../testing/provider-formats.ts';
import { createTempDir } from '../../support/temp.ts';
import { expectText, openPage, openPrepared, openView, pollValue, startInspector } from './browser.ts';
import { getPreparedMemory } from './prepared-memory.ts';

test('Health reports an unavailable service', async () => {
  const failingServer = createServer((_, response) => sendJson(response, { error: 'out of memory' }, 500));
  await once(failingServer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void failingServer.close());
  const env = { ARENA_EMBEDDER: 'ollama:any', OLLAMA_HOST: `127.0.0.1:${failingServer.address().port}` };
  const { memory } = await getPreparedMemory();
  const { address } = await startInspector(['inspect', '--memory', memory, '--port', 0], { env });
  const page = await openPage(address, '#/health');
  await expectText(page, 'Ollama').toMatch(/unavailable.*out of memory/);
  expect(await page.getByRole('region', { name: 'Milvus' }).textContent()).toContain('not used');
  await expectText(page, 'Memory').toContain('scout: 3 episodes');
});

test('every view fits a phone, in both themes, and looking changes no file', async () => {
  const { address, memory } = await getPreparedMemory();
  const listFiles = () =>
    readdirSync(memory, { recursive: true }).map((name) => [name, statSync(join(memory, name)).mtimeMs]);
  const before = listFiles();
  const page = await openPage(address, '#/learning?agent=scout', {
    viewport: { width: 360, height: 740 },
    colorScheme: 'dark',
  });
  const expectedTexts = {
    Learning: 'Lesson',
    Map: 'gold',
    Episode: 'Observation',
    Memory: 'doubted',
    Ask: 'What hurt',
    Health: 'Ollama',
  };
  for (const [view, text] of Object.entries(expectedTexts)) {
    await openView(page, view);
    await expectText(page).toContain(text);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
  }
  await page.getByRole('button', { name: 'Use the light theme' }).click();
  await page.reload();
  await pollValue(() => page.locator('html').getAttribute('data-theme')).toBe('light');
  expect(listFiles()).toEqual(before);
});

test('the command on an empty page fills that page, from any working directory', async () => {
  const cwd = createTempDir();
  const { address } = await startInspector(['inspect', '--memory', "Ann's $HOME", '--port', 0], { cwd });
  const page = await openPage(address);
  const command = await page.locator('.command').textContent();
  const printArguments = command.replace(
    /^arena/,
    `"${process.execPath}" -p "JSON.stringify(process.argv.slice(1))"`,
  );
  const args = JSON.parse(execSync(printArguments, { encoding: 'utf8' }));
  expect(args).toEqual(['run', '--episodes', '5', '--memory', join(realpathSync(cwd), "Ann's $HOME")]);
  cpSync(join((await getPreparedMemory()).memory, 'scout'), join(args.at(-1), 'scout'), { recursive: true });
  await expectText(page, 'Episodes').toContain('3 played');
});

test('no view shows data for an episode that does not exist', async () => {
  const page = await openPrepared('learning?agent=scout&episode=999');
  for (const view of ['Learning', 'Map', 'Episode', 'Memory']) {
    await openView(page, view);
    await pollValue(() => page.getByRole('main').getAttribute('class')).toBe(`view-${view.toLowerCase()}`);
    await expectText(page).toBe('scout has no episode 999It has not been played. Show the latest, episode 3');
  }
  await page.getByRole('link', { name: 'Show the latest' }).click();
  await expectText(page).toContain('What episode 3 changed');
  expect(page.url()).not.toContain('999');
});

test('Copy link names the episode and tick on screen, and omits a token', async () => {
  const { address } = await getPreparedMemory();
  const page = await openPage(address, '?token=secret#/episode?agent=scout&tick=5', {
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await expectText(page, 'Replay').toContain('Tick 5 of');
  await page.getByRole('button', { name: 'Copy link' }).click();
  const expected = `${address}#/episode?agent=scout&episode=3&tick=5`;
  await pollValue(() => page.evaluate(() => navigator.clipboard.readText())).toBe(expected);

  await page.evaluate(() => delete Navigator.prototype.clipboard);
  let promptedLink;
  page.on('dialog', (dialog) => dialog.dismiss((promptedLink = dialog.defaultValue())));
  await page.getByRole('button', { name: 'Copy link' }).click();
  await pollValue(() => promptedLink).toBeDefined();
  expect(promptedLink).toBe(expected);
});
