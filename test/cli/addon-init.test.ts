import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadGameConfig } from '../../launcher/game-config/load.ts';
import { runCli, runEpisodes } from '../support/cli.ts';
import { DIRECTIONS, PLAIN_GAME, writeGameConfig } from '../support/plain-game.ts';
import { createTempDir } from '../support/temp.ts';

test('init drafts a file that passes the check and plays, and never overwrites it', async () => {
  const path = join(createTempDir(), 'arena.json');
  const runAddon = (command) => runCli(['addon', command, PLAIN_GAME, '--game-config', path]);
  expect((await runAddon('init')).code).toBe(0);
  const draft = readFileSync(path, 'utf8');
  expect(draft).toContain('// A variable with a name like a score.');
  expect(await loadGameConfig(path)).toMatchObject({
    agent: { select: expect.stringContaining('Player') },
    inputs: expect.arrayContaining([...DIRECTIONS, 'jump']),
    objects: [{ type: 'coin' }, { type: 'door', select: 'name:Door' }],
    score: 'Progress.coins',
  });
  expect(await runAddon('init')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('was not changed'),
  });
  expect(readFileSync(path, 'utf8')).toBe(draft);

  const { code, stdout } = await runAddon('check');
  for (const line of [
    'Coin [size 12 x 12] at (x=210, z=110)',
    'ok    input move_up: moves the body by up to (x=0, z=-60)',
    'note  input jump: changes nothing',
    'ok    objects: saw door, coin',
    'ok    seed:',
    'ok    reset:',
  ])
    expect(stdout).toContain(line);
  expect(code).toBe(0);
  const options = ['--project', PLAIN_GAME, '--game-config', path, '--memory', createTempDir()];
  expect(await runEpisodes(options)).toMatchObject([{ agent_id: 'plain-game', lost_decisions: 0 }]);
});

test('the check fails for a game that is won at once', async () => {
  const path = writeGameConfig({ inputs: [], win: 'true' });
  const { code, stdout } = await runCli(['addon', 'check', PLAIN_GAME, '--game-config', path]);
  expect(stdout).toContain('FAIL  end: "win" is true in the first tick');
  expect(code).toBe(1);
});
