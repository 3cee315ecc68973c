import { visitByLink } from '../cart/cart-link.ts';
import { releaseClaims } from '../claims/claims.ts';
import { release, settleStock, stockByItem, vouchFor } from '../claims/reservation.ts';
import type { StockCount } from '../claims/stock-holds.ts';
import { Conflict, NoSuchThing } from '../errors.ts';
import type { Runtime } from '../shop/runtime.ts';
import { enterStore, type StoreVisit } from '../shop/visit.ts';
import type { Sql } from '../storage/database.ts';
import { announce, mailShopper } from './announce.ts';
import { queueMove, queueRefund } from './money-moves.ts';
import { amountOf, type LineChange, nextStatuses, type Order, type OrderStatus, quantityOf } from './order.ts';
import { insertOrder, lockOrder, saveOrder } from './order-store.ts';
import { recordPicks } from './picks.ts';
import { addRefund, type RefundRequest } from './refunds.ts';
import { adjust, settle } from './settlement.ts';

export interface StatusChange {
  status: OrderStatus;
  actor: string;
  /** Why an order is canceled. The shopper sees it. */
  reason?: string;
}

/** Stores an order whose reservation is made, with all that announces it. */
export async function placeOrder(runtime: Runtime, tx: Sql, order: Order): Promise<void> {
  order.placedAt = Date.now();
  await announce(runtime, tx, order);
  await mailShopper(runtime, tx, order);
  await insertOrder(tx, order);
}

export function noSuchOrder(id: string): NoSuchThing {
  return new NoSuchThing(`There is no order ${id}.`);
}

/** `edit` says whether the change is one to announce. */
async function editOrder(
  runtime: Runtime,
  id: string,
  edit: (tx: Sql, order: Order) => Promise<boolean>,
): Promise<Order> {
  const edited = await runtime.database.write(async (tx) => {
    const order = await lockOrder(tx, id);
    if (!order) throw noSuchOrder(id);
    if (await edit(tx, order)) await announce(runtime, tx, order);
    await saveOrder(tx, order);
    return order;
  });
  await runtime.live.showChanges();
  return edited;
}

/** Staff take an unverified buyer's order for real. */
export function acceptOrder(runtime: Runtime, id: string): Promise<Order> {
  return editOrder(runtime, id, async (tx, order) => {
    if (order.status === 'canceled') throw new Conflict('The order is canceled.');
    await vouchFor(tx, order.reservation);
    return false;
  });
}

/** Asking for the status that the order has changes nothing, so a retry is safe. */
export function changeStatus(runtime: Runtime, id: string, change: StatusChange): Promise<Order> {
  return editOrder(runtime, id, (tx, order) => advance(runtime, tx, order, change));
}

export function pickOrder(
  runtime: Runtime,
  id: string,
  picks: Parameters<typeof recordPicks>[1],
  actor: string,
): Promise<Order> {
  return editOrder(runtime, id, async (tx, order) => {
    const hasBegun = await advance(runtime, tx, order, { status: 'picking', actor });
    recordPicks(order, picks, await storeOf(runtime, tx, order));
    return hasBegun;
  });
}

export function refundOrder(runtime: Runtime, id: string, request: RefundRequest): Promise<Order> {
  return editOrder(runtime, id, async (tx, order) => {
    const refund = addRefund(order, request);
    if (refund) await queueRefund(tx, order, refund);
    return refund !== undefined;
  });
}

async function advance(runtime: Runtime, tx: Sql, order: Order, change: StatusChange): Promise<boolean> {
  const { status, actor, reason } = change;
  if (status === order.status) return false;
  const allowed = nextStatuses(order);
  if (!allowed.includes(status)) {
    const advice = allowed.length > 0 ? `Next it can be ${allowed.join(' or ')}.` : 'That is final.';
    throw new Conflict(`The order is ${order.status}, and cannot become ${status}. ${advice}`);
  }
  if (status === 'canceled') await cancel(tx, order, reason);
  else await vouchFor(tx, order.reservation);
  if (status === 'ready') await finishPicking(tx, order, await storeOf(runtime, tx, order));
  if ((status === 'handed_over' || status === 'delivered') && order.payment.status === 'due') {
    if (order.reservation.unpaid) await releaseClaims(tx, order.id, order.reservation.unpaid);
    order.payment = { ...order.payment, status: 'paid', error: undefined };
  }
  order.status = status;
  order.events.push({ status, at: Date.now(), actor, lines: linesHeld(order) });
  await mailShopper(runtime, tx, order);
  return true;
}

function linesHeld(order: Order): LineChange[] {
  return order.lines
    .map((line) => ({ id: line.id, quantity: quantityOf(order, line) - (line.returned ?? 0) }))
    .filter(({ quantity }) => quantity > 0);
}

async function finishPicking(tx: Sql, order: Order, visit: StoreVisit | undefined): Promise<void> {
  settle(order);
  if (linesHeld(order).length === 0) throw new Conflict('Nothing was picked, so cancel the order.');
  const taken = order.lines.map(({ stock, picked }): [string, number] => [
    stock.itemId,
    picked?.weight ?? (picked?.quantity ?? 0) * stock.perStep,
  ]);
  await settleStock(tx, order.reservation, stockByItem(taken), (itemId) => visit && countOf(visit, itemId));
  const amount = amountOf(order);
  await queueMove(tx, order, amount > 0 ? { kind: 'capture', amount } : { kind: 'cancel' });
}

async function cancel(tx: Sql, order: Order, reason: string | undefined): Promise<void> {
  await release(tx, order.reservation);
  const adjustment = adjust(order, {
    type: 'cancellation',
    amount: 0 - amountOf(order),
    description: reason || 'The shop canceled the order.',
    lines: linesHeld(order).map(({ id, quantity }) => ({ id, quantity: -quantity })),
  });
  if (!order.payment.reference) order.payment = { ...order.payment, status: 'voided', error: undefined };
  else if (order.finalBill) await queueRefund(tx, order, adjustment);
  else await queueMove(tx, order, { kind: 'cancel' });
}

export function countOf({ shop, till }: StoreVisit, itemId: string): StockCount | undefined {
  const variant = shop.catalog.range.variant(itemId);
  return variant && till.count(variant);
}

/** The order's store as its shopper sees it now, unless it has closed. */
export async function storeOf({ live }: Runtime, sql: Sql, order: Order): Promise<StoreVisit | undefined> {
  const place = { storeId: order.store.id, method: order.method, messages: [] };
  const visit = enterStore(await visitByLink(sql, live.current, order), {}, place);
  return visit?.place === place ? visit : undefined;
}
