import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { writeShortScenario, startMockModel } from '../support/model.ts';
import { readJsonFiles } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

test("a model's lesson and notes survive a rebuild, and a lesson that invents a fact is dropped", async () => {
  const lessons = ['Move sooner.', 'There are 777 gems to the north.'];
  const revisions = [
    ['Wait less.', 'Try east.'],
    [
      { id: 1, text: 'Never wait.' },
      { id: 2, text: '' },
    ],
  ];
  const { requests } = await startMockModel(({ tools }) =>
    tools.length > 0
      ? { tool: 'idle' }
      : JSON.stringify({ lesson: lessons.shift(), facts: [1], notes: revisions.shift() }),
  );
  const memory = createTempDir();
  const play = [
    '--scenario',
    await writeShortScenario(20),
    '--episodes',
    2,
    '--model',
    'ollama:any',
    '--reflect',
  ];
  const { code, stderr } = await runCli(['run', '--headless', ...play, '--memory', memory]);
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/Episode 2 keeps its computed lesson.*"777"/);

  await runCli(['memory', 'rebuild', '--memory', memory]);
  const [first, second] = readJsonFiles(join(memory, 'forager'))[0].episodes.map(
    ({ reflection }) => reflection,
  );
  expect(first).toMatchObject({
    lesson: 'Move sooner.',
    evidence: [expect.stringContaining('after 20 ticks')],
  });
  expect(second.lesson).not.toContain('777');
  expect(requests.at(-1).text).toContain('Note 2 (mine, episode 1): Try east.');
  const { stdout } = await runCli(['memory', 'note', '--memory', memory]);
  expect(stdout).toBe('Note 1 (mine, episode 2): Never wait.\n');
});
