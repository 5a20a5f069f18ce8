import type { Projection, ProjectionClass } from '../../memory/store/projection.ts';
import type { EpisodeSummary } from '../../memory/episodic/schemas.ts';
import type { Log } from './replay.ts';

/** The part of a summary that a list of a thousand episodes needs. */
export type EpisodeRow = Omit<EpisodeSummary, 'start' | 'goal' | 'key_events' | 'tags' | 'reflection'> & {
  lesson: string;
  /** Absent if memory does not name it. */
  game: string | undefined;
};

export function toEpisodeRow(summary: EpisodeSummary, game: string | undefined): EpisodeRow {
  const { start: _start, goal: _goal, key_events: _events, tags: _tags, reflection, ...row } = summary;
  return { ...row, lesson: reflection.lesson, game };
}

/** An episode with no end yet. */
export interface OpenEpisode {
  episode: number;
  /** Grows with its log. */
  size: number;
}

/** One agent's episodes, as far as they have been played. */
export interface History {
  /** Reads the changes since the last call. */
  refresh(): Promise<{ rows: EpisodeRow[]; open?: OpenEpisode }>;
  readLog(episode: number): Promise<Log>;
  /** Absent when memory is off. */
  read?<T extends Projection, Result>(
    type: ProjectionClass<T>,
    read: (projection: T) => Result,
  ): Promise<Result>;
}

/** The requested data was deleted, or never stored. */
export class NotStoredError extends Error {}
