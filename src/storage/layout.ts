import BetterSqlite from 'better-sqlite3';
import type { Sql } from './database.ts';
import { applyMigrations } from './migrate.ts';
import { sqliteSql } from './sqlite-dialect.ts';

export interface TableLayout {
  name: string;
  columns: string[];
  /** The columns of the primary key. */
  key: string[];
}

/**
 * The tables that these migrations make, each after those that it refers to. They are read from a scratch database,
 * so the answer is the same for SQLite and PostgreSQL, and leaves out tables that are not ours.
 */
export async function layoutAfter(migrations: string[]): Promise<TableLayout[]> {
  const scratch = new BetterSqlite(':memory:');
  const names = (query: string, ...values: string[]): string[] =>
    scratch.prepare(query).pluck().all(values) as string[];
  const tables = new Map<string, TableLayout>();
  function add(name: string): void {
    for (const parent of names('select "table" from pragma_foreign_key_list(?)', name)) add(parent);
    const key = names('select name from pragma_table_info(?) where pk > 0 order by pk', name);
    if (key.length === 0) throw new Error(`The table ${name} needs a primary key, by which a backup reads it.`);
    tables.set(name, { name, key, columns: names('select name from pragma_table_info(?)', name) });
  }
  try {
    await applyMigrations(sqliteSql(scratch), migrations);
    for (const name of names("select name from sqlite_schema where type = 'table' and name <> 'ucp_grocer_migrations'"))
      add(name);
    return [...tables.values()];
  } finally {
    scratch.close();
  }
}

/** Whether a release of ucp-grocer has ever opened this database. */
export async function isMigrated(sql: Sql): Promise<boolean> {
  return (await sql.introspection.getTables()).some(({ name }) => name === 'ucp_grocer_migrations');
}
