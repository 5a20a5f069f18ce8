import { expect, test } from 'vitest';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';

const HELPERS = `
    func add_shape(body: Node, shape: Resource, position: Vector3) -> Node:
      var collider := CollisionShape3D.new()
      collider.shape = shape
      body.add_child(collider)
      body.position = position
      return body
`;

test('a rigid body that stands on a separation ray is on the floor until the floor is removed', async () => {
  const script = `${HELPERS}
    func _ready():
      add_bridge()
      var ground := add_shape(StaticBody3D.new(), BoxShape3D.new(), Vector3(0, -0.5, 0))
      add_child(ground)
      var body := add_shape(RigidBody3D.new(), SphereShape3D.new(), Vector3(0, 1, 0))
      var leg := CollisionShape3D.new()
      leg.shape = SeparationRayShape3D.new()
      leg.rotation.x = PI / 2
      body.add_child(leg)
      body.lock_rotation = true
      var agent := add_agent("ann", body)
      agent.reports_body = true
      agent.add_action("remove_floor", "", [], func(action): ground.free(); action.done())
  `;
  const agent = createScriptedAgent(...Array(30).fill('wait'), 'remove_floor');
  await playGame(script, { agent });
  const [standing, falling] = agent.turns.slice(-2).map(({ observation }) => observation);
  expect(standing).toMatchObject({ position: { y: expect.closeTo(1, 1) }, body: { on_floor: true } });
  expect(falling.body.on_floor).toBe(false);
});

test('rays in 3D follow a rotated body, pass through rigid bodies and see a wall move', async () => {
  const script = `${HELPERS}
    var wall := add_shape(AnimatableBody3D.new(), BoxShape3D.new(), Vector3(0, 0, -5))
    var body := add_shape(CharacterBody3D.new(), SphereShape3D.new(), Vector3.ZERO)
    func _ready():
      add_bridge()
      wall.sync_to_physics = false
      add_child(wall)
      var crate := add_shape(RigidBody3D.new(), BoxShape3D.new(), Vector3(0, 0, -2))
      crate.freeze = true
      add_child(crate)
      body.rotation.y = 1.0
      var agent := add_agent("ann", body)
      agent.add_action("move", "", [], move)
      var sensor := ArenaTerrainSensor.new()
      sensor.grid_radius = 0
      sensor.ray_count = 4
      agent.add_child(sensor)
    func move(action):
      wall.position = Vector3(7, 0, 0)
      body.position.x = 1
      action.done()
  `;
  const agent = createScriptedAgent('move', 'wait', 'wait');
  await playGame(script, { agent });
  expect(agent.turns[0].observation.rays).toEqual([4.5, null, null, null]);
  expect(agent.turns.at(-1).observation.rays).toEqual([null, 5.5, null, null]);
});

test('the grid matches a tile map after each move of the body and each edit of a tile', async () => {
  const script = `
    var tiles := TileMapLayer.new()
    var body := Node2D.new()
    func _ready():
      seed(1)
      add_bridge()
      tiles.tile_set = TileSet.new()
      var source := TileSetAtlasSource.new()
      source.texture = GradientTexture2D.new()
      source.create_tile(Vector2i.ZERO)
      tiles.tile_set.add_source(source, 0)
      tiles.position = Vector2(5, -3)
      add_child(tiles)
      var agent := add_agent("ann", body)
      agent.add_action("change", "", [], change)
      var sensor := ArenaTerrainSensor.new()
      sensor.grid_radius = 2
      sensor.solid_tiles = [tiles]
      agent.add_child(sensor)
    func change(action):
      if randf() < 0.5:
        body.position = Vector2(randi_range(-2, 2), randi_range(-2, 2)) * 16
      for _edit in randi_range(0, 2):
        var cell := Vector2i(randi_range(-4, 3), randi_range(-4, 3))
        tiles.set_cell(cell, -1 - tiles.get_cell_source_id(cell), Vector2i.ZERO)
      var center := tiles.local_to_map(tiles.to_local(body.position))
      var rows := ["", "", "", "", ""]
      for y in 5:
        for x in 5:
          rows[y] += "#" if tiles.get_cell_source_id(center + Vector2i(x - 2, y - 2)) == 0 else "."
      emit_value(rows)
      action.done()
  `;
  const agent = createScriptedAgent(...Array(150).fill('change'));
  const { values } = await playGame(script, { agent });
  expect(agent.turns.slice(1).map(({ observation }) => observation.terrain.rows)).toEqual(values);
  expect(new Set(values.map(String)).size).toBeGreaterThan(50);
});

test.each([
  ['a balcony', 0, 'Vector3(1, 0.2, 9)', 2.9, false],
  ['a concave balcony', 0, 'Vector3(1, 0.2, 9)', 2.9, true],
  ['a block', 3, 'Vector3(1, 3, 9)', 1.5, false],
  ['a concave block', 3, 'Vector3(1, 3, 9)', 1.5, true],
  ['a lower block', 2.8, 'Vector3(1, 2.8, 9)', 1.4, false],
  ['a lower concave block', 2.8, 'Vector3(1, 2.8, 9)', 1.4, true],
  ['a tall block', 3, 'Vector3(1, 8, 9)', 4, false],
  ['a tall concave block', 3, 'Vector3(1, 8, 9)', 4, true],
  ['a high concave balcony', 0, 'Vector3(1, 0.2, 9)', 5, true],
  ['a low platform', 2, 'Vector3(1, 0.2, 9)', 1.9, false],
])('the ground at %s has a height of %d', async (_, expectedHeight, size, y, isConcave) => {
  const script = `${HELPERS}
    func add_box(size: Vector3, position: Vector3, is_concave: bool):
      var mesh := BoxMesh.new()
      mesh.size = size
      add_child(add_shape(StaticBody3D.new(), mesh.create_trimesh_shape() if is_concave else mesh.create_convex_shape(), position))
    func _ready():
      add_bridge()
      add_box(Vector3(20, 1, 20), Vector3(0, -0.5, 0), false)
      add_box(${size}, Vector3(2.5, ${y}, 0), ${isConcave})
      var sensor := ArenaTerrainSensor.new()
      sensor.grid_radius = 2
      add_agent("ann", add_shape(CharacterBody3D.new(), BoxShape3D.new(), Vector3(0.5, 0.5, 0.5))).add_child(sensor)
  `;
  const agent = createScriptedAgent('wait');
  await playGame(script, { agent });
  const expectedRow = [0, 0, 0, 0, expectedHeight].map((height) => expect.closeTo(height, 1));
  expect(agent.turns.at(-1).observation.terrain.heights[2]).toEqual(expectedRow);
});
