import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { DrillOptions } from './support/drill.ts';

/** A private mount namespace lets any user make a small disk that no other process sees. */
export async function run(options: DrillOptions): Promise<void> {
  const inside = [...process.execArgv, join(import.meta.dirname, 'full-disk-inside.ts'), JSON.stringify(options)];
  const { status, error } = spawnSync('unshare', ['--map-root-user', '--mount', process.execPath, ...inside], {
    stdio: 'inherit',
  });
  assert.equal(status, 0, error ? 'This drill needs Linux, and its program unshare.' : 'The drill failed.');
}
