import { digest, randomSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { lookUp } from '../storage/look-up.ts';

declare module '../storage/database.ts' {
  interface Tables {
    platform_keys: PlatformKey & { hash: string };
  }
}

/** An API key, which proves that its bearer acts for one platform. */
export interface PlatformKey {
  id: string;
  /** The URL of the platform's profile. */
  platform: string;
  created_at: number;
}

/** The secret is shown this once: only its hash is kept. */
export async function createPlatformKey(tx: Sql, platform: string): Promise<{ id: string; secret: string }> {
  const [id, secret] = [`key_${randomSecret(6)}`, `ugp_${randomSecret(32)}`];
  await tx
    .insertInto('platform_keys')
    .values({ id, hash: digest(secret), platform, created_at: Date.now() })
    .execute();
  return { id, secret };
}

const selectPlatform = lookUp('hash', (sql, hashes) =>
  sql.selectFrom('platform_keys').select(['hash', 'platform']).where('hash', 'in', hashes),
);

/** Read on every call, so that revoking a key takes effect at once on every node. */
export async function platformOfKey(sql: Sql, secret: string): Promise<string | undefined> {
  return (await selectPlatform(sql, digest(secret)))?.platform;
}

export function listPlatformKeys(sql: Sql): Promise<PlatformKey[]> {
  return sql.selectFrom('platform_keys').select(['id', 'platform', 'created_at']).orderBy('created_at').execute();
}

/** Says whether there was such a key. */
export async function revokePlatformKey(tx: Sql, id: string): Promise<boolean> {
  return (await tx.deleteFrom('platform_keys').where('id', '=', id).executeTakeFirst()).numDeletedRows > 0;
}
