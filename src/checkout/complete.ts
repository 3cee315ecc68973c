import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockCart } from '../cart/cart-store.ts';
import { Shortage } from '../claims/reservation.ts';
import { error, Failure, info, type Message } from '../messages.ts';
import type { Charge, Verdict } from '../payments/handler.ts';
import { findHandler } from '../payments/handlers.ts';
import type { Runtime } from '../shop/runtime.ts';
import { isOpenTo, type Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { MINUTE_MS } from '../time.ts';
import { CAPABILITY } from '../ucp.ts';
import { ATTEMPT_LEASE_MS, conclude, editAttempt, finish, NOT_PAID, reconcile, SHORTAGES } from './attempts.ts';
import { type Attempt, type Checkout, findCheckout, isEditable, lockCheckout, saveCheckout } from './checkout-store.ts';
import { freeze } from './checkout-view.ts';
import { type Completion, chooseHandler } from './completion.ts';
import { readConsent } from './consent.ts';
import { draftOrder, reserveOrder } from './draft-order.ts';
import { dropHold, isVouchedFor } from './slot-holds.ts';
import { noSuchCheckout, notEditable, type Result, standingOf } from './standing.ts';

/** How long a shopper has on the processor's page. */
const PAGE_PAYMENT_MS = 30 * MINUTE_MS;
const TWIN_WAIT_MS = 15_000;
const TWIN_POLL_MS = 50;

/** Runs one transaction. An agent's call records its idempotency key in the one that has a final result. */
export type Write = (work: (tx: Sql) => Promise<Result>) => Promise<Result>;

/** Everything is claimed before the processor is called, and the processor is never called inside a transaction. */
export async function completeCheckout(
  runtime: Runtime,
  visit: Visit,
  id: string,
  completion: Completion,
  write: Write,
): Promise<Result> {
  const { live } = runtime;
  const reply = (act: (tx: Sql, checkout: Checkout) => Promise<Message[]>): Promise<Result> =>
    write(async (tx) => {
      const checkout = await lockCheckout(tx, id);
      if (!isOpenTo(visit, checkout)) return noSuchCheckout();
      return shown(tx, completion, await standingOf(tx, visit, checkout, ...(await act(tx, checkout))));
    });

  const key = randomUUID();
  await live.followChanges();
  let result = await write((tx) => begin(runtime, tx, visit, id, completion, key)).catch(async (thrown) => {
    if (!(thrown instanceof Shortage)) throw thrown;
    await live.followChanges();
    const { code, content } = SHORTAGES[thrown.kind];
    return reply(async (_tx, { order }) => (order ? [] : [error(code, content, 'recoverable')]));
  });
  const attempt = result instanceof Failure ? undefined : result.checkout.attempt;
  if (attempt) {
    const verdict = attempt.key === key ? await pay(runtime, attempt, completion) : await waitForTwin(runtime, attempt);
    // The reply goes by this node's copy of the stock, in which the goods of a failed payment must be free again.
    if (verdict.status === 'declined') {
      await editAttempt(runtime, attempt, (tx, checkout) => conclude(runtime, tx, checkout, attempt, verdict));
    }
    if (verdict.status !== 'authorised') await live.showChanges();
    result = await reply(async (tx, checkout) => {
      await conclude(runtime, tx, checkout, attempt, verdict);
      if (!checkout.setback) return [];
      const { code, content, needsBuyer } = checkout.setback;
      return [error(code, content, needsBuyer ? 'requires_buyer_input' : 'recoverable', '$.payment')];
    });
  }
  await live.showChanges();
  return result;
}

/** A refusal shows the agent the checkout as it is now, so that is what it may complete next. */
async function shown(tx: Sql, { page }: Completion, result: Result): Promise<Result> {
  if (page || result instanceof Failure || !result.review) return result;
  const { checkout, review } = result;
  if (checkout.agentQuote !== review.quote) await saveCheckout(tx, { ...checkout, agentQuote: review.quote });
  return result;
}

async function begin(
  runtime: Runtime,
  tx: Sql,
  visit: Visit,
  id: string,
  completion: Completion,
  key: string,
): Promise<Result> {
  const checkout = await lockCheckout(tx, id);
  if (!isOpenTo(visit, checkout)) return noSuchCheckout();
  if (checkout.attempt) return standingOf(tx, visit, checkout);
  if (checkout.order) return standingOf(tx, visit, checkout, info('already_completed', 'The order was placed before.'));
  if (!isEditable(checkout, visit.now)) return standingOf(tx, visit, checkout, notEditable(checkout));
  if (visit.capabilities.has(CAPABILITY.buyerConsent)) {
    checkout.consent = readConsent(visit.shop, completion.consent, checkout.consent);
  }
  // The order ends the cart, so nothing may be added to it between the review and then.
  if (checkout.cartId) await lockCart(tx, checkout.cartId);
  const standing = await standingOf(tx, visit, checkout);
  if (standing instanceof Failure || !standing.review) return standing;
  const { review } = standing;
  const handler = chooseHandler(review, completion);
  if (Array.isArray(handler)) return shown(tx, completion, { ...standing, messages: handler });

  const isVouched = await isVouchedFor(tx, visit);
  const order = draftOrder(review, handler, isVouched);
  const { processor } = handler;
  const mustPay = processor !== undefined && order.bill.total > 0;
  const isOnPage = mustPay && Boolean(completion.page && processor.openPage);
  // Opening the processor's page costs a stranger nothing, so theirs is claimed only once it is paid for.
  const isReserved = isVouched || !isOnPage;
  if (isReserved) {
    await dropHold(tx, checkout);
    await reserveOrder(runtime.database, tx, review.visit, order);
  }
  freeze(review);
  Object.assign(checkout, { shopperId: order.shopperId, platform: order.platform, setback: undefined });
  if (mustPay) {
    const dueAt = Date.now() + ATTEMPT_LEASE_MS;
    const giveUpAt = isOnPage ? Date.now() + PAGE_PAYMENT_MS : dueAt;
    checkout.attempt = { key, handlerId: handler.id, order, isReserved, dueAt, giveUpAt };
  } else await finish(runtime, tx, checkout, order);
  await saveCheckout(tx, checkout);
  return { checkout, visit, messages: [] };
}

async function pay(runtime: Runtime, attempt: Attempt, { credential, page }: Completion): Promise<Verdict> {
  const { live, log } = runtime;
  const { key, order, handlerId } = attempt;
  const processor = findHandler(live.current, handlerId)?.processor;
  const charge: Charge = {
    key,
    amount: order.bill.total,
    currency: order.currency,
    checkoutId: order.checkoutId,
    description: `${live.current.settings.name} order ${order.label}`,
  };
  let mayQuoteCredential = false;
  const report = (fault: Error): void => {
    const reason = mayQuoteCredential ? fault.constructor.name : fault.message;
    log.warn({ handler: handlerId, reason }, 'The payment processor failed.');
  };
  try {
    if (page && processor?.openPage) {
      const { reference, url } = await processor.openPage(charge, page.urls);
      return (await storeReference(runtime, attempt, reference, url)) ? { status: 'pending' } : NOT_PAID;
    }
    const direct = processor?.direct;
    const reference = await direct?.open(charge);
    if (!direct || !reference || !(await storeReference(runtime, attempt, reference))) return NOT_PAID;
    mayQuoteCredential = true;
    return await direct.authorise(reference, credential, charge);
  } catch (thrown) {
    report(thrown as Error);
    await reconcile(runtime, order.checkoutId, { giveUp: true }).catch(report);
    return { status: 'pending' };
  }
}

/** False if the attempt was given up meanwhile, so that it must go no further. */
function storeReference(
  { database }: Runtime,
  { key, order }: Attempt,
  reference: string,
  pageUrl?: string,
): Promise<boolean> {
  return database.write(async (tx) => {
    const checkout = await lockCheckout(tx, order.checkoutId);
    if (checkout?.attempt?.key !== key || checkout.attempt.isGivingUp) return false;
    Object.assign(checkout.attempt, { reference, pageUrl });
    await saveCheckout(tx, checkout);
    return true;
  });
}

/** Another call is paying. This one gives that one's result, and never pays itself. */
async function waitForTwin({ database }: Runtime, { key, order }: Attempt): Promise<Verdict> {
  for (const end = Date.now() + TWIN_WAIT_MS; Date.now() < end; await sleep(TWIN_POLL_MS)) {
    const attempt = (await findCheckout(database.read, order.checkoutId))?.attempt;
    if (attempt?.key !== key || attempt.pageUrl || attempt.isGivingUp) break;
  }
  return { status: 'pending' };
}
