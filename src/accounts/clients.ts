import type { Selectable } from 'kysely';
import { UserError } from '../errors.ts';
import { digest, randomSecret } from '../secrets.ts';
import type { Sql, Tables } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';
import type { ClientMetadata } from './client-metadata.ts';

declare module '../storage/database.ts' {
  interface Tables {
    oauth_clients: {
      id: string;
      metadata: string;
      secret_hash: string | null;
      verified: number;
      platform: string | null;
      created_at: number;
      /** Set for a client that registered itself, while no shopper links it. */
      expires_at: number | null;
    };
  }
}

const UNLINKED_LIFETIME_MS = 30 * DAY_MS;
export const MAX_UNLINKED_CLIENTS = 10_000;

/** An agent that may ask shoppers for access. */
export interface OAuthClient {
  id: string;
  metadata: ClientMetadata;
  secretHash?: string;
  /** Whether the grocer registered it. All that another client says of itself is a claim. */
  isVerified: boolean;
  /** The profile URL of the platform that its tokens prove. */
  platform?: string;
}

/** The secret is shown this once: only its hash is kept. */
export interface Credentials {
  id: string;
  secret?: string;
}

type ClientRow = Selectable<Tables['oauth_clients']>;

export function clientOfRow(row: ClientRow): OAuthClient {
  return {
    id: row.id,
    metadata: JSON.parse(row.metadata) as ClientMetadata,
    secretHash: row.secret_hash ?? undefined,
    isVerified: row.verified === 1,
    platform: row.platform ?? undefined,
  };
}

async function insertClient(
  tx: Sql,
  metadata: ClientMetadata,
  standing: Pick<ClientRow, 'verified' | 'platform' | 'expires_at'>,
): Promise<Credentials> {
  const id = `client_${randomSecret(12)}`;
  const secret = metadata.token_endpoint_auth_method.startsWith('client_secret') ? randomSecret(32) : undefined;
  const row = { id, metadata: JSON.stringify(metadata), secret_hash: secret && digest(secret), created_at: Date.now() };
  await tx
    .insertInto('oauth_clients')
    .values({ ...row, ...standing })
    .execute();
  return { id, secret };
}

/** For the grocer alone to call. */
export function addVerifiedClient(tx: Sql, metadata: ClientMetadata, platform?: string): Promise<Credentials> {
  return insertClient(tx, metadata, { verified: 1, platform: platform ?? null, expires_at: null });
}

/** At the limit the oldest make room: refusing would let one stranger close registration to everyone. */
export async function addUnverifiedClient(tx: Sql, metadata: ClientMetadata): Promise<Credentials> {
  const surplus = tx
    .selectFrom('oauth_clients')
    .select('id')
    .where('expires_at', 'is not', null)
    .orderBy('expires_at', 'desc')
    .offset(MAX_UNLINKED_CLIENTS - 1)
    .limit(100);
  await tx.deleteFrom('oauth_clients').where('id', 'in', surplus).execute();
  return insertClient(tx, metadata, { verified: 0, platform: null, expires_at: Date.now() + UNLINKED_LIFETIME_MS });
}

export async function keepClient(tx: Sql, id: string): Promise<void> {
  const expiring = tx.updateTable('oauth_clients').where('id', '=', id).where('expires_at', 'is not', null);
  await expiring.set({ expires_at: null }).execute();
}

/** Lets the clients that registered themselves expire again once no shopper links them. */
export async function releaseUnlinkedClients(tx: Sql): Promise<void> {
  await tx
    .updateTable('oauth_clients')
    .set({ expires_at: Date.now() + UNLINKED_LIFETIME_MS })
    .where((eb) => eb.and({ verified: 0, platform: null, expires_at: null }))
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('oauth_grants').select('client_id').whereRef('client_id', '=', 'oauth_clients.id'))),
    )
    .execute();
}

export async function findClient(sql: Sql, id: string): Promise<OAuthClient | undefined> {
  const row = await sql.selectFrom('oauth_clients').selectAll().where('id', '=', id).executeTakeFirst();
  return row && clientOfRow(row);
}

/** The grocer's clients, and those that a shopper has linked. */
export async function listClients(sql: Sql): Promise<OAuthClient[]> {
  const kept = sql.selectFrom('oauth_clients').selectAll().where('expires_at', 'is', null);
  return (await kept.orderBy('verified', 'desc').orderBy('created_at').execute()).map(clientOfRow);
}

/** Its access tokens follow it to its platform. */
export async function updateClient(tx: Sql, { id, metadata, isVerified, platform }: OAuthClient): Promise<void> {
  const row = { metadata: JSON.stringify(metadata), verified: Number(isVerified), platform, expires_at: null };
  await tx.updateTable('oauth_clients').set(row).where('id', '=', id).execute();
  if (platform) await tx.updateTable('access_tokens').set({ platform }).where('client_id', '=', id).execute();
}

/** Whoever had the old secret may hold access tokens, so those end. The client gets new ones by refreshing. */
export async function replaceSecret(tx: Sql, { id, secretHash }: OAuthClient): Promise<string> {
  if (!secretHash) throw new UserError('That client has no secret.');
  const secret = randomSecret(32);
  await tx
    .updateTable('oauth_clients')
    .set({ secret_hash: digest(secret) })
    .where('id', '=', id)
    .execute();
  await tx.deleteFrom('access_tokens').where('client_id', '=', id).execute();
  return secret;
}

/** Its links and tokens go with it. */
export async function removeClient(tx: Sql, id: string): Promise<void> {
  await tx.deleteFrom('oauth_clients').where('id', '=', id).execute();
}
