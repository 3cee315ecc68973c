import { newId } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';
import { clientOfRow, keepClient, type OAuthClient } from './clients.ts';
import { endSessionsOf } from './sessions.ts';

declare module '../storage/database.ts' {
  interface Tables {
    /** A shopper's consent to one agent. Its codes and tokens go when it does. */
    oauth_grants: {
      id: string;
      shopper_id: string;
      client_id: string;
      scopes: string;
      created_at: number;
      /** When the agent last got a token; empty until it has fetched its first. */
      used_at: number | null;
      expires_at: number;
    };
  }
}

const UNCLAIMED_MS = HOUR_MS;
export const GRANT_IDLE_MS = 365 * DAY_MS;

export interface Grant {
  shopperId: string;
  clientId: string;
  scopes: string;
}

export interface LinkedAgent {
  client: OAuthClient;
  scopes: string[];
  linkedAt: number;
  usedAt: number;
}

export async function createGrant(tx: Sql, { shopperId, clientId, scopes }: Grant): Promise<string> {
  const [id, now] = [newId('grant'), Date.now()];
  await tx
    .insertInto('oauth_grants')
    .values({ id, shopper_id: shopperId, client_id: clientId, scopes, created_at: now, expires_at: now + UNCLAIMED_MS })
    .execute();
  await keepClient(tx, clientId);
  return id;
}

export function findGrant(sql: Sql, id: string): Promise<Grant | undefined> {
  return sql
    .selectFrom('oauth_grants')
    .select(['shopper_id as shopperId', 'client_id as clientId', 'scopes'])
    .where('id', '=', id)
    .where('expires_at', '>', Date.now())
    .executeTakeFirst();
}

/** Says whether the grant is still there, and keeps it so until the commit. */
export async function holdGrant(tx: Sql, id: string): Promise<boolean> {
  return Boolean(await tx.selectFrom('oauth_grants').select('id').where('id', '=', id).forUpdate().executeTakeFirst());
}

export async function renewGrant(tx: Sql, id: string): Promise<void> {
  const now = Date.now();
  await tx
    .updateTable('oauth_grants')
    .set({ used_at: now, expires_at: now + GRANT_IDLE_MS })
    .where('id', '=', id)
    .execute();
}

export async function deleteGrant(tx: Sql, id: string): Promise<void> {
  await tx.deleteFrom('oauth_grants').where('id', '=', id).execute();
}

/** One entry for each agent, however often the shopper has linked it. */
export async function linkedAgents(sql: Sql, shopperId: string): Promise<LinkedAgent[]> {
  const rows = await sql
    .selectFrom('oauth_grants')
    .innerJoin('oauth_clients', 'oauth_clients.id', 'client_id')
    .selectAll('oauth_clients')
    .select(['scopes', 'used_at', 'oauth_grants.created_at as linked_at'])
    .where('shopper_id', '=', shopperId)
    .where('used_at', 'is not', null)
    .orderBy('linked_at')
    .execute();
  const agents = new Map<string, LinkedAgent>();
  for (const row of rows) {
    const agent = agents.get(row.id) ?? { client: clientOfRow(row), scopes: [], linkedAt: row.linked_at, usedAt: 0 };
    agent.scopes = [...new Set([...agent.scopes, ...row.scopes.split(' ')])];
    agent.usedAt = Math.max(agent.usedAt, row.used_at ?? 0);
    agents.set(row.id, agent);
  }
  return [...agents.values()];
}

export async function unlinkAgent(tx: Sql, shopperId: string, clientId: string): Promise<void> {
  await tx.deleteFrom('oauth_grants').where('shopper_id', '=', shopperId).where('client_id', '=', clientId).execute();
}

/** Signs the shopper out of every browser, and unlinks every agent. */
export async function endAllAccess(tx: Sql, shopperId: string): Promise<void> {
  await endSessionsOf(tx, shopperId);
  await tx.deleteFrom('oauth_grants').where('shopper_id', '=', shopperId).execute();
  await tx.deleteFrom('access_tokens').where('shopper_id', '=', shopperId).execute();
}
