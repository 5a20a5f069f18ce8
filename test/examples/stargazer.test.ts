import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../common/package-root.ts';
import { queryMemory } from '../learning/games.ts';
import { runEpisodes } from '../support/cli.ts';
import { createTempDir } from '../support/temp.ts';

const PROJECT = join(PACKAGE_ROOT, 'examples', 'stargazer');
const read = (name) => readFileSync(join(PROJECT, name), 'utf8');
const play = (seed, episodes, ...more) =>
  runEpisodes(['--project', PROJECT, '--seed', seed, '--episodes', episodes, ...more]);

test('all its bridge-related GDScript is one file of at most 30 lines', () => {
  const files = readdirSync(PROJECT);
  const aware = files.filter((name) => name.endsWith('.gd') && /arena|bridge|agent/i.test(read(name)));
  expect(aware).toEqual(['agent_link.gd']);
  expect(files.filter((name) => name.endsWith('.tscn') && read(name).includes('GDScript'))).toEqual([]);

  const lines = read('agent_link.gd')
    .split('\n')
    .filter((line) => /^\s*[^\s#]/.test(line));
  expect(lines.join('\n')).not.toContain(';');
  expect(lines.length).toBeLessThanOrEqual(30);
  expect(read('../../docs/your-game.md')).toContain(`${lines.length} lines without blanks`);
});

// On seed 5, a sweep of the sky misses one star.
test.each([1, 2, 5])('the default agent improves over five episodes, on seed %i', async (seed) => {
  const memory = createTempDir();
  const episodes = await play(seed, 5, '--memory', memory);
  const [first, last] = [episodes[0], episodes[4]];
  expect(last).toMatchObject({ episode: 5, outcome: 'success', lost_decisions: 0 });
  expect(last.score).toBeGreaterThan(first.score);
  expect(last.ticks).toBeLessThan(0.6 * first.ticks);
  const { winning_sequence: order } = await queryMemory(memory, 'get_transitions');
  expect(order).toMatch(/by: (interact Star\w*, then ){2,}interact Star\w*\.$/);
});

test('without memory it does not', async () => {
  const [first, second] = await play(1, 2, '--no-memory');
  expect(second).toEqual({ ...first, episode: 2 });
});
