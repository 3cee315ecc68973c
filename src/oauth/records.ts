import { type AdapterPayload, errors } from 'oidc-provider';
import { holdGrant } from '../accounts/grants.ts';
import { digest } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    /** Requests that await consent, codes, refresh tokens and used client assertions. */
    oauth_records: {
      key: string;
      grant_id: string | null;
      /** For a refresh token, how many came before it. */
      rotation: number | null;
      consumed: number;
      payload: string;
      expires_at: number;
    };
  }
}

/** How long a replaced refresh token is remembered, so that a thief's use of it is noticed. */
const REPLACED_KEPT_MS = 7 * DAY_MS;
const MAX_UNUSED_SUCCESSORS = 20;

/** The id is the code or token itself, so only this hash of it is stored. */
export function keyOf(kind: string, id: string): string {
  return digest(`${kind} ${id}`);
}

/** Keeps the grant until the commit, so that nothing is issued for a link that is being ended. */
export async function requireGrant(tx: Sql, id: string): Promise<void> {
  if (!(await holdGrant(tx, id))) throw new errors.InvalidGrant('grant not found');
}

/** Says whether there was no such record yet. */
export async function insertRecord(tx: Sql, key: string, payload: AdapterPayload, grantId?: string): Promise<boolean> {
  const { jti: _secret, ...kept } = payload;
  const row = { key, grant_id: grantId, rotation: payload.rotations, consumed: 0, payload: JSON.stringify(kept) };
  const inserted = await tx
    .insertInto('oauth_records')
    .values({ ...row, expires_at: (payload.exp as number) * 1000 })
    .onConflict((conflict) => conflict.doNothing())
    .returning('key')
    .executeTakeFirst();
  return inserted !== undefined;
}

export async function findRecord(sql: Sql, key: string): Promise<AdapterPayload | undefined> {
  const row = await sql.selectFrom('oauth_records').selectAll().where('key', '=', key).executeTakeFirst();
  return row && { ...JSON.parse(row.payload), consumed: row.consumed === 1 };
}

export async function deleteRecord(tx: Sql, key: string): Promise<void> {
  await tx.deleteFrom('oauth_records').where('key', '=', key).execute();
}

/** Says whether this was its first use. */
export async function consumeRecord(tx: Sql, key: string): Promise<boolean> {
  const unused = tx.updateTable('oauth_records').where('key', '=', key).where('consumed', '=', 0);
  return (await unused.set({ consumed: 1 }).executeTakeFirst()).numUpdatedRows > 0;
}

/**
 * A refresh token stays good until a successor is used, as a reply can be lost. This ends those before the one that
 * has just made the token `newest`. With `watch`, a later use of them ends the whole link.
 */
export async function retireRefreshTokens(tx: Sql, grantId: string, newest: number, watch: boolean): Promise<void> {
  const live = tx.selectFrom('oauth_records').select('key').where('grant_id', '=', grantId).where('consumed', '=', 0);
  const replaced = live.where('rotation', '<', newest - 1);
  const marked = { consumed: 1, expires_at: Date.now() + REPLACED_KEPT_MS };
  if (watch) await tx.updateTable('oauth_records').set(marked).where('key', 'in', replaced).execute();
  else await tx.deleteFrom('oauth_records').where('key', 'in', replaced).execute();
  // An agent that keeps to its first token would otherwise leave a row behind on every refresh.
  const surplus = live.where('rotation', '=', newest).orderBy('expires_at', 'desc').offset(MAX_UNUSED_SUCCESSORS);
  await tx.deleteFrom('oauth_records').where('key', 'in', surplus.limit(100)).execute();
}
