import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { OllamaEmbedder } from '../../rag/vectors/ollama-embedder.ts';
import { buildMemorySetup, openMemory } from '../../runtime/stored-memory.ts';
import { DEVELOPMENT_QUESTIONS } from '../bench/retrieval/development-questions.ts';
import { AGENT, readGame, storeGame } from '../bench/retrieval/episodes.ts';
import { gradeAnswer, parseAnswer } from '../bench/retrieval/grade.ts';
import { QUESTIONS } from '../bench/retrieval/passage-questions.ts';
import { askAll, score } from '../bench/retrieval/passage-score.ts';
import { AgentMemory } from '../../memory/agent-memory.ts';
import { AgentMemoryView } from '../../memory/view.ts';
import { readEpisodeLog } from '../../memory/log/files.ts';
import { getAgentDirectory } from '../../memory/store/directories.ts';
import { getLogPath } from '../../memory/log/files.ts';
import { testEmbedderContract } from '../rag/contracts.ts';
import { createDrafts, createEvent, openExperience, createSighting } from '../rag/fixtures.ts';
import { runCli, runEpisodes } from '../support/cli.ts';
import { startMilvus, readStoredPassages } from '../support/milvus.ts';
import { startOllama } from '../support/ollama.ts';
import { createTempDir } from '../support/temp.ts';

/** So full of hidden hazards that any agent is hurt, which is what the starter asks about. */
const THICKET = {
  name: 'thicket',
  max_ticks: 300,
  map: { size: 50 },
  agent: { view_radius: 8 },
  objective: { wood: 12 },
  resources: [{ type: 'wood', clusters: 4, per_cluster: 3, appear_chance: 1 }],
  hazards: [{ type: 'thorns', visible: 0, hidden: 30, damage: 2 }],
};

let ollama, model;
beforeAll(async () => {
  ollama = await startOllama();
  model = await ollama.importEmbedder();
});
afterAll(() => ollama?.stop());

const createEmbedder = (name = model) => new OllamaEmbedder(name, ollama.host);
const createOptions = (name = model) => ({ embedder: createEmbedder(name), timeoutMs: 120_000 });

async function copyModel(destination) {
  await ollama.client.copy({ source: model, destination });
  onTestFinished(() => ollama.client.delete({ model: destination }));
  return destination;
}

describe('the Ollama embedder', () => {
  testEmbedderContract(() => createEmbedder());
});

test('a missing model is named, with the command that gets it', async () => {
  await expect(createEmbedder('absent').identify()).rejects.toThrow('Run: ollama pull absent');
});

test("nomic-embed-text's prefixes are each added once", async () => {
  const nomic = createEmbedder(await copyModel('nomic-embed-text'));
  for (const role of ['document', 'query']) {
    const [expected] = await createEmbedder().embed([`search_${role}: a cave`], role);
    expect(await nomic.embed(['a cave'], role)).toEqual([expected]);
    expect(await nomic.embed([`search_${role}: a cave`], role)).toEqual([expected]);
  }
});

test('a model that is replaced under its name is noticed during play', async () => {
  const name = await copyModel('replaced');
  const { store, experience, warnings } = await openExperience(createOptions(name));
  await store(createDrafts(1, [createSighting('gem', 1)]));
  await experience.waitUntilIndexed();
  await ollama.client.create({ model: name, from: model, parameters: { num_ctx: 128 } });
  await experience.waitUntilIndexed();
  expect(warnings).toEqual([expect.stringContaining('all passages are embedded again')]);
});

test('vectors find what keywords cannot, and come back after a restart of Ollama', async () => {
  const { store, ask, experience } = await openExperience(createOptions());
  await store(createDrafts(1, [createSighting('rope', 1)]));
  await experience.waitUntilIndexed();
  await ollama.stop();
  onTestFinished(() => ollama.start());
  await store(createDrafts(2, [createEvent('The wizard handed over a golden amulet.')]));
  expect(await ask('What did the sorcerer give me?')).toMatchObject({
    evidence: [],
    unavailable: [expect.stringContaining('Ollama is unavailable')],
  });

  await ollama.start();
  await vi.waitFor(async () => expect((await experience.getStatus()).queued).toBe(0), {
    timeout: 120_000,
    interval: 300,
  });
  expect((await ask('What did the sorcerer give me?')).evidence).toMatchObject([{ episode: 2 }]);
});

test('with vectors, passage search finds or refuses nine questions in ten', async () => {
  const experience = createOptions();
  const memory = await storeGame(createTempDir(), readGame('highlands'), experience);
  await using stored = await AgentMemory.openToRead(buildMemorySetup(AGENT, { memory, experience }));
  const tool = new AgentMemoryView(stored, { mode: 'retrieval' }).createTools().at(-1);
  const { top3, refused } = score(await askAll(QUESTIONS, (question) => tool.run({ question, count: 5 })));
  expect(top3).toBeGreaterThanOrEqual(0.9);
  expect(refused).toBeGreaterThanOrEqual(0.9);
});

test('the embedder reads synonyms and paraphrases, and answers nothing that has no answer', async () => {
  const experience = createOptions();
  const questions = [
    { game: 'crafting', question: 'Which timber is nearest to the anvil?', expected: ['(-21.5, -3.3)'] },
    { game: 'crafting', question: 'Can I smelt an ingot without coal?', expected: ['no'] },
    { game: 'foraging', question: 'How much wood have I accumulated?', expected: ['38'] },
    { game: 'crafting', question: 'How much ore have I mined over all my runs?', expected: ['20'] },
    { game: 'crafting', question: 'How much ore have I eaten?', expected: null },
    { game: 'foraging', question: 'How many episodes did I triumph in?', expected: ['7'] },
    { game: 'foraging', question: "I'm in the cave. Where are the nearest berries?", expected: null },
    ...DEVELOPMENT_QUESTIONS.filter(({ expected }) => expected === null),
  ];
  for (const [game, entries] of Map.groupBy(questions, (entry) => entry.game)) {
    const stored = await openMemory({
      memory: await storeGame(createTempDir(), readGame(game), experience),
      experience,
    });
    for (const { question, expected } of entries) {
      const result = await stored.query('ask_experience', { question });
      expect.soft(gradeAnswer(expected, parseAnswer(result)), `${question} ${result.answer}`).toBe('right');
    }
  }
});

test('the LangGraph starter plays in Godot while it asks Milvus, with vectors from Ollama', async () => {
  const milvus = await startMilvus();
  onTestFinished(() => milvus.remove());
  const memory = createTempDir();
  const env = {
    OLLAMA_HOST: ollama.host,
    ARENA_EMBEDDER: `ollama:${model}`,
    ARENA_MILVUS_ADDRESS: milvus.address,
    ARENA_POOL: 'guild',
    ARENA_ASK_TIMEOUT: '100',
  };
  const runArena = async (...args) => {
    const { code, stdout, stderr } = await runCli([...args, '--memory', memory], { env });
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const scenario = join(createTempDir(), 'thicket.json');
  writeFileSync(scenario, JSON.stringify(THICKET));
  const playEpisode = (directory) =>
    runEpisodes(['--agent', 'langgraph', '--scenario', scenario, '--memory', directory], { env });
  expect((await playEpisode(memory))[0].damage).toBeGreaterThan(0);
  expect(await runArena('memory', 'reindex')).toMatch(/vectors of all-minilm.*\(Milvus\)/);

  // A newcomer to the pool can have the first agent's evidence only through Milvus.
  const newcomer = createTempDir();
  await playEpisode(newcomer);
  const answers = (await readEpisodeLog(getLogPath(getAgentDirectory(newcomer, 'forager'), 1))).flatMap(
    ({ queries = [] }) => queries.filter(({ tool }) => tool === 'ask_experience'),
  );
  expect(
    answers.flatMap(({ result }) => result.evidence).filter(({ agent }) => agent === 'forager'),
  ).not.toEqual([]);

  const { evidence, unavailable } = JSON.parse(await runArena('ask', '--json', 'Where can I find timber?'));
  expect([evidence[0].subject, unavailable]).toEqual(['wood', undefined]);
  const before = await readStoredPassages(milvus);
  await runArena('memory', 'forget', '--all', '--yes');
  expect((await readStoredPassages(milvus)).length).toBeLessThan(before.length);
});
