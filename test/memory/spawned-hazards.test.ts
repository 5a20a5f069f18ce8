// Objects that a real game frees and spawns, under names that Godot reuses.
import { expect, test } from 'vitest';
import { EpisodeDigest } from '../../memory/digest/digest.ts';
import { createMapKnowledge, mergePlaces } from '../../memory/spatial/places.ts';
import { createScriptedAgent } from '../support/arena.ts';
import { playGame } from '../support/godot-game.ts';

/** Every second tick, the object is replaced by one of the same name at `position`, in which `count` rises. */
async function playReplacements(position, kind = 'HAZARD') {
  const game = `
    var count := 0
    var spark: Node
    func _ready():
      add_bridge()
      add_agent("ann").add_action("replace", "", [], replace)
    func replace(action):
      if spark:
        spark.get_parent().free()
      count += 1
      spark = add_object("spark", ${position})
      spark.kind = ArenaPerceivable.Kind.${kind}
      action.done()
  `;
  const agent = createScriptedAgent(...Array.from({ length: 8 }, () => ['replace', 'wait']).flat());
  const { arena } = await playGame(game, { agent });
  const digest = EpisodeDigest.fromRecords(arena.records());
  const velocities = agent.turns.flatMap(({ observation }) => observation.visible.map((it) => it.velocity));
  return { velocities, ...mergePlaces(createMapKnowledge(digest), digest) };
}

const ON_A_CIRCLE = 'Vector3(5, 0, 0).rotated(Vector3.UP, count * 2.4)';

test('hazards that appear briefly at changing positions are neither places nor in motion', async () => {
  const { velocities, places, movers } = await playReplacements(ON_A_CIRCLE);
  expect(velocities).toEqual(Array(16).fill({ x: 0, y: 0, z: 0 }));
  expect(places).toEqual([]);
  expect(movers).toMatchObject([{ type: 'spark', behaviour: 'transient', speed: 0 }]);
});

test('a hazard that keeps appearing on one spot is a place', async () => {
  expect(await playReplacements('Vector3(5, 0, 0)')).toMatchObject({
    places: [{ position: { x: 5 } }],
    movers: [],
  });
});

test('an object that takes the name of a freed one does not erase its place', async () => {
  const { places, movers } = await playReplacements(ON_A_CIRCLE, 'OTHER');
  expect([places.length, movers]).toEqual([8, []]);
});
