import type { Sql } from '../database.ts';
import { ownedBy, primaryKey, required } from './columns.ts';

const INDEXES = {
  staff_sessions: ['staff_id', 'expires_at'],
  staff_links: ['staff_id', 'expires_at'],
  audit_entries: ['expires_at'],
  agent_counts: ['hour', 'expires_at'],
  agent_calls: ['expires_at'],
  empty_searches: ['expires_at'],
};

export async function createConsole(tx: Sql): Promise<void> {
  await createStaffTables(tx);
  await createActivityTables(tx);
  for (const [table, columns] of Object.entries(INDEXES)) {
    for (const column of columns)
      await tx.schema.createIndex(`${table}_by_${column}`).on(table).column(column).execute();
  }
}

async function createStaffTables(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('staff')
    .addColumn('id', 'text', primaryKey)
    .addColumn('email', 'text', (column) => required(column).unique())
    .addColumn('name', 'text', required)
    .addColumn('role', 'text', required)
    .addColumn('stores', 'text', required)
    .addColumn('password_hash', 'text')
    .execute();
  for (const table of ['staff_sessions', 'staff_links']) {
    await tx.schema
      .createTable(table)
      .addColumn('hash', 'text', primaryKey)
      .addColumn('staff_id', 'text', ownedBy('staff.id'))
      .addColumn('expires_at', 'bigint', required)
      .execute();
  }
  await tx.schema
    .createTable('audit_entries')
    .addColumn('id', 'text', primaryKey)
    .addColumn('at', 'bigint', required)
    .addColumn('actor', 'text', required)
    .addColumn('action', 'text', required)
    .addColumn('detail', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
}

async function createActivityTables(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('agent_counts')
    .addColumn('key', 'text', primaryKey)
    .addColumn('hour', 'bigint', required)
    .addColumn('platform', 'text', required)
    .addColumn('operation', 'text', required)
    .addColumn('calls', 'bigint', required)
    .addColumn('failures', 'bigint', required)
    .addColumn('microseconds', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('agent_calls')
    .addColumn('id', 'text', primaryKey)
    .addColumn('at', 'bigint', required)
    .addColumn('platform', 'text', required)
    .addColumn('verified', 'integer', required)
    .addColumn('operation', 'text', required)
    .addColumn('transport', 'text', required)
    .addColumn('outcome', 'text', required)
    .addColumn('path', 'text')
    .addColumn('microseconds', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('empty_searches')
    .addColumn('query', 'text', primaryKey)
    .addColumn('searches', 'bigint', required)
    .addColumn('last_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
}
