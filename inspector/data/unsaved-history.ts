// With memory off nothing reaches the disk, so the latest episodes are held in RAM.
import type { EpisodeRecord } from '../../protocol/records.ts';
import { NotStoredError, type EpisodeRow, type History } from './history.ts';
import type { Log } from './replay.ts';

const MAX_EPISODES = 5;
const MAX_RECORDS = 100_000;

export interface UnsavedBatch {
  rows: EpisodeRow[];
  logs: Map<number, EpisodeRecord[]>;
}

export class UnsavedHistory implements History {
  #content: UnsavedBatch = { rows: [], logs: new Map() };

  addRecord(episode: number, record: EpisodeRecord): void {
    const { logs } = this.#content;
    const log = logs.get(episode);
    if (!log) logs.set(episode, [record]).delete(episode - MAX_EPISODES);
    else if (log.length < MAX_RECORDS) log.push(record);
  }

  addRow(row: EpisodeRow): void {
    this.#content.rows.push(row);
  }

  /** Removes and returns the content, for `addBatch` in another thread. */
  drain(): UnsavedBatch {
    const batch = this.#content;
    this.#content = { rows: [], logs: new Map() };
    return batch;
  }

  addBatch({ rows, logs }: UnsavedBatch): void {
    for (const row of rows) this.addRow(row);
    for (const [episode, records] of logs) for (const record of records) this.addRecord(episode, record);
    const latest = Math.max(...this.#content.logs.keys());
    for (const episode of this.#content.logs.keys()) {
      if (episode <= latest - MAX_EPISODES) this.#content.logs.delete(episode);
    }
  }

  async refresh() {
    const { rows, logs } = this.#content;
    const [episode = 0, log = []] = [...logs].at(-1) ?? [];
    return { rows, open: episode > (rows.at(-1)?.episode ?? 0) ? { episode, size: log.length } : undefined };
  }

  async readLog(episode: number): Promise<Log> {
    const log = this.#content.logs.get(episode);
    if (log?.[0]?.type === 'start') return log as unknown as Log;
    throw new NotStoredError(`Memory is off, so only the latest ${MAX_EPISODES} episodes can be replayed.`);
  }
}
