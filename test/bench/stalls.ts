// The longest gap between one agent's ticks, while another uses a memory of 10,000 episodes and
// 100,000 passages, and plays an episode of 50,000 ticks in Godot.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { compactLog } from '../../memory/maintenance/retention.ts';
import { readEpisodeLog, writeEpisodeLog } from '../../memory/log/files.ts';
import { listLoggedEpisodes, getLogPath } from '../../memory/log/files.ts';
import { ORIGIN, round } from '../../common/geometry.ts';
import { playScenario } from '../../runtime/play-scenario.ts';
import { loadScenario } from '../../scenarios/load.ts';
import { AGENT, withTempDirectory, playTenEpisodes, storeRepeatedEpisodes } from './memory/histories.ts';
import { QUERIES } from './memory/queries.ts';
import { getCpuTimeMs } from './timing/interleave.ts';

const EPISODES = 10_000;
const LONG_TICKS = 50_000;
const MESSAGES = { episodes: 100, each: 1000 };
const OTHER = 'other';

/** Episodes full of messages that all differ, since repeats would be merged into one passage. */
function chatter([start, firstTick, ...rest]) {
  return Array.from({ length: MESSAGES.episodes }, (_, episode) => {
    const events = Array.from({ length: MESSAGES.each }, (_, index) => {
      const text = `Trader ${episode * MESSAGES.each + index} offered ${index % 9} berries for wood.`;
      return { type: 'event', event: 'message', text, position: ORIGIN };
    });
    return [start, firstTick, ...events, ...rest];
  });
}

/** Keeps the longest gap of each phase. A gap counts for every phase that it touches. */
class Gaps {
  rows = new Map();
  #phases = [];
  #last;

  enter(phase) {
    this.#phases.push(phase);
  }

  tick() {
    const now = { wall: performance.now(), processor: getCpuTimeMs() };
    const { wall, processor } = this.#last ?? now;
    for (const phase of this.#phases.filter(Boolean)) {
      const row = this.rows.get(phase) ?? { phase, longest_gap_ms: 0, longest_busy_ms: 0 };
      row.longest_gap_ms = Math.max(row.longest_gap_ms, round(now.wall - wall, 1));
      // This leaves out the time that a busy machine gave to other programs.
      const busy = Math.min(now.wall - wall, now.processor - processor);
      row.longest_busy_ms = Math.max(row.longest_busy_ms, round(busy, 1));
      this.rows.set(phase, row);
    }
    this.#phases = this.#phases.slice(-1);
    this.#last = now;
  }

  restart() {
    this.#last = undefined;
  }

  async during(phase, work) {
    await sleep(20);
    this.enter(phase);
    await work();
    await sleep(20);
    this.enter(undefined);
  }
}

/** Plays one episode beside the other agent. `first` is given the first turn. */
async function playBeside(gaps, memory, ticks, phases, first) {
  const foraging = await loadScenario('foraging');
  gaps.restart();
  const stop = new AbortController();
  let leg = 0;
  let begun = false;
  async function agent(turn) {
    if (turn.agentId === OTHER) return { tool: 'idle' };
    if (turn.trigger === 'start' && !begun) {
      begun = true;
      gaps.enter(undefined);
      await first(turn);
    }
    if (turn.trigger === 'completion') leg++;
    const target = { x: ((leg * 37) % 83) - 41, y: 0, z: ((leg * leg * 11) % 83) - 41 };
    return { tool: 'move_to', params: { target_position: target } };
  }
  function onArena(arena) {
    const workerData = { url: `${arena.url.replace('ws', 'http')}/observe`, agentId: OTHER };
    const ticker = new Worker(new URL('memory/ticker.js', import.meta.url), { workerData, execArgv: [] });
    arena.on('joined', (agentId) => agentId === AGENT && gaps.enter(phases.opening));
    arena.on('record', ({ type }, { agentId }) => {
      if (agentId === OTHER && type === 'tick') gaps.tick();
      if (agentId === AGENT && type === 'end') gaps.enter(phases.hooks);
    });
    arena.once('episode', () => {
      gaps.enter(undefined);
      gaps.tick();
      void ticker.terminate().then(() => stop.abort());
    });
  }
  const scenario = { ...foraging, max_ticks: ticks, hazards: [] };
  // With a second episode to come, the bridge stays open during the first one's hooks.
  const played = await playScenario({
    agent,
    memory,
    scenario,
    onArena,
    episodes: 2,
    signal: stop.signal,
    deadlineMs: 600_000,
  });
  return played[0];
}

export default withTempDirectory(async function* (root) {
  const memory = join(root, 'memory');
  const logs = (await playTenEpisodes(root)).map(compactLog);
  await storeRepeatedEpisodes(memory, logs, EPISODES - MESSAGES.episodes);
  await storeRepeatedEpisodes(memory, chatter(logs[0]), MESSAGES.episodes);

  const gaps = new Gaps();
  const opening = { opening: 'opening memory', hooks: 'the hooks after a long episode' };
  const long = await playBeside(gaps, memory, LONG_TICKS, opening, async (turn) => {
    await gaps.during('nothing', () => sleep(500));
    for (const [tool, input] of Object.entries(QUERIES)) {
      await gaps.during(tool, () => turn.query(tool, input));
    }
    await gaps.during('a question that matches every passage', () =>
      turn.query('ask_experience', { question: 'Which trader offered berries for wood?' }),
    );
  });

  // What a kill would have left of one more such episode.
  const [start, ...records] = await readEpisodeLog(long.logPath);
  const episode = (await listLoggedEpisodes(join(memory, AGENT))).at(-1) + 1;
  await writeEpisodeLog(getLogPath(join(memory, AGENT), episode), [
    { ...start, episode },
    ...records.splice(0).slice(0, -1),
  ]);
  await playBeside(gaps, memory, 10, { opening: 'recovering a long episode' }, (turn) =>
    gaps.during('looking back on a long episode', async () => {
      await turn.query('get_episode', { episode });
      await turn.query('ask_experience', { question: 'What did I see in the last episode?' });
    }),
  );
  yield* gaps.rows.values();
});
