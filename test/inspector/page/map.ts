import { expect, test } from 'vitest';
import { countPixels, expectText, findPixels, openPrepared, pollValue } from './browser.ts';

test('Map shows beliefs form and fade, deaths, and two paths', async () => {
  const page = await openPrepared('map?agent=scout&episode=1');
  const gold = async () =>
    parseInt(await page.locator('li', { hasText: 'gold' }).locator('.confidence').textContent());
  await expectText(page, 'Remembered places').toMatch(/lava.*1 death/);
  for (const colour of ['accent', 'failure', 'fog', 'ground-new'])
    await pollValue(() => countPixels(page, colour)).toBeGreaterThan(20);
  const atFirst = await gold();

  await page.getByRole('slider', { name: 'Episode' }).press('End');
  await expectText(page, 'Map').toContain('after episode 3');
  await pollValue(gold).toBeLessThan(atFirst);
  await pollValue(() => countPixels(page, 'failure')).toBe(0);
  expect(await countPixels(page, 'second')).toBe(0);
  await page.getByLabel('Lay over').selectOption('1');
  await pollValue(() => countPixels(page, 'second')).toBeGreaterThan(20);
  await pollValue(() => page.url()).toContain('compare=1');
});

const readPlaceNames = (page) =>
  page.getByRole('region', { name: 'Remembered places' }).locator('strong').allTextContents();

test('a side view has no compass, and shows movers, patrol routes and unreached places', async () => {
  const page = await openPrepared('map?agent=jumper');
  await expectText(page, 'Movers').toMatch(/slime patrols.*x [\d.]+, z 0 → x [\d.]+, z 0/);
  await expectText(page, 'Movers').toMatch(/bat approaches\s*Heads for the agent/);
  await expectText(page, 'Remembered places').toMatch(/gem-A\s*not reached in 1 episode/);
  await expectText(page, 'Map').toMatch(/side view.*not reached.*patrol route/);
  expect(await page.getByRole('main').textContent()).not.toMatch(/north|floors/);

  const canvas = page.getByRole('img', { name: /^Side view/ });
  const [[cross], [agent], route] = await Promise.all(
    ['partial', 'accent', 'hazard'].map((name) => findPixels(canvas, name)),
  );
  expect(cross.y).toBeLessThan(agent.y - 50);
  expect(route.filter(({ x, y }) => x > agent.x && Math.abs(y - agent.y) < 12).length).toBeGreaterThan(80);

  await page.getByRole('button', { name: 'Zoom in' }).click();
  await pollValue(async () => (await findPixels(canvas, 'partial'))[0]?.y).toBeLessThan(cross.y);
  const [zoomedAgent] = await findPixels(canvas, 'accent');
  await canvas.dragTo(canvas, { sourcePosition: { x: 300, y: 50 }, targetPosition: { x: 200, y: 50 } });
  await pollValue(async () => (await findPixels(canvas, 'accent'))[0].x).toBeCloseTo(zoomedAgent.x - 100, -1);
});

test('the filter narrows the places, in the list and on the map', async () => {
  const page = await openPrepared('map?agent=jumper');
  await pollValue(async () => (await readPlaceNames(page)).sort()).toEqual(['coin-A', 'gem-A']);
  await page.getByLabel('Filter places').fill('not reached');
  await pollValue(() => readPlaceNames(page)).toEqual(['gem-A']);
  await page.getByLabel('Filter places').fill('COIN');
  await expectText(page, 'Remembered places').toMatch(/1 of 2 placescoin-A/);
  expect([await countPixels(page, 'partial'), await countPixels(page, 'hazard')]).toEqual([0, 0]);
  await pollValue(() => page.url()).toContain('filter=COIN');
});

test('a floor shows its own places and its own part of the path', async () => {
  const page = await openPrepared('map?agent=climber');
  await expectText(page, 'Map').toMatch(/All floorsy 0y 6.*north/);
  await expectText(page, 'Remembered places').toContain('2 places');
  const getPathWidth = async () => {
    const columns = (await findPixels(page.locator('.world canvas'), 'accent')).map(({ x }) => x);
    return Math.max(...columns) - Math.min(...columns);
  };
  await page.getByRole('button', { name: 'y 6' }).click();
  await expectText(page, 'Remembered places').toMatch(/1 of 2 places.*x 5, y 6, z 3/);
  const upperWidth = await getPathWidth();
  await page.getByRole('button', { name: 'y 0' }).click();
  await expectText(page, 'Remembered places').toMatch(/1 of 2 places.*x 5, z 3/);
  expect((await getPathWidth()) / upperWidth).toBeCloseTo(1 / 3, 1);
  await pollValue(() => page.url()).toContain('floor=0');
});
