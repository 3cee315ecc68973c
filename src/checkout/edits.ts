import { type Cart, type findCart, lockCart, saveCart } from '../cart/cart-store.ts';
import { noSuchCart } from '../cart/carts.ts';
import { storedLinesOf } from '../cart/contents.ts';
import type { WantedLine } from '../cart/read-lines.ts';
import type { Place } from '../locations/place.ts';
import { Failure } from '../messages.ts';
import { newId, randomSecret } from '../secrets.ts';
import { isOpenTo, type Visit } from '../shop/visit.ts';
import type { Database, Sql } from '../storage/database.ts';
import {
  CHECKOUT_LIFETIME_MS,
  type Checkout,
  insertCheckout,
  isEditable,
  lockCheckoutOfCart,
  saveCheckout,
} from './checkout-store.ts';
import { isSamePlace } from './destination.ts';
import { type Review, reviewCheckout } from './review.ts';
import { dropHold, holdSlot } from './slot-holds.ts';
import { wishesFor } from './wishes.ts';

/* What an agent's calls and the checkout page both do to a checkout. */

export function newCheckout({ now }: Visit, place: Place): Checkout {
  const expiresAt = now + CHECKOUT_LIFETIME_MS;
  return { id: newId('checkout'), linkKey: randomSecret(), expiresAt, place, lines: [], lineCount: 0 };
}

/** The cart's unfinished checkout, or a new one, locked and holding what the cart holds. `applyEdits` follows. */
export async function checkoutOfCart(
  database: Database,
  tx: Sql,
  visit: Visit,
  cartId: string,
): Promise<Checkout | Failure> {
  // A row that does not exist yet cannot be locked.
  await database.lock(tx, `checkout of ${cartId}`);
  let checkout = await lockCheckoutOfCart(tx, cartId);
  const cart = await lockCart(tx, cartId);
  if (!isOpenTo(visit, cart)) return noSuchCart();
  if (checkout?.attempt) return isOpenTo(visit, checkout) ? checkout : noSuchCart();
  if (checkout && !isEditable(checkout, visit.now)) {
    await saveCheckout(tx, { ...checkout, cartId: undefined });
    checkout = undefined;
  }
  if (!checkout) {
    checkout = { ...newCheckout(visit, cart.place), cartId };
    await insertCheckout(tx, checkout);
  }
  return followCart(checkout, cart);
}

/** Takes along what was done to the cart meanwhile, so that it is neither missed nor undone. Gives the cart. */
export async function catchUpWithCart(
  sql: Sql,
  visit: Visit,
  checkout: Checkout,
  readCart: typeof findCart,
): Promise<Cart | undefined> {
  const cart = checkout.cartId ? await readCart(sql, checkout.cartId) : undefined;
  if (!isOpenTo(visit, cart)) return undefined;
  if (isEditable(checkout, visit.now)) followCart(checkout, cart);
  return cart;
}

/** A checkout's edits are mirrored to its cart, so where the two differ, the cart is the newer. */
function followCart(checkout: Checkout, cart: Cart): Checkout {
  if (!isSamePlace(checkout.place, cart.place)) Object.assign(checkout, { address: undefined, slotId: undefined });
  return Object.assign(checkout, sharedWithCart(cart), { buyer: cart.buyer ?? checkout.buyer });
}

function sharedWithCart({ lines, lineCount, context, codes, place, buyer }: Cart | Checkout): Partial<Cart> {
  return { lines, lineCount, context, codes, place, buyer };
}

/**
 * Settles a checkout whose fields were changed: it holds what the store can sell, its slot is held, and its cart
 * follows. The caller stores it.
 */
export async function applyEdits(
  database: Database,
  tx: Sql,
  visit: Visit,
  checkout: Checkout,
  wanted?: WantedLine[],
): Promise<Review | Failure> {
  // A guest's checkout becomes the shopper's once they write to it, since it may now name their address.
  const owner = { shopperId: visit.shopper?.id, platform: visit.platform };
  const isNewOwner = checkout.shopperId !== owner.shopperId;
  if (checkout.holdsSlot && isNewOwner) await dropHold(tx, checkout);
  checkout.shopperId = owner.shopperId;
  checkout.platform = owner.platform;
  checkout.setback = undefined;
  const review = await reviewCheckout(tx, visit, checkout, wanted);
  if (review instanceof Failure) return review;
  checkout.place = review.visit.place;
  checkout.lines = storedLinesOf(review.basket);
  checkout.wishes = wishesFor(checkout.lines, checkout.wishes);
  if (review.slot) await holdSlot(database, tx, review.visit, checkout, review.slot);
  else if (checkout.holdsSlot) await dropHold(tx, checkout);

  const cart = checkout.cartId ? await lockCart(tx, checkout.cartId) : undefined;
  if (cart && isOpenTo(visit, cart as Cart | undefined)) {
    const lineCount = Math.max(cart.lineCount, checkout.lineCount);
    await saveCart(tx, { ...cart, ...sharedWithCart(checkout), ...owner, lineCount });
  }
  return review;
}
