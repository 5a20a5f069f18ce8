import { expect, test } from 'vitest';
import { openMemory } from '../../runtime/stored-memory.ts';
import { loadScenario } from '../../scenarios/load.ts';
import { createPlannerAgent } from '../../starters/planner-agent.ts';
import { playEpisodes } from '../../testing/index.ts';
import { playField } from '../support/field-game.ts';
import { createTempDir } from '../support/temp.ts';

const play = (objects, options) => playField(createPlannerAgent(), objects, { episodes: 3, ...options });
const listCauses = (summaries) => summaries.map(({ cause }) => cause).join(' ');

test('a landmark that lost an episode is avoided, and the one that won is approached directly', async () => {
  const objects = [
    ['trapdoor', 'other', 0, 5],
    ['statue', 'other', 7, 0],
    ['exit', 'other', 30, 15],
  ];
  const { summaries } = await play(objects, {
    onTouch:
      'if name != "statue": bridge.end_episode(ArenaBridge.Cause["OBJECTIVE" if name == "exit" else "DEFEAT"])',
  });
  expect(listCauses(summaries)).toBe('defeat objective objective');
  expect(summaries[2].ticks).toBeLessThan(75);
});

test('a door that did nothing is tried again with a key', async () => {
  const objects = [
    ['door', 'other', 4, 2],
    ['key', 'resource', 30, 15],
  ];
  const { summaries } = await play(objects, { onTouch: 'if name == "door" and agent.inventory: win()' });
  expect(listCauses(summaries)).toBe('objective objective objective');
  expect(summaries[2].ticks).toBeLessThan(summaries[0].ticks);
});

test('a bobbing coin that cannot be collected is abandoned, and is not approached in later episodes', async () => {
  const objects = [
    ['coin', 'resource', 0, -9, { fixed: true, motion: 'Vector3(0, 0, sin(tick * 0.3) * 0.4)' }],
    ['exit', 'other', 9, 0],
  ];
  const { summaries, memory } = await play(objects, { onTouch: 'if name == "exit": win()' });
  expect(listCauses(summaries)).toBe('objective objective objective');
  expect(summaries.map(({ ticks }) => ticks < 25)).toEqual([false, true, true]);
  const stored = await openMemory({ memory });
  expect((await stored.query('recall_location', { name: 'coin' })).locations).toMatchObject([
    { failed_attempts: 1 },
  ]);
  await stored.close();
});

test("a solid lever is operated from beside it, although the game's actions shadow the skills", async () => {
  const { summaries } = await play([['lever', 'other', 9, 0, { solid: true }]], {
    onInteract: 'win()',
    actions: 'for name in ["go_to", "plan"]: agent.add_action(name, "", [], func(action): action.fail(""))',
  });
  expect(listCauses(summaries)).toBe('objective objective objective');
});

test('a recipe that an edit has changed is relearned in the next episode', async () => {
  const memory = createTempDir();
  let text = JSON.stringify(await loadScenario('crafting_chain'));
  const edits = [
    ['', ''],
    ['"coal"', '"charcoal"'],
    ['"rod"', '"blade"'],
    ['"station":"anvil"', '"station":"furnace"'],
  ];
  for (const [pattern, replacement] of edits) {
    text = text.replaceAll(pattern, replacement);
    const [{ cause }] = await playEpisodes(createPlannerAgent(), { scenario: JSON.parse(text), memory });
    expect(cause, replacement).toBe('objective');
  }
});
