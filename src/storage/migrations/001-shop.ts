import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createShop(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('revisions')
    .addColumn('name', 'text', primaryKey)
    .addColumn('revision', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('shop')
    .addColumn('id', 'integer', primaryKey)
    .addColumn('currency', 'text', required)
    .addColumn('sandbox', 'integer', required)
    .addColumn('settings', 'text', required)
    .execute();
  await tx.schema
    .createTable('stores')
    .addColumn('id', 'text', primaryKey)
    .addColumn('position', 'integer', required)
    .addColumn('document', 'text', required)
    .execute();
  await tx.schema
    .createTable('idempotency_keys')
    .addColumn('key', 'text', primaryKey)
    .addColumn('shopper_id', 'text')
    .addColumn('fingerprint', 'text', required)
    .addColumn('status', 'integer', required)
    .addColumn('reply', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema.createIndex('idempotency_keys_by_expiry').on('idempotency_keys').column('expires_at').execute();
  await tx.schema
    .createIndex('idempotency_keys_by_shopper_id')
    .on('idempotency_keys')
    .column('shopper_id')
    .where('shopper_id', 'is not', null)
    .execute();
  await tx.schema
    .createTable('admin_keys')
    .addColumn('id', 'text', primaryKey)
    .addColumn('hash', 'text', (column) => required(column).unique())
    .addColumn('name', 'text', required)
    .addColumn('scopes', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .execute();
}
