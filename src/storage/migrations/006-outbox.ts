import type { Sql } from '../database.ts';
import { primaryKey, required } from './columns.ts';

export async function createOutbox(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('outbox')
    .addColumn('id', 'text', primaryKey)
    .addColumn('channel', 'text', required)
    .addColumn('stream', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('payload', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('attempts', 'integer', required)
    .addColumn('due_at', 'bigint')
    .addColumn('last_error', 'text')
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema.createIndex('outbox_by_due').on('outbox').columns(['channel', 'due_at']).execute();
  await tx.schema.createIndex('outbox_by_stream').on('outbox').columns(['stream', 'position']).execute();
  await tx.schema.createIndex('outbox_by_expiry').on('outbox').column('expires_at').execute();
}
