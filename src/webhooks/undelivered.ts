import Type, { type Static } from 'typebox';
import { Conflict, NoSuchThing } from '../errors.ts';
import type { Database, Sql } from '../storage/database.ts';
import { isoTime } from '../time.ts';
import { WEBHOOK_CHANNEL, type Webhook } from './webhooks.ts';

const Time = Type.String({ format: 'date-time' });

export const WebhookStatus = Type.Enum(['waiting', 'failed'], {
  description: 'A webhook has failed once it has been tried for three days.',
});

export const UndeliveredWebhook = Type.Object({
  id: Type.String(),
  status: WebhookStatus,
  receiver: Type.Enum(['platform', 'grocer']),
  url: Type.String(),
  order_id: Type.String(),
  order_version: Type.Integer(),
  created_at: Time,
  attempts: Type.Integer(),
  next_attempt_at: Type.Optional(Time),
  last_error: Type.Optional(Type.String()),
});

export type UndeliveredWebhook = Static<typeof UndeliveredWebhook>;

export interface WebhookFilter {
  status?: UndeliveredWebhook['status'];
  /** The last id of the page before. */
  after?: string;
  limit: number;
}

/** The oldest first, since an id starts with the time. */
export async function listUndelivered(
  sql: Sql,
  { status, after, limit }: WebhookFilter,
): Promise<UndeliveredWebhook[]> {
  let query = sql.selectFrom('outbox').selectAll().where('channel', '=', WEBHOOK_CHANNEL);
  if (status) query = query.where('due_at', status === 'failed' ? 'is' : 'is not', null);
  if (after) query = query.where('id', '>', after);
  return (await query.orderBy('id').limit(limit).execute()).map((row) => {
    const { receiver, url, orderId } = JSON.parse(row.payload) as Webhook;
    return {
      id: row.id,
      status: row.due_at === null ? 'failed' : 'waiting',
      receiver,
      url,
      order_id: orderId,
      order_version: row.position,
      created_at: isoTime(row.created_at),
      attempts: row.attempts,
      next_attempt_at: row.due_at === null ? undefined : isoTime(row.due_at),
      last_error: row.last_error ?? undefined,
    };
  });
}

/** Makes a webhook due now. One that has failed gets one more attempt, unless that could put it after a newer one. */
export async function retryWebhook(tx: Sql, id: string): Promise<void> {
  const row = await tx
    .selectFrom('outbox')
    .select(['stream', 'position', 'due_at'])
    .where('channel', '=', WEBHOOK_CHANNEL)
    .where('id', '=', id)
    .forUpdate()
    .executeTakeFirst();
  if (!row) throw new NoSuchThing('There is no such webhook. It may have been delivered.');
  const newest = await tx
    .selectFrom('outbox')
    .select('id')
    .where('stream', '=', row.stream)
    .where('position', '>', row.position)
    .orderBy('position', 'desc')
    .executeTakeFirst();
  if (newest && row.due_at === null) {
    throw new Conflict(`A newer version of this order is to go to the same URL. Retry that one, ${newest.id}.`);
  }
  await tx.updateTable('outbox').set({ due_at: Date.now() }).where('id', '=', id).execute();
}

/** Each webhook holds the whole order. Once one has arrived, earlier ones that failed could only set it back. */
export async function dropOvertaken(database: Database, deliveredId: string): Promise<void> {
  const overtaken = await database.read
    .selectFrom('outbox as delivered')
    .innerJoin('outbox as earlier', 'earlier.stream', 'delivered.stream')
    .select('earlier.id')
    .where('delivered.id', '=', deliveredId)
    .whereRef('earlier.position', '<', 'delivered.position')
    .execute();
  const ids = overtaken.map(({ id }) => id);
  if (ids.length > 0) await database.write((tx) => tx.deleteFrom('outbox').where('id', 'in', ids).execute());
}
