import type { Kysely } from 'kysely';

/** Every table. Each feature adds its own, beside its queries, with `declare module`. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface Tables {}

/**
 * Queries are written once for both databases. So times are `bigint` milliseconds, flags are 0 or 1, documents are
 * JSON in `text`, and a row that is read in order to change it is read `forUpdate()`.
 */
export type Sql = Kysely<Tables>;

export interface Database {
  /** Sees committed data only. */
  readonly read: Sql;
  /**
   * Runs `work` as one transaction, and resolves once that is durable. `work` may await nothing but queries on `tx`:
   * on SQLite every other writer waits for it. It may be run again after a deadlock.
   */
  write<T>(work: (tx: Sql) => Promise<T>): Promise<T>;
  /** Runs `work` on the data as it is at one moment, however long that takes. Writers do not wait for it. */
  snapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T>;
  /** Makes transactions that lock the same name, on any node, run one after another. */
  lock(tx: Sql, name: string): Promise<void>;
  close(): Promise<void>;
}

/** Past this many waiting for the database, more are refused at once: a queue must not eat the node's memory. */
export const MAX_QUEUED = 1024;

/** The database is down, full or overloaded. The same request may succeed later. */
export class StorageUnavailable extends Error {
  constructor(cause: unknown) {
    super(`The database is unavailable: ${(cause as Error).message || (cause as { code?: string }).code}`, { cause });
  }
}

export const QUEUE_FULL = new StorageUnavailable(new Error('too many requests are waiting for it.'));
