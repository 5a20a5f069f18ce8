// History by column: a total over 10,000 episodes scans a few typed arrays, and decodes no episode.
import { shortHash } from '../../common/short-hash.ts';
import { getAmount, type EpisodeFacts, type HistoryEvent } from './facts.ts';

/** What the entries of one series have in common. */
export interface Signature extends Pick<
  HistoryEvent,
  'subject' | 'region' | 'target' | 'target_type' | 'message' | 'is_hidden'
> {
  /** An event's kind, `measure`, or one of `LABEL_FIELDS`. */
  kind: string;
  /** Its events differ in the optional fields, or these were not kept. */
  is_merged?: true;
}

/** The offsets within an entry. A series has one entry for each episode in which it occurs. */
export const [ORDINAL, COUNT, SUM, MIN, MAX, ENTRY_LENGTH] = [0, 1, 2, 3, 4, 5];
export const MEASURE_FIELDS = ['episode', 'score', 'ticks', 'damage', 'decisions'] as const;
export const LABEL_FIELDS = ['scenario', 'outcome', 'cause'] as const;
/** For each kind and subject, so that a game's free text cannot make a series of every message. */
const MAX_SERIES_PER_SUBJECT = 256;

export class Series {
  /** The entries that are not in a stored block. */
  readonly recent: number[] = [];
  #entries: Float64Array | undefined;
  #stored: Float64Array | undefined;

  constructor(
    readonly signature: Signature,
    private readonly readStored: () => Float64Array = () => new Float64Array(),
  ) {}

  getEntries(): Float64Array {
    if (this.#entries) return this.#entries;
    const stored = (this.#stored ??= this.readStored());
    const entries = (this.#entries = new Float64Array(stored.length + this.recent.length));
    entries.set(stored);
    entries.set(this.recent, stored.length);
    this.#stored = entries.subarray(0, stored.length);
    return entries;
  }

  add(ordinal: number, sum: number, count = 1): void {
    const { recent } = this;
    this.#entries = undefined;
    if (recent.at(-ENTRY_LENGTH) !== ordinal) recent.push(ordinal, 0, 0, Infinity, -Infinity);
    const offset = recent.length - ENTRY_LENGTH;
    recent[offset + COUNT]! += count;
    recent[offset + SUM]! += sum;
    recent[offset + MIN] = Math.min(recent[offset + MIN]!, sum / count);
    recent[offset + MAX] = Math.max(recent[offset + MAX]!, sum / count);
  }
}

export class SeriesSet {
  /** By the JSON of the signature. */
  readonly byKey = new Map<string, Series>();
  readonly #countBySubject = new Map<string, number>();

  constructor(private readonly maxSeriesPerSubject = MAX_SERIES_PER_SUBJECT) {}

  addSeries(key: string, series: Series): Series {
    const subjectKey = getSubjectKey(series.signature);
    this.#countBySubject.set(subjectKey, (this.#countBySubject.get(subjectKey) ?? 0) + 1);
    this.byKey.set(key, series);
    return series;
  }

  /** `ordinal` is the episode's index among those stored. */
  addEpisode(ordinal: number, facts: EpisodeFacts): this {
    for (const subject of MEASURE_FIELDS)
      this.#getSeries({ kind: 'measure', subject }).add(ordinal, facts[subject]);
    this.#getSeries({ kind: 'measure', subject: 'map' }).add(ordinal, hashMapName(facts.map));
    for (const kind of [...LABEL_FIELDS, 'missing'] as const) {
      const message = kind === 'cause' ? facts.detail : undefined;
      if (facts[kind] !== undefined) this.#getSeries({ kind, subject: facts[kind], message }).add(ordinal, 1);
    }
    for (const event of facts.events) this.addEvent(ordinal, event);
    return this;
  }

  addEvent(ordinal: number, event: HistoryEvent): void {
    this.#getSeries(getSignature(event)).add(ordinal, getAmount(event), event.merged_count);
  }

  #getSeries(signature: Signature): Series {
    const key = JSON.stringify(signature);
    const series = this.byKey.get(key);
    if (series) return series;
    const isFull = (this.#countBySubject.get(getSubjectKey(signature)) ?? 0) >= this.maxSeriesPerSubject;
    return isFull && !signature.is_merged
      ? this.#getSeries({ kind: signature.kind, subject: signature.subject, is_merged: true })
      : this.addSeries(key, new Series(signature));
  }
}

export function getSignature(event: HistoryEvent): Signature {
  const { kind, subject, region, target, target_type, message, is_hidden } = event;
  if (event.merged_count) return { kind, subject, is_merged: true };
  return { kind, subject, region, target, target_type, message, is_hidden };
}

/** There can be as many maps as episodes, so they share one numeric series. */
export function hashMapName(map: string): number {
  return parseInt(shortHash(map).slice(0, 13), 16);
}

const getSubjectKey = ({ kind, subject }: Signature) => `${kind} ${subject}`;
