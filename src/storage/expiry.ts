import { sql } from 'kysely';
import type { Database, Tables } from './database.ts';

const ROWS_PER_TRANSACTION = 500;

/** A table with an indexed `expires_at`, and its primary key. */
export type Expiring = {
  [Table in keyof Tables]: Tables[Table] extends { expires_at: unknown }
    ? [Table, keyof Tables[Table] & string]
    : never;
}[keyof Tables];

/** Deletes what has expired, in transactions short enough that other writes do not notice. */
export async function clearExpired(database: Database, [table, key]: Expiring, signal: AbortSignal): Promise<void> {
  const expired = sql`select ${sql.ref(key)} from ${sql.table(table)} where expires_at <= ${Date.now()}`;
  const batch = sql`delete from ${sql.table(table)} where ${sql.ref(key)} in (${expired} limit ${ROWS_PER_TRANSACTION})`;
  while (!signal.aborted) {
    const { numAffectedRows } = await database.write((tx) => batch.execute(tx));
    if (Number(numAffectedRows) < ROWS_PER_TRANSACTION) return;
  }
}
