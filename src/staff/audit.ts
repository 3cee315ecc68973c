import { newId } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS, isoTime } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    audit_entries: Change & { id: string; at: number; expires_at: number };
  }
}

export const AUDIT_DAYS = 180;
const MAX_DETAIL_LENGTH = 1000;

export interface Change {
  /** A member of staff, or an admin key. */
  actor: string;
  /** The name of the admin route, such as `change_settings`. */
  action: string;
  detail: string;
}

export interface AuditEntry extends Change {
  id: string;
  at: string;
}

export async function recordChange(tx: Sql, change: Change): Promise<void> {
  const at = Date.now();
  const detail = change.detail.slice(0, MAX_DETAIL_LENGTH);
  const row = { ...change, detail, id: newId('change'), at, expires_at: at + AUDIT_DAYS * DAY_MS };
  await tx.insertInto('audit_entries').values(row).execute();
}

/** The newest first, since an id starts with the time. */
export async function listChanges(sql: Sql, before: string | undefined, limit: number): Promise<AuditEntry[]> {
  let query = sql.selectFrom('audit_entries').select(['id', 'at', 'actor', 'action', 'detail']);
  if (before) query = query.where('id', '<', before);
  const rows = await query.orderBy('id', 'desc').limit(limit).execute();
  return rows.map((row) => ({ ...row, at: isoTime(row.at) }));
}
