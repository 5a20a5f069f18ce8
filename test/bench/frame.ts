// The addon's share of a 60 Hz frame in real time, with 64 agents that answer at once or slowly.
import { setTimeout as sleep } from 'node:timers/promises';
import { playAddon, walk } from './wire/harness.ts';

const FRAME_USEC = 1e6 / 60;
const WARM_UP_FRAMES = 120;
const FRAMES = 600;

const toFramePercent = (usec) => +((100 * usec) / FRAME_USEC).toFixed(2);

export default async function* () {
  for (const thinkMs of [0, 500]) {
    const times = [];
    const agent = ({ observation }) => (thinkMs ? sleep(thinkMs, walk(observation)) : walk(observation));
    const onOutput = (line) => line.startsWith('TIMES ') && times.push(...JSON.parse(line.slice(6)));
    const measure = async () => {
      while (times.length < WARM_UP_FRAMES + FRAMES) await sleep(100);
      return times.slice(-FRAMES).sort((a, b) => a - b);
    };
    const launch = { fixedFps: undefined, onOutput };
    const sorted = await playAddon(
      { side: 'timed', agents: 64 },
      { agent, clock: 'realtime' },
      measure,
      launch,
    );
    yield {
      agents: 64,
      think_ms: thinkMs,
      mean_percent: toFramePercent(sorted.reduce((sum, time) => sum + time) / FRAMES),
      median_percent: toFramePercent(sorted[FRAMES / 2]),
      p90_percent: toFramePercent(sorted[FRAMES * 0.9]),
      worst_percent: toFramePercent(sorted.at(-1)),
    };
  }
}
