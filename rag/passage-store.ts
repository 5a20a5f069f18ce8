import { randomUUID } from 'node:crypto';
import { shortHash } from '../common/short-hash.ts';
import { SpatialIndex } from '../common/spatial-index.ts';
import { encodeKey, NOT_SUPERSEDED } from '../memory/store/documents.ts';
import type { StoreContext } from '../memory/store/projection.ts';
import { decodePassage, encodePassage } from './passage-codec.ts';
import { getTopic, isAtSamePlace, toPassages, type EpisodeDrafts, type Passage } from './passages.ts';

const PAGE_SIZE = 500;

interface MergeTarget {
  /** Of the version before this episode. */
  rowid?: number;
  passage: Passage;
}

/** Passages with their repeats merged. An episode that changes one adds a row and supersedes the last. */
export class PassageStore {
  readonly tables = {
    passages: 'map TEXT, merge_key INTEGER, episode INTEGER, superseded_in INTEGER, data TEXT',
    passage_edition: 'edition TEXT',
  };
  readonly indexes = [
    'passages (merge_key, superseded_in)',
    'passages (map, superseded_in)',
    'passages (episode)',
  ];

  constructor(private readonly context: StoreContext) {}

  /** Changes whenever passages are erased, so that a copy elsewhere knows to start over. */
  get edition(): string {
    return (
      this.context.database.get<{ edition: string }>('SELECT edition FROM passage_edition')?.edition ?? ''
    );
  }

  /** The map of the latest passage about a place. */
  findLatestMap(): string | undefined {
    const sql = 'SELECT map FROM passages WHERE +map IS NOT NULL ORDER BY episode DESC LIMIT 1';
    const row = this.context.database.get<{ map: string }>(sql);
    return row && (JSON.parse(row.map) as string);
  }

  add(drafts: EpisodeDrafts): void {
    const { database } = this.context;
    if (!this.edition) database.run('INSERT INTO passage_edition VALUES (?)', randomUUID());
    for (const [mergeKey, passages] of Map.groupBy(toPassages(drafts), getMergeKey)) {
      for (const { rowid, passage } of this.#merge(mergeKey, passages)) {
        if (rowid)
          database.run('UPDATE passages SET superseded_in = ? WHERE rowid = ?', drafts.episode, rowid);
        const map = passage.local ? encodeKey(passage.map) : null;
        database.run(
          'INSERT INTO passages VALUES (?, ?, ?, ?, ?)',
          map,
          mergeKey,
          drafts.episode,
          NOT_SUPERSEDED,
          encodePassage(passage),
        );
      }
    }
  }

  /** The passages about places on `map` or, with none, those that hold on any map. */
  *listPartition(map: string | undefined): Generator<Passage> {
    const { database, throughEpisode } = this.context;
    const sql =
      'SELECT rowid FROM passages INDEXED BY "passages (map, superseded_in)" WHERE map IS ? AND superseded_in > ? AND episode <= ? ORDER BY rowid';
    yield* this.#readRows(
      database.all(sql, map === undefined ? null : encodeKey(map), throughEpisode, throughEpisode),
    );
  }

  /** The passages that changed after `episode`. */
  *listChangedAfter(episode: number): Generator<Passage> {
    const { database, throughEpisode } = this.context;
    const sql =
      'SELECT rowid FROM passages WHERE episode > ? AND episode <= ? AND superseded_in > ? ORDER BY episode';
    yield* this.#readRows(database.all(sql, episode, throughEpisode, throughEpisode));
  }

  /** Holds no read lock between pages, so that the caller may yield to the event loop. */
  *#readRows(rows: { rowid: number }[]): Generator<Passage> {
    for (let index = 0; index < rows.length; index += PAGE_SIZE) {
      const rowids = JSON.stringify(rows.slice(index, index + PAGE_SIZE).map(({ rowid }) => rowid));
      const sql = 'SELECT data FROM passages WHERE rowid IN (SELECT value FROM json_each(?))';
      for (const { data } of this.context.database.all<{ data: string }>(sql, rowids))
        yield decodePassage(data);
    }
  }

  /** Returns the targets that changed. */
  #merge(mergeKey: number, passages: readonly Passage[]): Set<MergeTarget> {
    const sql = 'SELECT rowid, data FROM passages WHERE merge_key = ? AND superseded_in = ?';
    const stored = this.context.database
      .all<{ rowid: number; data: string }>(sql, mergeKey, NOT_SUPERSEDED)
      .map(({ rowid, data }): MergeTarget => ({ rowid, passage: decodePassage(data) }));
    const byPosition = new SpatialIndex<MergeTarget>();
    for (const target of stored) if (target.passage.local) byPosition.set(target, target.passage.position!);
    const changed = new Set<MergeTarget>();
    for (const passage of passages) {
      const { local, position, mergeRadius: radius, merit } = passage;
      const accepts = (other: MergeTarget) => isAtSamePlace(passage, other.passage);
      let [target] = local ? byPosition.findNearest(position!, { count: 1, radius, accepts }) : stored;
      if (target && (merit ?? 0) < (target.passage.merit ?? 0)) continue;
      if (target)
        target.passage = {
          ...passage,
          id: target.passage.id,
          times: merit === undefined ? target.passage.times + 1 : 1,
        };
      else stored.push((target = { passage }));
      if (local) byPosition.set(target, position!);
      changed.add(target);
    }
    return changed;
  }
}

/** Outcomes are kept apart, so that a filter on one cites an episode that had it. */
function getMergeKey(passage: Passage): number {
  const { local, map, scenario, outcome } = passage;
  return parseInt(
    shortHash(JSON.stringify([local && map, scenario, outcome, getTopic(passage)])).slice(0, 13),
    16,
  );
}
