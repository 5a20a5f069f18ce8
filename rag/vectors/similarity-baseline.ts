// Models differ in how similar they find unrelated texts. So a similarity is judged against those of
// everyday words that have nothing to do with the question, which needs no figure for each model.
import { mean, rankBy } from '../../common/lists.ts';
import { dot } from './contracts.ts';
import type { Embeddings } from './embeddings.ts';

export const BASELINE_WORDS =
  `window pencil river market engine letter garden doctor bottle winter music bridge pocket
  ladder camera island coffee mirror ticket blanket village planet finger holiday number rabbit silver
  kitchen thunder basket`.split(/\s+/);

/** In standard deviations above the baseline. */
const SYNONYM_DEVIATIONS = 3.3;
/** Below this, a word may as well be another thing of the same sort, as "cat" is beside "dog". */
const CERTAIN_DEVIATIONS = 7;
/** A word that is about as like two known words means neither, unless it is very like the first. */
const CLEAR_LEAD = { over: 1.2, unlessAbove: 6 };
const RELEVANCE_DEVIATIONS = 6;

async function createThresholdFunction(
  embeddings: Embeddings,
): Promise<(vector: Float32Array, deviations: number) => number> {
  const words = (await embeddings.embed(BASELINE_WORDS, 'document')).filter((vector) => vector !== undefined);
  return (vector, deviations) => {
    const similarities = words.map((word) => dot(vector, word));
    const baseline = mean(similarities);
    return baseline + deviations * Math.sqrt(mean(similarities.map((value) => (value - baseline) ** 2)));
  };
}

/** The similarity from which a passage answers a question with which it shares no word. */
export async function computeRelevanceFloor(embeddings: Embeddings, question: Float32Array): Promise<number> {
  return (await createThresholdFunction(embeddings))(question, RELEVANCE_DEVIATIONS);
}

/** For each unknown word, the known word that means the same, if there is one. */
export async function findSynonyms(
  embeddings: Embeddings,
  unknown: readonly string[],
  known: readonly string[],
): Promise<{ asked: string; taken: string; isCertain: boolean }[]> {
  const [getThreshold, asked, offered] = await Promise.all([
    createThresholdFunction(embeddings),
    embeddings.embed(unknown, 'query'),
    embeddings.embed(known, 'document'),
  ]);
  const synonyms: Awaited<ReturnType<typeof findSynonyms>> = [];
  asked.forEach((vector, i) => {
    if (!vector) return;
    const pairs = known.map((word, k) => ({ word, similarity: offered[k] ? dot(vector, offered[k]) : -1 }));
    const [best, second] = rankBy(pairs, ({ similarity }) => similarity);
    if (!best || best.similarity < getThreshold(vector, SYNONYM_DEVIATIONS)) return;
    const lead = getThreshold(vector, CLEAR_LEAD.over) - getThreshold(vector, 0);
    const isClear = best.similarity - (second?.similarity ?? -1) >= lead;
    if (isClear || best.similarity >= getThreshold(vector, CLEAR_LEAD.unlessAbove))
      synonyms.push({
        asked: unknown[i]!,
        taken: best.word,
        isCertain: best.similarity >= getThreshold(vector, CERTAIN_DEVIATIONS),
      });
  });
  return synonyms;
}
