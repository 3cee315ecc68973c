import type { ColumnDefinitionBuilder } from 'kysely';
import type { Sql } from '../database.ts';
import { ownedBy, primaryKey, required } from './columns.ts';

const INDEXES = {
  external_logins: ['shopper_id'],
  shopper_sessions: ['shopper_id', 'expires_at'],
  mailed_links: ['shopper_id', 'expires_at'],
  throttles: ['expires_at'],
  oauth_clients: ['expires_at'],
  oauth_grants: ['shopper_id', 'client_id', 'expires_at'],
  oauth_records: ['grant_id', 'expires_at'],
  access_tokens: ['shopper_id', 'client_id', 'grant_id', 'expires_at'],
};

function ofShopper(column: ColumnDefinitionBuilder): ColumnDefinitionBuilder {
  return ownedBy('shoppers.id')(required(column));
}

export async function createAccounts(tx: Sql): Promise<void> {
  await createSignInTables(tx);
  await createOAuthTables(tx);
  for (const [table, columns] of Object.entries(INDEXES)) {
    for (const column of columns)
      await tx.schema.createIndex(`${table}_by_${column}`).on(table).column(column).execute();
  }
}

async function createSignInTables(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('passwords')
    .addColumn('shopper_id', 'text', (column) => ofShopper(column).primaryKey())
    .addColumn('hash', 'text', required)
    .addColumn('email_verified', 'integer', required)
    .execute();
  await tx.schema
    .createTable('external_logins')
    .addColumn('issuer', 'text', required)
    .addColumn('subject', 'text', required)
    .addColumn('shopper_id', 'text', ofShopper)
    .addPrimaryKeyConstraint('external_logins_key', ['issuer', 'subject'])
    .execute();
  await tx.schema
    .createTable('demo_shoppers')
    .addColumn('shopper_id', 'text', (column) => ofShopper(column).primaryKey())
    .execute();
  await tx.schema
    .createTable('shopper_sessions')
    .addColumn('hash', 'text', primaryKey)
    .addColumn('shopper_id', 'text', ofShopper)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('mailed_links')
    .addColumn('hash', 'text', primaryKey)
    .addColumn('shopper_id', 'text', ofShopper)
    .addColumn('purpose', 'text', required)
    .addColumn('email', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('throttles')
    .addColumn('key', 'text', primaryKey)
    .addColumn('attempts', 'integer', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
}

async function createOAuthTables(tx: Sql): Promise<void> {
  await tx.schema
    .createTable('oauth_clients')
    .addColumn('id', 'text', primaryKey)
    .addColumn('metadata', 'text', required)
    .addColumn('secret_hash', 'text')
    .addColumn('verified', 'integer', required)
    .addColumn('platform', 'text')
    .addColumn('created_at', 'bigint', required)
    .addColumn('expires_at', 'bigint')
    .execute();
  await tx.schema
    .createTable('oauth_grants')
    .addColumn('id', 'text', primaryKey)
    .addColumn('shopper_id', 'text', ofShopper)
    .addColumn('client_id', 'text', (column) => ownedBy('oauth_clients.id')(required(column)))
    .addColumn('scopes', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('used_at', 'bigint')
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('oauth_records')
    .addColumn('key', 'text', primaryKey)
    .addColumn('grant_id', 'text', ownedBy('oauth_grants.id'))
    .addColumn('rotation', 'integer')
    .addColumn('consumed', 'integer', required)
    .addColumn('payload', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await tx.schema
    .createTable('access_tokens')
    .addColumn('hash', 'text', primaryKey)
    .addColumn('shopper_id', 'text', ownedBy('shoppers.id'))
    .addColumn('client_id', 'text', ownedBy('oauth_clients.id'))
    .addColumn('grant_id', 'text', ownedBy('oauth_grants.id'))
    .addColumn('platform', 'text')
    .addColumn('scopes', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
}
