// Each route of `arena inspect`, on 100 and 1,000 episodes, and on one of 1,000 and of 10,000 ticks.
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import {
  AGENT,
  withTempDirectory,
  buildLongWalk,
  playTenEpisodes,
  storeRepeatedEpisodes,
} from './memory/histories.ts';
import { startServer } from './timing/command.ts';
import { timeInterleaved } from './timing/interleave.ts';

const ROUNDS = 9;

async function get(address, route, input) {
  const response = await fetch(`${address}/api/${route}?${new URLSearchParams({ agent: AGENT, ...input })}`);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
}

/** `sides` are a small memory and a large one, each with what to ask of it in each round. */
async function* compare(sizes, routes, sides) {
  const servers = await Promise.all(sides.map(({ memory }) => startServer('inspect', memory)));
  try {
    for (const route of routes) {
      const tasks = servers.map(
        ({ address }, i) =>
          (turn) =>
            get(address, route, sides[i].inputAt(turn)),
      );
      const [small, large] = await timeInterleaved(tasks, ROUNDS);
      yield {
        route,
        sizes,
        small_ms: round(small, 1),
        large_ms: round(large, 1),
        ratio: round(large / small, 1),
      };
    }
  } finally {
    for (const { stop } of servers) await stop();
  }
}

export default withTempDirectory(async function* (root) {
  const logs = await playTenEpisodes(root);
  const [[{ map, scenario }]] = logs;
  const histories = [];
  for (const count of [100, 1000]) {
    // Each is a late episode, as far from a snapshot as can be, and not one that was just asked for.
    const inputAt = (turn) => ({
      episode: count - 1 - 10 * turn,
      index: 5,
      map,
      scenario,
      question: 'What hurt me?',
    });
    histories.push({
      memory: await storeRepeatedEpisodes(join(root, `${count} episodes`), logs, count),
      inputAt,
    });
  }
  const routes = 'overview episodes replay decision beliefs learned changes ask services'.split(' ');
  yield* compare('100 and 1,000 episodes', routes, histories);

  const walks = [];
  for (const ticks of [1000, 10_000]) {
    const log = buildLongWalk(ticks);
    const index = log.filter(({ type }) => type === 'decision').length - 1;
    const memory = await storeRepeatedEpisodes(join(root, `${ticks} ticks`), [log], ROUNDS);
    walks.push({ memory, inputAt: (turn) => ({ episode: turn + 1, index }) });
  }
  yield* compare('1,000 and 10,000 ticks', ['replay', 'decision', 'changes'], walks);
});
