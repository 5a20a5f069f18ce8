import { expect, test } from 'vitest';
import { forEachYielding } from '../../common/yielding.ts';

test('other work runs before a long list is through', async () => {
  let interrupted = false;
  setImmediate(() => (interrupted = true));
  function* untilInterrupted() {
    while (!interrupted) yield 1;
  }
  let visits = 0;
  await forEachYielding(untilInterrupted(), () => visits++);
  expect(visits).toBeGreaterThan(0);
});
