import type { Contents } from '../cart/contents.ts';
import type { Place } from '../locations/place.ts';
import type { DeliveryAddress, Order, Wish } from '../orders/order.ts';
import type { Buyer } from '../shop/request-fields.ts';
import type { Owner } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { prepare } from '../storage/prepare.ts';
import { DAY_MS, HOUR_MS } from '../time.ts';

declare module '../storage/database.ts' {
  interface Tables {
    checkouts: CheckoutRow;
  }
}

interface CheckoutRow {
  id: string;
  shopper_id: string | null;
  cart_id: string | null;
  payment_due_at: number | null;
  expires_at: number;
  document: string;
}

export const CHECKOUT_LIFETIME_MS = 6 * HOUR_MS;

/** A payment whose outcome is not known yet. */
export interface Attempt {
  key: string;
  handlerId: string;
  /** What is placed if the payment is authorised. */
  order: Order;
  /** Whether the order's stock, slot and codes are claimed already. */
  isReserved: boolean;
  /** Until this is stored, nothing can have been charged. */
  reference?: string;
  /** The processor's page, where the shopper pays there. */
  pageUrl?: string;
  giveUpAt: number;
  /** When a node next asks the processor. */
  dueAt: number;
  /** Set once the payment may be being canceled. From then on only the one who cancels may place the order. */
  isGivingUp?: true;
}

export interface Checkout extends Contents, Owner {
  id: string;
  /** The secret in the checkout's link. */
  linkKey: string;
  /** Set while the checkout is the unfinished one of a cart. */
  cartId?: string;
  expiresAt: number;
  place: Place;
  /** An address that was written into this checkout. A saved one is named by `place`. */
  address?: DeliveryAddress & { id: string };
  slotId?: string;
  /** Whether a place in a slot may still be held for it. */
  holdsSlot?: true;
  buyer?: Buyer;
  /** By purpose, as far as the shopper has said. */
  consent?: Record<string, boolean>;
  tip?: number;
  notes?: string;
  /** By variant id, so that they outlast a change to the cart. */
  wishes?: [variantId: string, wish: Wish][];
  /** The age that the shopper has confirmed on the page. */
  confirmedAge?: number;
  /** The quote that the agent was last shown. */
  agentQuote?: string;
  attempt?: Attempt;
  /** Why the last attempt came to nothing. */
  setback?: { code: string; content: string; needsBuyer?: boolean };
  /** What the checkout showed when it could no longer change. */
  frozen?: Record<string, unknown>;
  /** What it showed when the grocer's own checkout last read it. */
  handedOff?: Record<string, unknown>;
  order?: { id: string; label?: string; permalink_url: string };
  isCanceled?: true;
}

/** Whether it can still be changed and completed. */
export function isEditable({ attempt, order, isCanceled, expiresAt }: Checkout, now: number): boolean {
  return !attempt && !order && !isCanceled && now < expiresAt;
}

function rowOf(checkout: Checkout): CheckoutRow {
  const { id, shopperId, cartId, attempt, order, expiresAt } = checkout;
  const keptMs = order ? 30 * DAY_MS : DAY_MS;
  return {
    id,
    shopper_id: shopperId ?? null,
    cart_id: cartId ?? null,
    payment_due_at: attempt?.dueAt ?? null,
    // One with a payment under way is kept until that is settled, however long the processor is away.
    expires_at: attempt ? Number.MAX_SAFE_INTEGER : Math.max(expiresAt, Date.now()) + keptMs,
    document: JSON.stringify(checkout),
  };
}

function checkoutOf(row: CheckoutRow | undefined): Checkout | undefined {
  if (!row) return undefined;
  const checkout = JSON.parse(row.document) as Checkout;
  checkout.id = row.id;
  checkout.shopperId = row.shopper_id ?? undefined;
  checkout.cartId = row.cart_id ?? undefined;
  return checkout;
}

const select = prepare((sql, { id }: { id: string }) => sql.selectFrom('checkouts').selectAll().where('id', '=', id));

const selectForUpdate = prepare((sql, { id }: { id: string }) =>
  sql.selectFrom('checkouts').selectAll().where('id', '=', id).forUpdate(),
);

const insert = prepare((sql, { id, shopper_id, cart_id, payment_due_at, expires_at, document }: CheckoutRow) =>
  sql.insertInto('checkouts').values({ id, shopper_id, cart_id, payment_due_at, expires_at, document }),
);

const update = prepare((sql, { id, shopper_id, cart_id, payment_due_at, expires_at, document }: CheckoutRow) =>
  sql.updateTable('checkouts').set({ shopper_id, cart_id, payment_due_at, expires_at, document }).where('id', '=', id),
);

export async function findCheckout(sql: Sql, id: string): Promise<Checkout | undefined> {
  return checkoutOf((await select(sql, { id })).rows[0]);
}

/** A transaction that locks a cart too locks the checkout first. */
export async function lockCheckout(tx: Sql, id: string): Promise<Checkout | undefined> {
  return checkoutOf((await selectForUpdate(tx, { id })).rows[0]);
}

/** The cart's unfinished checkout. */
export async function lockCheckoutOfCart(tx: Sql, cartId: string): Promise<Checkout | undefined> {
  const query = tx.selectFrom('checkouts').selectAll().where('cart_id', '=', cartId).forUpdate();
  return checkoutOf(await query.executeTakeFirst());
}

export async function insertCheckout(tx: Sql, checkout: Checkout): Promise<void> {
  await insert(tx, rowOf(checkout));
}

export async function saveCheckout(tx: Sql, checkout: Checkout): Promise<void> {
  await update(tx, rowOf(checkout));
}

export async function checkoutsWithPaymentDue(sql: Sql, limit: number): Promise<string[]> {
  const due = sql.selectFrom('checkouts').select('id').where('payment_due_at', '<=', Date.now());
  return (await due.orderBy('payment_due_at').limit(limit).execute()).map(({ id }) => id);
}
