import { NoSuchThing } from '../../errors.ts';
import type { StaffOrder } from '../../orders/staff-view.ts';
import { type StaffMember, worksAt } from '../../staff/members.ts';
import type { Desk } from '../desk.ts';

/** The order that the path names. To a picker, another store's order does not exist. */
export async function readOrder(desk: Desk): Promise<StaffOrder> {
  const order = await desk.call<StaffOrder>('get_order', { params: { id: desk.params.id as string } });
  if (!worksAt(desk.member as StaffMember, order.store.id)) throw new NoSuchThing(`There is no order ${order.id}.`);
  return order;
}

/** Every change to an order comes through here, and so past the check of the store. */
export async function changeOrder(
  desk: Desk,
  route: string,
  bodyOf: (order: StaffOrder) => object,
): Promise<StaffOrder> {
  const order = await readOrder(desk);
  return desk.call<StaffOrder>(route, { params: { id: order.id }, body: bodyOf(order) });
}
