import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { playProject } from '../../runtime/play-project.ts';
import { openMemory } from '../../runtime/stored-memory.ts';
import { createPlannerAgent } from '../../starters/planner-agent.ts';
import { writeGameConfig } from '../support/plain-game.ts';

const GENRES = fileURLToPath(new URL('../fixtures/genres', import.meta.url));
const agent = { select: 'name:Player' };

const CONFIGS = {
  swarm: {
    agent: { ...agent, view_radius: 600 },
    objects: [{ type: 'dart', select: 'group:Dart' }],
    bounds: [0, 0, 300, 300],
    score: 'seconds',
    lose: 'scene.is_hit',
    max_seconds: 10,
  },
  islands: {
    agent,
    objects: [{ type: 'coin', select: 'group:Coin' }],
    score: 'scene.score',
    win: 'scene.score >= 3',
    lose: 'agent.position.y < -5',
    max_seconds: 15,
  },
  paddle: {
    agent,
    objects: [{ type: 'ball', select: 'name:Ball' }],
    lose: 'scene.ball.position.x < -10',
    max_seconds: 12,
  },
  stomp: {
    agent,
    inputs: ['move_left', 'move_right', 'jump'],
    objects: [{ type: 'crawler', select: 'group:Crawler' }],
    score: 'scene.score',
    lose: 'scene.is_hit',
    max_seconds: 10,
  },
  fight: { inputs: [], settle_seconds: 0.05, win: "has_text('victory')", lose: "has_text('defeat')" },
  vault: {
    agent,
    objects: [
      { type: 'key', select: 'name:Key' },
      { type: 'door', select: 'name:Door' },
    ],
    win: 'scene.is_open',
    max_seconds: 30,
  },
};

/** Plays with the default agent unless `options` has another, and expects no fault. */
export async function play(options) {
  const faults = [];
  const episodes = await playProject({
    agent: createPlannerAgent(),
    onArena: (arena) =>
      arena
        .on('fault', (message) => faults.push(message))
        .on('hookFailed', (failure) => faults.push(failure))
        .on('record', ({ error, reason }) => {
          if (error || reason?.startsWith('Internal error')) faults.push(error ?? reason);
        }),
    ...options,
  });
  expect(faults).toEqual([]);
  return episodes.map(({ summary }) => summary);
}

export function playGenre(name, { config, ...options }) {
  const gameConfig = writeGameConfig({ scene: `res://${name}.tscn`, ...CONFIGS[name], ...config });
  return play({ project: GENRES, gameConfig, ...options });
}

export async function queryMemory(memory, tool, input = {}) {
  const stored = await openMemory({ memory });
  try {
    return await stored.query(tool, input);
  } finally {
    await stored.close();
  }
}

export async function ask(memory, question) {
  const { answer, match } = await queryMemory(memory, 'ask_experience', { question });
  expect(match, answer).toBe('direct');
  return answer;
}
