import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createImports(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('imports')
    .addColumn('id', 'text', primaryKey)
    .addColumn('dry_run', 'integer', required)
    .addColumn('updated_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('document', 'text', required)
    .execute();
  await tx.schema
    .createTable('import_mappings')
    .addColumn('layout', 'text', primaryKey)
    .addColumn('kind', 'text', required)
    .addColumn('mapping', 'text', required)
    .addColumn('saved_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('uploads')
    .addColumn('id', 'text', primaryKey)
    .addColumn('name', 'text', required)
    .addColumn('size', 'bigint', required)
    .addColumn('chunks', 'integer', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('upload_chunks')
    .addColumn('id', 'text', primaryKey)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('content', 'text', required)
    .execute();
  for (const table of ['imports', 'uploads', 'upload_chunks']) {
    await tx.schema.createIndex(`${table}_by_expiry`).on(table).column('expires_at').execute();
  }
  await tx.schema
    .createTable('feed_runs')
    .addColumn('name', 'text', primaryKey)
    .addColumn('started_at', 'bigint', required)
    .addColumn('leased_until', 'bigint', required)
    .addColumn('digest', 'text')
    .addColumn('import_id', 'text')
    .addColumn('error', 'text')
    .execute();
  await tx.schema
    .createTable('images')
    .addColumn('name', 'text', primaryKey)
    .addColumn('type', 'text', required)
    .addColumn('digest', 'text', required)
    .addColumn('content', 'text', required)
    .execute();
}
