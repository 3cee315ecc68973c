import { expect, test } from 'vitest';
import { codesOf, lines } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { shopForTest } from '../support/shop.ts';
import { buy, CORNER_SHOP, card, echo, readyCheckout, slotsOf } from './buying.ts';

const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

function shopOpen(hours, pickup, special = '') {
  const stores = `Store code,Business name,Time zone,Special hours,${DAYS.map((day) => `${day} hours`)}
main,Main,America/Chicago,"${special}",${DAYS.map(() => hours)}`;
  return shopForTest({ stores, products: CORNER_SHOP.products, settings: { pickup } });
}

async function offered({ agent }) {
  return slotsOf(await agent.call('create_checkout', { line_items: lines({ milk: 1 }) }));
}

const starts = (slots) => slots.map(({ id }) => id.slice('pickup_'.length));

test('slots start after the lead time, end at closing, and skip a holiday', async () => {
  const shop = await shopOpen('09:00-12:30', { lead_minutes: 60, days_ahead: 3 }, '2031-12-25: x');
  travelTo('2031-12-24T09:10:00-06:00');
  const slots = await offered(shop);
  expect(starts(slots)).toEqual(
    ['24T11', '24T12', '26T09', '26T10', '26T11', '26T12'].map((time) => `2031-12-${time}:00-06:00`),
  );
  expect(slots[1]).toMatchObject({
    title: 'Pickup on Wed, Dec 24, 12:00 PM to 12:30 PM',
    earliest_fulfillment_time: '2031-12-24T18:00:00.000Z',
    latest_fulfillment_time: '2031-12-24T18:30:00.000Z',
  });
});

test.each([
  ['2031-03-09T00:00:00-06:00', ['01:00-06:00', '03:00-05:00', '04:00-05:00']],
  ['2031-11-02T00:00:00-05:00', ['01:00-05:00', '02:00-06:00', '03:00-06:00', '04:00-06:00']],
])('on %s, when the clocks change, slots follow the wall clock and do not overlap', async (midnight, expected) => {
  const shop = await shopOpen('01:00-05:00', { lead_minutes: 0, days_ahead: 1 });
  travelTo(midnight);
  const slots = await offered(shop);
  expect(starts(slots).map((start) => start.slice(11))).toEqual(expected);
  expect(slots.slice(1).map((slot) => slot.earliest_fulfillment_time)).toEqual(
    slots.slice(0, -1).map((slot) => slot.latest_fulfillment_time),
  );
});

test('a store with no hours has slots from 08:00 to 20:00, and a chosen day lists them all', async () => {
  const shop = await shopForTest(CORNER_SHOP);
  travelTo('2031-06-02T19:00:00-05:00');
  const checkout = await readyCheckout(shop.agent, { milk: 1 }, { slot: 8 });
  const day = starts(slotsOf(checkout)).filter((start) => start.startsWith('2031-06-04'));
  expect([day.length, day[0], day.at(-1)]).toEqual([12, '2031-06-04T08:00-05:00', '2031-06-04T19:00-05:00']);
});

test('a place is held for ten minutes, and then goes to whoever orders first', async () => {
  const shop = await shopForTest({ ...CORNER_SHOP, settings: { pickup: { capacity: 1 } } });
  travelTo('2031-06-02T19:00:00-05:00');
  const holder = await readyCheckout(shop.agent, { milk: 1 });
  const late = await shop.agent.call('create_checkout', echo(holder));
  expect(codesOf(late)).toContain('slot_unavailable');

  travelTo('2031-06-02T19:11:00-05:00');
  await shop.agent.call('get_checkout', undefined, { id: late.id });
  expect((await shop.agent.call('complete_checkout', card(), { id: late.id })).status).toBe('completed');
  expect(codesOf(await shop.agent.call('complete_checkout', card(), { id: holder.id }))).toContain('slot_unavailable');
});

test("strangers' holds take half of a slot at most, and a canceled order or checkout frees its place", async () => {
  const shop = await shopForTest({ ...CORNER_SHOP, settings: { pickup: { capacity: 2 } } });
  travelTo('2031-06-02T19:00:00-05:00');
  const first = await readyCheckout(shop.agent, { milk: 1 });
  for (let stranger = 0; stranger < 5; stranger++) await readyCheckout(shop.agent, { milk: 1 });
  const { order } = await buy(shop.agent, { milk: 1 });
  const wanted = slotsOf(first)[1].id;
  const isOffered = async () => (await offered(shop)).some(({ id }) => id === wanted);
  expect(await isOffered()).toBe(false);
  await shop.agent.call('cancel_checkout', undefined, { id: first.id });
  await buy(shop.agent, { milk: 1 });
  expect(await isOffered()).toBe(false);
  await (await shop.admin())('POST', `/orders/${order.id}/status`, { status: 'canceled' });
  expect(await isOffered()).toBe(true);
});

test('a slot that has come too near is not booked', async () => {
  const shop = await shopForTest(CORNER_SHOP);
  travelTo('2031-06-02T09:50:00-05:00');
  const { id } = await readyCheckout(shop.agent, { milk: 1 }, { slot: 0 });
  travelTo('2031-06-02T10:01:00-05:00');
  expect(codesOf(await shop.agent.call('complete_checkout', card(), { id }))).toContain('slot_unavailable');
});

test('a paused store says so in the cart, takes no order, and leaves its deliveries to the next store', async () => {
  const stores = CORNER_SHOP.stores.replace(/,$/, ',60614');
  const { agent } = await shopForTest({ ...CORNER_SHOP, stores, settings: { stores: { north: { paused: true } } } });
  const at = (context) => agent.call('create_cart', { line_items: lines({ milk: 1 }), context });
  const paused = await at({ location: 'north' });
  expect(codesOf(paused)).toEqual(['store_not_taking_orders']);
  expect(codesOf(await agent.call('create_checkout', { cart_id: paused.id }))).toContain('no_slots_available');
  const delivered = await at({ postal_code: '60614' });
  expect(codesOf(delivered)).toEqual([]);
  expect(slotsOf(await agent.call('create_checkout', { cart_id: delivered.id }))).not.toHaveLength(0);
});
