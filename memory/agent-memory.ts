import { globSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { getErrorMessage } from '../common/errors.ts';
import { backUpFile, TEMP_FILE_SUFFIX } from '../common/replace-file.ts';
import { FORMAT_VERSION, type StartRecord } from '../protocol/records.ts';
import { EpisodeDigest } from './digest/digest.ts';
import { indexSnapshotSummaries } from './episodic/store.ts';
import { getLogPath, listLoggedEpisodes, readFinishedLog } from './log/files.ts';
import { assertReadableFormat } from './log/format.ts';
import { recoverLog } from './log/recovery.ts';
import { DATABASE_FILE, isSqliteError, MemoryDatabase } from './store/database.ts';
import { JsonSnapshot, removeFormat1Files } from './store/json-snapshot.ts';
import { JsonView } from './store/json-views.ts';
import { ProjectionError, ProjectionSet, type Batch } from './store/projection-set.ts';
import type { Projection, ProjectionClass, ProjectionOptions, StoreContext } from './store/projection.ts';
import { WriterLock } from './store/writer-lock.ts';

/** What ends the name of a project that has no name of its own. */
const PATH_HASH = / [0-9a-f]{12}$/;

export interface MemorySetup {
  directory: string;
  agentId: string;
  projections: readonly ProjectionClass[];
  options?: ProjectionOptions;
  warn?: (message: string) => void;
}

/** All that one agent has stored: its logs, and the projections derived from them. */
export class AgentMemory implements StoreContext, AsyncDisposable {
  readonly database = new MemoryDatabase();
  readonly directory: string;
  readonly agentId: string;
  readonly options: ProjectionOptions;
  readonly warn: (message: string) => void;
  /** The highest episode number in use. */
  lastEpisode = 0;
  readLimit = Infinity;
  readonly #store: ProjectionSet;
  readonly #views: JsonView[];
  #lock: WriterLock | undefined;

  private constructor(
    { directory, agentId, projections, options = {}, warn = () => {} }: MemorySetup,
    readonly isWriter: boolean,
  ) {
    this.directory = directory;
    this.agentId = agentId;
    this.options = options;
    this.warn = warn;
    this.#store = new ProjectionSet(
      this.database,
      projections.map((type) => new type(this)),
    );
    this.#views = this.projections.flatMap(({ jsonView }) => (jsonView ? new JsonView(this, jsonView) : []));
  }

  /** A memory in RAM that has no episode. */
  static createEmpty(projections: MemorySetup['projections']): AgentMemory {
    const memory = new AgentMemory({ directory: '', agentId: '', projections }, false);
    memory.#store.createMissingTables();
    return memory;
  }

  /** Changes nothing on the disk, so it is safe during play. Reads see no episode after `throughEpisode`. */
  static async openToRead(setup: MemorySetup, throughEpisode = Infinity): Promise<AgentMemory> {
    const memory = new AgentMemory(setup, false);
    memory.readLimit = throughEpisode;
    return memory.#open(false);
  }

  /** Acquires the write lock, then runs crash recovery and migration. `verify` checks every database page. */
  static async openToWrite(setup: MemorySetup, { verify = false } = {}): Promise<AgentMemory> {
    return new AgentMemory(setup, true).#open(verify).catch((cause: unknown) => {
      if (!isStorageError(cause)) throw cause;
      throw new Error(
        `Cannot keep memory in ${setup.directory}: ${getErrorMessage(cause)}. ` +
          'Free some space or allow writing there, or use another --memory directory.',
        { cause },
      );
    });
  }

  get projections(): readonly Projection[] {
    return this.#store.projections;
  }

  get throughEpisode(): number {
    return Math.min(this.#store.throughEpisode, this.readLimit);
  }

  getProjection<T extends Projection>(type: ProjectionClass<T>): T {
    return this.projections.find((projection): projection is T => projection instanceof type)!;
  }

  /** Two games may share an agent id and a map name, and each would erase what the other taught. */
  assertSameGame(start: Pick<StartRecord, 'game' | 'map' | 'scenario'>): void {
    for (const projection of this.projections) {
      const { subject, game = start.game } = projection.findGame?.(start) ?? {};
      // Version 0.1.0 adds no hash to the name of an unnamed or default-named project.
      if ([start.game, start.game.replace(PATH_HASH, '')].includes(game)) continue;
      if (game.replace(PATH_HASH, '') === start.game) continue;
      throw new Error(
        `"${this.agentId}" learned the ${subject} in the game "${game}", and this is "${start.game}". ` +
          'Give each game its own --memory directory or agent_id. ' +
          `If the game was only renamed, set its ArenaBridge's game_name to "${game}".`,
      );
    }
  }

  assertLockHeld(): void {
    this.#lock?.assertHeld();
  }

  /** Applies a logged episode, after any that an earlier failure left pending. Returns the failures. */
  async storeEpisode(digest: EpisodeDigest): Promise<{ hook: string; message: string }[]> {
    const failures: { hook: string; message: string }[] = [];
    const addFailure = (hook: string, error: unknown) =>
      failures.push({ hook, message: getErrorMessage(error) });
    try {
      // During play the indexer writes too, so no transaction may stay open between episodes.
      if (this.throughEpisode < digest.start.episode - 1)
        await this.#applyPendingEpisodes(digest.start.episode - 1, 1);
      this.#store.applyEpisode(digest);
    } catch (error) {
      addFailure(error instanceof ProjectionError ? error.projectionName : DATABASE_FILE, error);
      return failures;
    }
    this.#notifyCommitted();
    const owners = this.projections.filter(({ jsonView }) => jsonView);
    for (const [index, view] of this.#views.entries()) {
      await view.write().catch((error: unknown) => addFailure(owners[index]!.name, error));
    }
    return failures;
  }

  /** Applies logged episodes in ascending order, and removes the JSON views, which the next opening writes. */
  async applyDigests(digests: AsyncIterable<EpisodeDigest>): Promise<void> {
    for (const view of this.#views) await view.remove();
    using batch = this.#store.openBatch();
    for await (const digest of digests)
      this.#applyInBatch(batch, digest.start.episode, (it) => it.applyEpisode(digest));
    batch.commit();
  }

  /** Erases the projections and applies the logs again. `changeLogs` runs once nothing derived is left. */
  async rebuild(changeLogs?: () => Promise<void>, projections = this.projections): Promise<void> {
    for (const view of this.#views) await view.remove();
    this.#store.erase(projections);
    await changeLogs?.();
    this.lastEpisode = 0;
    await this.#applyPendingEpisodes();
    await this.#writeViews();
    this.#notifyCommitted();
  }

  async close(): Promise<void> {
    for (const projection of this.projections) await projection.close?.();
    this.database.close();
    this.#lock?.[Symbol.dispose]();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #open(verify: boolean): Promise<this> {
    const { directory, isWriter } = this;
    try {
      for (const view of this.#views) await view.inspect();
      if (isWriter) {
        await mkdir(join(directory, 'logs'), { recursive: true });
        this.#lock = new WriterLock(directory);
        for (const name of globSync(`*${TEMP_FILE_SUFFIX}`, { cwd: directory }))
          await rm(join(directory, name));
      }
      await this.#openDatabase(verify);
      await this.#applyPendingEpisodes(this.readLimit);
      if (isWriter) await this.#writeViews();
      this.#notifyCommitted();
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async #openDatabase(verify: boolean): Promise<void> {
    const { database, isWriter } = this;
    const path = join(this.directory, DATABASE_FILE);
    let problem: string | undefined;
    let hasTables = false;
    try {
      database.openFile(path, !isWriter);
      assertReadableFormat(path, database.get<{ user_version: number }>('PRAGMA user_version')?.user_version);
      hasTables = this.#store.load();
      const check = verify
        ? database.get<{ quick_check: string }>('PRAGMA quick_check(1)')!.quick_check
        : 'ok';
      if (check !== 'ok') problem = check;
    } catch (error) {
      if (isSqliteError(error, 'corrupt', 'notDatabase')) problem = getErrorMessage(error);
      else if (isWriter || !isSqliteError(error)) throw error;
      // A reader cannot roll back the journal of a killed writer, so it reads the logs.
      else database.detach('empty');
    }
    if (problem) {
      database.detach('empty');
      const backup = isWriter ? ` Kept as ${await backUpFile(path, 'damaged')}.` : '';
      this.warn(`${path} is corrupt (${problem}), so memory is derived from the logs.${backup}`);
      if (isWriter) await rm(path).then(() => database.openFile(path, false));
    } else if (hasTables) return;
    this.#store.load();
    if (!isWriter) database.detach('copy');
    this.#store.createMissingTables();
    database.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
  }

  async #applyPendingEpisodes(lastEpisode = Infinity, batchSize?: number): Promise<void> {
    const { directory, isWriter, warn } = this;
    const applied = this.#store.throughEpisode;
    const logged = new Set((await listLoggedEpisodes(directory)).filter((episode) => episode > applied));
    const snapshot = new JsonSnapshot(directory);
    const hasSnapshot = this.#views.some(({ throughEpisode }) => throughEpisode > applied);
    const known = hasSnapshot ? indexSnapshotSummaries(snapshot) : undefined;
    const pending = [...logged.union(new Set(known?.keys()))]
      .filter((it) => it > applied)
      .sort((a, b) => a - b);
    this.lastEpisode = Math.max(this.lastEpisode, applied, pending.at(-1) ?? 0);

    let isWritable = isWriter;
    using batch = this.#store.openBatch(batchSize);
    for (const episode of pending.filter((it) => it <= lastEpisode)) {
      const summary = known?.get(episode)?.item;
      const records =
        isWriter && logged.has(episode)
          ? await recoverLog(directory, episode, { warn, isKnown: summary !== undefined })
          : await readFinishedLog(directory, episode);
      const skip = (error: unknown) => this.#skipEpisode(episode, error);
      const digest = records && (await EpisodeDigest.fromRecordsYielding(records).catch(skip));
      if (!digest && (records || !summary)) continue;
      if (!isWritable) {
        this.database.detach('copy');
        this.#store.load();
        isWritable = true;
      }
      this.#applyInBatch(batch, episode, (it) =>
        digest ? it.applyEpisode(digest) : it.restoreEpisode?.(summary!, snapshot),
      );
    }
    batch.commit();
  }

  #applyInBatch(batch: Batch, episode: number, apply: (projection: Projection) => void): void {
    try {
      batch.advanceTo(episode, apply);
    } catch (error) {
      this.#skipEpisode(episode, error);
    }
  }

  #skipEpisode(episode: number, error: unknown): undefined {
    if (isStorageError(error)) throw error;
    this.warn(
      `Episode ${episode} was skipped because of an internal error (${getErrorMessage(error)}). ` +
        `${getLogPath(this.directory, episode)} is intact; \`arena memory rebuild\` applies it again.`,
    );
  }

  /** The files of format 1 go last, since they are the snapshot until every view is written. */
  async #writeViews(): Promise<void> {
    const isMigrating = this.#views.some(({ isOlderFormat }) => isOlderFormat);
    for (const view of this.#views) if (!view.isCurrent) await view.write();
    await removeFormat1Files(this.directory);
    if (!isMigrating) return;
    this.warn(
      `${this.directory} was migrated to format ${FORMAT_VERSION}, which older bridges cannot open. ` +
        'Its earlier JSON files, with any edits, are kept as *.json.migrated-TIME.',
    );
  }

  #notifyCommitted(): void {
    for (const projection of this.projections) projection.onCommitted?.();
  }
}

function isStorageError(error: unknown): boolean {
  const cause = error instanceof ProjectionError ? error.cause : error;
  return isSqliteError(cause) || (cause instanceof Error && 'syscall' in cause);
}
