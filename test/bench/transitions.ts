// The bridge's CPU time for each game action of a skill in Hopper, after 20 and after 200 stored episodes.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { round } from '../../common/geometry.ts';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { playProject } from '../../runtime/play-project.ts';
import { createPlannerAgent } from '../../starters/planner-agent.ts';
import { AGENT, storeRepeatedEpisodes, withTempDirectory } from './memory/histories.ts';
import { getCpuTimeMs } from './timing/interleave.ts';

const SIZES = [20, 200];
const project = join(PACKAGE_ROOT, 'examples', 'hopper');

export default withTempDirectory(async function* (root) {
  const gameConfig = join(root, 'arena.json');
  writeFileSync(
    gameConfig,
    readFileSync(join(project, 'arena.json'), 'utf8').replace('{', `{"agent_id": "${AGENT}",`),
  );
  const play = (options) =>
    playProject({ project, gameConfig, agent: createPlannerAgent(), episodes: 3, ...options });
  const played = await play({ memory: join(root, 'played') });
  const logs = await Promise.all(played.map(({ logPath }) => readEpisodeLog(logPath)));
  const costs = [];
  for (const size of SIZES) {
    const memory = await storeRepeatedEpisodes(join(root, String(size)), logs, size);
    let [stepCount, totalMs] = [0, 0];
    const addRecord = ({ type }) => {
      if (type === 'step') stepCount++;
      if (type === 'start') totalMs -= getCpuTimeMs();
      if (type === 'end') totalMs += getCpuTimeMs();
    };
    await play({ memory, onArena: (arena) => arena.on('record', addRecord) });
    costs.push(totalMs / stepCount);
  }
  yield { ms_at_20: round(costs[0]), ms_at_200: round(costs[1]), ratio: round(costs[1] / costs[0]) };
});
