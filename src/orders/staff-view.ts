import type { ItemView } from '../cart/cart-view.ts';
import { STOCK_SCALE } from '../catalog/product.ts';
import type { Method } from '../locations/place.ts';
import { type Total, totalsOf } from '../pricing/totals.ts';
import type { Buyer } from '../shop/request-fields.ts';
import { isoTime } from '../time.ts';
import {
  amountOf,
  type DeliveryAddress,
  nextStatuses,
  type Order,
  type OrderLine,
  type OrderStatus,
  orderPath,
  type Substitution,
} from './order.ts';
import { type AdjustmentView, adjustmentView } from './order-view.ts';

export interface OrderSummary {
  id: string;
  label: string;
  status: OrderStatus;
  /** Unpaid, from a buyer whom nobody vouches for, and not yet accepted by staff. */
  needs_accepting: boolean;
  placed_at: string;
  store: { id: string; name: string; time_zone: string };
  method: Method;
  slot: { start: string; end: string; description: string };
  buyer: Buyer;
  line_count: number;
  currency: string;
  /** As placed, and the most that can be charged. */
  total: number;
  /** After weights, shortages, substitutions and refunds. */
  amount: number;
  payment: {
    handler_id: string;
    title: string;
    status: Order['payment']['status'];
    reference?: string;
    error?: string;
  };
}

export interface StaffLine {
  id: string;
  item: ItemView;
  /** In steps of the item's `quantity_unit`, where it has one. */
  quantity: number;
  /** Set for goods that are to be weighed. */
  weight_unit?: 'lb' | 'kg';
  estimated_weight?: number;
  aisle?: string;
  category?: string;
  gtin?: string;
  minimum_age?: number;
  substitution?: Substitution;
  note?: string;
  substitute_for?: string;
  picked?: { quantity: number; weight?: number };
  refunded_quantity?: number;
}

/** The order as the grocer sees it. */
export interface StaffOrder extends OrderSummary {
  next_statuses: OrderStatus[];
  refundable: number;
  permalink_url: string;
  shopper_id?: string;
  platform?: string;
  address?: DeliveryAddress;
  consent?: Record<string, boolean>;
  notes?: string;
  lines: StaffLine[];
  totals: Total[];
  /** For what was picked, before any credit that keeps the amount within `total`. */
  final_totals?: Total[];
  adjustments: AdjustmentView[];
  history: { status: OrderStatus; at: string; actor: string }[];
}

export function orderSummary(order: Order): OrderSummary {
  const { id, label, status, store, method, slot, buyer, currency } = order;
  const { handlerId, ...payment } = order.payment;
  return {
    id,
    label,
    status,
    needs_accepting: status === 'placed' && order.reservation.unvouched,
    placed_at: isoTime(order.placedAt),
    store: { id: store.id, name: store.name, time_zone: store.timeZone },
    method,
    slot: { start: isoTime(slot.start), end: isoTime(slot.end), description: slot.description },
    buyer,
    line_count: order.bill.lines.length,
    currency,
    total: order.bill.total,
    amount: amountOf(order),
    payment: { handler_id: handlerId, ...payment },
  };
}

export function staffView(url: string, order: Order): StaffOrder {
  const { terms, currency, finalBill } = order;
  return {
    ...orderSummary(order),
    next_statuses: nextStatuses(order),
    refundable: finalBill ? amountOf(order) : 0,
    permalink_url: url + orderPath(order),
    shopper_id: order.shopperId,
    platform: order.platform?.url || undefined,
    address: order.address,
    consent: order.consent,
    notes: order.notes,
    lines: order.lines.map(staffLine),
    totals: totalsOf(order.bill, terms, currency),
    final_totals: finalBill && totalsOf(finalBill, terms, currency),
    adjustments: order.adjustments.map(adjustmentView),
    history: order.events.map(({ status, at, actor }) => ({ status, at: isoTime(at), actor })),
  };
}

function staffLine(line: OrderLine): StaffLine {
  const { id, item, goods, soldBy, aisle, category, gtin, substitution, note, picked } = line;
  const weight = picked?.weight ?? (picked && item.quantity_unit && picked.quantity * line.stock.perStep);
  return {
    id,
    item,
    quantity: goods.quantity,
    weight_unit: soldBy,
    estimated_weight: soldBy && (goods.quantity * line.stock.perStep) / STOCK_SCALE,
    aisle,
    category,
    gtin,
    minimum_age: line.minimumAge,
    substitution,
    note,
    substitute_for: line.substituteFor,
    picked: picked && { quantity: picked.quantity, weight: weight && weight / STOCK_SCALE },
    refunded_quantity: line.returned,
  };
}
