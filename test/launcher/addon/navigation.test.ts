import { expect, test } from 'vitest';
import { disableNavigationThreads } from '../../../launcher/addon/navigation.ts';
import { playProject } from '../../../runtime/play-project.ts';
import { playGame } from '../../support/godot-game.ts';
import { buildOneTickGame, createProject, readReleasedAddon } from '../../support/godot-project.ts';

/** The map is large, so that a thread would need many ticks for it. The score is the tick of the first path. */
const GAME = `
var region := NavigationRegion2D.new()
var polygon := NavigationPolygon.new()
func add_cells():
  var vertices := PackedVector2Array()
  for index in 10_000:
    vertices.append(Vector2(index % 100, index / 100) * 10)
    if index % 100 < 99 and index < 9_900:
      polygon.add_polygon([index, index + 1, index + 101, index + 100])
  polygon.vertices = vertices
  region.navigation_polygon = polygon
func bake_outline():
  polygon.add_outline([Vector2(0, 0), Vector2(990, 0), Vector2(990, 990), Vector2(0, 990)])
  for index in 400:
    var obstacle := NavigationObstacle2D.new()
    obstacle.affect_navigation_mesh = true
    obstacle.vertices = [Vector2(0, 0), Vector2(5, 0), Vector2(0, 5)]
    obstacle.position = Vector2(index % 20 + 2, index / 20 + 2) * 40
    region.add_child(obstacle)
  region.navigation_polygon = polygon
  region.bake_navigation_polygon()
  await region.bake_finished
func count_ticks(action, agent, build):
  add_child(region)
  await build.call()
  var map := region.get_navigation_map()
  while not NavigationServer2D.map_get_path(map, Vector2(20, 20), Vector2(30, 30), true):
    agent.score += 1
    await agent.ticked
  action.done()
  agent.end_episode(ArenaBridge.Cause.OBJECTIVE)
`;
const MAX_TICKS = 3;
const agent = () => ({ tool: 'build' });

test('in a game that is started by hand, a navigation map is ready at once', async () => {
  const script = `${GAME}
func _ready():
  add_bridge()
  var agent := add_agent("ann", Node2D.new())
  agent.add_action("build", "", [], count_ticks.bind(agent, add_cells))
`;
  const [{ summary }] = (await playGame(script, { agent })).arena.episodes;
  expect(summary.outcome).toBe('success');
  expect(summary.score).toBeLessThanOrEqual(MAX_TICKS);
});

test('in a run, a navigation map is baked and ready at once, also with the addon of 0.1.0', async () => {
  const script = `extends Node2D${GAME}
func _ready():
  $Player/Agent.add_action("build", "", [], count_ticks.bind($Player/Agent, bake_outline))
  $Bridge.episode_requested.connect(func(_episode): $Bridge.start_episode("test", "level", "Play."))
`;
  const project = createProject({ ...buildOneTickGame(), ...readReleasedAddon(), 'main.gd': script });
  const [{ summary }] = await playProject({ project, agent, memory: false });
  expect(summary.outcome).toBe('success');
  expect(summary.ticks).toBeLessThanOrEqual(MAX_TICKS + 2);
});

test.each([
  ['$A.bake_navigation_mesh(true)', '$A.bake_navigation_mesh.call_deferred(false)'],
  ['bake_navigation_mesh(false)'],
  ['rebake_navigation_mesh() # bake_navigation_mesh()'],
  ['func bake_navigation_mesh():\n\tpass\nfunc _ready():\n\tbake_navigation_mesh()'],
])('only a threaded bake of a region is rewritten: %s', async (source, expected = source) => {
  const files = new Map([
    ['project.godot', Buffer.from('')],
    ['main.gd', Buffer.from(source)],
  ]);
  await disableNavigationThreads(files);
  expect(files.get('main.gd').toString()).toBe(expected);
});
