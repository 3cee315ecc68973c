import { unlessEmpty } from '../messages.ts';
import type { Bill } from '../pricing/bill.ts';
import { lineTotalsOf, totalsOf } from '../pricing/totals.ts';
import { isoTime } from '../time.ts';
import {
  type Adjustment,
  amountOf,
  isHandedOver,
  type Order,
  type OrderLine,
  type OrderStatus,
  orderPath,
  quantityOf,
} from './order.ts';

/** Each status as a UCP fulfillment event, and in a shopper's words. */
export const STATUS_WORDS: Record<OrderStatus, { event: string; words: string }> = {
  placed: { event: 'placed', words: 'The order is placed.' },
  picking: { event: 'processing', words: 'The order is being picked.' },
  ready: { event: 'ready', words: 'The order is picked and ready.' },
  handed_over: { event: 'picked_up', words: 'The order was collected.' },
  delivered: { event: 'delivered', words: 'The order was delivered.' },
  canceled: { event: 'canceled', words: 'The order was canceled.' },
};

/** A substitute is the picker's draft until the order is ready. */
export function visibleLines(order: Order): OrderLine[] {
  return order.finalBill ? order.lines : order.lines.filter((line) => !line.substituteFor);
}

/** UCP's order, without its envelope. The totals stay as placed, and the adjustments lead from them to `amount`. */
export function orderView(url: string, order: Order): object {
  const permalink = url + orderPath(order);
  const lines = visibleLines(order).map((line, index) => lineView(order, line, index));
  const expected = lines.filter(({ quantity }) => quantity.total > 0);
  const expectation = {
    id: 'expectation_1',
    line_items: expected.map(({ id, quantity }) => ({ id, quantity: quantity.total })),
    method_type: order.method === 'pickup' ? 'pickup' : 'shipping',
    destination: (order.method === 'pickup' ? order.store.address : order.address) ?? {},
    description: order.slot.description + (order.method === 'pickup' ? `, at ${order.store.name}` : ''),
    fulfillable_on: isoTime(order.slot.start),
  };
  return {
    id: order.id,
    label: order.label,
    checkout_id: order.checkoutId,
    permalink_url: permalink,
    status: order.status,
    line_items: lines,
    fulfillment: {
      expectations: expected.length > 0 ? [expectation] : [],
      events: order.events.map(({ status, at, lines: line_items }, index) => ({
        id: `event_${index + 1}`,
        occurred_at: isoTime(at),
        type: STATUS_WORDS[status].event,
        line_items,
        tracking_number: order.label,
        tracking_url: permalink,
        description: STATUS_WORDS[status].words,
      })),
    },
    adjustments: unlessEmpty(order.adjustments.map(adjustmentView)),
    currency: order.currency,
    totals: totalsOf(order.bill, order.terms, order.currency),
    amount: amountOf(order),
  };
}

interface OrderLineView {
  id: string;
  quantity: { original: number; total: number; fulfilled: number };
  [field: string]: unknown;
}

function lineView(order: Order, line: OrderLine, index: number): OrderLineView {
  const total = order.status === 'canceled' ? 0 : quantityOf(order, line) - (line.returned ?? 0);
  const fulfilled = isHandedOver(order) ? total : 0;
  const amounts = (order.bill.lines[index] ?? order.finalBill?.lines[index]) as Bill['lines'][number];
  return {
    id: line.id,
    item: line.item,
    quantity: { original: line.goods.quantity, total, fulfilled },
    totals: lineTotalsOf(amounts),
    status: total === 0 ? 'removed' : fulfilled === total ? 'fulfilled' : 'processing',
    substitute_for: line.substituteFor,
  };
}

export interface AdjustmentView {
  id: string;
  type: Adjustment['type'];
  occurred_at: string;
  status: 'pending' | 'completed';
  line_items: Adjustment['lines'];
  totals: [{ type: 'total'; amount: number }];
  description: string;
}

export function adjustmentView({ id, type, at, amount, description, lines, isPending }: Adjustment): AdjustmentView {
  return {
    id,
    type,
    occurred_at: isoTime(at),
    status: isPending ? 'pending' : 'completed',
    line_items: lines,
    totals: [{ type: 'total', amount }],
    description,
  };
}
