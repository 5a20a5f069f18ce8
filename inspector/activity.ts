import type { Arena } from '../runtime/arena.ts';
import { toEpisodeRow } from './data/history.ts';
import { UnsavedHistory, type UnsavedBatch } from './data/unsaved-history.ts';

/** What only the running bridge knows. */
export interface Activity {
  games: { agentId: string; game: string; connected: boolean; since: number }[];
  /** Oldest first. */
  problems: { at: number; level: 'warning' | 'error'; message: string }[];
  /** What was played since the last report, by agent, when memory is off. */
  unsaved: Map<string, UnsavedBatch>;
}

const MAX_PROBLEMS = 50;

/** Returns a reporter. With memory on, nothing here runs on a tick: the page reads the logs. */
export function watchArena(arena: Arena, memoryIsOff: boolean): () => Activity {
  const games = new Map<string, Activity['games'][number]>();
  const problems: Activity['problems'] = [];
  const unsaved = new Map<string, UnsavedHistory>();
  const addProblem = (level: 'warning' | 'error', message: string) => {
    if (problems.push({ at: Date.now(), level, message }) > MAX_PROBLEMS) problems.shift();
  };

  arena.on('joined', (agentId, game) =>
    games.set(agentId, { agentId, game, connected: true, since: Date.now() }),
  );
  arena.on('left', (agentId) =>
    Object.assign(games.get(agentId) ?? {}, { connected: false, since: Date.now() }),
  );
  arena.on('warning', (message) => addProblem('warning', message));
  arena.on('fault', (message) => addProblem('error', message));
  arena.on('hookFailed', ({ hook, message }, { summary }) =>
    addProblem('error', `Hook "${hook}" failed after episode ${summary.episode}: ${message}`),
  );
  if (memoryIsOff) {
    arena.on('record', (record, { agentId, episode }) => {
      if (!unsaved.has(agentId)) unsaved.set(agentId, new UnsavedHistory());
      unsaved.get(agentId)!.addRecord(episode, record);
    });
    arena.on('episode', ({ agentId, summary }) =>
      unsaved.get(agentId)?.addRow(toEpisodeRow(summary, games.get(agentId)?.game)),
    );
  }

  return () => ({
    games: [...games.values()],
    problems,
    unsaved: new Map(Array.from(unsaved, ([agentId, history]) => [agentId, history.drain()])),
  });
}
