import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WriterLock } from '../../../memory/store/writer-lock.ts';
import { loadScenario } from '../../../scenarios/load.ts';
import { connectFakeGame, TRIGGER } from '../../support/fake-game.ts';
import { readAllFiles } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';
import { openView, openPage, countPixels, pollValue, startInspector, expectText } from './browser.ts';

/** Godot, the bridge and Chromium all run at once. */
const GODOT_OPTIONS = { timeout: 300_000 };

const readStatus = (page) => page.getByRole('status').textContent();
const readBanner = (page) => page.getByRole('alert').first().textContent();
const getGameUrl = (address) => address.replace('http', 'ws').replace('/inspector', '');

function writeIdleAgent() {
  const cwd = createTempDir();
  writeFileSync(join(cwd, 'idle.mjs'), `export default () => ({ tool: 'wait', reason: 'Biding my time.' });`);
  return cwd;
}

test(
  'every view follows `arena run` in Godot, and the page says when it has stopped',
  GODOT_OPTIONS,
  async () => {
    const run = await startInspector([
      'run',
      '--headless',
      '--episodes',
      100_000,
      '--memory',
      createTempDir(),
    ]);
    await run.waitFor(/episode 1: score/);
    const page = await openPage(run.address);
    const getShownEpisode = async () =>
      Number(/Episode (\d+)/.exec(await page.getByRole('region', { name: 'Replay' }).textContent())[1]);
    const first = await getShownEpisode();
    await pollValue(getShownEpisode).toBeGreaterThan(first);
    expect(await readStatus(page)).toBe('Live');

    await openView(page, 'Learning');
    await expectText(page, 'Episodes').toMatch(/\d+ played/);
    await openView(page, 'Map');
    await expectText(page, 'Remembered places').toContain('berry');
    await openView(page, 'Memory');
    await expectText(page, 'Lessons').toContain('From episode');
    await openView(page, 'Ask');
    await page
      .getByRole('link', { name: /Where did I find/ })
      .first()
      .click();
    await expectText(page, 'Answer').toMatch(/episode \d+, tick \d+ →/);
    await openView(page, 'Health');
    await expectText(page, 'Game').toContain('forager joined');
    await expectText(page, 'Ingest queue').toContain('empty');

    run.child.kill('SIGINT');
    await run.done;
    expect(await readStatus(page)).toBe('Stopped');
    expect(await readBanner(page)).toMatch(/stopped after \d+ of 100000 episodes.*arena inspect --memory/);
  },
);

test(
  'a page sees a run finish, even in a hidden tab, and `arena inspect` continues it',
  GODOT_OPTIONS,
  async () => {
    const cwd = createTempDir();
    writeFileSync(
      join(cwd, 'gated.mjs'),
      `import { existsSync } from 'node:fs';
    import { setTimeout as sleep } from 'node:timers/promises';
    export default async ({ episode, observation: { tick } }) => {
      while (episode === 2 && !existsSync('gate')) await sleep(20);
      return { tool: 'move_to', params: { target_position: { x: tick % 2 ? 3 : -3, z: 0 } }, reason: 'Pacing.' };
    };`,
    );
    const scenario = JSON.stringify({ ...(await loadScenario('foraging')), name: 'short', max_ticks: 60 });
    writeFileSync(join(cwd, 'short.json'), scenario);
    const run = await startInspector(
      [
        'run',
        '--headless',
        '--episodes',
        3,
        '--agent',
        './gated.mjs',
        '--scenario',
        './short.json',
        '--memory',
        'my runs',
      ],
      { cwd },
    );
    await run.waitFor(/episode 1: score/);
    const page = await openPage(run.address, '#/episode');
    const hiddenPage = await openPage(run.address, '#/health');
    await expectText(page, 'Replay').toContain('Episode 2 in progress');
    await expectText(hiddenPage, 'Game').toContain('forager joined');
    await hiddenPage.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
    writeFileSync(join(cwd, 'gate'), '');
    const { code, stderr } = await run.done;
    expect(code, stderr).toBe(0);
    expect(stderr).toMatch(/`arena inspect --memory '.*my runs'` shows/);

    await openView(hiddenPage, 'Episode');
    for (const tab of [page, hiddenPage]) {
      expect(await readStatus(tab)).toBe('Finished');
      await expectText(tab, 'Replay').toMatch(/Episode 3 (partial|failure).*Tick 60 of 60/);
      await expectText(tab, 'Decision').toMatch(/Pacing.*Observation/);
    }
    const { port } = new URL(run.address);
    expect(await readBanner(page)).toMatch(new RegExp(`finished after 3 episodes.*my runs' --port ${port}$`));
    await page.getByTitle(/^Episode 1:/).click();
    await expectText(page).toContain('not loaded before the bridge stopped');
    expect(await page.getByRole('region', { name: 'Replay' }).count()).toBe(0);

    await startInspector(['inspect', '--memory', 'my runs', '--port', port], { cwd });
    await expectText(page, 'Replay').toContain('Episode 1');
    expect([await readStatus(page), await page.getByRole('alert').count()]).toEqual(['Stored', 0]);
  },
);

test('an open episode is live until its process is killed, and then interrupted', async () => {
  const cwd = writeIdleAgent();
  const bridge = await startInspector(['serve', '--port', 0, '--agent', './idle.mjs'], { cwd });
  const { address } = await startInspector(['inspect', '--port', 0], { cwd });
  const game = await connectFakeGame(getGameUrl(bridge.address));
  game.begin();
  for (const tick of [0, 1, 2]) game.tick({ tick });
  const pages = [
    await openPage(address, '#/episode?tick=1'),
    await openPage(bridge.address, '#/episode?tick=1'),
  ];
  for (const page of pages) {
    await expectText(page).toMatch(/1now.*in progress.*Tick 1 of 2.*Follow live/);
    expect(await readStatus(page)).toBe('Live');
  }
  expect(() => new WriterLock(join(cwd, 'persistent_memory', 'ann'))).toThrow('is in use');

  bridge.child.kill('SIGKILL');
  await bridge.done;
  const filesBefore = readAllFiles(cwd);
  await expectText(pages[0]).toMatch(/1interrupted.*Episode 1 interrupted.*was killed.*Tick 1 of 2/);
  await pollValue(() => readBanner(pages[1])).toContain('connection to the bridge was lost');
  for (const page of pages) await expectText(page).not.toMatch(/now|in progress|Follow live/);
  expect(await Promise.all(pages.map(readStatus))).toEqual(['Stored', 'Disconnected']);
  await openView(pages[0], 'Learning');
  await expectText(pages[0]).toMatch(/^Episode 1 was interrupted/);
  expect(readAllFiles(cwd)).toEqual(filesBefore);
});

test('`arena serve` with memory off shows a game in pixels, with no bounds', async () => {
  const cwd = writeIdleAgent();
  const { address } = await startInspector(['serve', '--port', 0, '--no-memory', '--agent', './idle.mjs'], {
    cwd,
  });
  const page = await openPage(address, '#/episode');
  await expectText(page).toContain('Waiting for a game');

  const game = await connectFakeGame(getGameUrl(address));
  game.begin('Ann / 一');
  await game.next('welcome');
  const step = (tick, trigger) =>
    game.tick({ tick, at: [4000 + tick * 50, 0, -900], view: 300, score: tick, trigger });
  step(0, TRIGGER.start);
  await expectText(page, 'Decision').toContain('Biding my time.');
  for (let tick = 1; tick <= 20; tick++) step(tick);
  await expectText(page, 'Replay').toContain('Tick 20 of 20');
  await pollValue(() => countPixels(page, 'accent')).toBeGreaterThan(200);

  await page.getByRole('slider', { name: 'Tick' }).press('Home');
  step(21);
  await expectText(page, 'Replay').toContain('Tick 0 of 21');
  await page.getByRole('button', { name: 'Follow live' }).click();
  await expectText(page, 'Replay').toContain('Tick 21 of 21');

  game.end({ score: 1234 });
  await openView(page, 'Learning');
  await expectText(page, 'Episodes').toContain('1,234');
  for (const view of ['Map', 'Memory', 'Ask']) {
    await openView(page, view);
    await expectText(page).toContain('Memory is off');
  }
  game.socket.close();
  await openView(page, 'Health');
  await expectText(page, 'Game').toMatch(/not connected.*Ann \/ 一 left Fake/);
  expect(readdirSync(cwd)).toEqual(['idle.mjs']);
});
