import { expect } from 'vitest';
import { lines } from '../support/agent.ts';

/** Two stores in Chicago. Only North delivers. */
export const CORNER_SHOP = {
  stores: `Store code,Business name,Address line 1,Country / Region,Postal code,Time zone,Delivery postal codes
north,North Store,1 North Ave,US,60614,America/Chicago,60614
south,South Store,2 South Ave,US,60615,America/Chicago,`,
  products: `id,title,price,quantity,sold_by,average_weight,tax_class,deposit,minimum_age
milk,Whole Milk (1 gal),4.00,,,,,,
oat_milk,Oat Milk (64 fl oz),5.00,,,,,,
pasta,Penne (1 lb),3.00,,,,,,
cake,Layer Cake,35.00,10,,,,,
steak,Ribeye Steak,10.00,,lb,1,,,
soda,Root Beer,2.00,,,,general,0.10,
wine,Red Wine,12.00,,,,alcohol,,21`,
};

export const BUYER = { email: 'buyer@example.com', first_name: 'Test', last_name: 'Buyer' };
export const HOME = { street_address: '10 Elm St', address_locality: 'Chicago', postal_code: '60614' };

export function card(token = 'success_token', handler_id = 'mock_payment_handler') {
  return {
    payment: { instruments: [{ id: 'card_1', handler_id, type: 'card', credential: { type: 'token', token } }] },
  };
}

export const IN_PERSON = {
  payment: { instruments: [{ id: 'later', handler_id: 'pay_on_collection', type: 'in_person' }] },
};

export function methodOf(checkout) {
  return checkout.fulfillment.methods[0];
}

export function slotsOf(checkout) {
  return methodOf(checkout).groups[0].options;
}

/** The request that sends a checkout back as it is, with a slot. */
export function echo(checkout, slotId = methodOf(checkout).groups[0].selected_option_id) {
  const { line_items, buyer, context, discounts } = checkout;
  const method = { ...methodOf(checkout), groups: [{ id: 'group_1', selected_option_id: slotId }] };
  return { line_items, buyer, context, discounts, fulfillment: { methods: [method] } };
}

/** A checkout with a buyer and a slot: the second, since the first may close while a test runs. */
export async function readyCheckout(agent, quantities, { slot = 1, ...request } = {} as any) {
  const created = await agent.call('create_checkout', { line_items: lines(quantities), buyer: BUYER, ...request });
  return agent.call('update_checkout', echo(created, slotsOf(created)[slot].id), { id: created.id });
}

/** Buys the goods, and gives the completed checkout. */
export async function buy(agent, quantities, { pay = card(), ...request } = {} as any) {
  const { id } = await readyCheckout(agent, quantities, request);
  const completed = await agent.call('complete_checkout', pay, { id });
  expect(completed, JSON.stringify(completed.messages)).toMatchObject({ status: 'completed' });
  return completed;
}

export function deliveryTo(address = HOME) {
  return { fulfillment: { methods: [{ type: 'shipping', destinations: [address] }] } };
}

/** A processor that keeps its payments in memory. `faults` maps a step to what happens just after it took effect. */
export function fakeProcessor() {
  const payments = new Map();
  const faults: any = {};
  const refunded = new Set();
  const verdictOf = ({ state }) =>
    state === 'open'
      ? { status: 'pending' }
      : state === 'canceled'
        ? { status: 'declined', reason: 'Declined.' }
        : { status: 'authorised' };
  const processor = {
    direct: {
      async open({ key, amount }) {
        payments.set(key, { state: 'open', amount, captured: 0, refunded: 0 });
        await faults.open?.();
        return key;
      },
      async authorise(reference, { token }) {
        await faults.beforeAuthorise?.();
        const payment = payments.get(reference);
        if (payment.state === 'open') payment.state = token === 'fail_token' ? 'canceled' : 'authorised';
        await faults.authorise?.();
        return verdictOf(payment);
      },
    },
    async check(reference, { giveUp }) {
      await faults.check?.();
      const payment = payments.get(reference);
      if (giveUp && payment.state === 'open') payment.state = 'canceled';
      return verdictOf(payment);
    },
    async capture(reference, amount) {
      await faults.capture?.();
      Object.assign(payments.get(reference), { state: 'captured', captured: amount });
    },
    async cancel(reference) {
      payments.get(reference).state = 'canceled';
    },
    async refund(reference, amount, key) {
      if (!refunded.has(key)) payments.get(reference).refunded += amount;
      refunded.add(key);
      await faults.refund?.();
    },
  };
  const handler = {
    id: 'fake',
    name: 'com.example.pay',
    version: '2026-01-01',
    title: 'Card',
    instrumentTypes: ['card'],
    processor,
  };
  return {
    faults,
    payments: () => [...payments.values()],
    deployment: { extensions: { paymentHandlers: [handler] } } as any,
    card: (token?) => card(token, 'fake'),
  };
}
