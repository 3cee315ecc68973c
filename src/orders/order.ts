import type { ItemView } from '../cart/cart-view.ts';
import type { Reservation } from '../claims/reservation.ts';
import type { Method } from '../locations/place.ts';
import type { Address, Store } from '../locations/store.ts';
import type { Bill, Goods, Terms } from '../pricing/bill.ts';
import type { StepMeasure } from '../pricing/unit-price.ts';
import type { Buyer } from '../shop/request-fields.ts';
import type { Owner } from '../shop/visit.ts';

export const ORDER_STATUSES = ['placed', 'picking', 'ready', 'handed_over', 'delivered', 'canceled'] as const;

export type OrderStatus = (typeof ORDER_STATUSES)[number];

export interface DeliveryAddress extends Address {
  first_name?: string;
  last_name?: string;
  phone_number?: string;
}

/** What the picker is to do if the item has run out. */
export interface Substitution {
  type: 'best_match' | 'specific' | 'refund';
  item_id?: string;
  title?: string;
}

export interface Wish {
  substitution?: Substitution;
  note?: string;
}

export interface Picked {
  /** In the line's steps. */
  quantity: number;
  /** What pieces that are priced by weight weighed, in thousandths of a pound or kilogram. */
  weight?: number;
}

export interface OrderLine extends Wish {
  id: string;
  item: ItemView;
  /** As ordered. A substitute was ordered in a quantity of 0. */
  goods: Goods;
  /** The item whose stock it takes, and how much for each step of quantity. */
  stock: { itemId: string; perStep: number };
  soldBy?: 'lb' | 'kg';
  aisle?: string;
  category?: string;
  gtin?: string;
  minimumAge?: number;
  /** The line that this one stands in for. */
  substituteFor?: string;
  picked?: Picked;
  /** How much of what was picked has been refunded. */
  returned?: number;
}

export interface LineChange {
  id: string;
  quantity: number;
  measure?: StepMeasure;
}

export interface OrderEvent {
  status: OrderStatus;
  at: number;
  /** Who did it. Only the grocer sees this. */
  actor: string;
  lines: LineChange[];
}

/** A change to the amount, or to the goods, since the order was placed. */
export interface Adjustment {
  id: string;
  type: 'price_adjustment' | 'shortage' | 'substitution' | 'credit' | 'refund' | 'cancellation';
  at: number;
  amount: number;
  description: string;
  lines?: LineChange[];
  /** Until the processor has paid a refund. */
  isPending?: boolean;
}

export interface OrderPayment {
  handlerId: string;
  title: string;
  /** The processor's. An order that is paid to the staff has none. */
  reference?: string;
  status: 'due' | 'paid' | 'authorised' | 'captured' | 'voided';
  /** Why a capture, cancellation or refund failed. It is still being tried, unless the payment has become `due`. */
  error?: string;
}

/** All that was agreed, copied from the catalog and the settings, which may change or go. */
export interface Order extends Owner {
  id: string;
  /** Short enough to say at the counter. */
  label: string;
  /** The secret in the link to the order's page. */
  linkKey: string;
  checkoutId: string;
  status: OrderStatus;
  /** Counts the changes that were announced. */
  version: number;
  placedAt: number;
  currency: string;
  store: Pick<Store, 'id' | 'name' | 'address' | 'phone' | 'timeZone'>;
  method: Method;
  address?: DeliveryAddress;
  slot: { start: number; end: number; description: string };
  buyer: Buyer;
  consent?: Record<string, boolean>;
  notes?: string;
  confirmedAge?: number;
  /** The shopper has deleted their account, so the order is stored without them once it has ended. */
  isForgotten?: true;
  lines: OrderLine[];
  terms: Terms;
  /** As placed. Its total is what was authorised. */
  bill: Bill;
  /** For what was picked. Set from `ready` on. */
  finalBill?: Bill;
  payment: OrderPayment;
  reservation: Reservation;
  events: OrderEvent[];
  adjustments: Adjustment[];
}

/** What the shopper pays in the end, or as things stand. */
export function amountOf({ bill, adjustments }: Order): number {
  return adjustments.reduce((sum, { amount }) => sum + amount, bill.total);
}

/** How much of the line the shopper gets, or got. What is picked counts once the order is ready. */
export function quantityOf({ finalBill }: Order, { picked, goods }: OrderLine): number {
  return finalBill && picked ? picked.quantity : goods.quantity;
}

export function isHandedOver({ status }: Order): boolean {
  return status === 'handed_over' || status === 'delivered';
}

export function orderPath({ id, linkKey }: Order): string {
  return `/order/${id}/${linkKey}`;
}

/** The state machine. Nothing goes back, since money moves at `ready`. */
export function nextStatuses({ status, method }: Order): OrderStatus[] {
  if (status === 'placed') return ['picking', 'ready', 'canceled'];
  if (status === 'picking') return ['ready', 'canceled'];
  return status === 'ready' ? [method === 'pickup' ? 'handed_over' : 'delivered', 'canceled'] : [];
}

export function forgetShopperOf(order: Order): void {
  order.shopperId = undefined;
  order.isForgotten = true;
}
