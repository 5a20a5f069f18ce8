// npm run -s bench -- games-speed DIRECTORY [GAME]
// The CPU time of a tick under arena.json with random inputs and memory on, against the same game with no addon,
// replaying the same inputs and resets. Linux only.
import { readFileSync, writeFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseRandomAction } from '../../agent/random-agent.ts';
import { round } from '../../common/geometry.ts';
import { sum } from '../../common/lists.ts';
import { addAutoload } from '../../launcher/addon/run-copy.ts';
import { loadGameConfig } from '../../launcher/game-config/load.ts';
import { launchGodot } from '../../launcher/godot/launch.ts';
import { ensureGodot } from '../../launcher/godot/locate.ts';
import { importCopy, readProjectFiles } from '../../launcher/godot/project.ts';
import { playProject } from '../../runtime/play-project.ts';
import { listExampleGames } from './games/examples.ts';

const ROUNDS = 2;
const EPISODES = { 'dodge-the-creeps': 30, '2d-platformer': 1, '3d-platformer': 10, jrpg: 3 };

/** Of each main thread, in microseconds. The game is this process's latest child. */
function readCpuTimes() {
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').trim().split(' ');
  const readTime = (pid) => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1000;
  return { game: readTime(children.at(-1)), bridge: readTime('self') };
}

async function playWithAddon(game) {
  const episodes = [];
  const times = [];
  let ticksPerSecond;
  const onRecord = (record) => {
    if (record.type === 'start') {
      if (episodes.push({ ticks: 0, inputs: {} }) === 1) times.push(readCpuTimes());
      ticksPerSecond = record.ticks_per_second;
    } else if (record.type === 'tick') episodes.at(-1).ticks++;
    else if (record.type === 'decision')
      episodes.at(-1).inputs[record.tick] = record.action.params.hold ?? [];
    else if (record.type === 'end' && episodes.length === EPISODES[game.name]) times.push(readCpuTimes());
  };
  await playProject({
    ...game,
    agent: (turn) => chooseRandomAction(turn, String(turn.episode)),
    memory: await mkdtemp(join(tmpdir(), 'memory-')),
    episodes: EPISODES[game.name],
    onArena: (arena) => arena.on('record', onRecord),
  });
  const [start, end] = times;
  return { episodes, ticksPerSecond, game: end.game - start.game, bridge: end.bridge - start.bridge };
}

async function playWithoutAddon(game, episodes, ticksPerSecond) {
  const godot = await ensureGodot();
  const files = await readProjectFiles(game.project);
  files.set('replay.gd', readFileSync(new URL('games/replay.gd', import.meta.url)));
  addAutoload(files, 'Replay', 'res://replay.gd');
  const env = { REPLAY: join(tmpdir(), 'replay.json') };
  writeFileSync(env.REPLAY, JSON.stringify(episodes));
  let usec;
  const onOutput = (line) => line.startsWith('USEC ') && (usec = Number(line.slice(5)));
  // Another directory name, so that this copy does not replace the one with the addon.
  const project = await importCopy(godot, { directory: join(game.project, 'baseline'), files });
  await launchGodot({ godot, project, headless: true, fixedFps: ticksPerSecond, env, onOutput }).exited;
  return usec;
}

export default async function* (directory, name) {
  for (const game of listExampleGames(directory, name)) {
    const button = /press\('(.*)'\)/.exec((await loadGameConfig(game.gameConfig)).start.toString())?.[1];
    const rounds = [];
    for (let index = 0; index < ROUNDS; index++) {
      const played = await playWithAddon(game);
      const episodes = played.episodes.map((episode) => ({ ...episode, button }));
      rounds.push({ ...played, baseline: await playWithoutAddon(game, episodes, played.ticksPerSecond) });
    }
    const ticks = sum(rounds[0].episodes.map((episode) => episode.ticks));
    // The fastest round is the one least disturbed by other load.
    const [baseline, gameTime, bridge] = ['baseline', 'game', 'bridge'].map(
      (key) => Math.min(...rounds.map((times) => times[key])) / ticks,
    );
    yield {
      game: game.name,
      baseline_us: round(baseline, 0),
      game_us: round(gameTime, 0),
      bridge_us: round(bridge, 0),
      ratio_game: round(baseline / gameTime),
      ratio_total: round(baseline / (gameTime + bridge)),
    };
  }
}
