import type { EpisodeDigest } from '../digest/digest.ts';
import type { MemoryDatabase } from './database.ts';
import type { Projection } from './projection.ts';

const BATCH_SIZE = 64;

/** Disposal rolls back what is not committed. */
export interface Batch extends Disposable, Pick<ProjectionSet, 'advanceTo'> {
  commit(): void;
}

/** A projection's failure, which rolled back the episode's transaction. */
export class ProjectionError extends Error {
  constructor(
    readonly projectionName: string,
    override readonly cause: unknown,
  ) {
    super(cause instanceof Error ? cause.message : String(cause));
  }
}

/** The projections of one database, and the last episode that each has applied. */
export class ProjectionSet {
  #progress = new Map<string, number>();

  constructor(
    private readonly database: MemoryDatabase,
    readonly projections: readonly Projection[],
  ) {}

  /** The last episode that every projection has applied. */
  get throughEpisode(): number {
    return Math.min(...this.projections.map(({ name }) => this.#progress.get(name) ?? 0));
  }

  /** Reads the progress. Returns false if a projection has no tables yet. */
  load(): boolean {
    const { database } = this;
    const rows = database.get("SELECT 1 FROM sqlite_schema WHERE name = 'projections'")
      ? database.all<{ name: string; through_episode: number }>('SELECT * FROM projections')
      : [];
    this.#progress = new Map(rows.map((row) => [row.name, row.through_episode]));
    return this.projections.every(({ name }) => this.#progress.has(name));
  }

  createMissingTables(): void {
    const { database } = this;
    this.#runTransaction(() => {
      database.exec(
        'CREATE TABLE IF NOT EXISTS projections (name TEXT PRIMARY KEY, through_episode INTEGER) WITHOUT ROWID',
      );
      for (const { name, tables, indexes } of this.projections) {
        if (this.#progress.has(name)) continue;
        for (const [table, columns] of Object.entries(tables))
          database.exec(`CREATE TABLE ${table} (${columns}) STRICT`);
        for (const index of indexes) database.exec(`CREATE INDEX "${index}" ON ${index}`);
        this.#setProgress(name, 0);
      }
    });
  }

  applyEpisode(digest: EpisodeDigest): void {
    this.advanceTo(digest.start.episode, (projection) => projection.applyEpisode(digest));
  }

  /** Calls `apply` for each projection that lacks `episode`, in one transaction. */
  advanceTo(episode: number, apply: (projection: Projection) => void): void {
    this.#runTransaction(() => {
      for (const projection of this.projections) {
        if (this.#progress.get(projection.name)! >= episode) continue;
        try {
          apply(projection);
        } catch (cause) {
          throw new ProjectionError(projection.name, cause);
        }
        this.#setProgress(projection.name, episode);
      }
    });
  }

  /** Groups episodes into transactions, since a commit costs as much as applying an episode. */
  openBatch(size = BATCH_SIZE): Batch {
    const { database } = this;
    let count = 0;
    const end = (statement: string) => {
      if (count > 0 && database.isInTransaction) database.exec(`${statement}; PRAGMA cache_spill = ON`);
      count = 0;
    };
    return {
      advanceTo: (episode, apply) => {
        // A spill takes the exclusive lock, which would block readers until the commit.
        if (count++ === 0) database.exec('PRAGMA cache_spill = OFF; BEGIN IMMEDIATE');
        this.advanceTo(episode, apply);
        if (count >= size) end('COMMIT');
      },
      commit: () => end('COMMIT'),
      [Symbol.dispose]: () => {
        if (count === 0) return;
        end('ROLLBACK');
        this.load();
      },
    };
  }

  erase(projections: readonly Projection[]): void {
    this.#runTransaction(() => {
      for (const { name, tables } of projections) {
        for (const table of Object.keys(tables)) this.database.exec(`DELETE FROM ${table}`);
        this.#setProgress(name, 0);
      }
    });
    this.database.exec('VACUUM');
    for (const projection of projections) projection.onErased?.();
  }

  #setProgress(name: string, episode: number): void {
    this.database.run('REPLACE INTO projections VALUES (?, ?)', name, episode);
  }

  #runTransaction(work: () => void): void {
    this.database.runTransaction(work);
    this.load();
  }
}
