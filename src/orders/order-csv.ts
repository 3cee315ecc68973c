import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { DateTime } from 'luxon';
import { STOCK_SCALE } from '../catalog/product.ts';
import { decimalAmount, sumOf } from '../money.ts';
import type { Bill } from '../pricing/bill.ts';
import { amountOf, type Order, type OrderLine, quantityOf } from './order.ts';
import { visibleLines } from './order-view.ts';

type Cell = string | number | undefined;

function money({ currency }: Order, amount: number): string {
  return decimalAmount(amount, currency);
}

function localTime({ store }: Order, time: number): string {
  return DateTime.fromMillis(time, { zone: store.timeZone }).toFormat('yyyy-MM-dd HH:mm');
}

/** For what was picked, once the order is ready. */
function billOf({ finalBill, bill }: Order): Bill {
  return finalBill ?? bill;
}

const ORDER_COLUMNS: Record<string, (order: Order) => Cell> = {
  order_id: (order) => order.id,
  label: (order) => order.label,
  status: (order) => order.status,
  placed_at: (order) => localTime(order, order.placedAt),
  store_code: (order) => order.store.id,
  method: (order) => order.method,
  slot_start: (order) => localTime(order, order.slot.start),
  slot_end: (order) => localTime(order, order.slot.end),
  name: ({ buyer }) => [buyer.first_name, buyer.last_name].filter(Boolean).join(' '),
  email: (order) => order.buyer.email,
  phone: (order) => order.buyer.phone_number,
  address: ({ address = {} }) =>
    [address.street_address, address.extended_address, address.address_locality, address.postal_code]
      .filter(Boolean)
      .join(', '),
  notes: (order) => order.notes,
  currency: (order) => order.currency,
  total: (order) => money(order, order.bill.total),
  subtotal: (order) => money(order, billOf(order).subtotal),
  discounts: (order) => money(order, billOf(order).itemsDiscount + billOf(order).discount),
  fee: (order) => money(order, billOf(order).fee),
  deposits: (order) => money(order, billOf(order).deposit),
  tax: (order) =>
    money(
      order,
      sumOf(billOf(order).taxes, ({ amount }) => amount),
    ),
  tip: (order) => money(order, billOf(order).tip),
  allowance: (order) => money(order, billOf(order).allowance),
  given_back: (order) => money(order, billOf(order).total - amountOf(order)),
  amount: (order) => money(order, amountOf(order)),
  payment: (order) => order.payment.handlerId,
  payment_status: (order) => order.payment.status,
};

const LINE_COLUMNS: Record<string, (order: Order, line: OrderLine, index: number) => Cell> = {
  item_id: (_, line) => line.item.id,
  gtin: (_, line) => line.gtin,
  title: (_, line) => line.item.title,
  aisle: (_, line) => line.aisle,
  unit: (_, line) => line.item.quantity_unit?.display_text ?? 'each',
  price: (order, line) => money(order, line.item.price),
  ordered: (_, { goods }) => goods.quantity / goods.stepsPerUnit,
  picked: (order, line) => order.finalBill && quantityOf(order, line) / line.goods.stepsPerUnit,
  weight: (_, { picked }) => picked?.weight && picked.weight / STOCK_SCALE,
  line_amount: (order, _, index) => {
    const { subtotal, discount } = billOf(order).lines[index] as Bill['lines'][number];
    return money(order, subtotal - discount);
  },
  substitution: (_, { substitution }) => substitution?.item_id ?? substitution?.type,
  note: (_, line) => line.note,
};

/** A row for each order, or for each of their lines. No cell can run as a formula in a spreadsheet. */
export function ordersCsv(orders: AsyncIterable<Order>, byLine: boolean): Readable {
  const options = { escape_formulas: true };
  async function* rows(): AsyncGenerator<string> {
    yield stringify([[...Object.keys(ORDER_COLUMNS), ...(byLine ? Object.keys(LINE_COLUMNS) : [])]], { bom: true });
    for await (const order of orders) {
      const cells = Object.values(ORDER_COLUMNS).map((cell) => cell(order));
      const ofLine = (line: OrderLine, index: number): Cell[] =>
        Object.values(LINE_COLUMNS).map((cell) => cell(order, line, index));
      yield stringify(
        byLine ? visibleLines(order).map((line, index) => [...cells, ...ofLine(line, index)]) : [cells],
        options,
      );
    }
  }
  return Readable.from(rows());
}
