// How fast the inspector opens on 1,000 episodes, and scrubs one of 10,000 ticks, in real Chromium.
import { join } from 'node:path';
import { sum } from '../../common/lists.ts';
import { launchChromium } from '../support/chromium.ts';
import {
  withTempDirectory,
  buildLongWalk,
  playTenEpisodes,
  storeRepeatedEpisodes,
} from './memory/histories.ts';
import { startServer } from './timing/command.ts';

const EPISODES = 1000;
const TICKS = 10_000;
const STEPS = 200;

const quantile = (times, share) =>
  Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)]);

/** By the page's own clock, from the start of its navigation. */
async function timeUntil(page, url, selector) {
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'commit' });
  const time = await page.waitForFunction((it) => document.querySelector(it) && performance.now(), selector, {
    timeout: 0,
  });
  return Math.round(await time.jsonValue());
}

/** Runs in the page: moves the slider once a frame, and returns the time of each frame. */
async function scrub(steps) {
  const slider = document.querySelector('input[type=range]');
  const times = [];
  let before = await new Promise(requestAnimationFrame);
  for (let step = 1; step <= steps; step++) {
    slider.value = (slider.max * step) / steps;
    slider.dispatchEvent(new Event('input'));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - before);
    before = now;
  }
  return times;
}

export default withTempDirectory(async function* (root) {
  await storeRepeatedEpisodes(join(root, 'many'), await playTenEpisodes(root), EPISODES);
  await storeRepeatedEpisodes(join(root, 'long'), [buildLongWalk(TICKS)], 1);
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const [long, many] = [
    await startServer('inspect', join(root, 'long')),
    await startServer('inspect', join(root, 'many')),
  ];
  const devtools = await browser.newBrowserCDPSession();
  // On a busy machine, the CPU time of all Chromium's processes says more than the clock does.
  const cpuMs = async () =>
    1000 * sum((await devtools.send('SystemInfo.getProcessInfo')).processInfo.map(({ cpuTime }) => cpuTime));
  async function open(measure, url, selector, runs = 1) {
    const [times, before] = [[], await cpuMs()];
    while (times.length < runs) times.push(await timeUntil(page, url, selector));
    return {
      what: measure,
      ms: quantile(times, 0.5),
      browser_cpu_ms: Math.round(((await cpuMs()) - before) / runs),
    };
  }
  try {
    yield await open('1,000 episodes, as soon as the address is printed', many.address, '.plot canvas');
    yield await open('1,000 episodes, median of 5', many.address, '.plot canvas', 5);
    yield await open('an episode of 10,000 ticks', `${long.address}#/episode`, '.disclosure');
    const before = await cpuMs();
    const frames = await page.evaluate(scrub, STEPS);
    yield {
      what: 'scrubbing it, median frame',
      ms: quantile(frames, 0.5),
      browser_cpu_ms: Math.round(((await cpuMs()) - before) / STEPS),
    };
    yield { what: 'scrubbing it, 95th percentile', ms: quantile(frames, 0.95) };
    yield await open(
      'beliefs after episode 989, first time',
      `${many.address}#/map?episode=989`,
      '.places li',
    );
  } finally {
    for (const { stop } of [many, long]) await stop();
    await browser.close();
  }
});
