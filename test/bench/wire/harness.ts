// Starts the scene in game/ against a built package or against the baseline's bare handler.
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createArena } from 'agent-arena-bridge';
import { WebSocketServer } from 'ws';
import { launchGodot } from '../../../launcher/godot/launch.ts';
import { ensureGodot } from '../../../launcher/godot/locate.ts';
import { prepareProject } from '../../../launcher/godot/project.ts';

const TYPES = Array.from({ length: 10 }, (_, index) => `type_${index}`);
const TICKS_PER_TARGET = 60;
const SLICE_MS = 500;
const WARM_UP_ROUNDS = 2;
const ROUNDS = 12;

const tempDirectory = mkdtempSync(join(tmpdir(), 'arena-bench-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true, force: true }));
const godot = await ensureGodot();

/** Imports the scene with the addons in `directory`. */
export function prepareScene(directory) {
  const source = mkdtempSync(join(tempDirectory, 'game-'));
  cpSync(join(import.meta.dirname, 'game'), source, { recursive: true });
  cpSync(join(directory, 'addons'), join(source, 'addons'), { recursive: true });
  return prepareProject(godot, source);
}

const project = await prepareScene(join(import.meta.dirname, '../../../godot-addon'));

/** The agent of both sides: it reads what it sees, and walks to each object in turn. */
export function walk({ tick, visible }) {
  if (visible.length !== TYPES.length) throw new Error(`The agent sees ${visible.length} objects.`);
  const targetType = TYPES[Math.floor(tick / TICKS_PER_TARGET) % TYPES.length];
  return { tool: 'move_to', params: { target: visible.find(({ type }) => type === targetType).position } };
}

/** Plays until `measure` returns. Fails if the game ends first. */
export async function play(server, setup, measure, launch = {}) {
  const gameArgs = [JSON.stringify(setup), `--arena-url=${server.url}`];
  const game = launchGodot({ godot, project, headless: true, fixedFps: 60, gameArgs, ...launch });
  const ended = game.exited.then(() => Promise.reject(new Error('The game ended early.')));
  try {
    return await Promise.race([measure(), ended]);
  } finally {
    await game.stop();
    await server.close();
  }
}

/** With every default on: validation, memory and recording. */
export async function playAddon(scene, options, measure, launch, createBridge = createArena) {
  const arena = await createBridge({ memory: mkdtempSync(join(tempDirectory, 'memory-')), ...options });
  const failed = once(arena, 'fault').then(([message]) => Promise.reject(new Error(message)));
  return play(arena, { side: 'addon', ...scene }, () => Promise.race([measure(), failed]), launch);
}

async function playJson(scene, counter, measure) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) => {
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => socket.send(JSON.stringify(JSON.parse(data).map(counter.decide))));
  });
  await once(server, 'listening');
  const url = `ws://127.0.0.1:${server.address().port}`;
  return play({ url, close: () => server.close() }, { side: 'baseline', ...scene }, measure);
}

/** Counts the decisions of `walk`. */
function createDecisionCounter() {
  const counter = {
    decisions: 0,
    decide: (observation) => {
      const action = walk(observation);
      counter.decisions++;
      return action;
    },
  };
  return counter;
}

/** Decisions a second of its own time slices, for each of two sides. */
async function measureRates(sides) {
  while (sides.some(({ decisions }) => decisions === 0)) await sleep(10);
  await sleep(WARM_UP_ROUNDS * 2 * SLICE_MS);
  const [before, startTime] = [sides.map(({ decisions }) => decisions), performance.now()];
  await sleep(ROUNDS * 2 * SLICE_MS);
  const secondsEach = (performance.now() - startTime) / 2000;
  return sides.map(({ decisions }, side) => Math.round((decisions - before[side]) / secondsEach));
}

/** The two games run in alternate time slices, so that load on the machine affects both equally. */
export async function compareWithBaseline(scene, playBaseline = playJson) {
  const [addonCounter, baselineCounter] = [createDecisionCounter(), createDecisionCounter()];
  const withTimeSlice = (parity) => ({ ...scene, slice_parity: parity, slice_ms: SLICE_MS });
  const [rate, baseline] = await playAddon(
    withTimeSlice(0),
    { agent: (turn) => addonCounter.decide(turn.observation) },
    () =>
      playBaseline(withTimeSlice(1), baselineCounter, () => measureRates([addonCounter, baselineCounter])),
  );
  return { ...scene, decisions_per_s: rate, baseline_per_s: baseline, ratio: +(rate / baseline).toFixed(2) };
}
