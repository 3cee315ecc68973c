import { UNITS } from '../catalog/measure.ts';
import { STOCK_SCALE } from '../catalog/product.ts';
import { scaleAmount } from '../money.ts';
import { type Bill, lockedTerms, priceBill } from '../pricing/bill.ts';
import { stepMeasure } from '../pricing/unit-price.ts';
import type { Adjustment, LineChange, Order, OrderLine, Picked } from './order.ts';
import { describeAmount } from './order-line.ts';

/*
 * Each adjustment is the difference between two runs of the pricing function, so that the total as placed and the
 * adjustments always add up to the price of what the shopper has.
 */

export function adjust(order: Order, adjustment: Omit<Adjustment, 'id' | 'at'> & { id?: string }): Adjustment {
  const whole = { ...adjustment, id: adjustment.id ?? `adjustment_${order.adjustments.length + 1}`, at: Date.now() };
  order.adjustments.push(whole);
  return whole;
}

/** The bill for these amounts of the order's lines. A shortage does not cost the shopper an offer that they had. */
export function priceAgain(order: Order, amountOfLine: (line: OrderLine) => Picked): Bill {
  const goods = order.lines.map((line, index) => {
    const { quantity, weight } = amountOfLine(line);
    const saved = order.bill.lines[index]?.discount;
    const keptDiscount = saved && scaleAmount(saved, quantity, line.goods.quantity);
    return { ...line.goods, quantity, weight, multibuy: undefined, keptDiscount };
  });
  return priceBill(goods, { ...lockedTerms(order.terms, order.bill), allowanceMillionths: 0 });
}

/** Prices what was picked. A line that the picker said nothing of counts as picked in full. */
export function settle(order: Order): void {
  const settled = new Set<OrderLine>();
  const reprice = (): Bill =>
    priceAgain(order, (line) => (settled.has(line) ? (line.picked as Picked) : { quantity: line.goods.quantity }));
  let bill = reprice();
  if (bill.total !== order.bill.total) {
    const description = 'The allowance for weighed goods is released.';
    adjust(order, { type: 'price_adjustment', amount: bill.total - order.bill.total, description });
  }
  for (const line of order.lines) {
    line.picked ??= { quantity: line.goods.quantity };
    if (line.substituteFor) continue;
    const substitute = order.lines.find(({ substituteFor }) => substituteFor === line.id);
    if (!substitute && line.picked.quantity === line.goods.quantity && line.picked.weight === undefined) continue;
    const changed = substitute ? [line, substitute] : [line];
    for (const each of changed) settled.add(each);
    const before = bill.total;
    bill = reprice();
    adjust(order, { ...explain(line, substitute), amount: bill.total - before, lines: changed.map(changeOf) });
  }
  if (bill.total > order.bill.total) {
    const description = 'The shop charges no more than the total that was agreed.';
    adjust(order, { type: 'credit', amount: order.bill.total - bill.total, description });
  }
  order.finalBill = bill;
}

function changeOf({ id, goods, picked, soldBy }: OrderLine): LineChange {
  const { quantity, weight } = picked as Picked;
  const measure = soldBy && weight ? stepMeasure(weight / STOCK_SCALE, UNITS[soldBy]) : undefined;
  return { id, quantity: quantity - goods.quantity, measure };
}

function explain(line: OrderLine, substitute: OrderLine | undefined): Pick<Adjustment, 'type' | 'description'> {
  const { quantity, weight } = line.picked as Picked;
  const { title, quantity_unit } = line.item;
  const found = `${describeAmount(line, quantity)} of ${describeAmount(line, line.goods.quantity)}`;
  const shortage = quantity === 0 ? `${title} had run out.` : `${title}: only ${found} could be picked.`;
  if (substitute) {
    const amount = describeAmount(substitute, (substitute.picked as Picked).quantity);
    return { type: 'substitution', description: `${shortage} Instead: ${amount} x ${substitute.item.title}.` };
  }
  if (quantity === 0 || (!quantity_unit && quantity < line.goods.quantity)) {
    return { type: 'shortage', description: shortage };
  }
  const weighed = weight === undefined ? describeAmount(line, quantity) : `${weight / STOCK_SCALE} ${line.soldBy}`;
  return { type: 'price_adjustment', description: `${title} weighed ${weighed}.` };
}
