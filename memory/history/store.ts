import { forEachYielding } from '../../common/yielding.ts';
import type { EpisodeDigest } from '../digest/digest.ts';
import { indexSnapshotSummaries } from '../episodic/store.ts';
import type { QuerySource } from '../query/contract.ts';
import { compressJson, decodeJson } from '../store/documents.ts';
import type { JsonSnapshot } from '../store/json-snapshot.ts';
import { Projection, type MemoryView } from '../store/projection.ts';
import { createActionSource } from './action-source.ts';
import { createEpisodeSource } from './episode-source.ts';
import { createEventSource } from './event-source.ts';
import { extractFacts, restoreFacts, type EpisodeFacts } from './facts.ts';
import { History, type StoredHistory } from './history.ts';
import { Series, SeriesSet, type Signature } from './series.ts';

/** Series are written once for this many episodes. A reader derives those of the rest. */
const BLOCK_SIZE = 128;
const historyByView = new WeakMap<MemoryView, History>();

/** Every event of every episode: by episode for quoting, and by series for counting. */
export class HistoryStore extends Projection {
  readonly name = 'episode-history';
  readonly tables = {
    episode_facts: 'episode INTEGER PRIMARY KEY, ordinal INTEGER, data BLOB',
    series: 'id INTEGER PRIMARY KEY, first_block INTEGER, signature TEXT',
    // The id is the series' id in the high 32 bits and the block's index in the low.
    series_blocks: 'id INTEGER PRIMARY KEY, entries BLOB',
  };
  #loaded: { throughEpisode: number; history: Promise<StoredHistory> } | undefined;

  applyEpisode(digest: EpisodeDigest): void {
    this.#insert(extractFacts(digest));
  }

  override restoreEpisode({ episode }: { episode: number }, snapshot: JsonSnapshot): void {
    this.#insert(restoreFacts(indexSnapshotSummaries(snapshot).get(episode)!.item));
  }

  override onErased(): void {
    this.#loaded = undefined;
  }

  override createQuerySources(view: MemoryView): QuerySource[] {
    const load = () => loadHistory(view);
    return [createEpisodeSource(view, load), createEventSource(load), createActionSource(load)];
  }

  load(): Promise<StoredHistory> {
    const { throughEpisode } = this.context;
    if (this.#loaded?.throughEpisode !== throughEpisode) {
      const previous = this.#loaded?.history ?? Promise.resolve(undefined);
      const history = previous.then((loaded) => this.#extend(loaded, throughEpisode));
      this.#loaded = { throughEpisode, history };
      history.catch(() => (this.#loaded = undefined));
    }
    return this.#loaded.history;
  }

  async #extend(previous: StoredHistory | undefined, throughEpisode: number): Promise<StoredHistory> {
    const episodeCount = this.#countEpisodes(throughEpisode);
    const blockCount = Math.floor(episodeCount / BLOCK_SIZE);
    const isReusable = previous && previous.episodeCount >= blockCount * BLOCK_SIZE;
    const series = isReusable ? previous.series : this.#openSeries(blockCount);
    const firstOrdinal = isReusable ? previous.episodeCount : blockCount * BLOCK_SIZE;
    await forEachYielding(
      this.#listLatest(throughEpisode, episodeCount - firstOrdinal),
      ({ ordinal, data }) => series.addEpisode(ordinal, decodeFacts(data)),
      1,
    );
    const sql = 'SELECT data FROM episode_facts WHERE episode = ?';
    const readFacts = (episode: number) =>
      decodeFacts(this.context.database.get<{ data: Uint8Array }>(sql, episode)!.data);
    return { episodeCount, series, readFacts };
  }

  #insert(facts: EpisodeFacts): void {
    const { database } = this.context;
    const ordinal = this.#countEpisodes(facts.episode);
    const data = compressJson(JSON.stringify(facts));
    database.run('INSERT INTO episode_facts VALUES (?, ?, ?)', facts.episode, ordinal, data);
    if ((ordinal + 1) % BLOCK_SIZE > 0) return;

    const block = Math.floor(ordinal / BLOCK_SIZE);
    const series = this.#openSeries(block);
    const storedCount = series.byKey.size;
    for (const row of this.#listLatest(facts.episode, BLOCK_SIZE))
      series.addEpisode(row.ordinal, decodeFacts(row.data));
    for (const [id, [key, { recent }]] of [...series.byKey].entries()) {
      if (id >= storedCount) database.run('INSERT INTO series VALUES (?, ?, ?)', id, block, key);
      if (recent.length === 0) continue;
      const entries = Float64Array.from(recent);
      database.run('INSERT INTO series_blocks VALUES (?, ?)', getBlockId(id, block), entries);
    }
  }

  #countEpisodes(throughEpisode: number): number {
    const sql = 'SELECT ordinal FROM episode_facts WHERE episode <= ? ORDER BY episode DESC LIMIT 1';
    return (this.context.database.get<{ ordinal: number }>(sql, throughEpisode)?.ordinal ?? -1) + 1;
  }

  /** Oldest first. */
  #listLatest(throughEpisode: number, count: number): { ordinal: number; data: Uint8Array }[] {
    const sql = 'SELECT ordinal, data FROM episode_facts WHERE episode <= ? ORDER BY episode DESC LIMIT ?';
    return this.context.database
      .all<{ ordinal: number; data: Uint8Array }>(sql, throughEpisode, count)
      .reverse();
  }

  /** The series of the first `blockCount` blocks. Each reads its entries on first use. */
  #openSeries(blockCount: number): SeriesSet {
    const { database } = this.context;
    const readEntries = (id: number) => {
      const sql = 'SELECT entries FROM series_blocks WHERE id >= ? AND id < ? ORDER BY id';
      const rows = database.all<{ entries: Uint8Array }>(sql, getBlockId(id, 0), getBlockId(id, blockCount));
      // The copy is aligned, which a pooled Buffer may not be.
      return new Float64Array(new Uint8Array(Buffer.concat(rows.map(({ entries }) => entries))).buffer);
    };
    const series = new SeriesSet();
    const sql = 'SELECT id, signature FROM series WHERE first_block < ? ORDER BY id';
    for (const { id, signature } of database.all<{ id: number; signature: string }>(sql, blockCount))
      series.addSeries(signature, new Series(JSON.parse(signature) as Signature, () => readEntries(id)));
    return series;
  }
}

const getBlockId = (seriesId: number, block: number) => seriesId * 2 ** 32 + block;

const decodeFacts = decodeJson<EpisodeFacts>;

/** The view's history, shared by all that read it. */
export async function loadHistory(view: MemoryView): Promise<History> {
  const stored = await view.getProjection(HistoryStore).load();
  const current = view.digest?.opening && !view.digest.end ? extractFacts(view.digest) : undefined;
  const cached = historyByView.get(view);
  if (cached?.stored === stored && cached.current === current) return cached;
  const history = new History(stored, current);
  historyByView.set(view, history);
  return history;
}
