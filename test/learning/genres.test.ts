// One default agent, on a small game of each genre. No game tells it what its objects are for.
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createScriptedAgent } from '../support/arena.ts';
import { runCli } from '../support/cli.ts';
import { createTempDir } from '../support/temp.ts';
import { ask, play, playGenre, queryMemory } from './games.ts';

const HOPPER = fileURLToPath(new URL('../../examples/hopper', import.meta.url));
const listCauses = (summaries) => summaries.map(({ cause }) => cause);

test('a side-view platformer: it dies on a thorn once, and then collects every gem', async () => {
  const memory = createTempDir();
  const summaries = await play({ project: HOPPER, memory, episodes: 3 });
  expect(summaries[0].outcome).not.toBe('success');
  expect(summaries[2]).toMatchObject({ cause: 'objective', score: 10 });
  const effects = await queryMemory(memory, 'get_effects');
  expect(effects.contacts).toMatchObject([
    { type: 'gem', effect: 'rewards' },
    { type: 'thorn', effect: 'harms' },
  ]);
  // 620² / (2 × 1800), with no second jump.
  expect(effects.inputs).toContain('jump jumps 106.8 high.');
  expect(effects.inputs).toContain('right moves me right at 240 a second.');
  const { locations } = await queryMemory(memory, 'recall_location', { name: 'unseen danger' });
  expect(locations).toEqual([]);
  // The game gives no bounds, and its origin is its top left corner.
  const gems = await queryMemory(memory, 'recall_location', { name: 'gem' });
  expect(gems.locations.find(({ position }) => position.z === 100).region).toBe('upper left');
  expect((await queryMemory(memory, 'get_transitions')).unreached).toEqual([]);

  const readAll = () =>
    Promise.all([
      queryMemory(memory, 'get_effects'),
      queryMemory(memory, 'get_transitions', { position: { x: 60, z: 640 } }),
    ]);
  const before = await readAll();
  expect(before[1].transitions[0]).toMatchObject({ action: expect.stringMatching(/^walk to/), losses: 0 });
  expect((await runCli(['memory', 'rebuild', '--yes', '--memory', memory])).code).toBe(0);
  expect(await readAll()).toEqual(before);
});

test('a 3D platformer: it names the coin that is out of reach, and relearns a changed level', async () => {
  const memory = createTempDir();
  expect(listCauses(await playGenre('islands', { memory, episodes: 2 }))).toEqual(['objective', 'objective']);
  const answer = await ask(memory, 'Which coins can I not reach?');
  expect(answer).toMatch(/Never reached, of coin: \S+ at \(x=0, y=6, z=0\)/);
  expect(answer.match(/ at \(/g)).toHaveLength(1);

  const start = ['Island4', 'Coin4'].map((name) => `scene.get_node('${name}').translate(Vector3(-4, 0, -4))`);
  const [, relearned] = await playGenre('islands', { memory, episodes: 2, config: { start } });
  expect(relearned.cause).toBe('objective');
});

test('a model sets goals in a platformer, also after pressing a key itself', async () => {
  const steps = [
    { tool: 'press_inputs', params: { tap: ['jump'], ticks: 60 } },
    { tool: 'go_to', params: { target: 'Coin4' } },
    { tool: 'gather', params: { type: 'coins', count: 3 } },
  ];
  const agent = createScriptedAgent(...steps);
  const [summary] = await playGenre('islands', { memory: false, agent });
  expect(agent.turns[2].observation).toMatchObject({ score: 1, plan: { status: 'done' } });
  expect(summary).toMatchObject({ cause: 'objective', decisions: 3 });
});

test('a dodging game: one touch teaches it to evade, which it does not with no memory', async () => {
  const memory = createTempDir();
  const [first, ...later] = await playGenre('swarm', { memory, episodes: 3 });
  expect(first.score).toBeLessThan(5);
  expect(listCauses(later)).toEqual(['time', 'time']);
  const answer = await ask(memory, 'What happens if I touch a dart?');
  expect(answer).toMatch(/Touching dart kills me/);
  expect(answer).toMatch(/appear between/);
  const [forgetful] = await playGenre('swarm', { memory, recall: 'none' });
  expect(forgetful.score).toBeLessThan(5);
});

test('a fight in menus: it finds the sequence that wins, and repeats it after a restart', async () => {
  const memory = createTempDir();
  const summaries = await playGenre('fight', { memory, episodes: 5 });
  expect(summaries[0].outcome).not.toBe('success');
  expect(summaries[4].cause).toBe('objective');
  expect(listCauses(await playGenre('fight', { memory, episodes: 2 }))).toEqual(['objective', 'objective']);
  expect(await ask(memory, 'How do I win the fight?')).toMatch(/press "Focus", then press "Strike"/);
});

test('a room seen from above: it finds that the door needs the key and an input', async () => {
  const memory = createTempDir();
  const [first, second] = await playGenre('vault', { memory, episodes: 2 });
  expect(listCauses([first, second])).toEqual(['objective', 'objective']);
  expect(second.ticks).toBeLessThan(0.75 * first.ticks);
  expect(await ask(memory, 'How do I win?')).toMatch(/touch key, then touch door/);
});

test('a paddle keeps meeting the ball, which standing still does not', async () => {
  expect(listCauses(await playGenre('paddle', { memory: false }))).toEqual(['time']);
  const agent = () => ({ tool: 'wait', params: { ticks: 3600 } });
  expect(listCauses(await playGenre('paddle', { memory: false, agent }))).toEqual(['death']);
});

test('an enemy that kills from the side is found to pay from above', async () => {
  const memory = createTempDir();
  const summaries = await playGenre('stomp', { memory, episodes: 4 });
  expect(summaries[0].score).toBe(0);
  expect(summaries[3].score).toBeGreaterThanOrEqual(3);
  expect(await ask(memory, 'What happens if I touch a crawler?')).toMatch(/kills me.*scores 1 from above/);
});
