import { describe, expect, test } from 'vitest';
import { BUYER, buy, CORNER_SHOP, card, deliveryTo, HOME, readyCheckout } from '../checkout/buying.ts';
import { codesOf, lines, totalOf } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { checkOut, ordersOf, placeOrder, sendDetails, signedIn, visit } from './visiting.ts';

const shop = useShop(CORNER_SHOP);
const THANKS = 'Thank you for your order';
const idOf = (link) => link.split('/').at(-2);
const seenByAgent = (link, agent = shop.agent) => agent.call('get_checkout', undefined, { id: idOf(link) });

test('a cart that was ordered says so, is gone for the agent, and cannot be ordered twice', async () => {
  const { cart, link } = await checkOut(shop.agent, { milk: 2 });
  const shown = await sendDetails(link);
  const [first, second] = await Promise.all([placeOrder(link, shown), placeOrder(link, shown)]);
  expect([first.heading, second.url, (await visit(link)).url]).toEqual([THANKS, first.url, first.url]);
  for (const again of [await visit(cart.continue_url), await visit(`${cart.continue_url}/checkout`, {})]) {
    expect([again.heading, again.html.includes(first.url)]).toEqual(['This cart has been ordered', true]);
  }
  expect(codesOf(await shop.agent.call('get_cart', undefined, { id: cart.id }))).toEqual(['not_found']);
  expect((await visit(cart.continue_url.replace(/\w+$/, '0'))).status).toBe(404);
  expect((await visit(first.url.replace(/\w+$/, '0'))).status).toBe(404);
});

test("no page opens, and no form is taken, by a checkout's id alone", async () => {
  const { cart, link } = await checkOut(shop.agent, { milk: 1 });
  for (const step of ['', '/place', '/details', '/paid', '/abandoned']) {
    const url = link.replace(/\w+$/, '0') + step;
    expect([(await visit(url)).status, (await visit(url, { store: 'south' })).status]).toEqual([404, 404]);
  }
  expect((await visit(`${cart.continue_url.replace(/\w+$/, '0')}/checkout`, {})).status).toBe(404);
});

test("the owner's details are shown to the owner's browser alone, and outlast a form that could not show them", async () => {
  const addresses = [{ id: 'saved_1', name: 'Hideaway', usedAt: 0, address: HOME }];
  const token = await shop.token('owner@example.com', { firstName: 'Olive', phone: '555-0101', addresses });
  await shop.token('other@example.com');
  const [owner, other] = [await signedIn(shop, 'owner@example.com'), await signedIn(shop, 'other@example.com')];
  const { link } = await checkOut(shop.agent.with({ token }), { milk: 1 }, { buyer: { last_name: 'Oyl' } });
  await visit(`${link}/place`, { store: 'south' });
  await visit(`${link}/place`, { address: '' });
  const shown = await sendDetails(link, { email: '' });
  const expectPrivate = async (url) => {
    for (const stranger of [{}, other]) {
      expect((await visit(url, undefined, stranger)).html).not.toMatch(/Elm St|Hideaway|Olive|Oyl|owner@|555-|saved_1/);
    }
    expect((await visit(url, undefined, owner)).html).toContain('10 Elm St');
  };
  for (const step of ['', '/place', '/details']) await expectPrivate(link + step);
  await expectPrivate((await placeOrder(link, shown)).url);
  expect((await ordersOf(shop))[0]).toMatchObject({
    address: HOME,
    buyer: { first_name: 'Olive', last_name: 'Oyl', email: 'owner@example.com' },
  });
});

describe('a time', () => {
  test('that fills up is never swapped for another', async () => {
    const small = await shopForTest({
      ...CORNER_SHOP,
      settings: { pickup: { capacity: 1 }, checkout: { slot_hold_minutes: 0 } },
    });
    const { link, page } = await checkOut(small.agent, { milk: 1 });
    expect(page.chosen('slot')).toBeUndefined();
    const slot = page.choices('slot')[3];
    const shown = await sendDetails(link, { slot, notes: 'Keep this' });
    await buy(small.agent, { milk: 1 }, { slot: 3 });
    for (const refused of [await placeOrder(link, shown), await sendDetails(link, { slot, notes: 'Keep this' })]) {
      expect(refused.text).toMatch(/That time is full.*Keep this/);
      expect([refused.chosen('slot'), refused.choices('slot').includes(slot)]).toEqual([undefined, false]);
    }
    expect(await ordersOf(small)).toHaveLength(1);
  });

  test('is not carried to another store', async () => {
    const { link, page } = await checkOut(shop.agent, { milk: 1 });
    await sendDetails(link);
    const moved = await visit(`${link}/place`, { store: 'south' });
    expect([moved.heading, moved.chosen('slot')]).toEqual(['Time and details', undefined]);
    const stale = await sendDetails(link, { timetable: page.value('timetable') });
    expect([stale.text.includes('The place has changed'), stale.chosen('slot')]).toEqual([true, undefined]);
  });
});

test.each([
  ['3', 300],
  [' $2.5 ', 250],
  ['1,15', 115],
  ['.99', 99],
])('a tip typed as "%s" is %i', async (other_tip, amount) => {
  const { link } = await checkOut(shop.agent, { milk: 1 });
  await sendDetails(link, { tip: '40', other_tip });
  expect(totalOf(await seenByAgent(link), 'tip')).toBe(amount);
});

test.each([
  ...['-1', '1,000', '1.234', '1e3', 'lots', '10000.01'].map((other_tip) => [{ other_tip }, 'Give the tip']),
  [{ tip: '-5' }, 'Give the tip'],
  [{ email: 'nobody' }, 'Give an e-mail address'],
  [{ slot: '' }, 'Choose a pickup time'],
  [{ 'note:milk': 'x'.repeat(501) }, 'Shorten this text to 500'],
  [{ codes: 'a b c d e f g h i j k' }, 'up to 10 codes'],
])('details with %j are refused with the reason, and what was typed is kept', async (fields, reason) => {
  const { link } = await checkOut(shop.agent, { milk: 1 });
  const refused = await sendDetails(link, { first_name: 'Ann "<b>', notes: '</textarea>Hi', ...fields });
  expect([refused.status, refused.value('first_name')]).toEqual([400, 'Ann &quot;&lt;b>']);
  expect(refused.text).toContain(reason);
  expect(refused.html).toContain('&lt;/textarea>Hi');
  expect((await seenByAgent(link)).notes).toBeUndefined();
});

test('a code that is not valid is pointed out, and does not stop the order', async () => {
  const { link } = await checkOut(shop.agent, { milk: 1 });
  const shown = await sendDetails(link, { codes: 'NOPE' });
  expect(shown.text).toContain('The code NOPE is not valid');
  expect((await placeOrder(link, shown)).heading).toBe(THANKS);
});

test("age-restricted goods need the shopper's own word, for the age that the page named", async () => {
  const { continue_url: link, status } = await readyCheckout(shop.agent, { wine: 1 });
  const shown = await visit(link);
  expect([status, shown.chosen('age'), shown.value('age')]).toEqual(['requires_escalation', undefined, '21']);
  expect(shown.text).toContain('Proof of age is checked');
  for (const fields of [{}, { age: '18' }]) {
    expect((await placeOrder(link, shown, fields)).text).toContain('Confirm that you are 21 or older');
  }
  expect((await placeOrder(link, shown, { age: '21' })).heading).toBe(THANKS);
});

test('what the shopper changes on the page, the agent cannot complete unseen', async () => {
  const { id, continue_url: link } = await readyCheckout(shop.agent, { milk: 1 });
  await sendDetails(link, { other_tip: '5' });
  expect(codesOf(await shop.agent.call('complete_checkout', card(), { id }))).toContain('checkout_changed');
});

test('what the agent adds to the cart meanwhile is shown, and neither lost nor charged unseen', async () => {
  const { cart, link } = await checkOut(shop.agent, { milk: 1 });
  const shown = await sendDetails(link);
  await shop.agent.call('update_cart', { line_items: lines({ milk: 1, pasta: 1 }) }, { id: cart.id });
  expect((await visit(link)).text).toContain('Penne');
  const changed = await placeOrder(link, shown);
  expect(changed.text).toContain('its total is now $7.00');
  expect((await placeOrder(link, changed)).text).toMatch(/Thank you.*Milk.*Penne/);
});

test('a line that sells out while the page is open is named, and the rest can be ordered', async () => {
  const { link } = await checkOut(shop.agent, { milk: 1, cake: 1 });
  const shown = await sendDetails(link);
  await buy(shop.agent, { cake: 10 });
  const changed = await placeOrder(link, shown);
  expect(changed.text).toMatch(/total is now \$4\.00.*Layer Cake is out of stock/);
  expect((await placeOrder(link, changed)).heading).toBe(THANKS);
});

test("an agent's claim to membership does not stand in the shopper's way", async () => {
  const checkout = await readyCheckout(
    shop.agent,
    { milk: 1 },
    { context: { eligibility: ['local.ucp_grocer.loyalty'] } },
  );
  expect(codesOf(checkout)).toContain('eligibility_invalid');
  expect((await placeOrder(checkout.continue_url, await visit(checkout.continue_url))).heading).toBe(THANKS);
});

test('below the minimum order there is nothing to press, and a real shop takes no test card', async () => {
  const real = await shopForTest({ ...CORNER_SHOP, sandbox: false, settings: { pickup: { minimum_order: 10 } } });
  const short = await sendDetails((await checkOut(real.agent, { milk: 1 })).link);
  expect([short.text.includes('Add $6.00 more'), short.value('quote')]).toEqual([true, undefined]);
  const { link } = await checkOut(real.agent, { milk: 3 });
  const shown = await sendDetails(link);
  expect(shown.choices('handler')).toEqual(['pay_on_collection']);
  expect((await placeOrder(link, shown)).text).toContain('Choose how to pay');
});

test('a checkout that has expired leads back to its cart, which starts a new one', async () => {
  const { cart, link } = await checkOut(shop.agent, { milk: 1 });
  const shown = await sendDetails(link);
  travelTo(Date.now() + 7 * 3_600_000);
  const ended = await placeOrder(link, shown);
  expect([ended.heading, ended.html.includes(`/cart/${cart.id}/`)]).toEqual(['This checkout has ended', true]);
  expect((await visit(`${cart.continue_url}/checkout`, {})).heading).toBe('Time and details');
});

test("the order's page follows picking, and its amounts add up", async () => {
  const { order } = await buy(shop.agent, { milk: 2, pasta: 1 }, deliveryTo());
  expect((await visit(order.permalink_url)).text).toMatch(
    new RegExp(`${order.label} The order is placed.*Delivery on .*10 Elm St.*${BUYER.email}.*Total \\$11\\.00`),
  );
  const admin = await shop.admin();
  const picks = [
    { id: 'li_1', quantity: 1 },
    { id: 'li_2', quantity: 0, substitute: { item_id: 'soda', quantity: 1 } },
  ];
  expect((await admin('POST', `/orders/${order.id}/picks`, { lines: picks })).status).toBe(200);
  expect((await visit(order.permalink_url)).text).not.toContain('Root Beer');
  await admin('POST', `/orders/${order.id}/status`, { status: 'ready' });
  expect((await visit(order.permalink_url)).text).toMatch(
    /picked and ready.*Ordered: 2, picked: 1.*Root Beer Substitute: 1.*Total \$11\.00.*-\$4\.00.*-\$0\.90 Final amount \$6\.10/,
  );
  await admin('POST', `/orders/${order.id}/status`, { status: 'canceled', reason: 'The van broke down.' });
  expect((await visit(order.permalink_url)).text).toMatch(/was canceled.*van broke down.*Final amount \$0\.00/);
});
