import { PostgresAdapter, sql } from 'kysely';
import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createCatalog(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('catalog_parts')
    .addColumn('part', 'text', primaryKey)
    .addColumn('generation', 'text', required)
    .addColumn('pages', 'integer', required)
    .addColumn('complete', 'integer', required)
    .addColumn('change_revision', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('catalog_pages')
    .addColumn('generation', 'text', required)
    .addColumn('part', 'text', required)
    .addColumn('page', 'integer', required)
    .addColumn('content', 'text', required)
    .addPrimaryKeyConstraint('catalog_pages_key', ['generation', 'part', 'page'])
    .execute();
  // Compressing pages would take PostgreSQL a good part of an import's time, to save a few megabytes.
  if (tx.getExecutor().adapter instanceof PostgresAdapter) {
    await sql`alter table catalog_pages alter content set storage external`.execute(tx);
  }
  await tx.schema
    .createTable('shelf_changes')
    .addColumn('store_id', 'text', required)
    .addColumn('item_id', 'text', required)
    .addColumn('field', 'text', required)
    .addColumn('value', 'text', required)
    .addColumn('revision', 'bigint', required)
    .addPrimaryKeyConstraint('shelf_changes_key', ['store_id', 'item_id', 'field'])
    .execute();
  await tx.schema.createIndex('shelf_changes_by_revision').on('shelf_changes').column('revision').execute();
}
