import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  resolve: {
    // Starters import the package by name; tests run them against the source.
    alias: [
      { find: /^agent-arena-bridge$/, replacement: source('./index.ts') },
      { find: /^agent-arena-bridge\/testing$/, replacement: source('./testing/index.ts') },
      { find: /^agent-arena-bridge\/(.+)$/, replacement: source('./adapters/$1.ts') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    // A developer's .env must not send the tests to their own services.
    env: { ARENA_EMBEDDER: '', ARENA_MILVUS_ADDRESS: '', ARENA_POOL: '', ARENA_REWORD_MODEL: '' },
    globalSetup: ['test/support/temp-root.ts', 'test/support/fetch-godot.ts'],
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
