import type { Place } from '../locations/place.ts';
import type { Buyer } from '../shop/request-fields.ts';
import type { Owner } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { lookUp } from '../storage/look-up.ts';
import { prepare } from '../storage/prepare.ts';
import { DAY_MS } from '../time.ts';
import type { Contents } from './contents.ts';

declare module '../storage/database.ts' {
  interface Tables {
    carts: CartRow;
  }
}

interface CartRow {
  id: string;
  shopper_id: string | null;
  expires_at: number;
  document: string;
}

const ORDERED_CART_KEPT_MS = 30 * DAY_MS;

export interface Cart extends Contents, Owner {
  id: string;
  expiresAt: number;
  /** The secret in the cart's link. The id alone does not open the page. */
  linkKey: string;
  place: Place;
  buyer?: Buyer;
}

/** What is left of a cart that was ordered, so that its link can say so. */
interface OrderedCart {
  linkKey: string;
  orderUrl: string;
}

function rowOf({ id, shopperId, expiresAt, ...document }: Cart): CartRow {
  return { id, shopper_id: shopperId ?? null, expires_at: expiresAt, document: JSON.stringify(document) };
}

function cartOf(row: CartRow | undefined): Cart | undefined {
  if (!row || row.expires_at <= Date.now()) return undefined;
  const cart = JSON.parse(row.document) as Cart | OrderedCart;
  if ('orderUrl' in cart) return undefined;
  cart.id = row.id;
  cart.shopperId = row.shopper_id ?? undefined;
  cart.expiresAt = row.expires_at;
  return cart;
}

const select = lookUp('id', (sql, ids) => sql.selectFrom('carts').selectAll().where('id', 'in', ids));

const selectForUpdate = prepare((sql, { id }: { id: string }) =>
  sql.selectFrom('carts').selectAll().where('id', '=', id).forUpdate(),
);

const insert = prepare((sql, { id, shopper_id, expires_at, document }: CartRow) =>
  sql.insertInto('carts').values({ id, shopper_id, expires_at, document }),
);

const update = prepare((sql, { id, shopper_id, expires_at, document }: CartRow) =>
  sql.updateTable('carts').set({ shopper_id, expires_at, document }).where('id', '=', id),
);

const remove = prepare((sql, { id }: { id: string }) => sql.deleteFrom('carts').where('id', '=', id));

export async function findCart(sql: Sql, id: string): Promise<Cart | undefined> {
  return cartOf(await select(sql, id));
}

/** Reads the cart and keeps other writers from it until the transaction ends. */
export async function lockCart(tx: Sql, id: string): Promise<Cart | undefined> {
  return cartOf((await selectForUpdate(tx, { id })).rows[0]);
}

export async function insertCart(tx: Sql, cart: Cart): Promise<void> {
  await insert(tx, rowOf(cart));
}

export async function saveCart(tx: Sql, cart: Cart): Promise<void> {
  await update(tx, rowOf(cart));
}

export async function deleteCart(tx: Sql, id: string): Promise<void> {
  await remove(tx, { id });
}

/** Ends the cart, and keeps only where its order is. If more was added while it was paid for, it goes on with that. */
export async function markCartOrdered(tx: Sql, id: string, ordered: Cart['lines'], orderUrl: string): Promise<void> {
  const cart = await lockCart(tx, id);
  if (!cart) return;
  const quantities = new Map(ordered.map(({ itemId, quantity }) => [itemId, quantity]));
  const lines = cart.lines
    .map((line) => ({ ...line, quantity: line.quantity - (quantities.get(line.itemId) ?? 0) }))
    .filter(({ quantity }) => quantity > 0);
  if (lines.length > 0) return saveCart(tx, { ...cart, lines });
  const document = JSON.stringify({ linkKey: cart.linkKey, orderUrl } satisfies OrderedCart);
  await update(tx, { id, shopper_id: null, expires_at: Date.now() + ORDERED_CART_KEPT_MS, document });
}

export async function findOrderedCart(sql: Sql, id: string): Promise<OrderedCart | undefined> {
  const row = await select(sql, id);
  const cart = row && (JSON.parse(row.document) as Cart | OrderedCart);
  return cart && 'orderUrl' in cart ? cart : undefined;
}
