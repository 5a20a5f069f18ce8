import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { loadGameConfig } from '../../launcher/game-config/load.ts';
import { gameConfigSchema } from '../../launcher/game-config/schema.ts';
import { playProject } from '../../runtime/play-project.ts';
import { PLAIN_GAME, playSteps, writeGameConfig } from '../support/plain-game.ts';

const agent = { select: 'name:Player' };

test.each([
  [{ max_second: 5 }, 'max_second: there is no such field. Did you mean "max_seconds"?'],
  [{ terrain: { ray: 5 } }, 'terrain.ray: there is no such field. Did you mean "rays"'],
  [{ agent: { select: 'Player' } }, 'agent.select: a selector starts with name:'],
  [
    { agent: { select: 'name:Playr' } },
    'agent.select: "name:Playr" matches nothing in the project. Did you mean "name:Player"',
  ],
  [
    { score: "count('group:coin')" },
    'score: "group:coin" matches nothing in the project. Did you mean "group:coins"',
  ],
  [{ goal: undefined }, 'goal: it is missing'],
  // The engine finds these.
  [{ inputs: ['jmp'] }, /inputs: "jmp" is not an InputMap action.*mean jump/],
  [{ score: 'Progress.coin' }, /score: Progress has no "coin".*mean coins/],
  [{ win: 'seconds >' }, 'win: it cannot be parsed'],
  [{ agent: { select: 'class:CharacterBody' } }, /agent.select: there is no class.*mean CharacterBody2D/],
])('%j names the file, the field and the near matches', async (config, expected) => {
  const error = await playSteps('room', { agent, ...config }, []).catch((thrown) => thrown);
  expect(error.message).toContain('arena.json: ');
  expect(error.message).toMatch(expected);
});

test('a selector that matched nothing in a whole episode is a warning', async () => {
  const objects = [{ type: 'wall', select: 'name:Plank' }];
  const { warnings } = await playSteps('room', { agent, objects, max_seconds: 0.1 }, []);
  expect(warnings).toEqual([expect.stringContaining('objects.0.select: "name:Plank" matched no node.')]);
});

test('a game with neither a bridge nor a file is told how to make one', async () => {
  await expect(playProject({ project: PLAIN_GAME, memory: false })).rejects.toThrow('`arena addon init ');
});

test('comments, trailing commas, padded names, a byte order mark and CRLF change nothing', async () => {
  const typed = '\uFEFF// Mine\r\n{ "goal": "Play.", /* later */ "inputs": [" jump ",],\r\n}\r\n';
  const [config, expected] = await Promise.all(
    [typed, { inputs: ['jump'] }].map(writeGameConfig).map(loadGameConfig),
  );
  expect(config).toEqual(expected);
});

test('the examples are valid', async () => {
  const directory = join(PACKAGE_ROOT, 'examples', 'games');
  const names = readdirSync(directory).filter((name) => name.endsWith('.json'));
  expect(await Promise.all(names.map((name) => loadGameConfig(join(directory, name))))).toHaveLength(4);
});

// To update it: npx vitest run test/game-config/errors.test.ts -u
test('the published schema is current', async () => {
  const schema = {
    ...z.toJSONSchema(gameConfigSchema, { io: 'input', target: 'draft-7' }),
    allowComments: true,
    allowTrailingCommas: true,
  };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../arena.schema.json');
});
