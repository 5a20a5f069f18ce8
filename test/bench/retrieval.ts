// How often ask_experience is right: npm run -s bench -- retrieval [QUESTIONS.jsonl]
// With no file, it asks retrieval/held-out-questions.jsonl. Each line has `game`, `kind`, `question` and `expected`.
// EMBEDDER names a BERT model on Hugging Face. ANSWERS names a file for every answer and its grade.
import { readFileSync, writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OllamaEmbedder } from '../../rag/vectors/ollama-embedder.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { startOllama } from '../support/ollama.ts';
import { readGame, storeGame } from './retrieval/episodes.ts';
import { countGrades, gradeAnswer, parseAnswer } from './retrieval/grade.ts';
import { listPassages } from './retrieval/passage-score.ts';
import { createPeers } from './retrieval/peers.ts';

const PEER_RESULT_COUNT = 5;
const THRESHOLDS = Array.from({ length: 100 }, (_, step) => step / 100);

function readQuestions(path) {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    const entry = JSON.parse(line);
    const hasChecks =
      entry.expected?.length > 0 && entry.expected.every?.((check) => typeof check === 'string');
    if (entry.game && entry.question && (entry.expected === null || hasChecks)) return entry;
    throw new Error(
      `${path}, line ${index + 1}: expected "game", "question", and "expected" as null or strings.`,
    );
  });
}

/** Calls `openGame(name)` once for each game, and the function that it returns for each question. */
async function askByGame(questions, openGame) {
  const results = [];
  for (const [game, entries] of Map.groupBy(questions, (entry) => entry.game)) {
    const ask = await openGame(game);
    for (const entry of entries) results.push({ ...entry, ...(await ask(entry)) });
  }
  return results;
}

function askOurs(questions, directory, experience) {
  return askByGame(questions, async (game) => {
    const memory = await storeGame(join(directory, game), readGame(game), experience);
    const stored = await openMemory({ memory, experience });
    return async ({ question, expected }) => {
      const { answer, match, unavailable } = await stored.query('ask_experience', { question });
      if (unavailable) throw new Error(unavailable.join(' '));
      return { answer, match, grade: gradeAnswer(expected, parseAnswer({ answer, match })) };
    };
  });
}

/**
 * A peer returns passages and no answer, so it is graded leniently: the answer may be in any of its results,
 * having a result counts as a yes, and its score threshold is the one that does best on these very questions.
 */
async function askPeer(questions, storeTexts) {
  const results = await askByGame(questions, async (game) => {
    const texts = listPassages(readGame(game)).map(
      ({ episode, tick, text }) => `Episode ${episode}, tick ${tick}: ${text}`,
    );
    const search = await storeTexts(texts);
    return async ({ question }) => ({
      hits: (await search(question, PEER_RESULT_COUNT)).map(({ index, score }) => ({
        text: texts[index],
        score,
      })),
    });
  });
  const gradeAll = (threshold) =>
    results.map(({ hits, ...entry }) => {
      const leads = hits.filter(({ score }) => score >= threshold).map(({ text }) => text);
      const isDirect = leads.length > 0 || /^no$/i.test(entry.expected?.[0]);
      const parsed = { verdict: leads.length > 0 ? 'yes' : 'no', text: leads.join(' '), leads, isDirect };
      return { ...entry, answer: parsed.text, grade: gradeAnswer(entry.expected, parsed) };
    });
  const countRight = (graded) => graded.filter(({ grade }) => grade === 'right').length;
  return THRESHOLDS.map(gradeAll).reduce((best, graded) =>
    countRight(graded) > countRight(best) ? graded : best,
  );
}

export default async function* (path = join(import.meta.dirname, 'retrieval/held-out-questions.jsonl')) {
  const questions = readQuestions(path);
  await using directory = await mkdtempDisposable(join(tmpdir(), 'arena-bench-'));
  const answers = [];
  const toRow = (memory, results) => {
    answers.push(...results.map((result) => JSON.stringify({ memory, ...result })));
    if (process.env.ANSWERS) writeFileSync(process.env.ANSWERS, `${answers.join('\n')}\n`);
    return { memory, questions: results.length, ...countGrades(results.map(({ grade }) => grade)) };
  };
  yield toRow('no model', await askOurs(questions, join(directory.path, 'parser'), {}));

  const ollama = await startOllama();
  try {
    const model = await ollama.importEmbedder(process.env.EMBEDDER);
    const embedder = new OllamaEmbedder(model, ollama.host);
    yield toRow(
      model,
      await askOurs(questions, join(directory.path, 'embedder'), { embedder, timeoutMs: 300_000 }),
    );
    for (const [name, storeTexts] of Object.entries(await createPeers(embedder, directory.path)))
      yield toRow(name, await askPeer(questions, storeTexts));
  } finally {
    await ollama.stop();
  }
}
