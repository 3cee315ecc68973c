import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createAdminKey } from '../../src/identity/admin-keys.ts';
import { CORNER_SHOP, card, HOME, readyCheckout } from '../checkout/buying.ts';
import { codesOf, lines, totalOf } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { ROOT } from '../support/presence.ts';
import { startProcess } from '../support/processes.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { ordersOf, visit } from './visiting.ts';

const shop = useShop({
  ...CORNER_SHOP,
  settings: { checkout: { external_url: 'https://chain.example/pay?from=ucp' } },
});
const ORDER = { id: 'A-1', permalink_url: 'https://chain.example/orders/A-1' };

/** Where a link leads. The redirect is not followed. */
async function leadsTo(url, init = {}) {
  const { status, headers } = await fetch(url, { ...init, redirect: 'manual' });
  expect([status, headers.get('cache-control'), headers.get('referrer-policy')]).toEqual([
    303,
    'no-store',
    'no-referrer',
  ]);
  return headers.get('location');
}

async function handOff({ continue_url }) {
  const sent = new URL(await leadsTo(continue_url));
  expect(sent.href).toMatch(/^https:\/\/chain\.example\/pay\?from=ucp&reference=/);
  const reference = sent.searchParams.get('reference');
  const site = await shop.admin(['hand_off']);
  return {
    reference,
    read: (given = reference) => site('GET', `/hand-offs/${given}`),
    report: (order: object = ORDER, given = reference) => site('POST', `/hand-offs/${given}/order`, order),
  };
}

const newCart = (agent = shop.agent) => agent.call('create_cart', { line_items: lines({ milk: 2 }) });

test("a cart's link gives the site the items, store and shopper, and its report completes the checkout once", async () => {
  const addresses = [{ id: 'saved_1', name: 'Home', usedAt: 0, address: HOME }];
  const agent = shop.agent.with({ token: await shop.token('ann@example.com', { addresses, memberNumber: '77' }) });
  const cart = await newCart(agent);
  const { read, report } = await handOff(cart);
  const { body } = await read();
  expect(body).toMatchObject({
    store: { id: 'north' },
    method: 'delivery',
    address: HOME,
    shopper: { member_number: '77' },
    buyer: { email: 'ann@example.com' },
    line_items: [{ item: { id: 'milk', price: 400 }, quantity: 2 }],
  });
  expect((await (await handOff(cart)).read()).body.checkout_id).toBe(body.checkout_id);

  const answers = await Promise.all([1, 2].map(() => report({ ...ORDER, total: 750 })));
  for (const answer of answers) expect(answer.body).toEqual({ checkout_id: body.checkout_id, order: ORDER });
  expect([(await report({ ...ORDER, id: 'A-2' })).status, (await read()).status]).toEqual([409, 409]);
  const done = await agent.call('get_checkout', undefined, { id: body.checkout_id });
  expect([done.status, done.order, totalOf(done), totalOf(done, 'adjustment')]).toEqual(['completed', ORDER, 750, -50]);
  expect((await visit(cart.continue_url)).html).toContain(ORDER.permalink_url);
});

test('neither the agent nor our own form can place the order, which stands for what the site read', async () => {
  const checkout = await readyCheckout(shop.agent, { milk: 1 });
  const { id, continue_url } = checkout;
  expect(codesOf(await shop.agent.call('complete_checkout', card(), { id }))).toEqual(['finish_on_web']);
  const body = new URLSearchParams({ handler: 'pay_on_collection' });
  expect(await leadsTo(continue_url, { method: 'POST', body })).toContain('chain.example/pay');

  const { read, report } = await handOff(checkout);
  expect((await report()).status).toBe(409);
  await read();
  await shop.agent.call('update_checkout', { line_items: lines({ cake: 1 }) }, { id });
  await shop.agent.call('cancel_checkout', undefined, { id });
  expect([(await read()).status, (await report()).status]).toEqual([409, 200]);
  const done = await shop.agent.call('get_checkout', undefined, { id });
  expect([done.status, totalOf(done), await leadsTo(continue_url)]).toEqual(['completed', 400, ORDER.permalink_url]);
  expect(await ordersOf(shop)).toEqual([]);
});

test('a reference cannot be altered, needs a key, and is soon good only for the report', async () => {
  const cart = await newCart();
  const [{ reference, read, report }, other] = [await handOff(cart), await handOff(await newCart())];
  const [id, until, signature] = reference.split('.');
  for (const wrong of [
    `${id}.${Number(until) + 1}.${signature}`,
    `${other.reference.split('.')[0]}.${until}.${signature}`,
    id,
  ]) {
    expect([(await read(wrong)).status, (await report(ORDER, wrong)).status]).toEqual([404, 404]);
  }
  expect((await fetch(`${shop.url}/admin/api/hand-offs/${reference}`)).status).toBe(401);
  expect((await (await shop.admin(['catalog']))('GET', `/hand-offs/${reference}`)).status).toBe(403);
  expect((await report({ ...ORDER, permalink_url: 'javascript:alert(1)' })).status).toBe(400);

  travelTo(Date.now() + 16 * 60_000);
  expect((await read()).body.content).toContain('has expired');
  expect([(await (await handOff(cart)).read()).status, (await report()).status]).toEqual([200, 200]);
});

test('a shopper hears of what has sold out before being sent on', async () => {
  const page = await visit(`${shop.url}/buy/milk:1,cake:11`);
  expect(page.text).toContain('reduced from 11 to 10');
  expect(await leadsTo(`${page.url}/checkout`, { method: 'POST' })).toContain('chain.example/pay');
});

test('an embedding program can say where the shopper goes', async () => {
  let given;
  const extensions = {
    async handOff(each) {
      given = each;
      return `https://chain.example/basket/${each.contents.line_items[0].item.id}`;
    },
  };
  const own = await shopForTest({ ...CORNER_SHOP, deployment: { extensions } });
  const { status, continue_url } = await readyCheckout(own.agent, { milk: 1 });
  expect([status, await leadsTo(continue_url)]).toEqual(['requires_escalation', 'https://chain.example/basket/milk']);
  expect((await (await own.admin())('POST', `/hand-offs/${given.reference}/order`, ORDER)).status).toBe(200);
});

test('the example site takes an order, which the agent then sees', async () => {
  const own = await shopForTest(CORNER_SHOP);
  const { secret } = await own.database.write((tx) => createAdminKey(tx, 'site', ['hand_off']));
  const env = { SHOP_URL: own.url, SHOP_KEY: secret, PORT: '0' };
  const site = await startProcess([join(ROOT, 'examples/own-checkout/server.mjs')], { env });
  onTestFinished(() => void site.stop());
  await own.configure({ checkout: { external_url: site.url } });

  const cart = await newCart(own.agent);
  const { id } = await own.agent.call('create_checkout', { cart_id: cart.id });
  const basket = await visit(cart.continue_url);
  expect(basket.text).toMatch(/Pickup at North Store 2 × Whole Milk.*\$8\.00/);
  expect((await visit(basket.url, {})).heading).toBe('Thank you');
  const done = await own.agent.call('get_checkout', undefined, { id });
  expect([done.status, done.order.permalink_url]).toEqual(['completed', basket.url]);
});
