import { randomInt } from 'node:crypto';
import { limitsOfCode } from '../cart/discounts.ts';
import { slotPool, unpaidPool } from '../claims/claims.ts';
import { type Limited, reserve, stockByItem } from '../claims/reservation.ts';
import { normalEmail } from '../identity/shoppers.ts';
import type { Order } from '../orders/order.ts';
import { orderLineOf } from '../orders/order-line.ts';
import { countOf } from '../orders/orders.ts';
import type { PaymentHandler } from '../payments/handler.ts';
import { digest, newId, randomSecret } from '../secrets.ts';
import type { StoreVisit } from '../shop/visit.ts';
import type { Database, Sql } from '../storage/database.ts';
import type { Review } from './review.ts';
import { capacityOf, unvouchedShareOf } from './slot-holds.ts';
import { describeSlot, type Slot } from './slots.ts';
import { wishesOf } from './wishes.ts';

/** No two of these are easily taken for each other, and with no vowels they spell no word. */
const LABEL_LETTERS = '23456789CDFGHJKMNPRTVWXY';
const LABEL_LENGTH = 7;

/** The order that a review with nothing lacking stands for. */
export function draftOrder(review: Review, handler: PaymentHandler, isVouched: boolean): Order {
  const { checkout, visit, basket, buyer } = review;
  const { shop, store, place, shopper, platform } = visit;
  const slot = review.slot as Slot;
  const id = newId('order');
  const isUnpaid = !handler.processor || basket.bill.total === 0;
  const wishOf = wishesOf(checkout);
  const lines = basket.lines.map((line) => Object.assign(orderLineOf(visit, line), wishOf(line.variant.id)));
  const { id: _, ...address } = review.address ?? {};
  return {
    id,
    label: Array.from({ length: LABEL_LENGTH }, () => LABEL_LETTERS[randomInt(LABEL_LETTERS.length)]).join(''),
    linkKey: randomSecret(),
    checkoutId: checkout.id,
    shopperId: shopper?.id,
    platform,
    status: 'placed',
    version: 0,
    placedAt: visit.now,
    currency: shop.currency,
    store: { id: store.id, name: store.name, address: store.address, phone: store.phone, timeZone: store.timeZone },
    method: place.method,
    address: review.address && address,
    slot: { start: slot.start, end: slot.end, description: describeSlot(place.method, slot) },
    buyer,
    consent: checkout.consent,
    notes: checkout.notes,
    confirmedAge: checkout.confirmedAge,
    lines,
    terms: basket.terms,
    bill: basket.bill,
    payment: { handlerId: handler.id, title: handler.title, status: isUnpaid ? 'due' : 'authorised' },
    reservation: {
      holder: id,
      storeId: store.id,
      stock: stockByItem(lines.map(({ stock, goods }) => [stock.itemId, goods.quantity * stock.perStep])),
      unvouched: isUnpaid && !isVouched,
      unpaid: isUnpaid ? unpaidPool(shopper?.id ?? digest(normalEmail(buyer.email as string))) : undefined,
    },
    events: [],
    adjustments: [],
  };
}

/** Claims the order's stock, slot and codes, or throws `Shortage`. */
export function reserveOrder(database: Database, tx: Sql, visit: StoreVisit, order: Order): Promise<void> {
  const { shop } = visit;
  const { reservation, slot, bill } = order;
  const pools: Limited[] = [
    { ...slotPool(order.store.id, order.method, slot.start), kind: 'slot', limit: capacityOf(visit), until: slot.end },
    ...bill.savings.flatMap(({ code }) => {
      const rule = code && shop.rules.code(code);
      return rule ? limitsOfCode(rule, order.shopperId) : [];
    }),
  ];
  const { max_unpaid_orders: limit } = shop.settings.checkout;
  if (reservation.unpaid) pools.push({ ...reservation.unpaid, kind: 'unpaid', limit, isPersonal: true });
  const limits = { countOf: (itemId: string) => countOf(visit, itemId), pools, unvouchedShare: unvouchedShareOf(shop) };
  return reserve(database, tx, reservation, limits);
}
