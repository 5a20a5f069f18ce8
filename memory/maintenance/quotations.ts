// Later episodes log the contexts and query results that they were given, which may quote a forgotten one.
import { toSingleLine } from '../../agent/result-text.ts';
import { splitWords } from '../../common/words.ts';
import type { DecisionRecord, EpisodeRecord } from '../../protocol/records.ts';

/** The fields by which a query result cites an episode. */
const CITATION_FIELDS = new Set(['episode', 'episodes', 'last_seen']);
const MATCHED_TEXT_CHARS = 200;

function* listLeaves(value: unknown, field = ''): Generator<[field: string, leaf: unknown]> {
  if (typeof value !== 'object' || value === null) return yield [field, value];
  for (const [key, item] of Object.entries(value)) {
    if (!Array.isArray(value)) yield ['', key];
    yield* listLeaves(item, Array.isArray(value) ? field : key);
  }
}

function extractWords(value: unknown): Set<string> {
  const texts = new Set(
    listLeaves(value)
      .map(([, leaf]) => leaf)
      .filter((leaf) => typeof leaf === 'string'),
  );
  return new Set(texts.values().flatMap(splitWords));
}

/** Finds the decisions that cite the forgotten episodes, or use a word that only their games did. */
export class QuotationFilter {
  #words = new Set<string>();
  readonly #texts: string[] = [];

  constructor(private readonly forgotten: ReadonlySet<number>) {}

  /** Must be given the forgotten logs before the others. */
  addLog(episode: number, records: readonly EpisodeRecord[]): void {
    const observed = records.filter(({ type }) => !['tick', 'decision', 'step', 'plan'].includes(type));
    const words = extractWords(observed.map((it) => (it.type === 'start' ? { ...it, started_at: '' } : it)));
    // A short number may as well be a count or a coordinate.
    if (this.forgotten.has(episode))
      for (const word of words) if (!/^\d{1,3}$/.test(word)) this.#words.add(word);
    if (!this.forgotten.has(episode)) this.#words = this.#words.difference(words);
  }

  /** Also treats a copy of `text`, such as a forgotten note, as a quotation. */
  addText(text: string): void {
    // A context may truncate the text.
    if (text) this.#texts.push(toSingleLine(text).slice(0, MATCHED_TEXT_CHARS));
  }

  /** Returns the same record objects where nothing is quoted. */
  redact(records: readonly EpisodeRecord[]): EpisodeRecord[] {
    return records.map((record) => {
      if (record.type === 'decision') return this.#redactDecision(record);
      if (record.type !== 'step' && record.type !== 'plan') return record;
      const reason = record.type === 'plan' ? record.reason : undefined;
      if (!this.isQuoted([record.action.reason, reason])) return record;
      return { ...record, action: { ...record.action, reason: '' }, ...(reason && { reason: '' }) };
    });
  }

  isQuoted(value: unknown): boolean {
    const containsText = ([, leaf]: [string, unknown]) =>
      typeof leaf === 'string' && this.#texts.some((text) => toSingleLine(leaf).includes(text));
    return (
      (this.#words.size > 0 && !extractWords(value).isDisjointFrom(this.#words)) ||
      (this.#texts.length > 0 && listLeaves(value).some(containsText))
    );
  }

  #redactDecision(record: DecisionRecord): DecisionRecord {
    const { context, action } = record;
    const isCited = (value: unknown) =>
      listLeaves(value).some(
        ([field, leaf]) => CITATION_FIELDS.has(field) && this.forgotten.has(leaf as number),
      );
    const isQuoted = (value: unknown) => this.isQuoted(value);
    const queries = record.queries.filter((query) => !isCited(query.result) && !isQuoted(query));
    const quotesContext =
      context !== undefined && (isQuoted(context) || record.drew_on?.some((it) => this.forgotten.has(it)));
    const quotesReason = isQuoted(action?.reason);
    if (queries.length === record.queries.length && !quotesContext && !quotesReason) return record;
    return {
      ...record,
      queries,
      ...(quotesContext && { context: undefined }),
      ...(quotesReason && { action: { ...action!, reason: '' } }),
    };
  }
}
