import { markCartOrdered } from '../cart/cart-store.ts';
import { release, Shortage } from '../claims/reservation.ts';
import { findShopper } from '../identity/shoppers.ts';
import { queueMove } from '../orders/money-moves.ts';
import { forgetShopperOf, type Order, orderPath } from '../orders/order.ts';
import { placeOrder, storeOf } from '../orders/orders.ts';
import type { Verdict } from '../payments/handler.ts';
import { processorOf } from '../payments/handlers.ts';
import type { Job, Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';
import { MINUTE_MS } from '../time.ts';
import { type Attempt, type Checkout, checkoutsWithPaymentDue, lockCheckout, saveCheckout } from './checkout-store.ts';
import { reserveOrder } from './draft-order.ts';
import { dropHold } from './slot-holds.ts';

/*
 * How a payment ends. An attempt is stored before the processor hears of it, and stays until the processor has said
 * yes or no, so that whichever node is alive can finish it: no charge without an order, and no second charge.
 */

/** Longer than a request's calls to the processor can take. */
export const ATTEMPT_LEASE_MS = MINUTE_MS;
const CHECKS_AT_ONCE = 16;

export const NOT_PAID: Verdict = { status: 'declined', reason: 'The payment did not go through. Nothing was charged.' };

export const SHORTAGES: Record<Shortage['kind'], { code: string; content: string }> = {
  stock: { code: 'out_of_stock', content: 'Something has just sold out. Check the order, then place it again.' },
  slot: { code: 'slot_unavailable', content: 'That time has just filled up. Choose another.' },
  code: { code: 'discount_code_expired', content: 'A discount code has just been used up. Check the new total.' },
  unpaid: {
    code: 'too_many_unpaid_orders',
    content: 'This buyer has too many open orders that are not paid. Collect one first, or pay by card.',
  },
  share: {
    code: 'unpaid_share_exceeded',
    content:
      'The shop cannot keep that time or so much of these goods for an unpaid order from an unconfirmed buyer. ' +
      'Choose another time, order less, pay by card, or use an account with a confirmed e-mail address.',
  },
};

/** Places the order and ends the checkout with it. The caller stores the checkout. */
export async function finish(runtime: Runtime, tx: Sql, checkout: Checkout, order: Order): Promise<void> {
  await placeOrder(runtime, tx, order);
  await endWithOrder(tx, checkout, { id: order.id, label: order.label, permalink_url: runtime.url + orderPath(order) });
}

export async function endWithOrder(tx: Sql, checkout: Checkout, order: NonNullable<Checkout['order']>): Promise<void> {
  if (checkout.cartId) await markCartOrdered(tx, checkout.cartId, checkout.lines, order.permalink_url);
  Object.assign(checkout, { order, attempt: undefined, cartId: undefined });
}

function abandon(checkout: Checkout, setback: Checkout['setback']): void {
  Object.assign(checkout, { attempt: undefined, frozen: undefined, setback });
}

/** Acts on what the processor said of `asked`, if that attempt is still the checkout's. Throws `Shortage`. */
export async function conclude(
  runtime: Runtime,
  tx: Sql,
  checkout: Checkout,
  asked: Attempt,
  verdict: Verdict,
): Promise<void> {
  const { attempt } = checkout;
  if (attempt?.key !== asked.key || verdict.status === 'pending') return;
  const { order } = attempt;
  if (verdict.status === 'declined') {
    if (attempt.isReserved) await release(tx, order.reservation);
    abandon(checkout, { code: 'payment_failed', content: verdict.reason, needsBuyer: verdict.needsBuyer });
  } else {
    if (attempt.isGivingUp && !asked.isGivingUp) return;
    if (!attempt.isReserved) {
      const visit = await storeOf(runtime, tx, order);
      if (!visit) throw new Shortage('slot');
      await dropHold(tx, checkout);
      await reserveOrder(runtime.database, tx, visit, order);
    }
    order.payment.reference = verdict.reference ?? attempt.reference;
    // The account may have been deleted while the payment was under way.
    if (order.shopperId && !(await findShopper(tx, order.shopperId))) forgetShopperOf(order);
    await finish(runtime, tx, checkout, order);
  }
  await saveCheckout(tx, checkout);
}

/** Runs `work` in a transaction of its own, if the attempt is still its checkout's. */
export function editAttempt(
  { database }: Runtime,
  { key, order }: Attempt,
  work: (tx: Sql, checkout: Checkout) => Promise<void>,
): Promise<void> {
  return database.write(async (tx) => {
    const checkout = await lockCheckout(tx, order.checkoutId);
    if (checkout?.attempt?.key === key) await work(tx, checkout);
  });
}

export interface Inquiry {
  /** Cancels the payment unless it is authorised already. */
  giveUp?: boolean;
  onlyIfDue?: boolean;
}

/** Asks the processor what became of the checkout's payment, and acts on the answer. Throws if there is none. */
export async function reconcile(runtime: Runtime, id: string, inquiry: Inquiry = {}): Promise<void> {
  const { database, live } = runtime;
  const attempt = await database.write((tx) => takeLease(tx, id, inquiry));
  if (!attempt) return;
  const verdict = await ask(runtime, attempt);
  try {
    await editAttempt(runtime, attempt, (tx, checkout) => conclude(runtime, tx, checkout, attempt, verdict));
  } catch (thrown) {
    if (!(thrown instanceof Shortage)) throw thrown;
    attempt.order.payment.reference = (verdict as { reference?: string }).reference ?? attempt.reference;
    const { code, content } = SHORTAGES[thrown.kind];
    await editAttempt(runtime, attempt, async (tx, checkout) => {
      await queueMove(tx, attempt.order, { kind: 'cancel' });
      abandon(checkout, { code, content: `${content} Nothing was charged.` });
      await saveCheckout(tx, checkout);
    });
  }
  await live.showChanges();
}

async function takeLease(tx: Sql, id: string, { giveUp, onlyIfDue }: Inquiry): Promise<Attempt | undefined> {
  const checkout = await lockCheckout(tx, id);
  const [attempt, now] = [checkout?.attempt, Date.now()];
  // While one node may be canceling, no other may find the payment authorised and place the order.
  if (!checkout || !attempt || ((onlyIfDue || attempt.isGivingUp) && attempt.dueAt > now)) return undefined;
  if (giveUp || now >= attempt.giveUpAt) attempt.isGivingUp = true;
  attempt.dueAt = now + ATTEMPT_LEASE_MS;
  await saveCheckout(tx, checkout);
  return attempt;
}

async function ask({ live }: Runtime, { handlerId, reference, isGivingUp }: Attempt): Promise<Verdict> {
  if (!reference) return isGivingUp ? NOT_PAID : { status: 'pending' };
  return processorOf(live.current, handlerId).check(reference, { giveUp: isGivingUp ?? false });
}

export const RECONCILE_JOB: Job = {
  name: 'reconcile payments',
  everyMs: 1000,
  async run(runtime) {
    const due = await checkoutsWithPaymentDue(runtime.database.read, CHECKS_AT_ONCE);
    const checks = due.map((id) =>
      reconcile(runtime, id, { onlyIfDue: true }).catch((error: Error) => {
        runtime.log.warn({ reason: error.message }, 'A payment could not be checked, and will be checked again.');
      }),
    );
    await Promise.all(checks);
  },
};
