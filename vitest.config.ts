import { defineConfig } from 'vitest/config';
import { present } from './test/support/presence.ts';

// Tests that touch no database are named *.unit.test.ts, and run once.
const onDatabase = { include: ['test/**/*.test.ts'], exclude: ['**/*.unit.test.ts'] };
const limits = { testTimeout: 60_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: ['test/support/report-left-out.ts'],
    maxWorkers: 2,
    // A sandbox prints the mail that it would send.
    silent: 'passed-only',
    projects: [
      { test: { ...limits, name: 'unit', include: ['test/**/*.unit.test.ts'] } },
      { test: { ...limits, ...onDatabase, name: 'sqlite' } },
      ...(present.postgres
        ? [{ test: { ...limits, ...onDatabase, name: 'postgres', globalSetup: ['test/support/start-postgres.ts'] } }]
        : []),
    ],
  },
});
