import fc from 'fast-check';
import { expect, test } from 'vitest';
import { amountOf } from '../../src/orders/order.ts';
import { addRefund } from '../../src/orders/refunds.ts';
import { settle } from '../../src/orders/settlement.ts';
import { priceBill } from '../../src/pricing/bill.ts';
import { totalsOf } from '../../src/pricing/totals.ts';

const RUNS = { seed: 20260825, numRuns: 1000 };
const upTo = (max, min = 0) => fc.integer({ min, max });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const sum = (amounts) => amounts.reduce((a, b) => a + b, 0);

const taxes = fc.subarray([
  { name: 'State', millionths: 62_500 },
  { name: 'City', millionths: 8875 },
  { name: 'VAT', millionths: 200_000 },
]);
const multibuy = fc.constantFrom(
  undefined,
  { key: 'a', title: '2 for 5', size: 2, price: 500 },
  { key: 'b', title: 'Buy 2, get 1', size: 3, reduced: { count: 1, millionthsOff: 1_000_000 } },
  { key: 'c', title: 'Second at half', size: 2, reduced: { count: 1, millionthsOff: 500_000 } },
);
const one = fc.constant(1);
const goods = fc.array(
  fc.oneof(
    fc.record({
      quantity: upTo(9, 1),
      stepsPerUnit: one,
      price: upTo(3000),
      deposit: maybe(upTo(60)),
      taxes,
      multibuy,
    }),
    fc.record({ quantity: upTo(9, 1), stepsPerUnit: one, price: upTo(3000), rate: upTo(3000), taxes }),
    fc
      .record({ quantity: upTo(900, 1), stepsPerUnit: fc.constant(100), price: upTo(3000), taxes })
      .map((line) => ({ ...line, rate: line.price })),
  ),
  { minLength: 1, maxLength: 8 },
);
const coupon = fc
  .tuple(
    upTo(5000),
    fc.oneof(
      fc.record({ millionthsOff: upTo(1_000_000) }),
      fc.record({ amountOff: upTo(9000) }),
      fc.constant({ waivesFee: true }),
    ),
  )
  .map(([minimum, kind]) => ({ code: 'CODE', title: 'Code', minimum, ...kind }));
const terms = fc.record({
  method: fc.constant('delivery'),
  fee: upTo(999),
  freeFrom: maybe(upTo(9000)),
  feeTaxes: taxes,
  taxIncluded: fc.boolean(),
  coupons: fc.array(coupon, { maxLength: 3 }),
  tip: upTo(500),
  allowanceMillionths: upTo(300_000),
});

function expectToAddUp(bill, terms) {
  const totals = totalsOf(bill, terms, 'USD');
  expect(sum(totals.slice(0, -1).map(({ amount }) => amount))).toBe(bill.total);
  expect(bill.total).toBeGreaterThanOrEqual(0);
  for (const { type, amount, lines } of totals) {
    expect(Number.isSafeInteger(amount) && amount < 0 === type.endsWith('discount')).toBe(true);
    if (lines) expect(sum(lines.map((line) => line.amount))).toBe(amount);
  }
  expect(bill.lines.every(({ subtotal, discount }) => discount >= 0 && discount <= subtotal)).toBe(true);
  expect(sum(bill.savings.flatMap(({ byLine = [] }) => byLine.map(([, amount]) => amount)))).toBe(bill.itemsDiscount);
}

function orderOf(goods, terms): any {
  const lines = goods.map((line, index) => ({ id: `li_${index}`, item: { title: 'Item' }, goods: line }));
  return { status: 'ready', currency: 'USD', lines, terms, bill: priceBill(goods, terms), adjustments: [] };
}

test('the totals of any basket add up', () => {
  fc.assert(
    fc.property(goods, terms, (goods, terms) => expectToAddUp(priceBill(goods, terms), terms)),
    RUNS,
  );
});

test('an offer saves what counting the pieces one by one would', () => {
  const pieces = fc.array(fc.record({ quantity: upTo(7, 1), price: upTo(600) }), { maxLength: 6 });
  const plain = { fee: 0, feeTaxes: [], coupons: [], tip: 0, allowanceMillionths: 0 };
  fc.assert(
    fc.property(pieces, multibuy.filter(Boolean), (lines, offer: any) => {
      const prices = lines.flatMap(({ quantity, price }) => Array(quantity).fill(price)).sort((a, b) => b - a);
      let saved = 0;
      while (prices.length >= offer.size) {
        const set = prices.splice(0, offer.size);
        saved += offer.reduced
          ? Math.round((set.at(-1) * offer.reduced.millionthsOff) / 1e6)
          : Math.max(0, sum(set) - offer.price);
      }
      const basket = lines.map((line) => ({ ...line, stepsPerUnit: 1, taxes: [], multibuy: offer }));
      expect(priceBill(basket, plain as any).itemsDiscount).toBe(saved);
    }),
    RUNS,
  );
});

test('an order that is picked as placed costs its total, less the allowance', () => {
  fc.assert(
    fc.property(goods, terms, (goods, terms) => {
      const order = orderOf(goods, terms);
      settle(order);
      expect(amountOf(order)).toBe(order.bill.total - order.bill.allowance);
    }),
    RUNS,
  );
});

test('whatever is picked and refunded, the adjustments lead to the price of it, within the authorisation', () => {
  fc.assert(
    fc.property(goods, goods, terms, fc.gen(), (goods, shelf: any[], terms, draw) => {
      const order = orderOf(goods, terms);
      for (const [index, line] of [...order.lines].entries()) {
        const quantity = draw(upTo, line.goods.quantity);
        const isWeighed = line.goods.rate !== undefined && line.goods.stepsPerUnit === 1 && quantity > 0;
        line.picked = { quantity, weight: isWeighed ? draw(upTo, 9000, 1) : undefined };
        const other = quantity < line.goods.quantity && shelf[index];
        if (!other) continue;
        const picked = { quantity: other.quantity };
        order.lines.push({
          ...line,
          id: `${line.id}_s`,
          substituteFor: line.id,
          goods: { ...other, quantity: 0 },
          picked,
        });
      }
      settle(order);
      expectToAddUp(order.finalBill, terms);
      expect(amountOf(order)).toBe(Math.min(order.finalBill.total, order.bill.total));

      for (const { id, picked } of order.lines.filter(({ picked }) => picked.quantity > 0)) {
        const first = draw(upTo, picked.quantity);
        for (const quantity of [first, picked.quantity - first].filter(Boolean)) {
          expect(addRefund(order, { lines: [{ id, quantity }] }).amount).toBeLessThanOrEqual(0);
          expect(amountOf(order)).toBeGreaterThanOrEqual(0);
        }
      }
      expect(amountOf(order)).toBeLessThanOrEqual(terms.tip);
    }),
    RUNS,
  );
});
