import assert from 'node:assert/strict';
import type { BenchShop } from '../../bench/support/bench-shop.ts';
import { eventually, repeat, report } from './drill.ts';
import type { Outside } from './outside.ts';
import { countRows, withDatabase } from './shop.ts';
import { type Shoppers, totalOf } from './shoppers.ts';

/** Holds the shop against what the agents were told, and against the records of the bank and the webhook receiver. */
export async function audit(shop: BenchShop, shoppers: Shoppers, outside: Outside): Promise<void> {
  const { carts, orders, unsettled } = shoppers;
  await eventually(async () => {
    await shoppers.settle();
    assert.deepEqual([...unsettled], [], 'Some payments are not settled.');
  });
  assert(orders.size > 0, 'No order was placed.');

  await forEach(carts, async (id, lines) => {
    assert.deepEqual((await shoppers.call({ name: 'get_cart', id })).line_items, lines, `The cart ${id} differs.`);
  });
  await forEach(orders, async (id, { total }) => {
    const { totals = [] } = await shoppers.call({ name: 'get_order', id });
    assert.equal(totalOf(totals), total, `The order ${id} differs.`);
  });
  const stored = await countRows(shop, ['carts', 'orders']);
  assert.deepEqual(stored, { carts: carts.size, orders: orders.size }, 'A repeated call was carried out twice.');

  const owed = [...orders.values()].map(({ checkoutId, total }) => `${checkoutId} held ${total}, took ${total}`).sort();
  await eventually(() => {
    const authorised = [...outside.payments.values()].filter(({ status }) => status === 'authorised');
    const held = authorised
      .map(({ checkoutId, amount, captures }) => `${checkoutId} held ${amount}, took ${[...captures.values()]}`)
      .sort();
    assert.deepEqual(held, owed, 'The bank does not hold exactly one payment, captured once, for each order.');
  });
  await eventually(async () => assert.deepEqual(await countRows(shop, ['outbox']), { outbox: 0 }));
  // An order's version counts the changes that it has announced.
  const rows = await withDatabase(shop, ({ read }) => read.selectFrom('orders').select(['id', 'document']).execute());
  assert.deepEqual(
    new Map([...outside.webhooks].map(([id, webhooks]) => [id, webhooks.size])),
    new Map(rows.map(({ id, document }) => [id, JSON.parse(document).version])),
    'The webhooks that arrived are not one for each change of each order.',
  );
  report(
    `${carts.size} carts and ${orders.size} orders are there, once each; every order has one payment, captured once, and all its webhooks.`,
  );
}

function forEach<Value>(map: Map<string, Value>, check: (id: string, value: Value) => Promise<void>): Promise<void> {
  const entries = map.entries();
  return repeat(map.size, 8, () => check(...(entries.next().value as [string, Value])));
}
