// Each kind of question at 10,000 episodes against itself at 1,000: npm run -s bench -- questions
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { compactLog } from '../../memory/maintenance/retention.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { storeRepeatedEpisodes, withTempDirectory } from './memory/histories.ts';
import { readGame } from './retrieval/episodes.ts';
import { getCpuTimeMs, timeInterleaved } from './timing/interleave.ts';

const SIZES = [1000, 10_000];
const ROUNDS = 101;
const QUESTIONS_BY_KIND = {
  place: 'Where is stone?',
  nearest: 'Which berries are closest to the start?',
  total: 'How much wood did I collect in total?',
  average: 'What is my average score?',
  extreme: 'Which run was the fastest?',
  trend: 'Am I improving?',
  'compare episodes': 'Why did episode 1 score less than episode 6?',
  'compare hazards': 'Which hurts more, fire or pits?',
  'compare groups': 'Is a torch worth making?',
  'yes or no': 'Have I ever won without a torch?',
  negation: 'In which episodes did I take no damage?',
  purpose: 'What is wood for?',
  recipe: 'What raw materials does a torch take?',
  order: 'How do I win?',
  failure: 'Why did my actions fail?',
  advice: 'What should I do differently?',
  name: 'workbench_2',
  'passage search': 'Where are the blazing fires?',
};

/** The recorded episodes of one game, learned over and over under new numbers. */
export default withTempDirectory(async function* (root) {
  const logs = readGame('foraging').map(compactLog);
  const readers = [];
  for (const size of SIZES)
    readers.push(
      await openMemory({ memory: await storeRepeatedEpisodes(join(root, String(size)), logs, size) }),
    );
  for (const [kind, question] of Object.entries(QUESTIONS_BY_KIND)) {
    const tasks = readers.map((reader) => () => reader.query('ask_experience', { question }));
    const [small, large] = await timeInterleaved(tasks, ROUNDS, getCpuTimeMs);
    const { match } = await tasks[1]();
    yield {
      kind,
      match,
      ms_at_1000: round(small, 3),
      ms_at_10000: round(large, 3),
      ratio: round(large / small),
    };
  }
});
