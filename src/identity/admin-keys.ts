import { digest, randomSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';

declare module '../storage/database.ts' {
  interface Tables {
    admin_keys: { id: string; hash: string; name: string; scopes: string; created_at: number };
  }
}

export const ADMIN_SCOPES = ['catalog', 'orders', 'hand_off', 'shoppers', 'settings', 'staff'] as const;

export type AdminScope = (typeof ADMIN_SCOPES)[number];

export interface AdminKey {
  id: string;
  name: string;
  scopes: AdminScope[];
  createdAt: number;
}

function keyOfRow(row: { id: string; name: string; scopes: string; created_at: number }): AdminKey {
  return { id: row.id, name: row.name, scopes: row.scopes.split(' ') as AdminScope[], createdAt: row.created_at };
}

/** The secret is shown this once: only its hash is kept. */
export async function createAdminKey(
  tx: Sql,
  name: string,
  scopes: readonly AdminScope[],
): Promise<{ id: string; secret: string }> {
  const [id, secret] = [`key_${randomSecret(6)}`, `ugk_${randomSecret(32)}`];
  await tx
    .insertInto('admin_keys')
    .values({ id, hash: digest(secret), name, scopes: scopes.join(' '), created_at: Date.now() })
    .execute();
  return { id, secret };
}

export async function findAdminKey(sql: Sql, secret: string): Promise<AdminKey | undefined> {
  const row = await sql.selectFrom('admin_keys').selectAll().where('hash', '=', digest(secret)).executeTakeFirst();
  return row && keyOfRow(row);
}

export async function listAdminKeys(sql: Sql): Promise<AdminKey[]> {
  return (await sql.selectFrom('admin_keys').selectAll().orderBy('created_at').execute()).map(keyOfRow);
}

/** Says whether there was such a key. */
export async function revokeAdminKey(tx: Sql, id: string): Promise<boolean> {
  return (await tx.deleteFrom('admin_keys').where('id', '=', id).executeTakeFirst()).numDeletedRows > 0;
}
