import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ignoreMissing } from '../../common/errors.ts';
import { AgentMemory, type MemorySetup } from '../../memory/agent-memory.ts';
import { EpisodeStore } from '../../memory/episodic/store.ts';
import { getLogPath, listLoggedEpisodes, readEpisodeLog } from '../../memory/log/files.ts';
import { DATABASE_FILE } from '../../memory/store/database.ts';
import type { Projection, ProjectionClass } from '../../memory/store/projection.ts';
import { StrategyStore } from '../../memory/strategy/store.ts';
import { ExperienceStore } from '../../rag/store.ts';
import { buildMemorySetup } from '../../runtime/stored-memory.ts';
import { NotStoredError, toEpisodeRow, type EpisodeRow, type History } from './history.ts';
import type { Log } from './replay.ts';

type State = Awaited<ReturnType<History['refresh']>>;

/** Follows an agent's directory, whoever writes to it, and never changes it. */
export class StoredHistory implements History {
  readonly #setup: MemorySetup;
  /** `edition` changes when memory is rebuilt or replaced; until then rows are only appended. */
  #opened: { fingerprint: string; edition: string; memory: AgentMemory; rows: EpisodeRow[] } | undefined;
  #refreshing: Promise<State> | undefined;
  #cachedLog: { key: string; log: Log } | undefined;

  constructor(memoryDirectory: string, agentId: string) {
    this.#setup = buildMemorySetup(agentId, { memory: memoryDirectory, experience: {} });
  }

  refresh(): Promise<State> {
    return (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)));
  }

  async readLog(episode: number): Promise<Log> {
    const path = getLogPath(this.#setup.directory, episode);
    const { fingerprint, size } = await statFile(path);
    const key = `${episode} ${fingerprint}`;
    if (this.#cachedLog?.key === key) return this.#cachedLog.log;
    const log = size > 0 ? await readEpisodeLog(path) : [];
    if (log[0]?.type !== 'start') {
      throw new NotStoredError(
        `Episode ${episode} has no log: it was not played yet, or its log was deleted.`,
      );
    }
    return (this.#cachedLog = { key, log: log as unknown as Log }).log;
  }

  async read<T extends Projection, Result>(
    type: ProjectionClass<T>,
    read: (projection: T) => Result,
  ): Promise<Result> {
    await this.refresh();
    return read(this.#opened!.memory.getProjection(type));
  }

  async #refresh(): Promise<State> {
    const { directory } = this.#setup;
    const logged = await listLoggedEpisodes(directory);
    const latest = logged.at(-1) ?? 0;
    const log = await statFile(getLogPath(directory, latest));
    const database = await statFile(join(directory, DATABASE_FILE));
    const fingerprint = `${logged.length} ${latest} ${(database.size > 0 ? database : log).fingerprint}`;
    if (this.#opened?.fingerprint !== fingerprint) await this.#reopen(fingerprint);
    const { memory, rows } = this.#opened!;
    return {
      rows,
      open: latest > memory.throughEpisode && log.size > 0 ? { episode: latest, size: log.size } : undefined,
    };
  }

  async #reopen(fingerprint: string): Promise<void> {
    const previous = this.#opened;
    const memory = await AgentMemory.openToRead(this.#setup);
    const { edition } = memory.getProjection(ExperienceStore).passages;
    const known =
      previous?.edition === edition && previous.memory.throughEpisode <= memory.throughEpisode
        ? previous.rows
        : [];
    const { scenarios } = memory.getProjection(StrategyStore);
    const gamesByScenario = new Map<string, string | undefined>();
    const added: EpisodeRow[] = [];
    for (const summary of memory.getProjection(EpisodeStore).list()) {
      if (summary.episode === known.at(-1)?.episode) break;
      const game = gamesByScenario.getOrInsertComputed(summary.scenario, (name) => scenarios.get(name)?.game);
      added.push(toEpisodeRow(summary, game));
    }
    this.#opened = { fingerprint, edition, memory, rows: known.concat(added.reverse()) };
    await previous?.memory.close();
  }
}

async function statFile(path: string): Promise<{ fingerprint: string; size: number }> {
  const { size = 0, mtimeMs = 0 } = (await stat(path).catch(ignoreMissing)) ?? {};
  return { fingerprint: `${size} ${mtimeMs}`, size };
}
