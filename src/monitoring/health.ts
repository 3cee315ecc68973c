import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../storage/database.ts';
import { readRevisions } from '../storage/revisions.ts';

const PROBE_TIMEOUT_MS = 2000;

/** Gives nothing if the query fails or is slow: a probe must answer even when the database does not. */
export function withinProbeTime<T>(query: Promise<T>): Promise<T | undefined> {
  return Promise.race([query.catch(() => undefined), sleep(PROBE_TIMEOUT_MS, undefined, { ref: false })]);
}

export async function isReachable(database: Database): Promise<boolean> {
  return (await withinProbeTime(readRevisions(database.read))) !== undefined;
}
