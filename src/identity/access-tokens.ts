import { digest, randomSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { lookUp } from '../storage/look-up.ts';
import { HOUR_MS } from '../time.ts';
import { type Shopper, shopperOfRow } from './shoppers.ts';

declare module '../storage/database.ts' {
  interface Tables {
    access_tokens: {
      hash: string;
      /** Empty for a token that stands for a platform alone. */
      shopper_id: string | null;
      /** Empty, like `grant_id`, for a token from the command line, which any platform may use. */
      client_id: string | null;
      grant_id: string | null;
      /** The profile URL of the one platform that may use the token, where its client is bound to one. */
      platform: string | null;
      /** Separated by spaces. */
      scopes: string;
      expires_at: number;
    };
  }
}

export const ACCESS_TOKEN_LIFETIME_MS = HOUR_MS;

export interface AccessToken {
  shopper?: Shopper;
  scopes: string[];
  platform?: string;
}

interface TokenTerms {
  clientId?: string;
  shopperId?: string;
  grantId?: string;
  platform?: string;
  scopes: string;
}

export async function saveAccessToken(tx: Sql, token: string, terms: TokenTerms): Promise<void> {
  await tx
    .insertInto('access_tokens')
    .values({
      hash: digest(token),
      shopper_id: terms.shopperId,
      client_id: terms.clientId,
      grant_id: terms.grantId,
      platform: terms.platform,
      scopes: terms.scopes,
      expires_at: Date.now() + ACCESS_TOKEN_LIFETIME_MS,
    })
    .execute();
}

/** A token that belongs to no client. */
export async function issueAccessToken(tx: Sql, shopperId: string, scopes: string[]): Promise<string> {
  const token = randomSecret(32);
  await saveAccessToken(tx, token, { shopperId, scopes: scopes.join(' ') });
  return token;
}

/** The id of the client that was given the token. */
export async function findTokenHolder(sql: Sql, token: string): Promise<string | undefined> {
  const query = sql.selectFrom('access_tokens').select('client_id').where('hash', '=', digest(token));
  return (await query.executeTakeFirst())?.client_id ?? undefined;
}

export async function revokeAccessToken(tx: Sql, token: string): Promise<void> {
  await tx.deleteFrom('access_tokens').where('hash', '=', digest(token)).execute();
}

const selectToken = lookUp('hash', (sql, hashes) =>
  sql
    .selectFrom('access_tokens')
    .leftJoin('shoppers', 'shoppers.id', 'access_tokens.shopper_id')
    .select(['hash', 'expires_at', 'scopes', 'platform', 'shoppers.id', 'shoppers.email', 'shoppers.document'])
    .where('hash', 'in', hashes),
);

/** Read on every call, so that revoking a token takes effect at once on every node. */
export async function findAccessToken(sql: Sql, token: string): Promise<AccessToken | undefined> {
  const row = await selectToken(sql, digest(token));
  if (!row || row.expires_at <= Date.now()) return undefined;
  const { id, email, document } = row;
  const shopper = id && document ? shopperOfRow({ id, email, document }) : undefined;
  return { shopper, scopes: row.scopes.split(' '), platform: row.platform ?? undefined };
}
