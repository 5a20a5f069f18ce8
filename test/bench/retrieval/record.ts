// Records a game of the benchmark in real Godot: npx tsx test/bench/retrieval/record.ts NAME...
// The questions are labelled by facts of these episodes, so a new recording needs new labels.
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { distance, round } from '../../../common/geometry.ts';
import { PACKAGE_ROOT } from '../../../common/package-root.ts';
import { readEpisodeLog } from '../../../memory/log/files.ts';
import { compactLog } from '../../../memory/maintenance/retention.ts';
import { playProject } from '../../../runtime/play-project.ts';
import { playScenario } from '../../../runtime/play-scenario.ts';
import { createPlannerAgent } from '../../../starters/planner-agent.ts';

const resolvePath = (name) => join(import.meta.dirname, name);
const project = join(PACKAGE_ROOT, 'examples', 'stargazer');
const GAMES = {
  highlands: { scenario: resolvePath('scenarios/highlands.json'), episodes: 16, isCareless: true },
  foraging: { scenario: 'foraging', seed: 12, episodes: 8 },
  crafting: { scenario: 'crafting_chain', seed: 12, episodes: 5 },
  stargazer: { project, seed: 12, episodes: 4 },
  capture: { scenario: 'team_capture', seed: 12, episodes: 5, agentId: 'red_1' },
  'held-out-tundra': {
    scenario: resolvePath('scenarios/tundra.json'),
    seed: 71,
    episodes: 10,
    isCareless: true,
  },
  'held-out-crafting': { scenario: 'crafting_chain', seed: 72, episodes: 7 },
  'held-out-stargazer': { project, seed: 73, episodes: 6 },
  'held-out-capture': { scenario: 'team_capture', seed: 74, episodes: 6, agentId: 'blue_2' },
};

let seed = 7;
const drawChance = (probability) => (seed = (seed * 48271) % 2147483647) / 2147483647 < probability;
const createMove = (target_position, reason) => ({ tool: 'move_to', params: { target_position }, reason });
const createCraft = (recipe, reason) => ({ tool: 'craft_item', params: { recipe }, reason });

/** Makes mistakes on purpose, so that the logs hold failures, injuries and deaths too. */
function chooseCarelessAction({ visible, inventory, needs, position, health }, recipes) {
  const findNearest = (accepts) =>
    visible
      .filter(accepts)
      .sort((a, b) => distance(a.position, position) - distance(b.position, position))[0];
  if (drawChance(0.01))
    return { tool: 'collect', params: { target_name: `${Object.keys(needs)[0]}_999` }, reason: 'guess' };
  if (drawChance(0.01)) return createMove({ x: 99, y: 0, z: 0 }, 'look beyond the edge');
  if (drawChance(0.02)) return createCraft(recipes[drawChance(0.5) ? 0 : 1].item, 'try');
  const hazard = findNearest(({ kind }) => kind === 'hazard');
  if (hazard && drawChance(0.05)) return createMove(hazard.position, 'take a shortcut');
  if (hazard && health < 35 && distance(hazard.position, position) < 2)
    return createMove({ x: 0, y: 0, z: 0 }, 'retreat to the start');
  for (const { item, inputs, station } of recipes) {
    const place = findNearest(({ type }) => type === station);
    if (inventory[item] || !place || Object.keys(inputs).some((input) => !inventory[input])) continue;
    if (distance(place.position, position) > 2) return createMove(place.position, `go to craft ${item}`);
    return createCraft(item, 'have all it takes');
  }
  const needed = findNearest(({ type }) => (inventory[type] ?? 0) < needs[type]);
  if (needed) return { tool: 'collect', params: { target_name: needed.name }, reason: `need ${needed.type}` };
  const direction = ['north', 'east', 'south', 'west'].find(() => drawChance(0.1));
  return { tool: 'explore', params: direction ? { direction } : {}, reason: 'look for more' };
}

for (const name of process.argv.slice(2)) {
  const { isCareless, agentId, ...options } = GAMES[name];
  await using directory = await mkdtempDisposable(join(tmpdir(), 'arena-record-'));
  let recipes;
  const finished = await (options.project ? playProject : playScenario)({
    ...options,
    memory: directory.path,
    agent: isCareless ? (turn) => chooseCarelessAction(turn.observation, recipes) : createPlannerAgent(),
    onArena: (arena) => arena.on('record', (record) => (recipes = record.recipes ?? recipes)),
  });
  const logs = await Promise.all(finished.map(({ logPath }) => readEpisodeLog(logPath)));
  const episodes = logs.filter(([start]) => (agentId ?? start.agent_id) === start.agent_id);
  const roundNumbers = (_key, value) => (typeof value === 'number' ? round(value) : value);
  const json = JSON.stringify(JSON.parse(JSON.stringify(episodes, roundNumbers)).map(compactLog));
  await writeFile(resolvePath(`games/${name}.json.gz`), gzipSync(json, { level: 9 }));
  console.log(name, episodes.map((records) => records.at(-1).cause).join(' '));
}
