import type { QueryTool } from '../../agent/contract.ts';
import { EpisodeDigest, type Step } from '../digest/digest.ts';
import { readFinishedLog } from '../log/files.ts';
import { DocumentTable, encodeKey } from '../store/documents.ts';
import type { JsonSnapshot } from '../store/json-snapshot.ts';
import { Projection, type MemoryView } from '../store/projection.ts';
import { summarySchema, type EpisodeSummary } from './schemas.ts';
import { summarize } from './summary.ts';
import { addToTallies, type Tally } from './tallies.ts';
import { createEpisodeTools } from './tools.ts';

// Carries the tools' result types into the declaration files.
export type {} from './tools.ts';

const SUMMARIES_IN_JSON_VIEW = 100;
const PAGE_SIZE = 50;
/** What the `summaries` baseline may read. */
const SUMMARIES_MODE_COUNT = 3;

export function indexSnapshotSummaries(snapshot: JsonSnapshot) {
  return snapshot.getIndex(
    ['archive/episodes-*.json', 'episodes.json'],
    'episodes',
    summarySchema,
    'episode',
  );
}

/** What happened: one summary for each episode. */
export class EpisodeStore extends Projection {
  readonly name = 'episode-summary';
  readonly #tallies = new DocumentTable<Tally[]>(this.context, 'tallies');
  readonly tables = {
    episodes: 'episode INTEGER PRIMARY KEY, map TEXT, summary TEXT',
    episode_tags: 'tag TEXT, episode INTEGER',
    ...this.#tallies.tables,
  };
  override readonly indexes = ['episodes (map)', 'episode_tags (tag, episode)', ...this.#tallies.indexes];
  override readonly jsonView = {
    fileName: 'episodes.json',
    build: () => {
      const episodes = this.#listShownSummaries();
      const tallies = this.getTallies((episodes[0]?.episode ?? 0) - 1);
      return { episodes, ...(tallies.length > 0 && { earlier: { tallies } }) };
    },
  };

  #shownSummaries: EpisodeSummary[] = [];

  override onErased(): void {
    this.#shownSummaries = [];
  }

  applyEpisode(digest: EpisodeDigest): void {
    this.#insert(summarize(digest));
  }

  override restoreEpisode({ episode }: { episode: number }, snapshot: JsonSnapshot): void {
    this.#insert(indexSnapshotSummaries(snapshot).get(episode)!.item);
  }

  /** The summaries that have all of `tags`, newest first from `throughEpisode`. Reads a page at a time. */
  *list({
    throughEpisode = Infinity,
    tags = [],
    map,
  }: { throughEpisode?: number; tags?: readonly string[]; map?: string } = {}): Generator<
    EpisodeSummary,
    undefined
  > {
    const [firstTag] = tags;
    const source =
      firstTag === undefined
        ? 'episodes WHERE'
        : 'episode_tags JOIN episodes USING (episode) WHERE tag = ? AND';
    const sql = `SELECT summary FROM ${source} ${map === undefined ? '' : 'map = ? AND'} episode <= ? ORDER BY episode DESC LIMIT ?`;
    const keys = [firstTag, map].flatMap((key) => (key === undefined ? [] : encodeKey(key)));
    let limit = Math.min(throughEpisode, this.context.throughEpisode);
    for (let size = 1; ; size = Math.min(4 * size, PAGE_SIZE)) {
      const rows = this.context.database.all<{ summary: string }>(sql, ...keys, limit, size);
      for (const row of rows) {
        const summary = JSON.parse(row.summary) as EpisodeSummary;
        limit = summary.episode - 1;
        if (tags.every((tag) => summary.tags.includes(tag))) yield summary;
      }
      if (rows.length < size) return;
    }
  }

  find(episode: number): EpisodeSummary | undefined {
    const { value } = this.list({ throughEpisode: episode }).next();
    return value?.episode === episode ? value : undefined;
  }

  findLatestPlayed(): EpisodeSummary | undefined {
    return this.list().find(({ ticks }) => ticks > 0) ?? this.list().next().value;
  }

  getTallies(throughEpisode?: number): Tally[] {
    return this.#tallies.get('', throughEpisode) ?? [];
  }

  /** Empty if the log is missing. */
  async readSteps(episode: number): Promise<Step[]> {
    const records = await readFinishedLog(this.context.directory, episode);
    return records ? (await EpisodeDigest.fromRecordsYielding(records)).steps : [];
  }

  override createTools(view: MemoryView): QueryTool[] {
    const store = view.getProjection(EpisodeStore, 'summaries');
    const isLimited = view.mode === 'summaries';
    const firstEpisode = isLimited
      ? (store.list().take(SUMMARIES_MODE_COUNT).toArray().at(-1)?.episode ?? 0)
      : 0;
    return createEpisodeTools(view, {
      list: (filter) => store.list(filter).filter(({ episode }) => episode >= firstEpisode),
      readSteps: async (episode) => (isLimited ? [] : store.readSteps(episode)),
    });
  }

  override buildBriefing(view: MemoryView): string[][] {
    return BRIEFINGS.getOrInsertComputed(view, () => {
      const episodes = view.getProjection(EpisodeStore, 'summaries').list({ map: view.map });
      const last = episodes.find(({ outcome }) => outcome !== 'interrupted');
      return last ? [[`Episode ${last.episode} scored ${last.score}. ${last.reflection.lesson}`]] : [];
    });
  }

  /** Parses only the summaries that are new since the last call. */
  #listShownSummaries(): EpisodeSummary[] {
    const added: EpisodeSummary[] = [];
    for (const summary of this.list().take(SUMMARIES_IN_JSON_VIEW)) {
      if (summary.episode === this.#shownSummaries.at(-1)?.episode) break;
      added.unshift(summary);
    }
    return (this.#shownSummaries = this.#shownSummaries.concat(added).slice(-SUMMARIES_IN_JSON_VIEW));
  }

  #insert(summary: EpisodeSummary): void {
    const { database } = this.context;
    const { episode, map, tags } = summary;
    database.run('INSERT INTO episodes VALUES (?, ?, ?)', episode, encodeKey(map), JSON.stringify(summary));
    for (const tag of tags) database.run('INSERT INTO episode_tags VALUES (?, ?)', encodeKey(tag), episode);
    this.#tallies.update('', episode, (tallies = []) => addToTallies(tallies, summary));
  }
}

const BRIEFINGS = new WeakMap<MemoryView, string[][]>();
