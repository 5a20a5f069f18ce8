import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEpisodeLog, writeEpisodeLog } from '../../memory/log/files.ts';
import { getLogPath } from '../../memory/log/files.ts';
import { runCli, runEpisodes } from '../support/cli.ts';
import { readJsonFiles } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

test('an episode replays exactly, a fork reports the score change, and a mismatch is detected', async () => {
  const memory = createTempDir();
  const directory = join(memory, 'forager');
  const [, { score, ticks }] = await runEpisodes(['--episodes', 2, '--memory', memory]);
  const before = readJsonFiles(directory);
  const replay = (...args) => runCli(['replay', ...args, '--headless', '--json', '--memory', memory]);
  const fork = (action) => replay(2, '--tick', 7, '--action', JSON.stringify(action));

  expect(JSON.parse((await replay(2)).stdout)).toMatchObject({ matches: true, score, ticks });
  const { original, forked, change } = JSON.parse(
    (await fork({ tool: 'move_to', params: { target_position: { x: -30, z: 30 } } })).stdout,
  );
  expect(original).toMatchObject({ score, ticks });
  expect(forked).not.toEqual(original);
  expect(change).toBeCloseTo(forked.score - score);
  expect(readJsonFiles(directory)).toEqual(before);

  const otherAgentArgs = [
    'replay',
    2,
    '--tick',
    7,
    '--action',
    '{"tool":"idle"}',
    '--agent',
    'simple',
    '--headless',
  ];
  expect(await runCli([...otherAgentArgs, '--memory', memory])).toMatchObject({
    stdout: expect.stringContaining(`scored ${score}. After tick 7, simple plays on.`),
    stderr: expect.stringContaining('simple does not repeat the episode'),
  });

  expect(await fork({ tool: 'fly' })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/"fly".*move_to/),
  });
  expect((await replay(9)).stderr).toContain('no log of episode 9');

  const records = await readEpisodeLog(getLogPath(directory, 2));
  records.find((record) => record.type === 'tick' && record.tick === 20).position.x += 1;
  await writeEpisodeLog(getLogPath(directory, 2), records);
  expect(await replay(2)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('does not match its log from tick 20'),
  });
});
