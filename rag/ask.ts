// The order in which a question is tried: the parser, passage search, the embedder, and then a chat model.
import { setImmediate } from 'node:timers/promises';
import { getErrorMessage } from '../common/errors.ts';
import { hasTag } from '../memory/query/question.ts';
import type { MemoryView, StoreContext } from '../memory/store/projection.ts';
import type { Answer } from './answer.ts';
import type { PartitionCache } from './partition.ts';
import { readWithEmbedder } from './questions/embedder-reader.ts';
import { FREE_TEXT_KINDS } from './passages.ts';
import { readWithModel } from './questions/model-reader.ts';
import { isComplete, QuestionParser, type Reading } from './questions/parser.ts';
import { runReading } from './questions/runner.ts';
import { rewordAnswer } from './reword.ts';
import { findSoleSubject } from './search/match.ts';
import { buildPassageSearch, type QuestionFilter } from './search/scope.ts';
import { NOTHING_FOUND, searchPassages, type PassageSearch, type SearchAnswer } from './search/search.ts';
import type { Settings } from './settings.ts';
import type { Indexer } from './vectors/indexer.ts';
import { VectorSearch } from './vectors/vector-search.ts';

const MODEL_TIMEOUT_MS = 30_000;

export interface SearchBackend {
  partitions: PartitionCache;
  indexer: Indexer | undefined;
  settings: Settings;
  timeoutMs: number;
}

export interface AskRequest {
  text: string;
  count: number;
  filter: QuestionFilter;
}

export async function answerQuestion(
  request: AskRequest,
  view: MemoryView,
  { partitions, indexer, settings, timeoutMs }: SearchBackend,
  context: StoreContext,
): Promise<Answer> {
  const { text, count, filter } = request;
  const vectors = indexer && new VectorSearch(indexer, timeoutMs);
  const unavailable = vectors?.unavailable ?? [];
  const callModel = <T>(role: string, call: Promise<T>) =>
    call.catch(
      (error: unknown) =>
        void unavailable.push(`The ${role} model is unavailable: ${getErrorMessage(error)}`),
    );
  let building: ReturnType<typeof buildPassageSearch> | undefined;
  const search = async (overrides?: Partial<PassageSearch>): Promise<SearchAnswer> => {
    const scope = await (building ??= buildPassageSearch(request, view, context));
    if (!scope) return { ...NOTHING_FOUND, evidence: [] };
    return searchPassages({ ...scope, ...overrides }, partitions, vectors);
  };
  const run = async (reading: Reading, poolSearch?: Partial<PassageSearch>) => {
    const includesPool = settings.pool !== undefined && reading.plans.some((plan) => plan.includesPool);
    if (!includesPool) return runReading(reading, request, view);
    const [others, own] = await Promise.all([
      search({ ...poolSearch, includesOwn: false }),
      // The query runs once the embedder's request has been sent.
      setImmediate().then(() => runReading(reading, request, view)),
    ]);
    return addPoolAnswer(own, others, count);
  };

  async function findAnswer(): Promise<Answer> {
    if (view.mode !== 'full' || filter.agent !== undefined || filter.tags?.length) return search();
    const parser = await QuestionParser.open(view, filter);
    const parsed = parser.read(text);
    if (isComplete(parsed)) {
      const answer = await run(parsed, { skipsSynonyms: true, subject: findSoleSubject(parsed.tokens) });
      // Where the records have nothing, a message or a note may.
      const found = answer.match === 'none' && (await search());
      return found && found.match === 'direct' && FREE_TEXT_KINDS.has(found.evidence[0]!.kind)
        ? found
        : answer;
    }
    const found = await search();
    const isAboutMessage =
      FREE_TEXT_KINDS.has(found.evidence[0]?.kind) && !parsed.tokens.some((token) => hasTag(token, 'event'));
    if (found.match === 'direct' && isAboutMessage) return found;
    const reading = (vectors && (await readWithEmbedder(parsed, parser, vectors))) ?? parsed;
    if (isComplete(reading)) return run(reading);
    if (found.match === 'direct') return found;
    const model = settings.questionModel;
    const signal = () => AbortSignal.timeout(MODEL_TIMEOUT_MS);
    const written =
      model &&
      (await callModel(
        'question',
        readWithModel(parsed, view, (prompt) => model(prompt, signal())),
      ));
    if (written && isComplete(written)) return run(written);
    const hasTagged = (tags: string) => reading.tokens.some((token) => hasTag(token, tags));
    // Every other place is no use to someone who looks for something unknown.
    const seeksUnknown = hasTagged('unknown') && hasTagged('where|see') && !hasTagged('type|object|category');
    const isWorse = isAboutMessage || seeksUnknown || reading.ignored.length > found.ignoredCount;
    return reading.plans.length === 0 || isWorse ? found : run(reading);
  }

  const { answer, match, read_as, evidence } = await findAnswer();
  let result: Answer = { answer, match, read_as, evidence };
  if (settings.reword && result.match === 'direct') {
    const reworded = await callModel(
      'rewording',
      rewordAnswer(settings.reword, text, result.answer, MODEL_TIMEOUT_MS),
    );
    result = { ...result, answer: reworded ?? result.answer };
  }
  if (unavailable.length === 0) return result;
  return { ...result, answer: `${result.answer} [${unavailable.join(' ')}]`, unavailable };
}

/** The agent's own evidence leaves up to half of `count` to the others'. */
function addPoolAnswer(own: Answer, others: Answer, count: number): Answer {
  if (others.match === 'none') return own;
  if (own.match === 'none') return others;
  const ownCount = Math.max(count - others.evidence.length, Math.ceil(count / 2));
  const evidence = [...own.evidence.slice(0, ownCount), ...others.evidence].slice(0, count);
  return { ...own, answer: `${own.answer} From the pool: ${others.answer}`, evidence };
}
