import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createShoppers(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('shoppers')
    .addColumn('id', 'text', primaryKey)
    .addColumn('email', 'text', (column) => column.unique())
    .addColumn('document', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .execute();
}
