import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Agent, codesOf, lines, totalOf } from '../support/agent.ts';
import { onPostgres, shopForTest } from '../support/shop.ts';
import { BUYER, buy, CORNER_SHOP, card, echo, IN_PERSON, readyCheckout } from './buying.ts';

const BUYERS = 200;

/** A shop that is too busy says when to come back, and the key makes that safe. */
async function insist(agent, name, input, id?) {
  const key = randomUUID();
  for (;;) {
    const { payload, error } = await agent.send(name, input, { id, key });
    if (payload) return payload;
    expect(error.code).toBe('service_unavailable');
    await sleep(error.retry_after * 1000);
  }
}

/** On PostgreSQL the buyers are split between two processes. */
async function rush(settings, quantities) {
  const shop = await shopForTest({ ...CORNER_SHOP, settings });
  const other = onPostgres && (await shop.storage.serve([], { env: { UCP_GROCER_RATE_LIMIT: 'off' } }));
  const agents = other ? [shop.agent, new Agent(other.url)] : [shop.agent];
  const sample = await readyCheckout(shop.agent, quantities, { slot: 3 });
  await shop.agent.call('cancel_checkout', undefined, { id: sample.id });
  const buyers = Array.from({ length: BUYERS }, (_, index) => agents[index % agents.length]);
  const checkouts = await Promise.all(buyers.map((agent) => insist(agent, 'create_checkout', echo(sample))));
  expect(checkouts.every(({ status }) => status === 'ready_for_complete')).toBe(true);
  const replies = await Promise.all(
    buyers.map((agent, at) => insist(agent, 'complete_checkout', card(), checkouts[at].id)),
  );
  const { orders } = (await (await shop.admin())('GET', '/orders')).body;
  expect(replies.flatMap(({ order }) => order?.id ?? []).sort()).toEqual(orders.map(({ id }) => id).sort());
  return { orders, refusals: replies.filter(({ order }) => !order).map(codesOf) };
}

test('200 buyers at once for 10 units make 10 orders', async () => {
  const { orders, refusals } = await rush({ pickup: { capacity: 1000 } }, { cake: 1 });
  expect(orders).toHaveLength(10);
  expect(refusals.every((codes) => codes.includes('out_of_stock'))).toBe(true);
}, 120_000);

test('200 buyers at once for 5 places in a slot make 5 orders', async () => {
  const { orders, refusals } = await rush({ pickup: { capacity: 5 } }, { milk: 1 });
  expect(orders).toHaveLength(5);
  expect(refusals.every((codes) => codes.includes('slot_unavailable'))).toBe(true);
}, 120_000);

test('a code with three uses is used three times, whoever comes at once', async () => {
  const discount_codes = [{ code: 'FEW', title: 'A dollar off', amount_off: 1, max_uses: 3 }];
  const { agent } = await shopForTest({ ...CORNER_SHOP, settings: { discount_codes } });
  const request = { discounts: { codes: ['FEW'] } };
  const checkouts = await Promise.all(Array.from({ length: 10 }, () => readyCheckout(agent, { milk: 1 }, request)));
  const replies = await Promise.all(checkouts.map(({ id }) => agent.call('complete_checkout', card(), { id })));
  expect(replies.filter(({ order }) => order)).toHaveLength(3);
});

test("a buyer's open unpaid orders are capped until one is handed over", async () => {
  const shop = await shopForTest({ ...CORNER_SHOP, settings: { checkout: { max_unpaid_orders: 1 } } });
  const agent = shop.agent.with({ token: await shop.token(BUYER.email) });
  const { order } = await buy(agent, { milk: 1 }, { pay: IN_PERSON });
  const { id } = await readyCheckout(agent, { milk: 1 });
  expect(codesOf(await agent.call('complete_checkout', IN_PERSON, { id }))).toContain('too_many_unpaid_orders');
  const admin = await shop.admin();
  for (const status of ['ready', 'handed_over']) await admin('POST', `/orders/${order.id}/status`, { status });
  expect((await agent.call('complete_checkout', IN_PERSON, { id })).status).toBe('completed');
});

async function unconfirmedBuyer(shop) {
  const agent = shop.agent.with({ token: await shop.token('new@example.com') });
  await shop.database.write(async (tx) => {
    const { id } = await tx.selectFrom('shoppers').select('id').executeTakeFirstOrThrow();
    await tx.insertInto('passwords').values({ shopper_id: id, hash: '', email_verified: 0 }).execute();
  });
  return agent;
}

test("an unconfirmed buyer has all of a code's uses for one shopper, and no more", async () => {
  const discount_codes = [{ code: 'TWICE', title: 'A dollar off', amount_off: 1, max_uses_per_shopper: 2 }];
  const agent = await unconfirmedBuyer(await shopForTest({ ...CORNER_SHOP, settings: { discount_codes } }));
  const request = { pay: IN_PERSON, discounts: { codes: ['TWICE'] } };
  for (const total of [300, 300, 400]) expect(totalOf(await buy(agent, { milk: 1 }, request))).toBe(total);
});

test('unconfirmed buyers together hold half of the stock unpaid, until staff accept them', async () => {
  const shop = await shopForTest(CORNER_SHOP);
  const agent = await unconfirmedBuyer(shop);
  const { order } = await buy(agent, { cake: 5 }, { pay: IN_PERSON });
  const { id } = await readyCheckout(agent, { cake: 1 });
  expect(codesOf(await agent.call('complete_checkout', IN_PERSON, { id }))).toContain('unpaid_share_exceeded');
  const admin = await shop.admin();
  expect((await admin('GET', `/orders/${order.id}`)).body.needs_accepting).toBe(true);
  expect((await admin('POST', `/orders/${order.id}/accept`)).body.needs_accepting).toBe(false);
  expect((await agent.call('complete_checkout', IN_PERSON, { id })).status).toBe('completed');
  expect((await agent.call('create_cart', { line_items: lines({ cake: 10 }) })).line_items[0].quantity).toBe(4);
});
