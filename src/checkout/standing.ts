import { findCart } from '../cart/cart-store.ts';
import { error, Failure, type Message, notFound } from '../messages.ts';
import type { Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import type { Checkout } from './checkout-store.ts';
import { catchUpWithCart } from './edits.ts';
import { type Review, reviewCheckout } from './review.ts';

/** Where a checkout stands after a call. */
export interface Standing {
  checkout: Checkout;
  visit: Visit;
  /** Left out once the checkout is frozen. */
  review?: Review;
  /** What is to be said of this call alone. */
  messages: Message[];
}

export type Result = Standing | Failure;

export async function standingOf(sql: Sql, visit: Visit, checkout: Checkout, ...messages: Message[]): Promise<Result> {
  await catchUpWithCart(sql, visit, checkout, findCart);
  const review = checkout.frozen ? undefined : await reviewCheckout(sql, visit, checkout);
  return review instanceof Failure ? review : { checkout, visit, review, messages };
}

/** Another shopper's checkout gets this answer too, so that its id proves nothing. */
export function noSuchCheckout(): Failure {
  return notFound('There is no such checkout. It may have expired; create a new one.');
}

/** Why a checkout that is not editable was left as it was. */
export function notEditable({ attempt, order }: Checkout): Message {
  if (attempt) {
    const content = 'The payment is under way, so nothing was changed. Get the checkout again in a moment.';
    return error('checkout_in_progress', content, 'recoverable');
  }
  return order
    ? error('checkout_completed', 'The order is placed, so the checkout cannot change. Ask the shop.', 'unrecoverable')
    : error('checkout_canceled', 'The checkout was canceled or has expired. Create a new one.', 'unrecoverable');
}
