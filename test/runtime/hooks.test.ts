import { expect, test } from 'vitest';
import { runHooks } from '../../runtime/hooks.ts';

test('a hook that never finishes is given up on, and the next runs', async () => {
  const ran = [];
  const hooks = [
    { name: 'stuck', run: () => new Promise(() => {}) },
    { name: 'next', run: (episode) => void ran.push(episode) },
  ];
  expect(await runHooks(hooks, 7, 10)).toEqual([
    { hook: 'stuck', message: 'it did not finish within 10 ms' },
  ]);
  expect(ran).toEqual([7]);
});
