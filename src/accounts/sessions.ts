import { type Shopper, shopperOfRow } from '../identity/shoppers.ts';
import { digest, randomSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    shopper_sessions: { hash: string; shopper_id: string; expires_at: number };
  }
}

export const SESSION_LIFETIME_MS = 14 * DAY_MS;

/** Gives the secret that the shopper's browser keeps. */
export async function startSession(tx: Sql, shopperId: string): Promise<string> {
  const secret = randomSecret(32);
  await tx
    .insertInto('shopper_sessions')
    .values({ hash: digest(secret), shopper_id: shopperId, expires_at: Date.now() + SESSION_LIFETIME_MS })
    .execute();
  return secret;
}

export async function findSessionShopper(sql: Sql, secret: string): Promise<Shopper | undefined> {
  const row = await sql
    .selectFrom('shopper_sessions')
    .innerJoin('shoppers', 'shoppers.id', 'shopper_id')
    .select(['id', 'email', 'document'])
    .where('hash', '=', digest(secret))
    .where('expires_at', '>', Date.now())
    .executeTakeFirst();
  return row && shopperOfRow(row);
}

export async function endSession(tx: Sql, secret: string): Promise<void> {
  await tx.deleteFrom('shopper_sessions').where('hash', '=', digest(secret)).execute();
}

export async function endSessionsOf(tx: Sql, shopperId: string): Promise<void> {
  await tx.deleteFrom('shopper_sessions').where('shopper_id', '=', shopperId).execute();
}
