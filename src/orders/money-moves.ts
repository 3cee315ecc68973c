import { courier } from '../outbox/courier.ts';
import { type Envelope, enqueue } from '../outbox/outbox.ts';
import { findHandler } from '../payments/handlers.ts';
import type { Job, Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { announce } from './announce.ts';
import type { Adjustment, Order } from './order.ts';
import { lockOrder, saveOrder } from './order-store.ts';

const CHANNEL = 'payments';

type Move = { kind: 'capture'; amount: number } | { kind: 'cancel' } | { kind: 'refund'; amount: number; id: string };

interface Instruction {
  orderId: string;
  handlerId: string;
  reference: string;
  move: Move;
}

/** Has the processor move money if and only if the transaction commits. An order's moves are made in order. */
export async function queueMove(tx: Sql, { id: orderId, payment, version }: Order, move: Move): Promise<void> {
  const { handlerId, reference } = payment;
  if (!reference) return;
  const payload: Instruction = { orderId, handlerId, reference, move };
  await enqueue(tx, CHANNEL, { payload, order: { stream: `payment ${orderId}`, position: version } });
}

/** Pays back what the adjustment takes off an amount that is captured, or about to be. */
export async function queueRefund(tx: Sql, order: Order, adjustment: Adjustment): Promise<void> {
  if (!order.payment.reference || adjustment.amount === 0) return;
  adjustment.isPending = true;
  await queueMove(tx, order, { kind: 'refund', amount: -adjustment.amount, id: adjustment.id });
}

async function makeMove({ live }: Runtime, { id: key, payload }: Envelope<Instruction>): Promise<void> {
  const { handlerId, reference, move } = payload;
  const processor = findHandler(live.current, handlerId)?.processor;
  if (!processor) throw new Error(`The payment handler ${handlerId} is not set up on this node.`);
  if (move.kind === 'capture') await processor.capture(reference, move.amount, key);
  else if (move.kind === 'refund') await processor.refund(reference, move.amount, key);
  else await processor.cancel(reference, key);
}

async function deliver(runtime: Runtime, envelope: Envelope<Instruction>): Promise<void> {
  const { orderId, move } = envelope.payload;
  const fault = await makeMove(runtime, envelope).catch((error: Error) => error);
  await runtime.database.write(async (tx) => {
    // An authorisation is also canceled when its order could not be placed.
    const order = await lockOrder(tx, orderId);
    if (!order) return;
    // The grocer's systems must hear of a capture that fails before the goods leave, but not of each new try.
    const isNews = !fault || order.payment.error === undefined;
    order.payment.error = fault?.message;
    if (!fault) {
      const refund = move.kind === 'refund' && order.adjustments.find(({ id }) => id === move.id);
      if (refund) refund.isPending = undefined;
      else order.payment.status = move.kind === 'capture' ? 'captured' : 'voided';
    }
    if (isNews) await announce(runtime, tx, order);
    await saveOrder(tx, order);
  });
  if (fault) throw fault;
}

export const MONEY_JOB: Job = courier(CHANNEL, deliver);
