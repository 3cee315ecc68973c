import type { Services } from '../protocol/services.ts';
import { newId } from '../secrets.ts';
import type { Job } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';
import { ActivityBatch, PlatformNames } from './batch.ts';
import { ACTIVITY_DAYS, SUCCESSES } from './tables.ts';

/** Failures are kept apart, so that a busy platform's successes do not push them out. */
export const KEPT_CALLS_OF_A_KIND = 500;
const KEPT_EMPTY_SEARCHES = 2000;

/** Listens to the node's calls, and gives the job that writes them down. No call waits for that. */
export function recordActivity({ calls, url, database }: Services): Job {
  const names = new PlatformNames(url);
  let batch = new ActivityBatch();
  calls.on('finished', (finished) => batch.add(finished, names));
  return {
    name: 'record activity',
    everyMs: 2000,
    async run() {
      const full = batch;
      if (full.counts.size === 0) return;
      batch = new ActivityBatch();
      await database.write(async (tx) => {
        await database.lock(tx, 'activity');
        const expires_at = Date.now() + ACTIVITY_DAYS * DAY_MS;
        for (const save of [saveCounts, saveCalls, saveEmptySearches]) await save(tx, full, expires_at);
      });
    },
  };
}

async function saveCounts(tx: Sql, { counts }: ActivityBatch, expires_at: number): Promise<void> {
  await tx
    .insertInto('agent_counts')
    .values([...counts].map(([key, count]) => ({ key, ...count, expires_at })))
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet((eb) => ({
        calls: eb('agent_counts.calls', '+', eb.ref('excluded.calls')),
        failures: eb('agent_counts.failures', '+', eb.ref('excluded.failures')),
        microseconds: eb('agent_counts.microseconds', '+', eb.ref('excluded.microseconds')),
      })),
    )
    .execute();
}

async function saveCalls(tx: Sql, { succeeded, failed }: ActivityBatch, expires_at: number): Promise<void> {
  for (const [calls, relation] of [[succeeded, 'in'] as const, [failed, 'not in'] as const]) {
    if (calls.length === 0) continue;
    await tx
      .insertInto('agent_calls')
      .values(calls.map((call) => ({ ...call, id: newId('call'), expires_at })))
      .execute();
    const ofKind = tx.selectFrom('agent_calls').select('id').where('outcome', relation, SUCCESSES);
    const surplus = ofKind.orderBy('at', 'desc').offset(KEPT_CALLS_OF_A_KIND).limit(KEPT_CALLS_OF_A_KIND);
    await tx.deleteFrom('agent_calls').where('id', 'in', surplus).execute();
  }
}

async function saveEmptySearches(tx: Sql, { emptySearches }: ActivityBatch, expires_at: number): Promise<void> {
  if (emptySearches.size === 0) return;
  const last_at = Date.now();
  await tx
    .insertInto('empty_searches')
    .values([...emptySearches].map(([query, searches]) => ({ query, searches, last_at, expires_at })))
    .onConflict((conflict) =>
      conflict.column('query').doUpdateSet((eb) => ({
        searches: eb('empty_searches.searches', '+', eb.ref('excluded.searches')),
        last_at,
        expires_at,
      })),
    )
    .execute();
  const ranked = tx.selectFrom('empty_searches').select('query').orderBy('searches', 'desc').orderBy('last_at', 'desc');
  const surplus = ranked.offset(KEPT_EMPTY_SEARCHES).limit(KEPT_EMPTY_SEARCHES);
  await tx.deleteFrom('empty_searches').where('query', 'in', surplus).execute();
}
