import { expect, test, vi } from 'vitest';
import { buy, CORNER_SHOP, card, readyCheckout } from '../checkout/buying.ts';
import { Agent, codesOf } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { checkSchema } from '../support/official-schemas.ts';
import { shopForTest } from '../support/shop.ts';
import { googlePay, startStripe } from './stripe-stand-in.ts';

const soon = (check) => vi.waitFor(check, { timeout: 20_000 });
const cutOff = () => Promise.reject();

async function start() {
  const stripe = await startStripe();
  const shop = await shopForTest({ ...CORNER_SHOP, deployment: stripe.deployment });
  return { stripe, shop, admin: await shop.admin() };
}

test('Google Pay is in the profile, with the publishable key and not the secret one', async () => {
  const { shop } = await start();
  const profile = await (await fetch(`${shop.url}/.well-known/ucp`)).json();
  checkSchema('ucp.json#/$defs/business_schema', profile.ucp);
  const [{ config }] = profile.ucp.payment_handlers['com.google.pay'];
  expect(config.allowed_payment_methods[0].tokenization_specification.parameters['stripe:publishableKey']).toBe(
    'pk_test_standIn',
  );
  expect(JSON.stringify(profile)).not.toContain('sk_test');
});

test('the total is authorised, what was picked is captured, and a refund whose answer is lost is made once', async () => {
  const { stripe, shop, admin } = await start();
  const { order } = await buy(shop.agent, { steak: 2 }, { pay: googlePay() });
  expect(stripe.intents()).toMatchObject([{ amount: 2200, currency: 'usd', status: 'requires_capture' }]);
  await admin('POST', `/orders/${order.id}/picks`, { lines: [{ id: 'li_1', weight: 1.9 }] });
  stripe.after['POST payment_intents/ID/capture'] = cutOff;
  await admin('POST', `/orders/${order.id}/status`, { status: 'ready' });
  stripe.after['POST refunds'] = cutOff;
  await admin('POST', `/orders/${order.id}/refunds`, { amount: 500 });
  const seen = async () => (await admin('GET', `/orders/${order.id}`)).body;
  await soon(async () =>
    expect([stripe.refunds().length, (await seen()).payment.error]).toEqual([1, expect.any(String)]),
  );
  stripe.forgetKeys();
  await soon(async () => expect((await seen()).adjustments.at(-1).status).toBe('completed'));
  expect(stripe.intents()).toMatchObject([{ status: 'succeeded', amount_received: 1900 }]);
  expect(stripe.refunds()).toMatchObject([{ amount: 500 }]);
});

test('canceling an order cancels its authorisation, and staff are told of one that has run out', async () => {
  const { stripe, shop, admin } = await start();
  const [first, second] = [
    await buy(shop.agent, { milk: 1 }, { pay: googlePay() }),
    await buy(shop.agent, { milk: 1 }, { pay: googlePay() }),
  ];
  await admin('POST', `/orders/${first.order.id}/status`, { status: 'canceled' });
  await soon(() => expect(stripe.intents()[0].status).toBe('canceled'));
  stripe.intents()[1].status = 'canceled';
  await admin('POST', `/orders/${second.order.id}/status`, { status: 'ready' });
  await soon(async () =>
    expect((await admin('GET', `/orders/${second.order.id}`)).body.payment.error).toContain('in person'),
  );
});

test('an order whose authorisation has run out is paid in person, less what was refunded meanwhile', async () => {
  const { stripe, shop, admin } = await start();
  const { order } = await buy(shop.agent, { milk: 2 }, { pay: googlePay() });
  const path = `/orders/${order.id}`;
  const seen = async () => (await admin('GET', path)).body;
  stripe.intents()[0].status = 'canceled';
  stripe.after['GET payment_intents/ID'] = cutOff;
  await admin('POST', `${path}/status`, { status: 'ready' });
  await admin('POST', `${path}/refunds`, { amount: 100 });
  await soon(async () =>
    expect((await seen()).payment).toMatchObject({ status: 'authorised', error: expect.any(String) }),
  );
  stripe.after['GET payment_intents/ID'] = undefined;
  await soon(async () =>
    expect(await seen()).toMatchObject({
      amount: 700,
      payment: { status: 'due' },
      adjustments: [{ status: 'completed' }],
    }),
  );
  const { payment } = (await admin('POST', `${path}/status`, { status: 'handed_over' })).body;
  expect(payment).toEqual({ handler_id: 'pay_on_collection', title: 'Pay on collection or delivery', status: 'paid' });
  expect(await (await fetch(`${shop.url}/metrics`)).text()).not.toContain('channel="payments"');
});

test('a decline, a bank that wants the shopper, and a bad or used token each say so, and never echo the token', async () => {
  const { stripe, shop } = await start();
  await buy(shop.agent, { milk: 1 }, { pay: googlePay('tok_used') });
  const { id } = await readyCheckout(shop.agent, { milk: 1 });
  for (const [pay, status, words] of [
    [googlePay('tok_chargeDeclined'), 'incomplete', 'Your card was declined.'],
    [googlePay('tok_threeDSecureRequired'), 'requires_escalation', 'Next, open the checkout link'],
    [googlePay('tok_used'), 'incomplete', 'used before'],
    [card('4242424242424242', 'google_pay'), 'incomplete', 'not valid'],
  ] as const) {
    const reply = await shop.agent.call('complete_checkout', pay, { id });
    expect([reply.status, reply.messages[0].content]).toEqual([status, expect.stringContaining(words)]);
    expect(JSON.stringify(reply)).not.toMatch(/tok_|4242/);
  }
  expect(stripe.intents().filter(({ status }) => status === 'requires_capture')).toHaveLength(1);
});

test.each([
  ['POST payment_intents', 'incomplete', ['requires_payment_method']],
  ['POST payment_methods', 'incomplete', ['canceled']],
  ['POST payment_intents/ID/confirm', 'completed', ['requires_capture']],
])('when the answer to %s is lost, the checkout is %s', async (call, status, intents) => {
  const { stripe, shop } = await start();
  const { id } = await readyCheckout(shop.agent, { milk: 1 });
  stripe.after[call] = cutOff;
  const reply = await shop.agent.call('complete_checkout', googlePay(), { id });
  expect([reply.status, stripe.intents().map((intent) => intent.status)]).toEqual([status, intents]);
});

test.each([
  ['POST payment_methods', 'ready_for_complete', 'canceled', 0],
  ['POST payment_intents/ID/confirm', 'completed', 'requires_capture', 1],
])('when a node is killed at %s, another makes the checkout %s', async (call, status, intent, orderCount) => {
  const { stripe, shop, admin } = await start();
  const { stripeSecretKey, stripePublishableKey, stripeApiUrl } = stripe.deployment;
  const env = {
    UCP_GROCER_STRIPE_SECRET_KEY: stripeSecretKey,
    UCP_GROCER_STRIPE_PUBLISHABLE_KEY: stripePublishableKey,
  };
  const doomed = await shop.storage.serve(['--stripe-api-url', stripeApiUrl], { env });
  const { id } = await readyCheckout(shop.agent, { milk: 1 });
  stripe.after[call] = () => doomed.stop('SIGKILL');
  await expect(new Agent(doomed.url).call('complete_checkout', googlePay(), { id })).rejects.toThrow('fetch failed');
  travelTo(Date.now() + 61_000);
  await soon(async () => expect((await shop.agent.call('get_checkout', undefined, { id })).status).toBe(status));
  expect(stripe.intents()).toMatchObject([{ status: intent }]);
  expect((await admin('GET', '/orders')).body.orders).toHaveLength(orderCount);
});

test('an amount that Stripe refuses fails the payment and leaves the checkout open', async () => {
  const { shop } = await start();
  await shop.configure({ discount_codes: [{ code: 'MOST', title: 'Nearly all', amount_off: 3.9 }] });
  const { id } = await readyCheckout(shop.agent, { milk: 1 }, { discounts: { codes: ['MOST'] } });
  expect(codesOf(await shop.agent.call('complete_checkout', googlePay(), { id }))).toContain('payment_failed');
});

test.each([
  [{ sandbox: true }, { stripeSecretKey: 'sk_live_x' }, 'must not charge real cards'],
  [{ sandbox: false }, { stripeSecretKey: 'sk_test_x' }, 'must not sell for test cards'],
  [{}, { stripeSecretKey: 'sk_test_x', stripePublishableKey: 'sk_test_x' }, 'shown to everyone'],
  [{ currency: 'ISK' }, { stripeSecretKey: 'sk_test_x' }, 'ISK'],
])('a shop with %j does not start with %j', async (shop, deployment, cause) => {
  await expect(shopForTest({ ...shop, empty: true, deployment })).rejects.toThrow(cause);
});
