import { expect, test } from 'vitest';
import { countPixels, expectText, findPixels, openPrepared, pollValue } from './browser.ts';
import { MARKUP } from './episodes.ts';

test('Episode shows each decision in full, by keyboard, and text stays text', async () => {
  const page = await openPrepared('episode?agent=scout&episode=2&tick=0');
  await expectText(page, 'Decision').toMatch(
    /move_to x 20, z 0.*done after 80 ticks.*1.5 s, 1,200 tokens in, 34 out/,
  );
  await expectText(page, 'Decision').toContain(`2 mistakes in this turnThere is no tool "fly".${MARKUP}`);
  expect(await page.getByLabel('Context').textContent()).toBe(`Goal:\n  ${MARKUP}`);
  expect(await page.getByRole('link', { name: /traces/ }).getAttribute('href')).toBe(
    'https://traces.example/1',
  );
  await page.locator('summary', { hasText: 'get_recipes' }).press('Enter');
  expect(JSON.parse(await page.getByLabel('Result').textContent())).toEqual({ recipes: [] });

  await page.getByRole('slider', { name: 'Tick' }).press('ArrowRight');
  await expectText(page, 'Replay').toContain('Tick 1 of');
  await page.keyboard.press('l');
  await pollValue(() => page.url()).toContain('tick=80');
  await page.reload();
  await expectText(page, 'Decision').toMatch(/<img.*collect.*Fallback.*wrote prose.*javascript:/);
  expect(await page.locator('main img, a[href^="javascript"]').count()).toBe(0);
  await page.getByRole('button', { name: 'Play' }).click();
  await expectText(page, 'Decision').toMatch(/failed after 1 tick: too hard\s*Cost/);
  await expectText(page, 'Replay').toMatch(/gold1.*Tick 82 of 82/);
});

const readCurrentEvent = (page) => page.locator('.events [aria-current]').textContent();

test('every event is listed, and marks on the timeline and the map lead to theirs', async () => {
  const page = await openPrepared('episode?agent=red_1&episode=1');
  const events = page.getByRole('region', { name: 'Events' }).getByRole('listitem');
  await expectText(page, 'Events').toContain('57 events');
  expect(await events.count()).toBe(57);

  const canvas = page.locator('.world canvas');
  await pollValue(() => countPixels(page, 'failure')).toBeGreaterThan(20);
  const [lowestPixel] = (await findPixels(canvas, 'failure')).slice(-1);
  await canvas.click({ position: lowestPixel });
  await pollValue(() => readCurrentEvent(page)).toMatch(/^Hurt by pit.*322$/);
  await page.getByTitle(/^Hurt by fire/).click();
  await pollValue(() => readCurrentEvent(page)).toMatch(/^Hurt by fire.*161$/);
  await expectText(page, 'Replay').toContain('Tick 161 of');
  await page.getByLabel('Kind of event').selectOption('hurt');
  await pollValue(() => events.count()).toBe(3);

  await page.getByTitle(/^Episode 2:/).click();
  await page.getByRole('button', { name: 'Show earlier events (799)' }).click();
  await page.getByRole('button', { name: 'Show earlier events (199)' }).click();
  await pollValue(() => events.count()).toBe(1000);
});

test('a knock-out is named, and the way back is not drawn as a walk', async () => {
  const page = await openPrepared('episode?agent=red_1&episode=1&tick=322');
  await expectText(page, 'Events').toMatch(
    /lost 50 health, and was knocked out.322Knocked out by pit.322Sent back to \(x=0, z=0\).*lost 100 health, and was knocked out/,
  );
  await expectText(page, 'Events').not.toContain('100 left');
  await expectText(page, 'Replay').toContain('sent back');
  await pollValue(() => countPixels(page, 'accent')).toBeGreaterThan(200);
  // The walk is the top and the right side of a square, and the way back is its diagonal.
  const pixels = await findPixels(page.locator('.world canvas'), 'accent');
  const right = Math.max(...pixels.map(({ x }) => x));
  const top = Math.min(...pixels.map(({ y }) => y));
  expect(pixels.filter(({ x, y }) => x < right - 20 && y > top + 20)).toEqual([]);
});

test('a plan shows its steps and game actions, and a game of menus shows its state', async () => {
  const page = await openPrepared('episode?agent=clerk&tick=0');
  await expectText(page, 'Decision').toMatch(
    /plan press Openpress Buypress Sell.*Nowpress Open.*stopped after 5 ticks: A customer came. Steps 2 to 3 were left/,
  );
  await page.keyboard.press('l');
  await expectText(page, 'Decision').toMatch(
    /continue press Buypress Sell.*Nowpress Buy.*done after 10 ticks: Sold/,
  );
  await page.getByText('Game actions').click();
  await page.getByRole('button', { name: /^press Sell.*done after 5 ticks 10$/ }).click();
  await expectText(page, 'Decision').toContain('Nowpress Sell');
  await expectText(page, 'State').toMatch(/no map.*screenBuypricesgrain: 4/);
  expect(await page.locator('canvas').count()).toBe(0);
});
