import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { codesOf, lines, TRANSPORTS, totalOf } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { profileWith, startLoopbackServer } from '../support/loopback-server.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import {
  BUYER,
  buy,
  CORNER_SHOP,
  card,
  deliveryTo,
  echo,
  HOME,
  IN_PERSON,
  methodOf,
  readyCheckout,
  slotsOf,
} from './buying.ts';

const shop = useShop({
  ...CORNER_SHOP,
  settings: {
    pickup: { capacity: 1000 },
    delivery: { capacity: 1000, fee: 5.99, free_from: 30, minimum_order: 8 },
    tax: {
      rates: [
        { class: 'general', percent: 10 },
        { class: 'general', percent: 5, stores: ['south'] },
      ],
    },
    offers: [{ title: '2 for $5', items: ['pasta'], buy: 2, for: 5 }],
    discount_codes: [
      { code: 'TEN', title: '10% off', percent_off: 10 },
      { code: 'ONCE', title: 'One dollar off', amount_off: 1, max_uses: 1 },
    ],
  },
});

let platform;
beforeAll(async () => {
  platform = await startLoopbackServer({ '/plain': profileWith(['shopping.cart', 'shopping.checkout']) });
});
afterAll(() => platform.stop());

function amounts({ totals }) {
  return totals.map(({ type, amount }) => [type, amount]);
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a cart becomes a checkout, which says what it lacks, and then an order', async () => {
    const agent = shop.agent.with({ transport });
    const cart = await agent.call('create_cart', { line_items: lines({ milk: 2 }), context: { location: 'south' } });
    const created = await agent.call('create_checkout', { cart_id: cart.id, line_items: lines({ wine: 9 }) });
    const { id } = created;
    expect(created).toMatchObject({ status: 'incomplete', line_items: cart.line_items });
    expect(codesOf(created)).toEqual(['email_required', 'slot_required']);
    expect(methodOf(created)).toMatchObject({ type: 'pickup', selected_destination_id: 'south' });
    expect((await agent.call('create_checkout', { cart_id: cart.id, line_items: [] })).id).toBe(id);
    expect((await agent.call('complete_checkout', card(), { id })).status).toBe('incomplete');

    const ready = await agent.call(
      'update_checkout',
      { ...echo(created, slotsOf(created)[1].id), buyer: BUYER },
      { id },
    );
    expect(ready.status).toBe('ready_for_complete');
    expect(await agent.call('get_checkout', undefined, { id })).toEqual(ready);

    const completed = await agent.call('complete_checkout', card(), { id });
    expect(completed).toMatchObject({ status: 'completed', totals: ready.totals, order: { id: expect.any(String) } });
    expect(completed.continue_url).toBeUndefined();
    expect(JSON.stringify({ ...completed, ucp: 0 })).not.toContain('success_token');
    expect(await agent.call('get_checkout', undefined, { id })).toEqual(completed);
    expect((await agent.call('complete_checkout', card(), { id })).order).toEqual(completed.order);
    expect(codesOf(await agent.call('get_cart', undefined, { id: cart.id }))).toEqual(['not_found']);
    for (const name of ['update_checkout', 'cancel_checkout']) {
      const refused = await agent.call(name, { line_items: [] }, { id });
      expect(refused).toMatchObject({ status: 'completed', line_items: completed.line_items });
      expect(codesOf(refused)).toEqual(['checkout_completed']);
    }
  });

  test('a canceled checkout cannot be completed, and its cart gets a new one', async () => {
    const agent = shop.agent.with({ transport });
    const { id: cart_id } = await agent.call('create_cart', { line_items: lines({ milk: 1 }) });
    const { id } = await agent.call('create_checkout', { cart_id });
    expect((await agent.call('cancel_checkout', undefined, { id })).status).toBe('canceled');
    expect(codesOf(await agent.call('complete_checkout', card(), { id }))).toEqual(['checkout_canceled']);
    expect((await agent.call('create_checkout', { cart_id })).id).not.toBe(id);
  });
});

test('a checkout and its cart follow each other', async () => {
  const { id: cart_id } = await shop.agent.call('create_cart', {
    line_items: lines({ milk: 1 }),
    discounts: { codes: ['ten'] },
  });
  const created = await shop.agent.call('create_checkout', { cart_id });
  expect(totalOf(created, 'discount')).toBe(-40);
  await shop.agent.call('update_checkout', { line_items: lines({ milk: 1, pasta: 1 }) }, { id: created.id });
  expect(totalOf(await shop.agent.call('get_cart', undefined, { id: cart_id }))).toBe(700);
  await shop.agent.call('update_cart', { line_items: lines({ milk: 3 }) }, { id: cart_id });
  expect(await shop.agent.call('create_checkout', { cart_id })).toMatchObject({
    id: created.id,
    line_items: [{ quantity: 3 }],
  });
  const line_items = lines({ milk: 3 });
  await shop.agent.call('update_cart', { line_items, context: { location: 'south' } }, { id: cart_id });
  const updated = await shop.agent.call('update_checkout', { line_items }, { id: created.id });
  expect(methodOf(updated).selected_destination_id).toBe('south');
});

test('a cart that changed after its checkout was made is not ordered as it was', async () => {
  const { id: cart_id } = await shop.agent.call('create_cart', { line_items: lines({ milk: 1, cake: 1 }) });
  const { id } = await readyCheckout(shop.agent, {}, { cart_id });
  const change = (goods) => shop.agent.call('update_cart', { line_items: lines(goods) }, { id: cart_id });
  await change({ milk: 2 });
  expect(totalOf(await shop.agent.call('get_checkout', undefined, { id }))).toBe(800);
  await change({ milk: 3 });
  expect(codesOf(await shop.agent.call('complete_checkout', card(), { id }))).toContain('checkout_changed');
  const completed = await shop.agent.call('complete_checkout', card(), { id });
  expect([completed.status, totalOf(completed)]).toEqual(['completed', 1200]);
});

test("a guest's checkout that a shopper cancels does not show their details to the guest", async () => {
  const { id } = await shop.agent.call('create_checkout', { line_items: lines({ milk: 1 }) });
  await shop.agent.call('cancel_checkout', undefined, { id, token: await shop.token('private@example.com') });
  expect(codesOf(await shop.agent.call('get_checkout', undefined, { id }))).toEqual(['not_found']);
});

describe("a model's slip does not send the order elsewhere", () => {
  const request = (method) => ({ line_items: lines({ milk: 3 }), buyer: BUYER, fulfillment: { methods: [method] } });
  test.each([
    [{ destinations: [HOME] }, 'shipping', 'destination_1'],
    [{ destinations: [{ ...HOME, id: 'home' }] }, 'shipping', 'home'],
    [{ type: 'Delivery', destinations: [HOME], selected_destination_id: '' }, 'shipping', 'destination_1'],
    [{ selected_destination_id: 'south' }, 'pickup', 'south'],
    [{ type: 'pickup', destinations: [{ id: 'south' }] }, 'pickup', 'south'],
    [{ type: 'pickup', destinations: [{ ...HOME, id: 'home' }] }, 'pickup', 'north'],
  ])('%j', async (method, type, selected_destination_id) => {
    for (const before of [{ type: 'pickup' }, { type: 'shipping' }]) {
      const { id } = await shop.agent.call('create_checkout', request(before));
      const updated = await shop.agent.call('update_checkout', request(method), { id });
      expect(methodOf(updated)).toMatchObject({ type, selected_destination_id });
    }
  });

  test('a delivery whose address was refused waits for another', async () => {
    const method = { type: 'shipping', destinations: [{ ...HOME, postal_code: '94105' }] };
    const created = await shop.agent.call('create_checkout', { ...request(method), cart_id: '' });
    expect(codesOf(created)).toContain('address_undeliverable');
    const groups = [{ selected_option_id: slotsOf(created)[1].id }];
    const updated = await shop.agent.call('update_checkout', request({ groups }), { id: created.id });
    expect([updated.status, codesOf(updated)]).toEqual(['incomplete', ['address_required']]);
  });
});

test('a checkout expires after six hours', async () => {
  const { id } = await readyCheckout(shop.agent, { milk: 1 }, { slot: 8 });
  travelTo(Date.now() + 6 * 3_600_000 + 1000);
  expect((await shop.agent.call('complete_checkout', card(), { id })).status).toBe('canceled');
});

describe('the total', () => {
  test('holds offers, deposits, tax by store, a tip and an allowance for weighed goods', async () => {
    const goods = { pasta: 3, soda: 2, steak: 2 };
    expect(amounts(await readyCheckout(shop.agent, goods, { tip: 150 }))).toEqual([
      ['subtotal', 3300],
      ['items_discount', -100],
      ['deposit', 20],
      ['tax', 40],
      ['tip', 150],
      ['weight_allowance', 200],
      ['total', 3610],
    ]);
    expect(totalOf(await readyCheckout(shop.agent, goods, { context: { location: 'south' } }), 'tax')).toBe(20);
  });

  test('10% off 3500 is applied as 350, and is -350 among the totals', async () => {
    const checkout = await readyCheckout(shop.agent, { cake: 1 }, { discounts: { codes: ['TEN'] } });
    expect(checkout.discounts.applied).toMatchObject([{ code: 'TEN', amount: 350 }]);
    expect(totalOf(checkout, 'discount')).toBe(-350);
  });

  test('a waived fee of 599 shows once as a fee and once as a discount', async () => {
    expect(amounts(await readyCheckout(shop.agent, { cake: 1 }, deliveryTo()))).toEqual([
      ['subtotal', 3500],
      ['fulfillment', 599],
      ['discount', -599],
      ['total', 3500],
    ]);
  });

  test('below the minimum order, the cart warns and the checkout waits', async () => {
    const cart = await shop.agent.call('create_cart', {
      line_items: lines({ milk: 1 }),
      context: { postal_code: '60614' },
    });
    expect(cart.messages).toMatchObject([{ type: 'warning', content: expect.stringContaining('Add $4.00') }]);
    const checkout = await readyCheckout(shop.agent, { milk: 1 }, deliveryTo());
    expect(checkout).toMatchObject({
      status: 'incomplete',
      messages: [{ type: 'error', code: 'minimum_order_not_met' }],
    });
  });

  test('is not charged when it differs from what the agent last saw', async () => {
    const first = await readyCheckout(shop.agent, { milk: 1 }, { discounts: { codes: ['ONCE'] } });
    await buy(shop.agent, { milk: 1 }, { discounts: { codes: ['once'] } });
    const refused = await shop.agent.call('complete_checkout', card(), { id: first.id });
    expect([totalOf(first), totalOf(refused), refused.status]).toEqual([300, 400, 'incomplete']);
    expect(codesOf(refused)).toEqual(expect.arrayContaining(['checkout_changed', 'discount_code_expired']));
    expect((await shop.agent.call('complete_checkout', card(), { id: first.id })).status).toBe('completed');
  });

  test("takes its rates from an embedding program's own function", async () => {
    const taxRates = ({ item, place }) =>
      item && place.postalCode ? [{ name: 'City tax', millionths: 25_000 }] : undefined;
    const { agent } = await shopForTest({ ...CORNER_SHOP, deployment: { extensions: { taxRates } } });
    expect(totalOf(await readyCheckout(agent, { milk: 1 }, deliveryTo()), 'tax')).toBe(10);
    expect(totalOf(await readyCheckout(agent, { milk: 1 }), 'tax')).toBeUndefined();
  });
});

describe('a destination', () => {
  test.each([
    [{ type: 'pickup', selected_destination_id: 'nowhere' }, 'location_not_found'],
    [{ type: 'shipping', destinations: [{ ...HOME, postal_code: '10001' }] }, 'address_undeliverable'],
    [{ type: 'shipping', destinations: [{ street_address: '10 Elm St' }] }, 'address_incomplete'],
    [{ type: 'drone' }, 'fulfillment_method_not_supported'],
  ])('%j is refused, and the checkout stays as it was', async (method, code) => {
    const before = await readyCheckout(shop.agent, { milk: 1 });
    const request = { line_items: lines({ pasta: 5 }), fulfillment: { methods: [method] } };
    const refused = await shop.agent.call('update_checkout', request, { id: before.id });
    expect(refused.messages[0]).toMatchObject({
      code,
      severity: 'recoverable',
      path: expect.stringContaining('$.fulfillment'),
    });
    expect(await shop.agent.call('get_checkout', undefined, { id: before.id })).toEqual(before);
  });

  test('that is selected outranks the context', async () => {
    const fulfillment = { methods: [{ type: 'pickup', selected_destination_id: 'south' }] };
    const checkout = await readyCheckout(shop.agent, { milk: 1 }, { context: { location: 'north' }, fulfillment });
    expect(methodOf(checkout).selected_destination_id).toBe('south');
  });

  test("may be a saved address, which only the shopper's own token sees", async () => {
    const addresses = [{ id: 'home', name: 'Home', address: HOME, usedAt: 0 }];
    const agent = shop.agent.with({ token: await shop.token('saved@example.com', { addresses }) });
    const checkout = await readyCheckout(agent, { milk: 2 }, { buyer: undefined });
    expect(checkout).toMatchObject({ status: 'ready_for_complete', buyer: { email: 'saved@example.com' } });
    expect(methodOf(checkout)).toMatchObject({ selected_destination_id: 'home', destinations: [HOME] });
    for (const token of [undefined, await shop.token('other@example.com')]) {
      expect(codesOf(await shop.agent.call('get_checkout', undefined, { id: checkout.id, token }))).toEqual([
        'not_found',
      ]);
    }
  });

  test("of a shopper is not reached through the guest's cart that they checked out", async () => {
    const { id: cart_id } = await shop.agent.call('create_cart', { line_items: lines({ milk: 2 }) });
    await shop.agent.call(
      'create_checkout',
      { cart_id, ...deliveryTo() },
      { token: await shop.token('own@example.com') },
    );
    expect(codesOf(await shop.agent.call('create_checkout', { cart_id }))).toEqual(['not_found']);
  });
});

describe('the shopper is handed to the page, in words that are a next step,', () => {
  test('to confirm their age', async () => {
    const checkout = await readyCheckout(shop.agent, { wine: 1 });
    expect(checkout).toMatchObject({ status: 'requires_escalation', continue_url: expect.stringContaining(shop.url) });
    expect(checkout.messages).toContainEqual(
      expect.objectContaining({ code: 'age_restricted', presentation: 'disclosure' }),
    );
    expect(checkout.messages.at(-1)).toMatchObject({
      severity: 'requires_buyer_review',
      content: expect.stringMatching(/^Next, .* 21 /),
    });
    expect((await shop.agent.call('complete_checkout', card(), { id: checkout.id })).status).toBe(
      'requires_escalation',
    );
  });

  test('when the agent cannot choose a time', async () => {
    const request = { line_items: lines({ milk: 1 }), buyer: BUYER, context: { location: 'north' } };
    const checkout = await shop.agent.call('create_checkout', request, { profile: `${platform.url}/plain` });
    expect(checkout).toMatchObject({
      status: 'requires_escalation',
      messages: [{ content: expect.stringMatching(/^Next, /) }],
    });
    expect([checkout.fulfillment, checkout.buyer.consent]).toEqual([undefined, undefined]);
  });

  test('when a stranger could only pay on collection; a real shop has no test card', async () => {
    const real = await shopForTest({ ...CORNER_SHOP, sandbox: false });
    const checkout = await readyCheckout(real.agent, { milk: 1 });
    expect(checkout).toMatchObject({ status: 'requires_escalation', ucp: { payment_handlers: {} } });
    for (const pay of [card(), IN_PERSON]) {
      expect((await real.agent.call('complete_checkout', pay, { id: checkout.id })).order).toBeUndefined();
    }
    const linked = real.agent.with({ token: await real.token('linked@example.com') });
    const { id } = await readyCheckout(linked, { milk: 1 });
    expect(codesOf(await linked.call('complete_checkout', card(), { id }))).toContain('payment_failed');
    expect((await linked.call('complete_checkout', IN_PERSON, { id })).status).toBe('completed');
  });
});

test('consent, substitutions and notes are kept through an update that leaves them out, and reach the picker', async () => {
  const line_items = [
    { item: { id: 'milk' }, quantity: 1, substitution: { type: 'specific', item_id: 'oat_milk' }, note: 'Long date' },
    { item: { id: 'pasta' }, quantity: 1 },
  ];
  const consent = {
    'dev.ucp.consent.marketing': { granted: true, source: 'platform' },
    'com.example.other': { granted: true },
  };
  const created = await shop.agent.call('create_checkout', {
    line_items,
    notes: 'Ring twice',
    buyer: { ...BUYER, consent },
  });
  const bare = { ...echo(created, slotsOf(created)[1].id), line_items: lines({ milk: 1, pasta: 1 }), buyer: BUYER };
  const updated = await shop.agent.call('update_checkout', bare, { id: created.id });
  expect(Object.entries<any>(updated.buyer.consent).filter(([, { granted }]) => granted)).toEqual([
    ['dev.ucp.consent.marketing', expect.objectContaining({ source: 'platform' })],
  ]);
  const { order } = await shop.agent.call('complete_checkout', card(), { id: created.id });
  expect((await (await shop.admin())('GET', `/orders/${order.id}`)).body).toMatchObject({
    notes: 'Ring twice',
    consent: { marketing: true },
    lines: [{ note: 'Long date', substitution: { item_id: 'oat_milk' } }, { substitution: { type: 'best_match' } }],
  });
});

test('a checkout in which nothing can be sold is not made', async () => {
  const failed = await shop.agent.call('create_checkout', { line_items: lines({ caviar: 1 }) });
  expect(failed).toMatchObject({ ucp: { status: 'error' }, messages: [{ code: 'item_unavailable' }] });
  expect((await shop.agent.send('create_checkout', {})).error.content).toContain('line_items');
});
