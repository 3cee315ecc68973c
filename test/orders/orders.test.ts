import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BUYER, buy, CORNER_SHOP, deliveryTo, fakeProcessor, IN_PERSON } from '../checkout/buying.ts';
import { codesOf, lines, totalOf } from '../support/agent.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { checkSchema } from '../support/official-schemas.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { startPlatform } from '../trust/platform.ts';

const bank = fakeProcessor();
const shop = useShop({
  ...CORNER_SHOP,
  deployment: bank.deployment,
  settings: {
    pickup: { capacity: 1000 },
    tax: { rates: [{ class: 'general', percent: 10 }] },
    offers: [{ title: '2 for $5', items: ['pasta'], buy: 2, for: 5 }],
  },
});

let admin, agent;
beforeAll(async () => {
  admin = await shop.admin();
  agent = shop.agent.with({ token: await shop.token(BUYER.email) });
});

const soon = (check) => vi.waitFor(check, { timeout: 20_000 });

async function place(quantities, request = {}) {
  const { id } = (await buy(agent, quantities, { pay: bank.card(), ...request })).order;
  const post = (path, body) => admin('POST', `/orders/${id}/${path}`, body);
  return {
    id,
    post,
    payment: bank.payments().at(-1),
    move: (status) => post('status', { status }),
    pick: (...picks) => post('picks', { lines: picks }),
    get: () => agent.call('get_order', undefined, { id }),
  };
}

const changes = ({ adjustments }) => adjustments.map(({ type, totals }) => [type, totals[0].amount]);

test('weights, a shortage and a substitute settle the amount, which is captured when the order is ready', async () => {
  const order = await place({ steak: 2, steak_by_weight: 100, pasta: 2, milk: 1 });
  expect(order.payment).toMatchObject({ state: 'authorised', amount: 4200 });
  await order.pick({ id: 'li_1', weight: 1.8 }, { id: 'li_2', weight: 1.13 }, { id: 'li_3', quantity: 1 });
  await order.pick({ id: 'li_4', substitute: { item_id: 'oat_milk' } });
  expect(await order.get()).toMatchObject({ status: 'picking', amount: 4200, line_items: { length: 4 } });

  await order.move('ready');
  await order.move('handed_over');
  const final = await order.get();
  expect(changes(final)).toEqual([
    ['price_adjustment', -300],
    ['price_adjustment', -200],
    ['price_adjustment', 130],
    // The one that was found keeps its half of the offer.
    ['shortage', -250],
    ['substitution', 100],
  ]);
  expect(final.adjustments[1].line_items).toEqual([
    { id: 'li_1', quantity: 0, measure: { value: 18, scale: 1, unit: 'LBR', display_text: 'lb' } },
  ]);
  expect(
    final.line_items.map(({ quantity, status }) => [quantity.original, quantity.total, quantity.fulfilled, status]),
  ).toEqual([
    [2, 2, 2, 'fulfilled'],
    [100, 113, 113, 'fulfilled'],
    [2, 1, 1, 'fulfilled'],
    [1, 0, 0, 'removed'],
    [0, 1, 1, 'fulfilled'],
  ]);
  expect(final.fulfillment.events.map(({ type }) => type)).toEqual(['processing', 'ready', 'picked_up']);
  expect([totalOf(final), final.amount]).toEqual([4200, 3680]);
  await soon(() => expect(order.payment.captured).toBe(3680));
});

test('goods that weigh more than the allowance covers cost no more than was authorised', async () => {
  const order = await place({ steak: 1 });
  await order.pick({ id: 'li_1', weight: 1.5 });
  expect((await order.move('ready')).body.amount).toBe(1100);
  await soon(() => expect(order.payment.captured).toBe(1100));
});

test('a line is refunded by what was paid for it, which is less than its price where the shop bore the excess', async () => {
  const order = await place({ steak: 1, milk: 1, pasta: 1 });
  await order.pick({ id: 'li_1', weight: 1.5 });
  expect((await order.move('ready')).body.amount).toBe(1800);
  const refund = async (id) => (await order.post('refunds', { lines: [{ id, quantity: 1 }] })).body.amount;
  expect([await refund('li_2'), await refund('li_1')]).toEqual([1400, 300]);
});

test('a capture that fails is shown to staff, sent to their systems once, and tried again', async () => {
  const grocer = await startLoopbackServer({ '/orders': {} });
  await shop.configure({ checkout: { webhook_urls: [`${grocer.url}/orders`] } });
  onTestFinished(() => Promise.all([shop.configure({ checkout: {} }), grocer.stop()]));
  const order = await place({ milk: 1 });
  bank.faults.capture = () => Promise.reject(new Error('The processor is down.'));
  await order.move('ready');
  const payment = async () => (await admin('GET', `/orders/${order.id}`)).body.payment;
  await soon(async () => expect((await payment()).error).toBe('The processor is down.'));
  bank.faults.capture = undefined;
  await soon(async () =>
    expect(await payment()).toEqual({
      handler_id: 'fake',
      title: 'Card',
      status: 'captured',
      reference: expect.any(String),
    }),
  );
  const heard = () =>
    grocer.requests
      .map(({ body }) => JSON.parse(body).details)
      .filter(({ id }) => id === order.id)
      .map(({ payment }) => payment.error ?? payment.status);
  await soon(() => expect(heard()).toEqual(['authorised', 'authorised', 'The processor is down.', 'captured']));
});

test('refunds go by line or by amount, once for each id, and never above what was paid', async () => {
  const order = await place({ soda: 2, milk: 1 });
  expect((await order.post('refunds', { amount: 1 })).status).toBe(409);
  await order.move('ready');
  const request = { id: 'r1', lines: [{ id: 'li_1', quantity: 1 }] };
  for (const _ of [1, 2]) expect((await order.post('refunds', request)).body.refundable).toBe(860 - 230);
  expect((await order.post('refunds', { id: 'r1', amount: 50 })).body.content).toContain('another refund');
  expect((await order.post('refunds', { amount: 631 })).body.content).toBe('Only $6.30 is left to refund.');
  expect((await order.post('refunds', { lines: [{ id: 'li_1', quantity: 2 }] })).status).toBe(400);
  await order.post('refunds', { amount: 30, reason: 'Late' });
  await order.move('canceled');
  await soon(async () =>
    expect((await order.get()).adjustments.map(({ status }) => status)).toEqual(Array(3).fill('completed')),
  );
  expect(order.payment).toMatchObject({ captured: 860, refunded: 860 });
});

test('a canceled order gives back its authorisation and its stock; a picked one keeps only what was picked', async () => {
  const cakes = async () =>
    (await agent.call('create_cart', { line_items: lines({ cake: 99 }) })).line_items[0].quantity;
  const [canceled, picked] = [await place({ cake: 4 }), await place({ cake: 3 })];
  expect(await cakes()).toBe(3);
  await canceled.move('canceled');
  await picked.pick({ id: 'li_1', quantity: 2 });
  await picked.move('ready');
  expect(await cakes()).toBe(8);
  expect(await canceled.get()).toMatchObject({ status: 'canceled', amount: 0, line_items: [{ status: 'removed' }] });
  await soon(() => expect(canceled.payment.state).toBe('canceled'));
});

describe('the picker is told why not', () => {
  const line_items = [
    { item: { id: 'milk' }, quantity: 1, substitution: { type: 'refund' } },
    { item: { id: 'pasta' }, quantity: 1, substitution: { type: 'specific', item_id: 'milk' } },
    ...lines({ steak: 1 }),
  ];
  test.each([
    [{ id: 'li_1', substitute: { item_id: 'oat_milk' } }, 'wants no substitute'],
    [{ id: 'li_2', substitute: { item_id: 'oat_milk' } }, 'accepts only Whole Milk'],
    [{ id: 'li_3', substitute: { item_id: 'wine' } }, 'age limit'],
    [{ id: 'li_3', substitute: { item_id: 'caviar' } }, 'not in the catalog'],
    [{ id: 'li_3', substitute: { item_id: 'steak_by_weight', weight: 450 } }, 'far more than was ordered'],
    [{ id: 'li_3', substitute: { item_id: 'milk', quantity: 200 } }, 'far more than was ordered'],
    [{ id: 'li_3', weight: 450 }, 'too far from the 1 lb'],
    [{ id: 'li_1', weight: 1 }, 'is not weighed'],
    [{ id: 'li_1', quantity: 2 }, 'more than was ordered'],
    [{ id: 'li_9' }, 'not a line'],
  ])('for %j', async (pick, cause) => {
    const order = await place({}, { line_items });
    expect((await order.pick(pick)).body.content).toContain(cause);
    expect((await order.get()).status).toBe('placed');
  });

  test('for a step out of order, or an order of which nothing was found', async () => {
    const order = await place({ milk: 1 }, deliveryTo());
    expect((await order.move('delivered')).body.content).toContain('Next it can be picking or ready or canceled');
    await order.pick({ id: 'li_1', quantity: 0 });
    expect((await order.move('ready')).body.content).toContain('cancel the order');
    await order.pick({ id: 'li_1' });
    await order.move('ready');
    expect([(await order.move('handed_over')).status, (await order.pick({ id: 'li_1' })).status]).toEqual([409, 409]);
    expect((await order.move('delivered')).body.next_statuses).toEqual([]);
  });
});

test('an order is shown to its shopper and to the verified platform that placed it, and to nobody else', async () => {
  const [platform, other] = [await startPlatform(), await startPlatform()];
  onTestFinished(() => Promise.all([platform.stop(), other.stop()]));
  const { id } = (await buy(agent.with(platform.signed), { milk: 1 })).order;
  const get = (options) => shop.agent.send('get_order', undefined, { id, transport: 'rest', ...options });
  expect((await get(platform.signed)).payload.id).toBe(id);
  expect((await get({ profile: platform.profile })).status).toBe(401);
  expect(codesOf((await get(other.signed)).payload)).toEqual(['not_found']);
  const token = await shop.token('other@example.com');
  expect(codesOf((await get({ ...platform.signed, token })).payload)).toEqual(['not_found']);
});

test('each change reaches the platform and the grocer, signed and in order; a failed one is sent again unchanged', async () => {
  const [platform, grocer] = [await startPlatform(), await startLoopbackServer({ '/orders': {} })];
  onTestFinished(() => Promise.all([platform.stop(), grocer.stop()]));
  const settings = { checkout: { webhook_urls: [`${grocer.url}/orders`] } };
  const real = await shopForTest({ ...CORNER_SHOP, settings, sandbox: false, deployment: { allowLoopback: true } });
  const linked = real.agent.with({ token: await real.token(BUYER.email) });
  const unproven = await buy(linked.with({ profile: platform.profile }), { milk: 1 }, { pay: IN_PERSON });
  platform.answers.push(500);
  const { order } = await buy(linked.with(platform.signed), { milk: 1 }, { pay: IN_PERSON });
  const staff = await real.admin();
  for (const status of ['picking', 'ready', 'handed_over'])
    await staff('POST', `/orders/${order.id}/status`, { status });

  const sent = await platform.webhooks(real.url, 5);
  expect(sent.map(({ order }) => [order.id, order.status])).toEqual(
    ['placed', 'placed', 'picking', 'ready', 'handed_over'].map((status) => [order.id, status]),
  );
  const essence = ({ headers, body }) => [headers['webhook-id'], headers['webhook-timestamp'], String(body)];
  expect(essence(sent[1])).toEqual(essence(sent[0]));
  await soon(() => expect(grocer.requests).toHaveLength(5));
  const own = grocer.requests.map(({ body }) => JSON.parse(body));
  for (const each of [...sent.map(({ order }) => order), ...own]) checkSchema('shopping/order.json', each);
  expect(own.find(({ id }) => id === unproven.order.id).details).toMatchObject({
    buyer: BUYER,
    store: { id: 'north' },
  });
  expect(sent[0].order.details).toBeUndefined();
});

test('the shopper gets a confirmation, and word of the final amount', async () => {
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const order = await place({ milk: 2 }, { buyer: { email: 'mail@example.com' } });
  await order.pick({ id: 'li_1', quantity: 1 });
  const { permalink_url } = (await order.move('ready')).body;
  const mails = () => printed.mock.calls.map(String).filter((text) => text.includes('mail@example.com'));
  await soon(() => expect(mails()).toHaveLength(2));
  expect(mails().find((text) => text.includes('is confirmed'))).toMatch(/2 x Whole Milk.*Total: \$8\.00/s);
  expect(mails().find((text) => text.includes('is ready'))).toMatch(/only 1 of 2.*\$4\.00/s);
  expect(mails().every((text) => text.includes(permalink_url))).toBe(true);
});

test('orders are listed in pages, by filter, and as CSV in which text stays text', async () => {
  const own = await shopForTest(CORNER_SHOP);
  const staff = await own.admin();
  const ids = [];
  for (const slot of [3, 1, 2])
    ids.push((await buy(own.agent, { milk: 1, pasta: 2 }, { slot, notes: '=1+1' })).order.id);
  await staff('POST', `/orders/${ids[2]}/status`, { status: 'canceled' });
  const list = async (query) => (await staff('GET', `/orders?${query}`)).body.orders.map(({ id }) => ids.indexOf(id));
  expect(await list('limit=2')).toEqual([2, 1]);
  expect(await list(`after=${ids[1]}`)).toEqual([0]);
  expect(await list(`sort=slot&after=${ids[1]}`)).toEqual([2, 0]);
  expect(await list('status=placed&status=ready&store_id=north')).toEqual([1, 0]);
  expect(await list('store_id=south')).toEqual([]);
  const rows = async (query) => parse((await staff('GET', `/orders.csv?${query}`)).body, { columns: true, bom: true });
  expect(await rows('status=canceled')).toMatchObject([
    { order_id: ids[2], total: '10.00', amount: '0.00', notes: "'=1+1" },
  ]);
  expect(await rows('rows=lines')).toHaveLength(6);
});

test("the CSV's figures lead to the amount, for the books", async () => {
  const order = await place({ steak: 1, soda: 2, pasta: 2 }, { tip: 100 });
  await order.pick({ id: 'li_1', weight: 0.9 });
  await order.move('ready');
  const { label } = (await order.post('refunds', { amount: 50 })).body;
  const rows = parse((await admin('GET', `/orders.csv?rows=lines&label=${label}`)).body, { columns: true, bom: true });
  const sums = { subtotal: '19.00', discounts: '1.00', fee: '0.00', deposits: '0.20', tax: '0.40', tip: '1.00' };
  expect(rows).toMatchObject([
    { ...sums, allowance: '0.00', given_back: '0.50', amount: '19.10', weight: '0.9', line_amount: '9.00' },
    { weight: '', line_amount: '4.00' },
    { line_amount: '5.00' },
  ]);
});

test('the picker is offered the substitutes that the shopper would accept', async () => {
  const offered = async (substitution, query = '') => {
    const { id } = await place({}, { line_items: [{ item: { id: 'milk' }, quantity: 1, substitution }] });
    return (await admin('GET', `/orders/${id}/lines/li_1/substitutes${query}`)).body.substitutes.map((item) => item.id);
  };
  expect(await offered(undefined, '?query=milk')).toEqual(['oat_milk']);
  expect(await offered(undefined, '?query=wine')).toEqual([]);
  expect(await offered({ type: 'specific', item_id: 'soda' })).toEqual(['soda']);
  expect(await offered({ type: 'refund' }, '?query=milk')).toEqual([]);
});
