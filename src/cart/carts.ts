import Type, { type Static } from 'typebox';
import { markUsed } from '../identity/shoppers.ts';
import { describePlace } from '../locations/place.ts';
import { error, Failure, info, type Message, notFound, warning } from '../messages.ts';
import { newId, randomSecret } from '../secrets.ts';
import { serviceAt } from '../settings/schema.ts';
import { Buyer, Context, knownFields, PASSIVE_FIELDS } from '../shop/request-fields.ts';
import { enterStore, isOpenTo, noStores, type StoreVisit, type Visit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { DAY_MS } from '../time.ts';
import { type Cart, deleteCart, findCart, insertCart, lockCart, saveCart } from './cart-store.ts';
import type { PricedCart } from './cart-view.ts';
import { priceContents, storedLinesOf } from './contents.ts';
import { Discounts, readCodes } from './discounts.ts';
import { LineRequest, MAX_LINES } from './line-request.ts';
import { readLines, type WantedLine } from './read-lines.ts';

export const CartRequest = Type.Object({
  line_items: Type.Array(LineRequest, { maxItems: MAX_LINES, description: 'Every line that the cart is to hold.' }),
  context: Type.Optional(Context),
  buyer: Type.Optional(Buyer),
  discounts: Type.Optional(Discounts),
  ...PASSIVE_FIELDS,
});

export type CartRequest = Static<typeof CartRequest>;

/** Another shopper's cart gets this answer too, so that its id proves nothing. */
export function noSuchCart(): Failure {
  return notFound('There is no such cart. It may have been canceled, ordered or have expired; create a new one.');
}

/** The outcome of a request to create something in which no line can be sold. */
export function nothingToSell(messages: Message[]): Failure {
  const reasons = messages.filter(({ path }) => path === '$.line_items');
  return new Failure(reasons.map(({ code, content }) => error(code, content, 'unrecoverable')));
}

export async function createCart(tx: Sql, outside: Visit, request: CartRequest): Promise<PricedCart | Failure> {
  const visit = enterStore(outside, request.context);
  if (!visit) return noStores();
  const cart: Cart = {
    id: newId('cart'),
    linkKey: randomSecret(),
    place: visit.place,
    lines: [],
    lineCount: 0,
    expiresAt: 0,
  };
  const priced = await replaceContents(tx, visit, cart, request);
  if (request.line_items.length > 0 && cart.lines.length === 0) return nothingToSell(priced.messages);
  await insertCart(tx, cart);
  await markPlaceUsed(tx, visit);
  return priced;
}

export async function getCart(sql: Sql, visit: Visit, id: string): Promise<PricedCart | Failure> {
  const cart = await findCart(sql, id);
  return isOpenTo(visit, cart) ? priceCart(sql, visit, cart) : noSuchCart();
}

export async function updateCart(
  tx: Sql,
  outside: Visit,
  id: string,
  request: CartRequest,
): Promise<PricedCart | Failure> {
  const cart = await lockCart(tx, id);
  if (!isOpenTo(outside, cart)) return noSuchCart();
  const visit = enterStore(outside, request.context);
  if (!visit) return noStores();
  const { storeId, method } = cart.place;
  const priced = await replaceContents(tx, visit, cart, request);
  if (storeId !== visit.store.id || method !== visit.place.method) {
    const content = `The cart was rebuilt for ${describePlace(visit.store, visit.place.method)}.`;
    priced.messages.unshift(info('location_changed', content));
  }
  await saveCart(tx, cart);
  await markPlaceUsed(tx, visit);
  return priced;
}

/** Gives the cart's last state. */
export async function cancelCart(tx: Sql, visit: Visit, id: string): Promise<PricedCart | Failure> {
  const cart = await lockCart(tx, id);
  if (!isOpenTo(visit, cart)) return noSuchCart();
  await deleteCart(tx, id);
  return priceCart(tx, visit, cart);
}

/** The stored cart as the store would sell it now. It changes nothing. */
export async function priceCart(sql: Sql, outside: Visit, cart: Cart): Promise<PricedCart | Failure> {
  const visit = enterStore(outside, cart.context, cart.place);
  return visit ? price(sql, visit, cart) : noStores();
}

/** Makes the cart hold what the store can sell of `wanted`, and starts its lifetime again. */
export async function refill(sql: Sql, visit: StoreVisit, cart: Cart, wanted: WantedLine[]): Promise<PricedCart> {
  const priced = await price(sql, visit, cart, wanted);
  cart.place = visit.place;
  cart.expiresAt = visit.now + Math.round(visit.shop.settings.cart.lifetime_days * DAY_MS);
  cart.lines = storedLinesOf(priced.basket);
  return priced;
}

async function replaceContents(sql: Sql, visit: StoreVisit, cart: Cart, request: CartRequest): Promise<PricedCart> {
  const { lines, messages } = readLines(visit.shop, request.line_items, cart.lines);
  // A guest's cart becomes the shopper's once they write to it, since it may now name their address.
  cart.shopperId = visit.shopper?.id;
  cart.platform = visit.platform;
  cart.context = knownFields(Context, request.context);
  cart.buyer = knownFields(Buyer, request.buyer);
  cart.codes = readCodes(visit, request.discounts, cart.codes);
  const priced = await refill(sql, visit, cart, lines);
  priced.messages.push(...messages);
  return priced;
}

async function price(sql: Sql, visit: StoreVisit, cart: Cart, wanted?: WantedLine[]): Promise<PricedCart> {
  const { basket, codes, messages } = await priceContents(sql, visit, cart, { wanted });
  const { shop, store, place } = visit;
  if (serviceAt(shop.settings, store.id, place.method).capacity === 0) {
    const content = `No orders are taken for ${describePlace(store, place.method)} just now. Choose another store or method.`;
    messages.push(warning('store_not_taking_orders', content));
  }
  return { cart, visit, basket, codes, messages: [...place.messages, ...messages] };
}

export async function markPlaceUsed(tx: Sql, { shopper, place }: StoreVisit): Promise<void> {
  if (!shopper || place.isFallback) return;
  if (place.addressId) await markUsed(tx, shopper, 'addresses', place.addressId);
  else if (place.method === 'pickup') await markUsed(tx, shopper, 'stores', place.storeId);
}
