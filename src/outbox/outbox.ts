import { newId } from '../secrets.ts';
import type { Database, Sql } from '../storage/database.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    outbox: {
      id: string;
      channel: string;
      stream: string;
      position: number;
      payload: string;
      created_at: number;
      attempts: number;
      /** Empty once we have given up. */
      due_at: number | null;
      last_error: string | null;
      expires_at: number;
    };
  }
}

const KEPT_MS = 30 * DAY_MS;
const RETRIED_MS = 3 * DAY_MS;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = HOUR_MS;
/** Longer than any attempt may take. If the node dies, another tries again after this. */
const LEASE_MS = 30_000;

export interface Envelope<Payload> {
  /** The same on every attempt. */
  id: string;
  createdAt: number;
  attempts: number;
  payload: Payload;
}

export interface Posting<Payload> {
  payload: Payload;
  /** Messages of one stream go out one at a time, by `position`. */
  order?: { stream: string; position: number };
}

/** Stores a message in the transaction that causes it, so that it is sent if and only if that commits. */
export async function enqueue<Payload>(tx: Sql, channel: string, { payload, order }: Posting<Payload>): Promise<void> {
  const [id, now] = [newId('msg'), Date.now()];
  await tx
    .insertInto('outbox')
    .values({
      id,
      channel,
      ...(order ?? { stream: id, position: 0 }),
      payload: JSON.stringify(payload),
      created_at: now,
      attempts: 0,
      due_at: now,
      expires_at: now + KEPT_MS,
    })
    .execute();
}

/** Takes messages that are due and first in their stream. No other node gets them while the lease runs. */
export async function claimDue<Payload>(
  database: Database,
  channel: string,
  limit: number,
): Promise<Envelope<Payload>[]> {
  const now = Date.now();
  const due = await database.read
    .selectFrom('outbox')
    .select('id')
    .where('channel', '=', channel)
    .where('due_at', '<=', now)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('outbox as earlier')
            .select('earlier.id')
            .whereRef('earlier.stream', '=', 'outbox.stream')
            .whereRef('earlier.position', '<', 'outbox.position')
            .where('earlier.due_at', 'is not', null),
        ),
      ),
    )
    .orderBy('due_at')
    .limit(limit)
    .execute();
  if (due.length === 0) return [];
  const rows = await database.write((tx) =>
    tx
      .updateTable('outbox')
      .set((eb) => ({ due_at: now + LEASE_MS, attempts: eb('attempts', '+', 1) }))
      .where(
        'id',
        'in',
        due.map(({ id }) => id),
      )
      .where('due_at', '<=', now)
      .returningAll()
      .execute(),
  );
  return rows.map(({ id, created_at, attempts, payload }) => ({
    id,
    createdAt: created_at,
    attempts,
    payload: JSON.parse(payload),
  }));
}

export async function markSent(tx: Sql, id: string): Promise<void> {
  await tx.deleteFrom('outbox').where('id', '=', id).execute();
}

/** The pause doubles with each attempt, up to an hour. After three days the message waits for a person. */
export async function markFailed(
  tx: Sql,
  { id, createdAt, attempts }: Envelope<unknown>,
  reason: string,
): Promise<void> {
  const next = Date.now() + Math.min(FIRST_PAUSE_MS * 2 ** (attempts - 1), LONGEST_PAUSE_MS);
  await tx
    .updateTable('outbox')
    .set({ due_at: next - createdAt > RETRIED_MS ? null : next, last_error: reason.slice(0, 300) })
    .where('id', '=', id)
    .execute();
}
