import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createOrders(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('checkouts')
    .addColumn('id', 'text', primaryKey)
    .addColumn('shopper_id', 'text')
    .addColumn('cart_id', 'text')
    .addColumn('payment_due_at', 'bigint')
    .addColumn('expires_at', 'bigint', required)
    .addColumn('document', 'text', required)
    .execute();
  await tx.schema.createIndex('checkouts_by_expiry').on('checkouts').column('expires_at').execute();
  for (const column of ['shopper_id', 'cart_id', 'payment_due_at'] as const) {
    await tx.schema
      .createIndex(`checkouts_by_${column}`)
      .on('checkouts')
      .column(column)
      .where(column, 'is not', null)
      .execute();
  }

  await tx.schema
    .createTable('orders')
    .addColumn('id', 'text', primaryKey)
    .addColumn('label', 'text', required)
    .addColumn('shopper_id', 'text')
    .addColumn('store_id', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('slot_start', 'bigint', required)
    .addColumn('placed_at', 'bigint', required)
    .addColumn('document', 'text', required)
    .execute();
  for (const columns of [
    ['label'],
    ['shopper_id'],
    ['store_id', 'slot_start'],
    ['status', 'slot_start'],
    ['slot_start', 'id'],
    ['placed_at', 'id'],
  ]) {
    await tx.schema.createIndex(`orders_by_${columns[0]}`).on('orders').columns(columns).execute();
  }

  await tx.schema
    .createTable('claims')
    .addColumn('id', 'text', primaryKey)
    .addColumn('pool', 'text', required)
    .addColumn('position', 'bigint', required)
    .addColumn('holder', 'text', required)
    .addColumn('unvouched', 'integer', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  for (const columns of [['pool', 'position'], ['holder'], ['expires_at']]) {
    await tx.schema.createIndex(`claims_by_${columns[0]}`).on('claims').columns(columns).execute();
  }

  await tx.schema
    .createTable('stock_holds')
    .addColumn('store_id', 'text', required)
    .addColumn('item_id', 'text', required)
    .addColumn('held', 'bigint', required)
    .addColumn('unvouched', 'bigint', required)
    .addColumn('picked', 'bigint', required)
    .addColumn('picked_at', 'bigint', required)
    .addColumn('revision', 'bigint', required)
    .addPrimaryKeyConstraint('stock_holds_key', ['store_id', 'item_id'])
    .execute();
  await tx.schema.createIndex('stock_holds_by_revision').on('stock_holds').column('revision').execute();
}
