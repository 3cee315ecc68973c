import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { findShopperByEmail } from '../../src/identity/shoppers.ts';
import { deleteShopper } from '../../src/privacy/shopper-data.ts';
import { codesOf, lines } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { profileWith, startLoopbackServer } from '../support/loopback-server.ts';
import { shopForTest } from '../support/shop.ts';
import { CORNER_SHOP, fakeProcessor, readyCheckout } from './buying.ts';

async function start() {
  const bank = fakeProcessor();
  const shop = await shopForTest({ ...CORNER_SHOP, deployment: bank.deployment });
  const admin = await shop.admin();
  const { id } = await readyCheckout(shop.agent, { cake: 10 }, { slot: 3 });
  return {
    bank,
    shop,
    id,
    complete: (token?, key?) => shop.agent.call('complete_checkout', bank.card(token), { id, key }),
    get: () => shop.agent.call('get_checkout', undefined, { id }),
    states: () => bank.payments().map(({ state }) => state),
    orders: async () => (await admin('GET', '/orders')).body.orders,
    isCakeLeft: async () => 'id' in (await shop.agent.call('create_cart', { line_items: lines({ cake: 1 }) })),
  };
}

const timeOut = () => Promise.reject(new Error('timed out'));

test.each([
  ['one key', 'key-1'],
  ['two keys', undefined],
])('two completions at once, under %s, make one order and one charge', async (_, key) => {
  const { bank, complete, states, orders } = await start();
  bank.faults.authorise = () => sleep(200);
  const [first, second] = await Promise.all([complete(undefined, key), complete(undefined, key)]);
  expect([first.status, second.order]).toEqual(['completed', first.order]);
  expect(states()).toEqual(['authorised']);
  expect(await orders()).toHaveLength(1);
});

test('a declined card gives the goods back, its retry is not charged again, and another card can pay', async () => {
  const { bank, shop, complete, states, isCakeLeft } = await start();
  // A bank takes long enough for the shop to see the last cakes as claimed.
  bank.faults.authorise = () => shop.refresh();
  const declined = await complete('fail_token', 'key-1');
  expect(declined).toMatchObject({ status: 'incomplete', line_items: [{ quantity: 10 }] });
  expect(declined.messages[0]).toMatchObject({ code: 'payment_failed', severity: 'recoverable' });
  expect(await complete('fail_token', 'key-1')).toEqual(declined);
  expect(await isCakeLeft()).toBe(true);
  expect((await complete()).status).toBe('completed');
  expect([states(), await isCakeLeft()]).toEqual([['canceled', 'authorised'], false]);
});

test('an answer that is lost after the card was authorised still makes the order', async () => {
  const { bank, complete, states } = await start();
  bank.faults.authorise = timeOut;
  expect([(await complete()).status, states()]).toEqual(['completed', ['authorised']]);
});

test.each(['open', 'beforeAuthorise'])('a time-out at %s leaves no order, no charge and no claim', async (step) => {
  const { bank, complete, states, orders, isCakeLeft } = await start();
  bank.faults[step] = timeOut;
  expect(codesOf(await complete())).toContain('payment_failed');
  expect([states().includes('authorised'), await orders(), await isCakeLeft()]).toEqual([false, [], true]);
});

test('while the processor is away the checkout is in progress, and it is settled when the processor is back', async () => {
  const { bank, shop, id, complete, get, states, orders } = await start();
  Object.assign(bank.faults, { authorise: timeOut, check: timeOut });
  expect((await complete(undefined, 'key-1')).status).toBe('complete_in_progress');
  for (const name of ['update_checkout', 'cancel_checkout']) {
    const refused = await shop.agent.call(name, { line_items: [] }, { id });
    expect(refused).toMatchObject({ line_items: [{ quantity: 10 }], messages: [{ code: 'checkout_in_progress' }] });
  }
  expect((await complete()).status).toBe('complete_in_progress');

  bank.faults.check = undefined;
  travelTo(Date.now() + 61_000);
  await vi.waitFor(async () => expect((await get()).status).toBe('completed'), { timeout: 20_000 });
  expect((await complete(undefined, 'key-1')).status).toBe('completed');
  expect([states(), (await orders()).length]).toEqual([['authorised'], 1]);
});

test('a request that stalls until its attempt is given up cannot charge afterwards', async () => {
  const { bank, complete, get, states, orders } = await start();
  bank.faults.beforeAuthorise = async () => {
    travelTo(Date.now() + 61_000);
    await vi.waitFor(async () => expect((await get()).status).toBe('ready_for_complete'), { timeout: 20_000 });
  };
  expect(codesOf(await complete())).toContain('payment_failed');
  expect([states(), await orders()]).toEqual([['canceled'], []]);
});

test('an account that is deleted while its card is authorised gets the order, which then forgets the shopper', async () => {
  const { bank, shop, id } = await start();
  const [admin, token] = [await shop.admin(), await shop.token('leaving@example.com')];
  bank.faults.authorise = () =>
    shop.database.write(async (tx) => deleteShopper(tx, (await findShopperByEmail(tx, 'leaving@example.com')).id));
  const { order } = await shop.agent.call('complete_checkout', bank.card(), { id, token });
  const { body } = await admin('POST', `/orders/${order.id}/status`, { status: 'canceled' });
  expect([body.shopper_id, body.buyer]).toEqual([undefined, {}]);
});

test('a credential is stored nowhere', async () => {
  const { shop, complete } = await start();
  await complete('tok_very_secret');
  for (const table of ['checkouts', 'orders', 'outbox', 'idempotency_keys'] as const) {
    expect(JSON.stringify(await shop.database.read.selectFrom(table).selectAll().execute())).not.toContain(
      'very_secret',
    );
  }
});

test("handlers are those that the platform's profile lists too, and the sandbox's test card", async () => {
  const { shop, bank } = await start();
  const profile = profileWith(['shopping.checkout', 'shopping.fulfillment']);
  profile.ucp.payment_handlers = { 'com.other.pay': [{ id: 'other', version: '2026-01-01' }] };
  const platform = await startLoopbackServer({ '/': profile });
  const agent = shop.agent.with({ profile: `${platform.url}/` });
  const { id, ucp } = await readyCheckout(agent, { milk: 1 });
  await platform.stop();
  expect(Object.keys(ucp.payment_handlers)).toEqual(['dev.ucp.mock_payment']);
  expect(codesOf(await agent.call('complete_checkout', bank.card(), { id }))).toContain('payment_failed');
  expect(bank.payments()).toEqual([]);
});

test('what is added to a cart while it is paid for stays in the cart, and is not charged', async () => {
  const { shop, bank } = await start();
  const { id: cart_id } = await shop.agent.call('create_cart', { line_items: lines({ milk: 1, soda: 1 }) });
  const { id } = await readyCheckout(shop.agent, {}, { cart_id });
  bank.faults.authorise = () =>
    shop.agent.call('update_cart', { line_items: lines({ milk: 3, soda: 1, pasta: 1 }) }, { id: cart_id });
  expect((await shop.agent.call('complete_checkout', bank.card(), { id })).status).toBe('completed');
  expect(bank.payments()).toMatchObject([{ amount: 610 }]);
  const { line_items } = await shop.agent.call('get_cart', undefined, { id: cart_id });
  expect(line_items).toMatchObject(lines({ milk: 2, pasta: 1 }));
});
