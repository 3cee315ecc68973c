import type { Sql } from '../database.ts';
import { ownedBy, primaryKey, required } from './columns.ts';

export async function createCarts(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('carts')
    .addColumn('id', 'text', primaryKey)
    .addColumn('shopper_id', 'text', ownedBy('shoppers.id'))
    .addColumn('expires_at', 'bigint', required)
    .addColumn('document', 'text', required)
    .execute();
  await tx.schema.createIndex('carts_by_expiry').on('carts').column('expires_at').execute();
  await tx.schema
    .createIndex('carts_by_shopper')
    .on('carts')
    .column('shopper_id')
    .where('shopper_id', 'is not', null)
    .execute();
}
