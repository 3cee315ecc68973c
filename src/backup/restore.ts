import { sql } from 'kysely';
import { UserError } from '../errors.ts';
import { hasShopRecord } from '../settings/shop-record.ts';
import type { Database, Sql } from '../storage/database.ts';
import { isMigrated, layoutAfter } from '../storage/layout.ts';
import { appliedMigrations, applyMigrations, refuseNewer } from '../storage/migrate.ts';
import { type Batch, fromCell, type OpenBackup } from './format.ts';

/**
 * Fills a database that holds no shop, in one transaction, and then brings it up to date. Gives the number of rows.
 * The transaction waits for the file, which holds up no one: no node can be serving a database with no shop.
 */
export async function restore(database: Database, { header, batches }: OpenBackup): Promise<number> {
  refuseNewer('backup', header.migrations);
  return database.write(async (tx) => {
    await database.lock(tx, 'migrations');
    if (await isMigrated(tx)) await dropUnusedTables(tx);
    await applyMigrations(tx, header.migrations);
    // A migration may have put in rows of its own, which the backup holds too.
    for (const { name } of await layoutAfter(header.migrations)) await sql`delete from ${sql.id(name)}`.execute(tx);
    let total = 0;
    for await (const batch of batches) {
      await insert(tx, batch);
      total += batch.rows.length;
    }
    await applyMigrations(tx);
    return total;
  });
}

/** Any command that is pointed at an empty database leaves tables there, which may be newer than the backup's. */
async function dropUnusedTables(tx: Sql): Promise<void> {
  const tables = await layoutAfter(await appliedMigrations(tx));
  if (await hasShopRecord(tx)) {
    throw new UserError(
      'There is already a shop here, and nothing was changed. Restore into a new folder or an empty database.',
    );
  }
  for (const { name } of tables.reverse()) await tx.schema.dropTable(name).execute();
  await tx.schema.dropTable('ucp_grocer_migrations').execute();
}

async function insert(tx: Sql, { table, columns, rows }: Batch): Promise<void> {
  const names = sql.join(columns.map((column) => sql.id(column)));
  const values = sql.join(rows.map((row) => sql`(${sql.join(row.map(fromCell))})`));
  await sql`insert into ${sql.id(table)} (${names}) values ${values}`.execute(tx);
}
