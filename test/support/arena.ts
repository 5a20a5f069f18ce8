import { onTestFinished, vi } from 'vitest';
import { createArena } from '../../runtime/arena.ts';

/** Retries an assertion, with a timeout that allows for a loaded machine. */
export const waitUntil = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

/** Starts a bridge that records its events and closes with the test. Memory is off by default. */
export async function startArena(options) {
  const arena = await createArena({ memory: false, ...options });
  onTestFinished(() => arena.close());
  const log = [];
  const faults = [];
  const episodes = [];
  arena.on('record', (record, source) => log.push({ record, ...source }));
  arena.on('fault', (message) => faults.push(message));
  arena.on('episode', (episode) => episodes.push(episode));
  return Object.assign(arena, {
    faults,
    episodes,
    /** The records of one type or of all, of all agents and episodes unless `agentId` or `episode` is given. */
    records: (type, { agentId, episode } = {}) =>
      log
        .filter((entry) => entry.agentId === (agentId ?? entry.agentId))
        .filter((entry) => entry.episode === (episode ?? entry.episode))
        .map(({ record }) => record)
        .filter((record) => record.type === (type ?? record.type)),
  });
}

/**
 * An agent that takes the steps in order, then `finish`. A step is an action's name, an action, or an agent.
 * The steps restart for each agent and episode; `turns` records every turn.
 */
export function createScriptedAgent(...steps) {
  const turns = [];
  const agent = (turn) => {
    const previousTurns = turns.filter(
      ({ agentId, episode }) => agentId === turn.agentId && episode === turn.episode,
    );
    turns.push(turn);
    const step = steps[previousTurns.length] ?? 'finish';
    if (typeof step === 'function') return step(turn);
    return typeof step === 'string' ? { tool: step } : step;
  };
  return Object.assign(agent, { turns });
}
