import { EpisodeDigest } from '../../../memory/digest/digest.ts';
import { buildDrafts } from '../../../rag/ingest.ts';
import { describePassage } from '../../../rag/passages.ts';

/** Every passage of every episode, unmerged. */
export function listPassages(episodes) {
  return episodes
    .map((records) => buildDrafts(EpisodeDigest.fromRecords(records)))
    .flatMap(({ episode, drafts }) =>
      drafts.map((draft) => ({
        episode,
        tick: draft.tick,
        text: describePassage(draft),
        unlocatedText: describePassage(draft, 'unlocated'),
      })),
    );
}

/** Whether `evidence` quotes one of `passages`. */
export function isLogged(passages, { episode, tick, text }) {
  return passages.some(
    (it) => it.episode === episode && it.tick === tick && [it.text, it.unlocatedText].includes(text),
  );
}

/** `results` pairs each question with its answer. */
export function score(results) {
  const missed = results.filter(({ isRight, evidence, match }) =>
    isRight ? !evidence.slice(0, 3).some(isRight) : match === 'direct',
  );
  const computeRate = (isAnswerable) => {
    const count = (list) => list.filter(({ isRight }) => Boolean(isRight) === isAnswerable).length;
    return 1 - count(missed) / count(results);
  };
  return { top3: computeRate(true), refused: computeRate(false), missed };
}

export async function askAll(questions, ask) {
  const results = [];
  for (const question of questions) results.push({ ...question, ...(await ask(question.text)) });
  return results;
}
