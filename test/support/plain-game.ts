import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { playProject } from '../../runtime/play-project.ts';
import { createScriptedAgent } from './arena.ts';
import { createTempDir } from './temp.ts';

/** One project for all cases, so that it is imported once. */
export const PLAIN_GAME = fileURLToPath(new URL('../fixtures/plain-game', import.meta.url));
export const DIRECTIONS = ['move_left', 'move_right', 'move_up', 'move_down'];

export function writeGameConfig(config) {
  const path = join(createTempDir(), 'arena.json');
  writeFileSync(path, typeof config === 'string' ? config : JSON.stringify({ goal: 'Play.', ...config }));
  return path;
}

/** Plays one of the project's scenes under an arena.json, and expects no engine error and no lost decision. */
export async function playScene(scene, config, options) {
  const records = [];
  const warnings = [];
  const output = [];
  const episodes = await playProject({
    project: PLAIN_GAME,
    gameConfig: writeGameConfig({ scene: `res://${scene}.tscn`, max_seconds: 20, ...config }),
    memory: false,
    onOutput: (line) => output.push(line),
    onArena: (arena) =>
      arena.on('record', (record) => records.push(record)).on('warning', (text) => warnings.push(text)),
    ...options,
  });
  expect(output.join('\n')).not.toMatch(/ERROR|WARNING/);
  expect(records.flatMap((record) => record.error ?? [])).toEqual([]);
  return { records, warnings, summaries: episodes.map(({ summary }) => summary) };
}

/** Takes the steps in each episode, then waits for its end. `after[i]` is the observation after step i. */
export async function playSteps(scene, config, steps, options) {
  const agent = createScriptedAgent(...steps, ...Array(50).fill({ tool: 'wait', params: { ticks: 3600 } }));
  const result = await playScene(scene, config, { agent, ...options });
  const [first, ...after] = agent.turns.map(({ observation }) => observation);
  return { ...result, turns: agent.turns, first, after };
}

export const pressInputs = (params) => ({ tool: 'press_inputs', params });
export const pressButton = (text) => ({ tool: 'press_button', params: { text } });
export const moveTo = (x, z, y = 0) => ({ tool: 'move_to', params: { target_position: { x, y, z } } });
export const waitTicks = (ticks) => ({ tool: 'wait', params: { ticks } });
