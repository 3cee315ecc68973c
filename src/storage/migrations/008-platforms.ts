import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createPlatforms(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('signing_keys')
    .addColumn('kid', 'text', primaryKey)
    .addColumn('jwk', 'text', required)
    .addColumn('signs_from', 'bigint', required)
    .addColumn('published_until', 'bigint')
    .execute();
  await tx.schema
    .createTable('platform_keys')
    .addColumn('hash', 'text', primaryKey)
    .addColumn('id', 'text', (column) => required(column).unique())
    .addColumn('platform', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .execute();
}
