import { expect, onTestFinished, test } from 'vitest';
import { buy, CORNER_SHOP, fakeProcessor } from '../checkout/buying.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { shopForTest } from '../support/shop.ts';
import { checkOut, ordersOf, placeOrder, sendDetails, visit } from './visiting.ts';

/** A checkout whose shopper has just been sent to a processor's own page. */
async function start({ isDown = false } = {}) {
  const bank = fakeProcessor();
  const site = await startLoopbackServer({ '/pay': {} });
  onTestFinished(() => site.stop());
  const { processor } = bank.deployment.extensions.paymentHandlers[0];
  const opened = [];
  processor.openPage = async (charge, urls) => {
    if (isDown) throw new Error('timed out');
    opened.push({ ...charge, ...urls });
    return { reference: await processor.direct.open(charge), url: `${site.url}/pay` };
  };
  const shop = await shopForTest({ ...CORNER_SHOP, deployment: bank.deployment });
  const { link } = await checkOut(shop.agent, { cake: 1 });
  const shown = await sendDetails(link);
  const press = () => placeOrder(link, shown, { handler: 'fake' });
  const pay = (card = 'success_token') => processor.direct.authorise(opened.at(-1).key, { token: card });
  const states = () => bank.payments().map(({ state }) => state);
  return { bank, site, shop, link, opened, press, pay, states, landed: await press() };
}

test('the shopper pays on the page of the processor, whose word alone places the order', async () => {
  const { site, shop, link, opened, press, pay, states, landed } = await start();
  expect([landed.url, (await press()).url]).toEqual([`${site.url}/pay`, `${site.url}/pay`]);
  expect(opened).toMatchObject([{ amount: 3500 }]);
  for (const page of [await visit(opened[0].paid), await visit(`${link}/place`, { store: 'south' })]) {
    expect([page.heading, page.html.includes(landed.url)]).toEqual(['Your payment is under way', true]);
  }
  expect(await ordersOf(shop)).toEqual([]);
  await pay();
  expect((await visit(opened[0].paid)).heading).toBe('Thank you for your order');
  expect([states(), await ordersOf(shop)]).toMatchObject([['authorised'], [{ total: 3500, store: { id: 'north' } }]]);
});

test('going back cancels the payment, and the shopper can pay anew', async () => {
  const { opened, press, pay, states } = await start();
  const back = await visit(opened[0].abandoned);
  expect([back.heading, back.text.includes('Declined.'), states()]).toEqual(['Review and pay', true, ['canceled']]);
  await press();
  await pay();
  expect((await visit(opened[1].paid)).heading).toBe('Thank you for your order');
});

test('going back after paying still gives the order', async () => {
  const { opened, pay } = await start();
  await pay();
  expect((await visit(opened[0].abandoned, {})).heading).toBe('Thank you for your order');
});

test('while the processor is away the shopper is told to wait, and nothing is lost', async () => {
  const { bank, opened, pay } = await start();
  await pay();
  bank.faults.check = () => Promise.reject(new Error('timed out'));
  expect((await visit(opened[0].paid)).heading).toBe('Your payment is under way');
  bank.faults.check = undefined;
  expect((await visit(opened[0].paid)).heading).toBe('Thank you for your order');
});

test("a processor's page that cannot be opened is explained", async () => {
  const { landed } = await start({ isDown: true });
  expect([landed.heading, landed.text.includes('Nothing was charged')]).toEqual(['Review and pay', true]);
});

test('goods that sell out while a guest pays are explained', async () => {
  const { shop, opened, pay } = await start();
  await buy(shop.agent, { cake: 10 });
  await pay();
  expect((await visit(opened[0].paid)).text).toMatch(/just sold out.*Nothing was charged/);
});
