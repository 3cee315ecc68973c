import { closeSync, existsSync, openSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import BetterSqlite from 'better-sqlite3';
import { type Database, MAX_QUEUED, QUEUE_FULL, type Sql } from './database.ts';
import { classifySqliteError, sqliteSql } from './sqlite-dialect.ts';

const LOCK_WAIT_MS = 10_000;
const MAX_GROUP_SIZE = 256;
const KEPT_LOG_BYTES = 64 << 20;

interface PendingWrite {
  work: (tx: Sql) => Promise<unknown>;
  resolve: (result: unknown) => void;
  reject: (error: unknown) => void;
}

/** Writes that arrive together share one commit, and so one sync to disk; each keeps its own savepoint. */
export class SqliteDatabase implements Database {
  readonly read: Sql;
  readonly #tx: Sql;
  readonly #reader: BetterSqlite.Database;
  readonly #writer: BetterSqlite.Database;
  readonly #control: Record<'begin' | 'commit' | 'save' | 'release' | 'undo', BetterSqlite.Statement>;
  readonly #queue: PendingWrite[] = [];
  #draining: Promise<void> | undefined;

  static async open(file: string): Promise<SqliteDatabase> {
    // The file holds shoppers' addresses and the shop's keys, so only its owner may read it. One that is there is not
    // touched: closing any descriptor of a file drops every lock that the process has on it.
    if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
    let writer: BetterSqlite.Database | undefined;
    try {
      // SQLite's own wait for another process's lock would stop the event loop.
      writer = new BetterSqlite(file, { timeout: 0 });
      return await whenUnlocked(() => new SqliteDatabase(writer as BetterSqlite.Database));
    } catch (error) {
      writer?.close();
      throw classifySqliteError(error);
    }
  }

  private constructor(writer: BetterSqlite.Database) {
    writer.pragma('journal_mode = WAL');
    writer.pragma('synchronous = FULL');
    writer.pragma(`journal_size_limit = ${KEPT_LOG_BYTES}`);
    writer.pragma('foreign_keys = ON');
    writer.pragma('temp_store = MEMORY');
    this.#writer = writer;
    this.#reader = new BetterSqlite(writer.name, { readonly: true });
    this.#tx = sqliteSql(writer);
    this.read = sqliteSql(this.#reader);
    this.#control = {
      begin: writer.prepare('BEGIN IMMEDIATE'),
      commit: writer.prepare('COMMIT'),
      save: writer.prepare('SAVEPOINT one'),
      release: writer.prepare('RELEASE one'),
      undo: writer.prepare('ROLLBACK TO one'),
    };
  }

  write<T>(work: (tx: Sql) => Promise<T>): Promise<T> {
    if (this.#queue.length >= MAX_QUEUED) return Promise.reject(QUEUE_FULL);
    return new Promise((resolve, reject) => {
      this.#queue.push({ work, resolve: resolve as PendingWrite['resolve'], reject });
      this.#draining ??= this.#drain();
    });
  }

  async snapshot<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    const connection = new BetterSqlite(this.#reader.name, { readonly: true });
    try {
      return await work(sqliteSql(connection.exec('BEGIN')));
    } finally {
      connection.close();
    }
  }

  /** A write transaction already excludes every other. */
  async lock(): Promise<void> {}

  async close(): Promise<void> {
    await this.#draining;
    this.#reader.close();
    this.#writer.close();
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      await nextTurn();
      const group = this.#queue.splice(0, MAX_GROUP_SIZE);
      try {
        await this.#commitGroup(group);
      } catch (error) {
        for (const write of group) write.reject(classifySqliteError(error));
        if (this.#writer.inTransaction) this.#writer.exec('ROLLBACK');
      }
    }
    this.#draining = undefined;
  }

  async #commitGroup(group: PendingWrite[]): Promise<void> {
    await whenUnlocked(() => this.#control.begin.run());
    const outcomes: (() => void)[] = [];
    for (const write of group) {
      this.#control.save.run();
      try {
        const result = await write.work(this.#tx);
        outcomes.push(() => write.resolve(result));
      } catch (error) {
        // A full disk rolls back the whole transaction, the earlier writes of the group too.
        if (!this.#writer.inTransaction) throw error;
        this.#control.undo.run();
        outcomes.push(() => write.reject(error));
      }
      this.#control.release.run();
    }
    this.#control.commit.run();
    for (const announce of outcomes) announce();
  }
}

async function whenUnlocked<T>(attempt: () => T): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (!(error as { code?: string }).code?.startsWith('SQLITE_BUSY') || performance.now() > deadline) throw error;
      await sleep(1);
    }
  }
}
