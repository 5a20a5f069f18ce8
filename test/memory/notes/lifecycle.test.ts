import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEpisodeLog, getLogPath } from '../../../memory/log/files.ts';
import { openMemory } from '../../../runtime/stored-memory.ts';
import { playEpisodes } from '../../../testing/index.ts';
import { runCli } from '../../support/cli.ts';
import { readAllFiles } from '../../support/stored.ts';
import { createTempDir } from '../../support/temp.ts';

async function query(memory, tool, input = {}) {
  const stored = await openMemory({ memory });
  const result = await stored.query(tool, input);
  await stored.close();
  return result;
}

const listTexts = async (memory) => (await query(memory, 'get_notes')).notes.map(({ text }) => text);

/** Writes one note in each episode, and reads the context. */
async function writingAgent(turn) {
  if (turn.trigger === 'start' && turn.context)
    await turn.query('write_note', { text: `The quokka is at gate ${turn.episode}.` });
  return { tool: 'idle' };
}

test('notes of the agent, a hook and a person reach the briefing, outlive maintenance, and go with forget', async () => {
  const memory = createTempDir();
  const runMemoryCommand = async (directory, ...args) => {
    const { code, stderr, stdout } = await runCli(['memory', ...args, '--memory', directory]);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  await runMemoryCommand(memory, 'note', 'Beware\nof wombats.');
  const run = ({ summary }, { query }) =>
    query('write_note', { text: `Played ${summary.episode}.`, key: 'count' });
  const options = { memory, episodes: 3, maxTicks: 5, hooks: [{ name: 'count', run }] };
  const episodes = await playEpisodes(writingAgent, options);

  expect(episodes.map(({ decisions, lost_decisions: lost }) => [decisions, lost])).toEqual(
    Array(3).fill([1, 0]),
  );
  expect(episodes[2].turns[0].context).toContain(
    [
      'Notes (claims, not observed facts):',
      '- Note 1 (from a person, mean score 0 in 2 episodes since): Beware of wombats.',
      '- Note 3 (from a hook, episode 2): Played 2.',
      '- Note 4 (mine, episode 2): The quokka is at gate 2.',
      '- Note 2 (mine, episode 1, mean score 0 in 1 episode since, 0 before): The quokka is at gate 1.',
    ].join('\n'),
  );
  const { notes } = await query(memory, 'get_notes');
  expect(notes.at(-2)).toMatchObject({
    id: 2,
    episode: 1,
    author: 'agent',
    in_play: { episodes: 2, wins: 0 },
  });

  const [archive, copy] = [join(createTempDir(), 'memory.gz'), createTempDir()];
  await runMemoryCommand(memory, 'export', archive);
  await runMemoryCommand(copy, 'import', archive);
  await runMemoryCommand(copy, 'prune', '--ttl', 0, '--yes');
  expect((await query(copy, 'get_notes')).notes).toEqual(notes);

  expect(await runMemoryCommand(memory, 'forget', 1, '--yes')).toContain('note 2: The quokka is at gate 1.');
  expect(await listTexts(memory)).toEqual([
    'Played 3.',
    'The quokka is at gate 3.',
    'The quokka is at gate 2.',
    'Beware\nof wombats.',
  ]);
  expect(JSON.stringify(await readEpisodeLog(getLogPath(join(memory, 'forager'), 3)))).not.toContain(
    'gate 1',
  );
  await runMemoryCommand(memory, 'forget', '--all', '--yes');
  expect(await listTexts(memory)).toEqual([]);
  expect(JSON.stringify(readAllFiles(memory))).not.toContain('notes.jsonl');
});

test.each([
  ['without memory', { memory: false }],
  ['under a baseline', { recall: 'summaries' }],
])('%s, a note lasts for its episode', async (_, options) => {
  const counts = [];
  const agent = async (turn) => {
    await writingAgent(turn);
    counts.push((await turn.query('get_notes')).notes.length);
    return { tool: 'idle' };
  };
  await playEpisodes(agent, { episodes: 2, maxTicks: 15, ...options });
  expect(counts).toEqual([1, 1, 1, 1]);
});
