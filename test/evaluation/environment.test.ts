import { expect, test } from 'vitest';
import { createEnvironment, loadScenario, openMemory } from '../../index.ts';
import { buildOneTickGame, createProject } from '../support/godot-project.ts';
import { createTempDir } from '../support/temp.ts';

test('the caller owns the loop, and memory learns across resets', async () => {
  const memory = createTempDir();
  await using environment = createEnvironment({
    memory,
    scenario: { ...(await loadScenario('foraging')), max_ticks: 400 },
  });
  await expect(environment.step({ tool: 'idle' })).rejects.toThrow('Call reset()');
  let result = await environment.reset(3);
  await expect(environment.step({ tool: 'fly' })).rejects.toThrow('no action "fly"');
  let totalReward = 0;
  while (!result.done) {
    const item = result.observation.visible.find(({ kind }) => kind === 'resource');
    result = await environment.step(
      item ? { tool: 'collect', params: { target_name: item.name } } : { tool: 'explore' },
    );
    totalReward += result.reward;
  }
  expect(result).toMatchObject({
    truncated: true,
    terminated: false,
    summary: { episode: 1, lost_decisions: 0 },
  });
  expect([totalReward > 0, totalReward]).toEqual([true, expect.closeTo(result.summary.score)]);
  await expect(environment.step({ tool: 'idle' })).rejects.toThrow('has ended');

  const { turn, observation } = await environment.reset();
  const [type] = Object.keys(result.summary.collected);
  expect((await turn.query('recall_location', { name: type })).locations[0].source).toBe('past');
  await environment.step({ tool: 'idle' });
  expect((await environment.reset(4)).observation.map).not.toBe(observation.map);
  await environment.step({ tool: 'idle' });
  await environment.reset();
  await environment.close();
  const { episodes } = await (await openMemory({ memory })).query('get_episode_summary');
  expect(episodes.map(({ cause }) => cause)).toEqual(['interrupted', 'interrupted', 'time']);
});

test('it plays a project, and rejects a game with several agents', async () => {
  await using environment = createEnvironment({
    memory: false,
    project: createProject(buildOneTickGame('7')),
  });
  await environment.reset();
  expect(await environment.step({ tool: 'finish' })).toMatchObject({ done: true, summary: { score: 7 } });

  await using teamGame = createEnvironment({ memory: false, scenario: 'team_capture' });
  await expect(teamGame.reset().then(() => teamGame.step({ tool: 'idle' }))).rejects.toThrow('one agent');
});
