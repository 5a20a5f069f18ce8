// Whether a long memory is slower: opening it, each query tool and the hooks, at 1,000 and 10,000 episodes.
// npm run -s bench -- long-memory [stable|new]
import { join } from 'node:path';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { compactLog } from '../../memory/maintenance/retention.ts';
import { round } from '../../common/geometry.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { openWriter, withTempDirectory, playTenEpisodes, storeRepeatedEpisodes } from './memory/histories.ts';
import { QUERIES } from './memory/queries.ts';
import { timeInterleaved } from './timing/interleave.ts';

const SIZES = [1000, 10_000];

/** Ten real episodes, learned over and over under new numbers: on one map, or on a new one each time. */
export default withTempDirectory(async function* (root, world = 'stable') {
  const logs = (await playTenEpisodes(root)).map(compactLog);
  const vary = (episode) => (world === 'new' ? { map: `map-${episode}` } : {});
  const sides = [];
  for (const size of SIZES) {
    const memory = await storeRepeatedEpisodes(join(root, String(size)), logs, size, vary);
    sides.push({ size, memory, reader: await openMemory({ memory }) });
  }

  yield await compare('opening memory', sides, ({ memory }) => openMemory({ memory }));
  yield await compare('opening it to write', sides, async ({ memory }) => {
    await (await openWriter(memory)).close();
  });
  for (const [tool, input] of Object.entries(QUERIES)) {
    yield await compare(tool, sides, ({ reader }) => reader.query(tool, input));
  }
  yield await compare('get_episode, the latest', sides, ({ reader, size }) =>
    reader.query('get_episode', { episode: size }),
  );
  yield await compare('get_episode_summary, a tag that none has', sides, ({ reader }) =>
    reader.query('get_episode_summary', { tags: ['hurt:nothing'] }),
  );
  yield await compare('a tally of all episodes', sides, ({ reader }) =>
    reader.query('ask_experience', { question: 'How many episodes have I played?' }),
  );
  for (const side of sides) side.writer = await openWriter(side.memory);
  yield await compare('the hooks', sides, async ({ writer }) => {
    const episode = ++writer.lastEpisode;
    const [start, ...records] = logs[episode % logs.length];
    const digest = EpisodeDigest.fromRecords([{ ...start, episode, ...vary(episode) }, ...records]);
    await writer.storeEpisode(digest);
  });
  for (const { writer } of sides) await writer.close();
});

async function compare(path, sides, work) {
  const [small, large] = await timeInterleaved(sides.map((side) => () => work(side)));
  return { path, ms_at_1000: round(small, 3), ms_at_10000: round(large, 3), ratio: round(large / small) };
}
