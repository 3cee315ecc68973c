import { findShopper } from '../identity/shoppers.ts';
import { error, Failure } from '../messages.ts';
import { sameSecret } from '../secrets.ts';
import type { Shop } from '../shop/shop.ts';
import type { Owner, Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { ALL_CAPABILITIES } from '../ucp.ts';
import { type Cart, findCart, findOrderedCart, lockCart, saveCart } from './cart-store.ts';
import type { PricedCart } from './cart-view.ts';
import { priceCart, refill } from './carts.ts';
import { describeQuantity } from './line-request.ts';

/** The two parts of a cart's `continue_url`. Whoever has them may see and change the lines. */
export interface CartLink {
  id: string;
  key: string;
}

/** Whoever has a link acts for the owner, at the owner's prices. Pages must not show them the owner's saved details. */
export async function visitByLink(sql: Sql, shop: Shop, { shopperId, platform }: Owner): Promise<Visit> {
  const shopper = shopperId ? await findShopper(sql, shopperId) : undefined;
  // Our pages can do all that any extension allows.
  return { shop, shopper, platform, now: Date.now(), capabilities: ALL_CAPABILITIES };
}

async function open(sql: Sql, shop: Shop, cart: Cart | undefined, key: string): Promise<PricedCart | undefined> {
  if (!cart || !sameSecret(key, cart.linkKey)) return undefined;
  const priced = await priceCart(sql, await visitByLink(sql, shop, cart), cart);
  return priced instanceof Failure ? undefined : priced;
}

export async function openCartLink(sql: Sql, shop: Shop, { id, key }: CartLink): Promise<PricedCart | undefined> {
  return open(sql, shop, await findCart(sql, id), key);
}

/** The page of the order that the link's cart became. */
export async function orderOfCartLink(sql: Sql, { id, key }: CartLink): Promise<string | undefined> {
  const cart = await findOrderedCart(sql, id);
  return cart && sameSecret(key, cart.linkKey) ? cart.orderUrl : undefined;
}

/**
 * Changes one line, so that what an agent did to the others meanwhile stays. `amount` is as the shopper typed it, in
 * pieces or in whole units of weight, and 0 removes the line.
 */
export async function setLineQuantity(
  tx: Sql,
  shop: Shop,
  { id, key }: CartLink,
  { lineId, amount }: { lineId: string; amount: string },
): Promise<PricedCart | undefined> {
  const before = await open(tx, shop, await lockCart(tx, id), key);
  const variant = before?.basket.lines.find((line) => line.id === lineId)?.variant;
  if (!before || !variant) return before;
  const steps =
    /^\d{0,9}(\.\d{1,3})?$/.test(amount) && amount
      ? Number((Number(amount) * variant.stepsPerUnit).toFixed(3))
      : Number.NaN;
  const increment = variant.quantityUnit?.increment ?? 1;
  if (steps % increment !== 0) {
    const content = `Give the quantity of ${variant.title} in steps of ${describeQuantity(variant, increment)}.`;
    before.messages.push(error('invalid_quantity', content, 'recoverable', '$.line_items'));
    return before;
  }
  const { cart, visit } = before;
  const wanted = cart.lines.map((line) => (line.id === lineId ? { ...line, quantity: steps } : line));
  const after = await refill(
    tx,
    visit,
    cart,
    wanted.filter(({ quantity }) => quantity > 0),
  );
  await saveCart(tx, cart);
  return after;
}
