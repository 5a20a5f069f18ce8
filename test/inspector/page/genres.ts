// Memory that the default agent learned in Godot, in games that have only inputs and buttons.
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../bridge/server.ts';
import { getInspectorUrl, Inspector } from '../../../inspector/inspector.ts';
import { play, playGenre } from '../../learning/games.ts';
import { createTempDir } from '../../support/temp.ts';
import { countPixels, expectText, findPixels, openPage, openView, pollValue } from './browser.ts';

const HOPPER = fileURLToPath(new URL('../../../examples/hopper', import.meta.url));
const GODOT_OPTIONS = { timeout: 300_000 };

async function openAfterPlay(playGame, route) {
  const memory = createTempDir();
  await playGame(memory);
  const server = await listen({ config: {} }, {}, new Inspector({ memory }).routes);
  onTestFinished(() => server.close());
  return openPage(getInspectorUrl(server), `#/${route}`);
}

test('a platformer shows its terrain, routes, unreached places and effects', GODOT_OPTIONS, async () => {
  const page = await openAfterPlay(
    (memory) => play({ project: HOPPER, memory, episodes: 2 }),
    'map?episode=1',
  );
  await expectText(page, 'Map').toMatch(/side view.*hazard.*not reached.*known route.*terrain/);
  const unreachedNames = page.locator('.places li', { hasText: 'not reached' }).locator('strong');
  expect(await unreachedNames.allTextContents()).toSatisfy(
    (names) => names.length > 0 && names.every((name) => name.startsWith('gem')),
  );
  await pollValue(() => countPixels(page, 'route')).toBeGreaterThan(50);
  const canvas = page.locator('.world canvas');
  const getMaxY = async (colour) => (await findPixels(canvas, colour)).at(-1).y;
  // The lowest route runs along the top of the ground, which is two cells thick.
  expect((await getMaxY('terrain')) - (await getMaxY('route'))).toSatisfy((gap) => gap > 10 && gap < 60);
  const firstRoutePixelCount = await countPixels(page, 'route');
  await page.getByRole('slider', { name: 'Episode' }).press('End');
  await pollValue(() => unreachedNames.count()).toBe(0);
  await pollValue(() => countPixels(page, 'route')).toBeGreaterThan(firstRoutePixelCount);

  await openView(page, 'Memory');
  await expectText(page, 'What objects do').toMatch(/Touching gem scores 1.*Touching thorn kills me/);
  await expectText(page, 'What inputs do').toContain('right moves me right at 240 a second.');
  await page.getByRole('region', { name: 'How it won' }).getByRole('link').click();
  await expectText(page, 'Decision').toContain('Resultthe episode ended first');
  const events = page.getByRole('region', { name: 'Events' }).getByRole('listitem');
  expect(await events.filter({ hasText: 'Touched gem, and gained 1.' }).count()).toBe(10);
  expect(await events.count()).toBeLessThan(50);
});

test('a menu game shows its screen, its presses and the sequence that won', GODOT_OPTIONS, async () => {
  const page = await openAfterPlay((memory) => playGenre('fight', { memory, episodes: 5 }), 'memory');
  await expectText(page, 'How it won').toContain('press "Focus", then press "Strike"');
  await page.getByRole('region', { name: 'How it won' }).getByRole('link').click();
  await page.getByRole('region', { name: 'Events' }).getByText('Pressed "Focus".').first().click();
  await expectText(page, 'State').toMatch(/Hero\d \/ 5Ogre\d \/ 6buttonsSurrender · Strike · Focus/);
  expect(await page.locator('canvas').count()).toBe(0);
});
