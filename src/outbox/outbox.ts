import { sql } from 'kysely';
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
/** Of one channel on one node. A receiver that hangs fills only its own share. */
const MAX_UNDER_WAY = 256;
const RECEIVER_SHARE = 32;

export interface Envelope<Payload> {
  /** The same on every attempt. */
  id: string;
  createdAt: number;
  attempts: number;
  /** The server that it goes to, where its stream ends in a URL. */
  receiver?: string;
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

/** With the space before it and the slash after it, so that it is found in no other server's streams. */
function receiverOf(stream: string): string | undefined {
  return / https?:\/\/[^/]*\//i.exec(`${stream}/`)?.[0];
}

/** The oldest messages that are due and first in their stream, but none for the receivers that are `full`. */
function readDue(read: Sql, channel: string, now: number, full: string[]): Promise<{ id: string; stream: string }[]> {
  return read
    .selectFrom('outbox')
    .select(['id', 'stream'])
    .where('channel', '=', channel)
    .where('due_at', '<=', now)
    .where(({ and }) =>
      and(full.map((receiver) => sql<boolean>`replace(stream || '/', ${receiver}, '') = stream || '/'`)),
    )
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
    .limit(RECEIVER_SHARE)
    .execute();
}

/** As many due messages as fit in each receiver's share, beside those that are under way. */
async function chooseDue(read: Sql, channel: string, now: number, underWay: Envelope<unknown>[]): Promise<string[]> {
  const loads = new Map<string | undefined, number>();
  for (const { receiver } of underWay) loads.set(receiver, (loads.get(receiver) ?? 0) + 1);
  const fullOnes = (): string[] =>
    [...loads].flatMap(([receiver, load]) => (receiver && load >= RECEIVER_SHARE ? receiver : []));
  const room = MAX_UNDER_WAY - underWay.length;
  const ids = new Set<string>();
  while (ids.size < room) {
    const full = fullOnes();
    const due = await readDue(read, channel, now, full);
    for (const { id, stream } of due) {
      const receiver = receiverOf(stream);
      const load = loads.get(receiver) ?? 0;
      if (ids.has(id) || load >= RECEIVER_SHARE) continue;
      ids.add(id);
      loads.set(receiver, load + 1);
    }
    // The backlog of a receiver that has just filled may hide others' messages behind it.
    if (due.length < RECEIVER_SHARE || fullOnes().length === full.length) break;
  }
  return [...ids].slice(0, room);
}

/** Takes messages that are due and first in their stream. No other node gets them while the lease runs. */
export async function claimDue<Payload>(
  database: Database,
  channel: string,
  underWay: Envelope<Payload>[],
): Promise<Envelope<Payload>[]> {
  const now = Date.now();
  const ids = await chooseDue(database.read, channel, now, underWay);
  if (ids.length === 0) return [];
  const rows = await database.write((tx) =>
    tx
      .updateTable('outbox')
      .set((eb) => ({ due_at: now + LEASE_MS, attempts: eb('attempts', '+', 1) }))
      .where('id', 'in', ids)
      .where('due_at', '<=', now)
      .returningAll()
      .execute(),
  );
  return rows.map(({ id, stream, created_at, attempts, payload }) => ({
    id,
    createdAt: created_at,
    attempts,
    receiver: receiverOf(stream),
    payload: JSON.parse(payload),
  }));
}

export async function markSent(tx: Sql, id: string): Promise<void> {
  await tx.deleteFrom('outbox').where('id', '=', id).execute();
}

export async function dropStream(tx: Sql, stream: string): Promise<void> {
  await tx.deleteFrom('outbox').where('stream', '=', stream).execute();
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
