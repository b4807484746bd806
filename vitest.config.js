import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/fixtures/**'],
    globalSetup: ['test/support/build-first.ts'],
    // Most tests start real programs; a time-out here only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    maxWorkers: '100%',
    expect: { requireAssertions: true },
  },
});
