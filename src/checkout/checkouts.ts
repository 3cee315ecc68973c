import { lockCart } from '../cart/cart-store.ts';
import { markPlaceUsed, nothingToSell } from '../cart/carts.ts';
import { readCodes } from '../cart/discounts.ts';
import { readLines } from '../cart/read-lines.ts';
import { InvalidInput } from '../errors.ts';
import { error, Failure, type Message, warning } from '../messages.ts';
import { Buyer, Context, knownFields } from '../shop/request-fields.ts';
import { enterStore, isOpenTo, noStores, type Visit } from '../shop/visit.ts';
import type { Database, Sql } from '../storage/database.ts';
import { CAPABILITY } from '../ucp.ts';
import type { CheckoutRequest } from './checkout-request.ts';
import {
  type Checkout,
  findCheckout,
  insertCheckout,
  isEditable,
  lockCheckout,
  saveCheckout,
} from './checkout-store.ts';
import { freeze } from './checkout-view.ts';
import { readConsent } from './consent.ts';
import { awaitingAddress, chooseDestination, followContext, methodAskedFor } from './destination.ts';
import { applyEdits, catchUpWithCart, checkoutOfCart, newCheckout } from './edits.ts';
import type { Review } from './review.ts';
import { dropHold } from './slot-holds.ts';
import { noSuchCheckout, notEditable, type Result, standingOf } from './standing.ts';
import { readWishes } from './wishes.ts';

/* An agent's calls. Completing is in `complete.ts`. */

export async function createCheckout(
  database: Database,
  tx: Sql,
  visit: Visit,
  request: CheckoutRequest,
): Promise<Result> {
  if (request.cart_id) return createFromCart(database, tx, visit, request.cart_id, request);
  if (!request.line_items) throw new InvalidInput('$.line_items', 'is required, unless there is a cart_id.');
  const place = enterStore(visit, request.context)?.place;
  if (!place) return noStores();
  const checkout = newCheckout(visit, place);
  checkout.context = knownFields(Context, request.context);
  const refusal = startFulfillment(visit, checkout, request);
  const result = await replaceContents(database, tx, visit, checkout, request);
  if (result instanceof Failure) return result;
  if (request.line_items.length > 0 && checkout.lines.length === 0) {
    await dropHold(tx, checkout);
    const reasons = [...(result.review?.messages ?? []), ...result.messages];
    return nothingToSell(reasons.filter(({ code }) => code !== 'line_items_required'));
  }
  if (refusal) result.messages.unshift(refusal);
  await insertCheckout(tx, checkout);
  return result;
}

async function createFromCart(
  database: Database,
  tx: Sql,
  visit: Visit,
  cartId: string,
  request: CheckoutRequest,
): Promise<Result> {
  const checkout = await checkoutOfCart(database, tx, visit, cartId);
  if (checkout instanceof Failure) return checkout;
  if (checkout.attempt) return standingOf(tx, visit, checkout);
  // The cart's own fields win. What a cart does not have may come with the request.
  checkout.buyer ??= knownFields(Buyer, request.buyer);
  checkout.codes ??= readCodes(visit, request.discounts);
  const refusal = request.fulfillment && startFulfillment(visit, checkout, { fulfillment: request.fulfillment });
  const messages = [...(refusal ? [refusal] : []), ...readExtras(visit, checkout, request)];
  const result = await show(tx, await applyEdits(database, tx, visit, checkout), messages);
  await saveCheckout(tx, checkout);
  return result;
}

/** Reading counts as seeing, so a total that has changed since the last reply is noted as shown. */
export async function getCheckout(database: Database, visit: Visit, id: string): Promise<Result> {
  const checkout = await findCheckout(database.read, id);
  if (!isOpenTo(visit, checkout)) return noSuchCheckout();
  const result = await standingOf(database.read, visit, checkout);
  const quote = result instanceof Failure ? undefined : result.review?.quote;
  if (quote !== undefined && quote !== checkout.agentQuote) {
    await database.write(async (tx) => {
      const latest = await lockCheckout(tx, id);
      if (latest) await saveCheckout(tx, { ...latest, agentQuote: quote });
    });
  }
  return result;
}

export async function updateCheckout(
  database: Database,
  tx: Sql,
  visit: Visit,
  id: string,
  request: CheckoutRequest,
): Promise<Result> {
  const checkout = await lockCheckout(tx, id);
  if (!isOpenTo(visit, checkout)) return noSuchCheckout();
  if (!isEditable(checkout, visit.now)) return standingOf(tx, visit, checkout, notEditable(checkout));
  await catchUpWithCart(tx, visit, checkout, lockCart);
  const refusal = readFulfillment(visit, checkout, request);
  if (refusal) {
    return standingOf(tx, visit, checkout, { ...refusal, content: `${refusal.content} Nothing was changed.` });
  }
  checkout.context = knownFields(Context, request.context);
  const result = await replaceContents(database, tx, visit, checkout, request);
  if (!(result instanceof Failure)) await saveCheckout(tx, checkout);
  return result;
}

export async function cancelCheckout(tx: Sql, visit: Visit, id: string): Promise<Result> {
  const checkout = await lockCheckout(tx, id);
  if (!isOpenTo(visit, checkout)) return noSuchCheckout();
  if (!isEditable(checkout, visit.now)) return standingOf(tx, visit, checkout, notEditable(checkout));
  const result = await standingOf(tx, visit, checkout);
  if (result instanceof Failure || !result.review) return result;
  await dropHold(tx, checkout);
  // What is frozen may hold the name and address of the shopper's account, so a guest's checkout becomes theirs.
  freeze(result.review);
  checkout.shopperId = visit.shopper?.id;
  await saveCheckout(tx, Object.assign(checkout, { isCanceled: true, cartId: undefined, setback: undefined }));
  return result;
}

async function replaceContents(
  database: Database,
  tx: Sql,
  visit: Visit,
  checkout: Checkout,
  request: CheckoutRequest,
): Promise<Result> {
  const requested = request.line_items ?? [];
  const { lines, messages } = readLines(visit.shop, requested, checkout.lines);
  checkout.buyer = knownFields(Buyer, request.buyer);
  checkout.codes = readCodes(visit, request.discounts, checkout.codes);
  messages.push(...readExtras(visit, checkout, request), ...readWishes(visit.shop, checkout, requested));
  return show(tx, await applyEdits(database, tx, visit, checkout, lines), messages);
}

async function show(tx: Sql, review: Review | Failure, messages: Message[]): Promise<Result> {
  if (review instanceof Failure) return review;
  review.checkout.agentQuote = review.quote;
  await markPlaceUsed(tx, review.visit);
  return { checkout: review.checkout, visit: review.visit, review, messages };
}

/** A delivery whose address is refused still waits for one, and does not turn into a pickup that nobody asked for. */
function startFulfillment(visit: Visit, checkout: Checkout, request: CheckoutRequest): Message | undefined {
  const refusal = readFulfillment(visit, checkout, request);
  const method = request.fulfillment?.methods?.[0];
  if (refusal && method && visit.shop.stores.delivers && methodAskedFor(visit, method, checkout) === 'delivery') {
    Object.assign(checkout, awaitingAddress(checkout.place), { slotId: undefined });
  }
  return refusal;
}

/** Sets the place, the address and the slot, or leaves the checkout as it was and says why. */
function readFulfillment(visit: Visit, checkout: Checkout, request: CheckoutRequest): Message | undefined {
  const hinted = followContext(visit, checkout, request.context);
  // An agent without the extension cannot send these, and so does not clear what the shopper chose on the page.
  if (!visit.capabilities.has(CAPABILITY.fulfillment)) {
    Object.assign(checkout, { address: undefined }, hinted);
    return undefined;
  }
  const [method, another] = request.fulfillment?.methods ?? [];
  if (another) {
    const content = 'One store fills the whole order, in one way. Send one method.';
    return error('fulfillment_split_not_supported', content, 'recoverable', '$.fulfillment.methods[1]');
  }
  const chosen = method ? chooseDestination(visit, method, hinted) : { place: hinted.place, address: undefined };
  if (!('place' in chosen)) return chosen;
  checkout.place = chosen.place;
  checkout.address = chosen.address;
  checkout.slotId = method?.groups?.[0]?.selected_option_id ?? undefined;
  return undefined;
}

/** Consent, the tip and the notes stay as they were unless the request names them. */
function readExtras({ shop, capabilities }: Visit, checkout: Checkout, request: CheckoutRequest): Message[] {
  const { buyer, tip = checkout.tip, notes = checkout.notes } = request;
  if (capabilities.has(CAPABILITY.buyerConsent)) checkout.consent = readConsent(shop, buyer?.consent, checkout.consent);
  checkout.tip = tip;
  checkout.notes = notes?.trim() || undefined;
  const isRefused = request.tip && !shop.settings.checkout.tips;
  return isRefused ? [warning('tip_not_accepted', 'This shop takes no tips, so none was added.', '$.tip')] : [];
}
