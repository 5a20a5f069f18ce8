import { expect, test } from 'vitest';
import { createScriptedAgent, startArena } from '../support/arena.ts';
import { playGame, startGame } from '../support/godot-game.ts';
import { createTempDir } from '../support/temp.ts';

const buildGame = (ids, pause) => `
  func _ready():
    add_bridge()
    for id in ${JSON.stringify(ids)}:
      var agent := add_agent(id)
      agent.add_action("die", "", [], die.bind(agent))
  func die(_action, agent):
    agent.end_episode(ArenaBridge.Cause.DEATH)
    for frame in ${pause}:
      await get_tree().physics_frame
    agent.start_episode()
`;
const getEndings = ({ episodes }, id) =>
  episodes
    .filter(({ agentId }) => agentId === id)
    .map(({ summary }) => `${summary.episode} ${summary.cause}`);

test.each([0, 3])(
  'an agent starts again %i frames after its death, while another plays on',
  async (pause) => {
    let annsEpisode = 0;
    const agent = ({ agentId, episode }) => {
      if (agentId === 'bob') return { tool: annsEpisode < 3 ? 'wait' : 'finish' };
      annsEpisode = episode;
      return { tool: episode < 3 ? 'die' : 'finish' };
    };
    const script = `${buildGame(['ann', 'bob'], pause)}
  func start_episode(episode):
    if episode == 1:
      super(episode)
    else:
      get_tree().quit()
  `;
    const { arena } = await playGame(script, { agent, memory: createTempDir(), episodes: 3 });
    expect(getEndings(arena, 'ann')).toEqual(['1 death', '2 death', '3 objective']);
    expect(getEndings(arena, 'bob')).toEqual(['1 objective']);
    const ticks = arena.records('tick', { agentId: 'bob' }).map(({ tick }) => tick);
    expect(ticks).toEqual([...ticks.keys()]);
    expect(arena.records('start', { agentId: 'ann', episode: 3 })).toMatchObject([{ map: 'flat' }]);
  },
);

test('a lone agent that always starts again plays the episodes asked for, and no more', async () => {
  const { arena } = await playGame(buildGame(['ann'], 0), { agent: createScriptedAgent('die'), episodes: 3 });
  expect(getEndings(arena, 'ann')).toEqual(['1 death', '2 death', '3 death']);
});

test('a body that is replaced on reset passes on its id, and starts no episode of its own', async () => {
  const script = `
    var agent: ArenaAgent
    func _ready():
      add_bridge()
      agent = add_agent("ann")
    func start_episode(episode):
      agent.get_parent().queue_free()
      agent = add_agent("ann")
      super(episode)
  `;
  const { arena } = await playGame(script, {
    agent: createScriptedAgent(),
    memory: createTempDir(),
    episodes: 3,
  });
  expect(getEndings(arena, 'ann')).toEqual(['1 objective', '2 objective', '3 objective']);
});

test('a name that Godot generated is refused as an id', async () => {
  const arena = await startArena({ agent: createScriptedAgent() });
  const game = await startGame('func _ready():\n  add_bridge()\n  add_agent("")', arena);
  await expect(game.exited).rejects.toThrow(/Godot generated the name "@Node3D@\d+".*agent_id/);
});
