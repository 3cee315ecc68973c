import { courier } from '../outbox/courier.ts';
import { dropStream, type Envelope, enqueue } from '../outbox/outbox.ts';
import { PAY_ON_COLLECTION, PAY_ON_COLLECTION_TITLE, processorOf } from '../payments/handlers.ts';
import type { Job, Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { announce, mailShopper } from './announce.ts';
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

function streamOf(orderId: string): string {
  return `payment ${orderId}`;
}

/** Has the processor move money if and only if the transaction commits. An order's moves are made in order. */
export async function queueMove(tx: Sql, { id: orderId, payment, version }: Order, move: Move): Promise<void> {
  const { handlerId, reference } = payment;
  if (!reference) return;
  const payload: Instruction = { orderId, handlerId, reference, move };
  await enqueue(tx, CHANNEL, { payload, order: { stream: streamOf(orderId), position: version } });
}

/** Pays back what the adjustment takes off an amount that is captured, or about to be. */
export async function queueRefund(tx: Sql, order: Order, adjustment: Adjustment): Promise<void> {
  if (!order.payment.reference || adjustment.amount === 0) return;
  adjustment.isPending = true;
  await queueMove(tx, order, { kind: 'refund', amount: -adjustment.amount, id: adjustment.id });
}

async function makeMove({ live }: Runtime, { id: key, payload }: Envelope<Instruction>): Promise<'made' | 'lapsed'> {
  const { handlerId, reference, move } = payload;
  const processor = processorOf(live.current, handlerId);
  if (move.kind === 'capture')
    return (await processor.capture(reference, move.amount, key)) === 'lapsed' ? 'lapsed' : 'made';
  if (move.kind === 'refund') await processor.refund(reference, move.amount, key);
  else await processor.cancel(reference, key);
  return 'made';
}

/** Only the processor's word leads here: a capture that merely fails may have been made, and would be paid twice. */
async function leaveToStaff(runtime: Runtime, tx: Sql, order: Order): Promise<void> {
  // Refunds that waited behind the capture have nothing to pay back, and just lower what is due.
  await dropStream(tx, streamOf(order.id));
  for (const adjustment of order.adjustments) adjustment.isPending = undefined;
  const { handlerId, title } = order.payment;
  if (order.status === 'canceled') {
    order.payment = { handlerId, title, status: 'voided' };
    return;
  }
  const error = 'The authorisation has run out or was canceled. Take payment in person.';
  order.payment = { handlerId: PAY_ON_COLLECTION, title: PAY_ON_COLLECTION_TITLE, status: 'due', error };
  await mailShopper(runtime, tx, order);
}

async function deliver(runtime: Runtime, envelope: Envelope<Instruction>): Promise<void> {
  const { orderId, move } = envelope.payload;
  const outcome = await makeMove(runtime, envelope).catch((error: Error) => error);
  const fault = outcome === 'made' || outcome === 'lapsed' ? undefined : outcome;
  await runtime.database.write(async (tx) => {
    // An authorisation is also canceled when its order could not be placed.
    const order = await lockOrder(tx, orderId);
    if (!order) return;
    // The grocer's systems must hear of a capture that fails before the goods leave, but not of each new try.
    const isNews = !fault || order.payment.error === undefined;
    order.payment.error = fault?.message;
    if (outcome === 'lapsed') await leaveToStaff(runtime, tx, order);
    else if (!fault) {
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
