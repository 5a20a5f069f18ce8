// The same tests as in `npm test`, at full length.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ['test/reliability/{soak,kills}.test.ts'],
    env: { ...base.test?.env, ARENA_LONG: '1' },
    testTimeout: 0,
    disableConsoleIntercept: true,
  },
});
