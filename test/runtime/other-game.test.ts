import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waitUntil, createScriptedAgent, startArena } from '../support/arena.ts';
import { connectFakeGame } from '../support/fake-game.ts';
import { playGame } from '../support/godot-game.ts';
import { readJsonFiles } from '../support/stored.ts';
import { createTempDir } from '../support/temp.ts';

/** Plays one episode as "ann", and returns the faults once it is stored or refused. */
async function play(memory, name, info) {
  const arena = await startArena({ memory, agent: createScriptedAgent() });
  const game = await connectFakeGame(arena.url);
  game.hello({ game: name });
  game.join('ann');
  game.start(info);
  game.tick();
  game.end();
  await waitUntil(() => expect(arena.episodes.length + arena.faults.length).toBe(1));
  await arena.close();
  return arena.faults;
}

test.each([
  [{ scenario: 'escape', map: 'level-1' }, 'map "level-1"'],
  [{ scenario: 'dig', map: 'level-2' }, 'scenario "dig"'],
])('another game that uses a known name is refused, and changes nothing: %j', async (info, name) => {
  const memory = createTempDir();
  await play(memory, 'Cave', { scenario: 'dig', map: 'level-1' });
  const before = readJsonFiles(join(memory, 'ann'));
  expect(await play(memory, 'Maze', info)).toEqual([
    expect.stringContaining(`learned the ${name} in the game "Cave", and this is "Maze"`),
  ]);
  expect(readJsonFiles(join(memory, 'ann'))).toEqual(before);
  expect(await play(memory, 'Maze', { scenario: 'escape', map: 'level-2' })).toEqual([]);
});

test('a renamed game keeps its name through game_name', async () => {
  const script = `
    func _ready():
      add_bridge()
      bridge.game_name = "Cave"
      add_agent("ann")
  `;
  const { arena } = await playGame(script, { agent: createScriptedAgent() });
  expect(arena.records('start')).toMatchObject([{ game: 'Cave' }]);
});
