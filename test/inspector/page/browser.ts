import { afterAll, expect, onTestFinished } from 'vitest';
import { CHROMIUM, launchChromium } from '../../support/chromium.ts';
import { startCli } from '../../support/cli.ts';
import { getPreparedMemory } from './prepared-memory.ts';

const TIMEOUT_MS = 60_000;

if (!CHROMIUM)
  console.warn("SKIPPED: the inspector's browser tests. Install Chromium, or set CHROMIUM_PATH.");

let launching;
afterAll(async () => (await launching)?.close());

/** Runs a command, and resolves to it once it has printed the inspector's address. */
export async function startInspector(args, options) {
  const command = startCli(args, options);
  const [address] = await command.waitFor(/http:\/\/127\.0\.0\.1:\d+\/inspector/);
  return { ...command, address };
}

/** The test fails if the page throws or makes a cross-origin request. */
export async function openPage(address, hash = '', options = {}) {
  const page = await (await (launching ??= launchChromium())).newPage(options);
  const pageErrors = [];
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on('pageerror', (error) => pageErrors.push(error.stack));
  page.on('request', (request) => request.url().startsWith(address) || pageErrors.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(pageErrors).toEqual([]);
  });
  await page.goto(address + hash);
  return page;
}

/** Opens a route, such as `map?agent=scout`, on the prepared memory. */
export async function openPrepared(route, options) {
  return openPage((await getPreparedMemory()).address, `#/${route}`, options);
}

export const pollValue = (read) => expect.poll(read, { timeout: TIMEOUT_MS, interval: 20 });
export const expectText = (page, region) =>
  pollValue(() =>
    (region ? page.getByRole('region', { name: region, exact: true }) : page.getByRole('main')).textContent(),
  );
export const openView = (page, view) =>
  page.getByRole('navigation', { name: 'Views' }).getByText(view).click();

/** The positions of the pixels of `canvas` that have exactly a colour of the theme, such as `accent`. */
export async function findPixels(canvas, colourName) {
  const json = await canvas.evaluate((element, name) => {
    const probe = new OffscreenCanvas(1, 1).getContext('2d');
    probe.fillStyle = getComputedStyle(element).getPropertyValue(`--${name}`);
    probe.fillRect(0, 0, 1, 1);
    const [expected] = new Uint32Array(probe.getImageData(0, 0, 1, 1).data.buffer);
    const { width, height } = element;
    const { data } = element.getContext('2d').getImageData(0, 0, width || 1, height || 1);
    const indexes = [];
    new Uint32Array(data.buffer).forEach((pixel, index) => pixel === expected && indexes.push(index));
    // One string crosses the protocol far faster than an array.
    return JSON.stringify(indexes.map((index) => ({ x: index % width, y: Math.floor(index / width) })));
  }, colourName);
  return JSON.parse(json);
}

export async function countPixels(page, colourName) {
  return (await findPixels(page.locator('.world canvas'), colourName)).length;
}
