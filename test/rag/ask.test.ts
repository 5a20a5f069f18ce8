// ask_experience as agents and people meet it, on the recorded games.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { executePlan, planPrune } from '../../memory/maintenance/plan.ts';
import { writeNote } from '../../memory/notes/store.ts';
import { runQuery } from '../../memory/query/engine.ts';
import { createRowSource } from '../../memory/query/row-source.ts';
import { Projection } from '../../memory/store/projection.ts';
import { AgentMemoryView } from '../../memory/view.ts';
import { buildMemorySetup, openMemory } from '../../runtime/stored-memory.ts';
import { DEVELOPMENT_QUESTIONS } from '../bench/retrieval/development-questions.ts';
import { AGENT, readGame, storeGame } from '../bench/retrieval/episodes.ts';
import { gradeAnswer, parseAnswer } from '../bench/retrieval/grade.ts';
import { QUESTIONS } from '../bench/retrieval/passage-questions.ts';
import { askAll, isLogged, listPassages, score } from '../bench/retrieval/passage-score.ts';
import { runCli } from '../support/cli.ts';
import { findFreePort } from '../support/service.ts';
import { openReader } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

const root = mkdtempSync(join(tmpdir(), 'arena-games-'));
const storedGames = new Map();
afterAll(() => rmSync(root, { recursive: true }));

/** A memory that the tests share, and so must not change. */
const getSharedMemory = (game) =>
  storedGames.getOrInsertComputed(game, () => storeGame(join(root, game), readGame(game)));

function createAsker(stored, viewOptions) {
  const tool = new AgentMemoryView(stored, viewOptions)
    .createTools()
    .find(({ name }) => name === 'ask_experience');
  return (question, filter) => tool.run({ question, count: 5, ...filter });
}

async function openAsker(memory, experience) {
  const stored = await openMemory({ memory, experience });
  return (question, filter) => stored.query('ask_experience', { question, ...filter });
}

describe.each([...Map.groupBy(DEVELOPMENT_QUESTIONS, ({ game }) => game)])('in %s', (game, questions) => {
  test('each development question is answered rightly', async () => {
    const ask = await openAsker(await getSharedMemory(game));
    for (const { question, expected } of questions) {
      const result = await ask(question);
      expect.soft(gradeAnswer(expected, parseAnswer(result)), `${question} ${result.answer}`).toBe('right');
    }
  });

  test('an unknown word anywhere in a question lowers its match', async () => {
    const ask = await openAsker(await getSharedMemory(game));
    for (const [index, { question }] of questions.entries()) {
      const words = question.split(' ');
      const changed = words.toSpliced(index % (words.length + 1), 0, 'zorply').join(' ');
      expect.soft((await ask(changed)).match, changed).not.toBe('direct');
    }
  });
});

test('the retrieval baseline finds most evidence, cites only the logs, and computes nothing', async () => {
  const ask = createAsker(await openReader(await getSharedMemory('highlands'), AGENT), { mode: 'retrieval' });
  const results = await askAll(QUESTIONS, ask);
  expect(score(results).top3).toBeGreaterThanOrEqual(0.8);
  expect(score(results).refused).toBe(1);
  const passages = listPassages(readGame('highlands'));
  expect(results.flatMap(({ evidence }) => evidence).filter((item) => !isLogged(passages, item))).toEqual([]);
  expect(new Set(results.map(({ read_as }) => read_as))).toEqual(new Set(['passage search']));
  expect((await ask('Where is iron?')).answer).toMatch(/^(Collected|Saw) \d iron(?!.*likely)/);
  expect((await ask('How much iron did I collect in total?')).match).toBe('related');
});

test.each(['summaries', 'none'])('the %s mode gets nothing of the past', async (mode) => {
  const ask = createAsker(await openReader(await getSharedMemory('highlands'), AGENT), { mode });
  for (const question of ['Where is iron?', 'What killed me in episode 6?', 'How many episodes did I win?'])
    expect(await ask(question), question).toMatchObject({ match: 'none', evidence: [] });
});

test('evidence has the fields that an agent plans with, and is in the logs', async () => {
  const ask = await openAsker(await getSharedMemory('highlands'));
  const questions = ['What hurt or killed me?', 'What hazards did I see?', 'Where did I find iron?'];
  const [harms, hazards, finds] = await Promise.all(questions.map(async (it) => (await ask(it)).evidence));
  expect(harms[0]).toMatchObject({
    kind: 'died',
    subject: 'fire',
    episode: 16,
    position: { x: 12.15 },
    times: 4,
  });
  expect(hazards).toEqual(
    Array(5).fill(expect.objectContaining({ is_hazard: true, position: expect.anything() })),
  );
  expect(finds).toMatchObject([
    { kind: 'found', subject: 'iron', count: 4, position: { x: expect.closeTo(-9, 0) } },
  ]);
  const passages = listPassages(readGame('highlands'));
  expect([...harms, ...hazards, ...finds].filter((item) => !isLogged(passages, item))).toEqual([]);
});

test('the answer shows how the question was read, and filters narrow it', async () => {
  const ask = await openAsker(await getSharedMemory('foraging+crafting'));
  expect((await ask('Which run was the fastest?')).read_as).toBe(
    'episodes where outcome = success, lowest ticks',
  );
  expect((await ask('How much wood did I collect?', { scenario: 'foraging' })).answer).toContain('38 wood');
  expect((await ask('How much wood did I collect?', { outcome: 'partial' })).answer).toContain('5 wood');
  expect((await ask('Where is wood?', { map: 'another' })).match).toBe('none');
});

test('during play, the episode so far counts, and later ones and other scenarios do not', async () => {
  const stored = await openReader(await getSharedMemory('foraging+crafting'), AGENT, 9);
  const records = readGame('foraging+crafting')[9];
  const digest = EpisodeDigest.fromRecords(
    records.slice(
      0,
      records.findIndex(({ tick }) => tick > 300),
    ),
  );
  const ask = createAsker(stored, { digest });
  expect((await ask('How much ore have I collected?')).answer).toMatch(/^I collected 8 ore/);
  expect((await ask('What did I collect in this episode?')).evidence[0].source).toBe('current');
  expect((await ask('How many episodes have I played?')).answer).toMatch(/^I have played 1 episode\./);
  expect((await ask('Where do berries grow?')).match).toBe('none');
});

test('an expired episode counts where its summary suffices, and lowers the match elsewhere', async () => {
  const [[start, ...records], ...rest] = readGame('foraging').slice(0, 3);
  const recent = rest.map(([first, ...others]) => [
    { ...first, started_at: new Date().toISOString() },
    ...others,
  ]);
  const memory = await storeGame(createTempDir(), [
    [{ ...start, started_at: '2000-01-01' }, ...records],
    ...recent,
  ]);
  {
    await using writer = await AgentMemory.openToWrite(buildMemorySetup(AGENT, { memory }));
    await executePlan(writer, await planPrune(writer, { keep: 0, ttlDays: 30 }));
  }
  const ask = await openAsker(memory);
  expect((await ask('How many berries did I collect?')).answer).toMatch(/^I collected 34 berry/);
  expect((await ask('In which episodes did fire hurt me?')).answer).toMatch(/^2 of 3 .* episodes 1 and 2/);
  expect((await ask('How much damage did fire do in episode 2?')).answer).toMatch(/^I took 48 damage/);
  for (const question of ['How much damage has fire done?', 'Did I collect wood in the west in episode 1?'])
    expect((await ask(question)).answer, question).toMatch(/^This does not .* only a summary was kept/);
});

test('a projection adds its own source and kind of question', async () => {
  class EchoStore extends Projection {
    name = 'echoes';
    tables = {};
    questionKinds = [
      {
        name: 'echoes',
        phrases: { echo: 'echo reverberation' },
        plan: (question) =>
          question.take('count echo') && {
            run: async (context) => ({
              text: `${(await context.query({ from: 'echoes' })).count}.`,
              evidence: [],
            }),
          },
      },
    ];
    applyEpisode() {}
    createQuerySources() {
      return [createRowSource('echoes', ['volume'], () => [{ volume: 1 }, { volume: 2 }])];
    }
  }
  const setup = buildMemorySetup(AGENT, { memory: await getSharedMemory('stargazer') });
  const ask = createAsker(
    await AgentMemory.openToRead({ ...setup, projections: [...setup.projections, EchoStore] }),
  );
  expect(await ask('How many reverberations are there?')).toMatchObject({ answer: '2.', match: 'direct' });
  expect((await ask('How many echoes are loud?')).match).toBe('related');
});

test("a projection's facts answer how to win, what is unreachable, and what a contact or an input does", async () => {
  const factsByTopic = {
    winning_sequence: [{ text: 'Press Attack 3 times.', episode: 1, tick: 4 }],
    unreachable: [
      { text: 'Coin7 is too high.', subject: 'coin' },
      { text: 'A gem is walled in.', subject: 'gem' },
    ],
    reached: [{ text: 'I have reached every star.', subject: 'star' }],
    contact_effect: [
      { text: 'A mob ends the episode.', subject: 'mob' },
      { text: 'A coin adds 1.', subject: 'coin' },
    ],
    input_effect: [
      { text: 'It lifts me.', subject: 'jump' },
      { text: 'It moves me west.', subject: 'move_left' },
    ],
  };
  // A built-in projection has a winning sequence for this game too.
  const builtInSequence = `Episode 4 won in 229 ticks by: ${[13, 5, '', 10, 7, 4, 8].map((number) => `interact Star${number}`).join(', then ')}.`;
  const questionsByAnswer = {
    [`${builtInSequence} Press Attack 3 times.`]: `How do I win the fight? | how to beat the battle | What sequence of buttons won?
      | Which buttons should I press to win? | What are the winning moves? | How can I defeat the opponent?
      | What do I press to win the game? | How did I win? | Which actions won the fight? | How do I clear this level?`,
    'Coin7 is too high.': `Which coins can I not reach? | What coins are out of reach? | unreachable coins
      | Which coins can't I get to? | Where are the coins that I cannot collect? | Which coins are impossible to get?
      | Which coins have I never been able to reach? | Which coins aren't reachable?`,
    'Yes. Coin7 is too high.': "Are there any coins I can't reach? | Is any coin inaccessible?",
    'No. Coin7 is too high.': 'Can I reach all the coins? | Is every coin reachable?',
    'Coin7 is too high. A gem is walled in.': "What can't I reach? | What is unreachable?",
    'I have reached every star.': 'Which stars can I not reach?',
    'Yes. I have reached every star.': 'Did I reach every star?',
    'A mob ends the episode.': `What happens if I touch a mob? | What does touching a mob do? | What do mobs do?
      | what happens when i run into mobs | What is the effect of colliding with a mob? | What if a mob hits me?
      | What does a mob do to me?`,
    'A coin adds 1.': 'What happens when I pick up a coin? | What do I get for touching a coin?',
    'It moves me west.': 'What does move_left do? | What happens if I press move left? | How do I move left?',
    'It lifts me. It moves me west.': 'What do the buttons do? | What are the controls?',
  };
  class FactStore extends Projection {
    name = 'facts';
    tables = {};
    applyEpisode() {}
    describeFacts = (topic) => factsByTopic[topic];
  }
  const setup = buildMemorySetup(AGENT, { memory: await getSharedMemory('stargazer') });
  const ask = createAsker(
    await AgentMemory.openToRead({ ...setup, projections: [...setup.projections, FactStore] }),
  );
  for (const [answer, questions] of Object.entries(questionsByAnswer))
    for (const question of questions.split('|'))
      expect.soft(await ask(question), question).toMatchObject({ answer, match: 'direct' });
  expect((await ask('Which mobs can I not reach?')).match).toBe('none');
  expect((await ask('How many coins did I collect?')).match).not.toBe('direct');
  expect((await ask('Is it safe to touch a mob?')).answer).toContain('Related: A mob ends the episode.');
});

test('notes are queried and searched, in the words that they were written in', async () => {
  const memory = await storeGame(createTempDir(), readGame('stargazer'));
  const stored = await AgentMemory.openToWrite(buildMemorySetup(AGENT, { memory }));
  onTestFinished(() => stored.close());
  const view = new AgentMemoryView(stored);
  for (const text of ['The vault code is 4711.', 'The lantern is behind the waterfall.', 'Star9 is a decoy.'])
    await writeNote(view, { text }, 'agent');
  const ask = createAsker(stored);
  const textByQuestion = {
    'What is the vault code?': '4711',
    'Where is the lantern?': 'waterfall',
    'What did I write down about the vault?': '4711',
    'What do my notes say about Star9?': 'decoy',
    'How many notes do I have?': 'I have 3 notes',
  };
  for (const [question, text] of Object.entries(textByQuestion)) {
    const expected = { match: 'direct', answer: expect.stringContaining(text) };
    expect.soft(await ask(question), question).toMatchObject(expected);
  }
  expect((await ask('What is the safe code?')).match).not.toBe('direct');
  const where = [{ field: 'text', op: 'has', value: 'lantern' }];
  expect((await runQuery(view, { from: 'notes', where })).rows).toMatchObject([{ id: 2, author: 'agent' }]);
});

test('a chat model writes the query where the parser cannot, and is not trusted with constraints', async () => {
  const where = 'kind=collected, subject=Berries';
  const replies = [
    `Sure! ${JSON.stringify({ query: { from: 'events', where } })}`,
    JSON.stringify({ query: { from: 'events', where } }),
    JSON.stringify({ query: { from: 'events', where }, ignored: ['ripe'] }),
    JSON.stringify({ query: { from: 'events', measure: 'weight' } }),
    'You have 5000.',
  ];
  const questionModel = async () => replies.shift() ?? Promise.reject(new Error('overloaded'));
  const ask = await openAsker(await getSharedMemory('foraging'), { questionModel });
  expect((await ask('How much wood did I collect?')).match).toBe('direct');
  expect(await ask('How many berries did I hoard?')).toMatchObject({
    match: 'direct',
    answer: expect.stringContaining('94 in all'),
  });
  for (const question of ['Berries hoarded in episode 3?', 'Ripe berries?', 'Berry weight?', 'Berry hoard?'])
    expect((await ask(question)).match, question).toBe('related');
  expect((await ask('Berry hoard?')).unavailable).toEqual([expect.stringContaining('overloaded')]);
});

test('a model may reword the answer, but not add figures', async () => {
  const replies = ['I picked 94 berries.', 'I picked 77 berries.'];
  const ask = await openAsker(await getSharedMemory('foraging'), { reword: async () => replies.shift() });
  expect((await ask('How many berries did I pick?')).answer).toBe('I picked 94 berries.');
  expect(await ask('How many berries did I pick?')).toMatchObject({
    answer: expect.stringMatching(/^I collected 94/),
    unavailable: [expect.stringContaining('77')],
  });
});

test('answers are the same after a reindex, and from the logs alone', async () => {
  const memory = await storeGame(createTempDir(), readGame('highlands').slice(0, 7));
  const askBoth = async () =>
    Promise.all(['What killed me?', 'What should I do when health is low?'].map(await openAsker(memory)));
  const before = await askBoth();
  expect(before[0].evidence[0]).toMatchObject({ episode: 6, kind: 'died' });
  expect(before[1].answer).toMatch(/^What saved me: .*survived.* What killed me: Killed by fire/);
  expect((await runCli(['memory', 'reindex', '--memory', memory])).stdout).toContain('Indexed 7 episodes');
  expect(await askBoth()).toEqual(before);
  rmSync(join(memory, AGENT, 'memory.sqlite'));
  expect(await askBoth()).toEqual(before);
});

test('the command reads .env as editors save it, and says which service is down', async () => {
  const memory = await getSharedMemory('crafting');
  const text = `\uFEFFARENA_EMBEDDER=ollama\r\n# note\r\nOLLAMA_HOST="127.0.0.1:${await findFreePort()}"\r\n`;
  const ask = (cwd) =>
    runCli(['ask', '--memory', memory, '--tag', 'collected', 'Where is wood?'], {
      cwd,
      env: { ARENA_EMBEDDER: undefined, OLLAMA_HOST: undefined },
    });
  for (const encoding of ['utf8', 'utf16le']) {
    const cwd = createTempDir();
    writeFileSync(join(cwd, '.env'), text, encoding);
    expect((await ask(cwd)).stdout).toMatch(/^Collected \d wood.*\[Ollama is unavailable.*ollama serve/);
  }
  const cwd = createTempDir();
  mkdirSync(join(cwd, '.env'));
  expect((await ask(cwd)).stdout).toMatch(/^Collected \d wood[^[]*Read as: passage search\n\nEvidence/);
});
