import { digest, randomSecret } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';
import { memberOfRow, type StaffMember } from './members.ts';

declare module '../storage/database.ts' {
  interface Tables {
    staff_sessions: { hash: string; staff_id: string; expires_at: number };
  }
}

export const STAFF_SESSION_MS = 7 * DAY_MS;

/** Gives the secret that the browser keeps. */
export async function startStaffSession(tx: Sql, staffId: string): Promise<string> {
  const secret = randomSecret(32);
  const row = { hash: digest(secret), staff_id: staffId, expires_at: Date.now() + STAFF_SESSION_MS };
  await tx.insertInto('staff_sessions').values(row).execute();
  return secret;
}

/** Read on every request, so that a change of role takes effect at once on every node. */
export async function findSessionMember(sql: Sql, secret: string): Promise<StaffMember | undefined> {
  const sessions = sql.selectFrom('staff_sessions').where('hash', '=', digest(secret));
  const live = sessions.where('expires_at', '>', Date.now());
  const row = await live.innerJoin('staff', 'staff.id', 'staff_id').selectAll('staff').executeTakeFirst();
  return row && memberOfRow(row);
}

export async function endStaffSession(tx: Sql, secret: string): Promise<void> {
  await tx.deleteFrom('staff_sessions').where('hash', '=', digest(secret)).execute();
}
