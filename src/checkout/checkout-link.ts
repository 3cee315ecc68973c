import { type CartLink, visitByLink } from '../cart/cart-link.ts';
import { type Cart, findCart, lockCart } from '../cart/cart-store.ts';
import { Failure } from '../messages.ts';
import { sameSecret } from '../secrets.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { type Checkout, findCheckout, isEditable, lockCheckout, saveCheckout } from './checkout-store.ts';
import { applyEdits, catchUpWithCart, checkoutOfCart } from './edits.ts';
import { type Review, reviewCheckout } from './review.ts';

/* What whoever holds a checkout's `continue_url` may do. None of it counts as shown to the agent. */

export type CheckoutLink = CartLink;

export interface LinkedCheckout {
  checkout: Checkout;
  visit: Visit;
  cart?: Cart;
  /** Set while the checkout can change. */
  review?: Review;
}

/** The page goes by the account's membership, so a claim that the agent made must not stand in the shopper's way. */
function dropClaims(checkout: Checkout): void {
  checkout.context &&= { ...checkout.context, eligibility: undefined };
}

async function open(
  { live }: Runtime,
  sql: Sql,
  checkout: Checkout | undefined,
  key: string,
  readCart: typeof findCart,
): Promise<LinkedCheckout | undefined> {
  if (!checkout || !sameSecret(key, checkout.linkKey)) return undefined;
  const visit = await visitByLink(sql, live.current, checkout);
  const cart = await catchUpWithCart(sql, visit, checkout, readCart);
  if (isEditable(checkout, visit.now)) dropClaims(checkout);
  return { checkout, visit, cart };
}

export async function openCheckoutLink(
  runtime: Runtime,
  { id, key }: CheckoutLink,
): Promise<LinkedCheckout | undefined> {
  const { read } = runtime.database;
  const linked = await open(runtime, read, await findCheckout(read, id), key, findCart);
  if (!linked || !isEditable(linked.checkout, linked.visit.now)) return linked;
  const review = await reviewCheckout(read, linked.visit, linked.checkout);
  return review instanceof Failure ? undefined : { ...linked, review };
}

/** `edit` is left out if the checkout can no longer change. If it throws, nothing changes. */
export function editByLink(
  runtime: Runtime,
  { id, key }: CheckoutLink,
  edit: (checkout: Checkout, visit: Visit) => void,
): Promise<LinkedCheckout | undefined> {
  return runtime.database.write(async (tx) => {
    const linked = await open(runtime, tx, await lockCheckout(tx, id), key, lockCart);
    if (!linked || !isEditable(linked.checkout, linked.visit.now)) return linked;
    edit(linked.checkout, linked.visit);
    return store(runtime, tx, linked);
  });
}

/** The unfinished checkout of the link's cart, or a new one. */
export function checkOutCart(runtime: Runtime, { id, key }: CartLink): Promise<LinkedCheckout | undefined> {
  const { database, live } = runtime;
  return database.write(async (tx) => {
    const cart = await findCart(tx, id);
    if (!cart || !sameSecret(key, cart.linkKey)) return undefined;
    const visit = await visitByLink(tx, live.current, cart);
    const checkout = await checkoutOfCart(database, tx, visit, id);
    if (checkout instanceof Failure) return undefined;
    if (checkout.attempt) return { checkout, visit, cart };
    dropClaims(checkout);
    return store(runtime, tx, { checkout, visit, cart });
  });
}

async function store({ database }: Runtime, tx: Sql, linked: LinkedCheckout): Promise<LinkedCheckout | undefined> {
  const review = await applyEdits(database, tx, linked.visit, linked.checkout);
  if (review instanceof Failure) return undefined;
  await saveCheckout(tx, linked.checkout);
  return { ...linked, review };
}
