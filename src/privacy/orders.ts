import { forgetShopperOf } from '../orders/order.ts';
import { allOrders, lockOrder, saveOrder } from '../orders/order-store.ts';
import { type StaffOrder, staffView } from '../orders/staff-view.ts';
import type { Sql } from '../storage/database.ts';

/** A shopper's orders, for the copy of their data. Which of the staff did what is not theirs. */
export async function exportOrdersOf(sql: Sql, shopperId: string): Promise<Omit<StaffOrder, 'history'>[]> {
  const orders: Omit<StaffOrder, 'history'>[] = [];
  for await (const order of allOrders(sql, { shopperId })) {
    const { history: _, ...own } = staffView('', order);
    orders.push(own);
  }
  return orders;
}

/**
 * The shop's books keep the orders, without the person. One that is still under way keeps its name and address until
 * it ends, since it could not be handed over without them.
 */
export async function forgetOrdersOf(tx: Sql, shopperId: string): Promise<void> {
  const unpaid = tx.deleteFrom('checkouts').where('shopper_id', '=', shopperId).where('payment_due_at', 'is', null);
  await unpaid.execute();
  for await (const { id } of allOrders(tx, { shopperId })) {
    const order = await lockOrder(tx, id);
    if (!order) continue;
    forgetShopperOf(order);
    await saveOrder(tx, order);
  }
}
