import { UserError } from '../errors.ts';
import type { Database, Sql } from './database.ts';
import { primaryKey, required } from './migrations/columns.ts';
import { MIGRATIONS } from './migrations/index.ts';

declare module './database.ts' {
  interface Tables {
    /** Not `migrations`, which many other programs have, and which would then pass for ours. */
    ucp_grocer_migrations: { name: string; applied_at: number };
  }
}

/** Brings the database up to date in one transaction. Nodes that start together take turns. */
export async function migrate(database: Database): Promise<void> {
  await database.write(async (tx) => {
    await database.lock(tx, 'migrations');
    await applyMigrations(tx);
  });
}

/** Applies those of `wanted` that are missing. */
export async function applyMigrations(tx: Sql, wanted = Object.keys(MIGRATIONS)): Promise<void> {
  await tx.schema
    .createTable('ucp_grocer_migrations')
    .ifNotExists()
    .addColumn('name', 'text', primaryKey)
    .addColumn('applied_at', 'bigint', required)
    .execute();
  const applied = await appliedMigrations(tx);
  for (const [name, apply] of Object.entries(MIGRATIONS)) {
    if (applied.includes(name) || !wanted.includes(name)) continue;
    await apply(tx);
    await tx.insertInto('ucp_grocer_migrations').values({ name, applied_at: Date.now() }).execute();
  }
}

export async function appliedMigrations(sql: Sql): Promise<string[]> {
  const names = (await sql.selectFrom('ucp_grocer_migrations').select('name').orderBy('name').execute()).map(
    (row) => row.name,
  );
  refuseNewer('database', names);
  return names;
}

export function refuseNewer(what: 'database' | 'backup', migrations: string[]): void {
  if (migrations.every((name) => Object.hasOwn(MIGRATIONS, name))) return;
  throw new UserError(`This ${what} was written by a newer release of ucp-grocer. Upgrade ucp-grocer to open it.`);
}
