// The commands that work on a whole memory, and replays of its last episode, at 100 and 1,000 episodes.
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { withTempDirectory, playTenEpisodes, storeRepeatedEpisodes } from './memory/histories.ts';
import { timeCommand } from './timing/command.ts';

const SIZES = [100, 1000];
const FORK = ['--tick', 50, '--action', '{"tool": "idle"}'];

export default withTempDirectory(async function* (root) {
  const logs = await playTenEpisodes(root);
  const getMemoryPath = (size) => join(root, String(size));
  for (const size of SIZES) {
    await storeRepeatedEpisodes(getMemoryPath(size), logs, size - 1);
    // Only an episode that was played under its own number can be replayed.
    await timeCommand('run', '--headless', '--memory', getMemoryPath(size));
  }
  const commands = {
    export: (memory) => ['memory', 'export', `${memory}.gz`, '--memory', memory],
    import: (memory) => ['memory', 'import', `${memory}.gz`, '--memory', `${memory}-imported`],
    rebuild: (memory) => ['memory', 'rebuild', '--memory', memory],
    replay: (memory, size) => ['replay', size, '--headless', '--memory', memory],
    fork: (memory, size) => ['replay', size, '--headless', '--memory', memory, ...FORK],
  };
  for (const [command, getArguments] of Object.entries(commands)) {
    const times = [];
    for (const size of SIZES) times.push(await timeCommand(...getArguments(getMemoryPath(size), size)));
    const [small, large] = times;
    yield { command, s_at_100: round(small), s_at_1000: round(large), ratio: round(large / small, 1) };
  }
});
