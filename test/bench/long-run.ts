// The bridge's resident memory in one endless episode, after 100,000 and 1,000,000 ticks.
import { playAddon, walk } from './wire/harness.ts';

const [EARLY, LATE] = [100_000, 1_000_000];

export default async function* () {
  const megabytes = [];
  let finish;
  const finished = new Promise((resolve) => (finish = resolve));
  function agent({ observation }) {
    const { tick } = observation;
    if (tick === EARLY || tick === LATE) megabytes.push(process.memoryUsage.rss() / 2 ** 20);
    if (tick === LATE) finish();
    return walk(observation);
  }
  await playAddon({ agents: 1 }, { agent }, () => finished);
  const [early, late] = megabytes;
  yield { early_mb: Math.round(early), late_mb: Math.round(late), ratio: +(late / early).toFixed(2) };
}
