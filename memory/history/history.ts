import type { EpisodeFacts } from './facts.ts';
import { ENTRY_LENGTH, ORDINAL, SeriesSet, SUM, type Series, type Signature } from './series.ts';

export interface StoredHistory {
  episodeCount: number;
  series: SeriesSet;
  readFacts(episode: number): EpisodeFacts;
}

const MAX_CACHED_COLUMNS = 64;

/** The stored episodes and the one in progress, by ordinal. */
export class History {
  readonly size: number;
  readonly #byKind: Map<string, Series[]>;
  readonly #columns = new Map<string, Float64Array>();

  constructor(
    readonly stored: StoredHistory,
    readonly current?: EpisodeFacts,
  ) {
    this.size = stored.episodeCount + Number(current !== undefined);
    const sets = [stored.series];
    if (current) sets.push(new SeriesSet(Infinity).addEpisode(stored.episodeCount, current));
    const series = sets.flatMap(({ byKey }) => [...byKey.values()]);
    this.#byKind = Map.groupBy(series, ({ signature }) => signature.kind);
  }

  listSeries(kind: string, accepts: (signature: Signature) => boolean = () => true): Series[] {
    return (this.#byKind.get(kind) ?? []).filter(({ signature }) => accepts(signature));
  }

  /** The sum of `series` in each episode or, with another `offset`, that part of its entries. */
  buildColumn(series: readonly Series[], offset = SUM): Float64Array {
    const column = new Float64Array(this.size);
    for (const entries of series.map((it) => it.getEntries()))
      for (let index = 0; index < entries.length; index += ENTRY_LENGTH)
        column[entries[index + ORDINAL]!]! += entries[index + offset]!;
    return column;
  }

  /** `buildColumn`, cached, since the queries of one question read the same columns. Do not change the result. */
  getSumColumn(series: readonly Series[], offset = SUM): Float64Array {
    if (this.#columns.size > MAX_CACHED_COLUMNS) this.#columns.clear();
    const key = JSON.stringify([offset, ...series.map(({ signature }) => signature)]);
    return this.#columns.getOrInsertComputed(key, () => this.buildColumn(series, offset));
  }

  /** The column of one measure, or 1 for each episode that has a label. */
  getColumn(kind: string, subject: string): Float64Array {
    return this.#columns.getOrInsertComputed(`${kind} ${subject}`, () =>
      this.buildColumn(this.listSeries(kind, (signature) => signature.subject === subject)),
    );
  }

  getEpisodeNumber(ordinal: number): number {
    return this.getColumn('measure', 'episode')[ordinal]!;
  }

  readFacts(ordinal: number): EpisodeFacts {
    const isStored = ordinal < this.stored.episodeCount;
    return isStored ? this.stored.readFacts(this.getEpisodeNumber(ordinal)) : this.current!;
  }

  /** The ordinal of each scenario's latest episode, latest first. */
  listScenarios(): Map<string, number> {
    const latest = this.listSeries('scenario').map(
      (series) => [series.signature.subject, series.getEntries().at(-ENTRY_LENGTH)!] as const,
    );
    const ascending = new Map(latest.sort((a, b) => a[1] - b[1]));
    return new Map([...ascending].sort((a, b) => b[1] - a[1]));
  }

  /** The latest episode of `scenario` that got as far as its first tick, or else its latest. */
  findLatestFacts(scenario: string): EpisodeFacts | undefined {
    const [isIncluded, ticks] = [this.getColumn('scenario', scenario), this.getColumn('measure', 'ticks')];
    if (this.current?.scenario === scenario) return this.current;
    const played = isIncluded.findLastIndex((value, ordinal) => value > 0 && ticks[ordinal]! > 0);
    const ordinal = played < 0 ? isIncluded.lastIndexOf(1) : played;
    return ordinal < 0 ? undefined : this.readFacts(ordinal);
  }

  /** The scenarios of the episodes whose value in `mask` is not 0. */
  findScenarios(mask: ArrayLike<number>): string[] {
    const names = [...this.listScenarios().keys()];
    if (names.length === 1) return names;
    return names.filter((name) =>
      this.getColumn('scenario', name).some((value, ordinal) => value > 0 && mask[ordinal] !== 0),
    );
  }
}
