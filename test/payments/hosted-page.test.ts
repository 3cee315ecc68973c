import { expect, onTestFinished, test, vi } from 'vitest';
import { buy, CORNER_SHOP } from '../checkout/buying.ts';
import { checkOut, ordersOf, placeOrder, sendDetails, visit } from '../pages/visiting.ts';
import { launchBrowser, PHONE, seriousFindings } from '../support/browser.ts';
import { travelTo } from '../support/clock.ts';
import { present } from '../support/presence.ts';
import { onPostgres, shopForTest } from '../support/shop.ts';
import { startStripe } from './stripe-stand-in.ts';

const soon = (check) => vi.waitFor(check, { timeout: 20_000 });

/** A guest's checkout that lacks only the payment. `leave` presses the button, and gives Stripe's session. */
async function start() {
  const stripe = await startStripe();
  const shop = await shopForTest({ ...CORNER_SHOP, deployment: stripe.deployment });
  const { link } = await checkOut(shop.agent, { cake: 1 });
  const shown = await sendDetails(link);
  async function leave() {
    const { url } = await placeOrder(link, shown, { handler: 'card' });
    expect(url).toBe(stripe.sessions().at(-1).url);
    return stripe.sessions().at(-1);
  }
  return { stripe, shop, link, leave };
}

test.skipIf(!present.browser || onPostgres)(
  'in a browser the shopper goes back once, then pays and returns',
  async () => {
    const { stripe, shop, link } = await start();
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage(PHONE);
    async function leave() {
      await page.locator('[name=handler][value=card]').check();
      await page.getByRole('button', { name: 'Place order' }).click();
      await page.waitForURL(/\/pay\/cs_/);
    }
    await page.goto(link);
    await leave();
    await page.goto(link);
    expect([await page.locator('h1').innerText(), await seriousFindings(page)]).toEqual([
      'Your payment is under way',
      [],
    ]);
    await page.getByRole('link', { name: 'Go on to pay' }).click();
    await page.getByRole('link', { name: 'Back' }).click();
    expect(await page.getByRole('alert').innerText()).toContain('Nothing was charged');
    await leave();
    await page.getByRole('button', { name: 'Pay' }).click();
    await page.waitForURL(/\/order\//);
    expect(stripe.sessions().map(({ status }) => status)).toEqual(['expired', 'complete']);
    expect(stripe.intents()).toMatchObject([{ amount: 3500, status: 'requires_capture' }]);
    expect(await ordersOf(shop)).toMatchObject([{ payment: { reference: stripe.intents()[0].id } }]);
  },
);

test("a shopper who pays and never returns gets the order by Stripe's webhook, and by no forged one", async () => {
  const { stripe, shop, leave } = await start();
  const session = await leave();
  stripe.payOnPage(session.id);
  const notify = (options?) => stripe.notify(shop.url, 'checkout.session.completed', session, options);
  expect([await notify({ secret: 'whsec_wrong' }), await notify({ age: 3600 })]).toEqual([400, 400]);
  expect(await ordersOf(shop)).toEqual([]);
  expect([await notify(), await notify()]).toEqual([204, 204]);
  expect(await ordersOf(shop)).toMatchObject([{ total: 3500, payment: { status: 'authorised' } }]);
});

test('without the webhook they get it a minute later', async () => {
  const { stripe, shop, link, leave } = await start();
  stripe.payOnPage((await leave()).id);
  travelTo(Date.now() + 61_000);
  await soon(async () => expect((await visit(link)).heading).toBe('Thank you for your order'));
  expect(await ordersOf(shop)).toHaveLength(1);
});

test('a page that is left open is closed after half an hour, and the checkout can be paid anew', async () => {
  const { link, leave } = await start();
  const session = await leave();
  travelTo(Date.now() + 31 * 60_000);
  await soon(async () => expect((await visit(link)).text).toContain('Nothing was charged'));
  expect(session.status).toBe('expired');
});

test('a guest whose goods sold out meanwhile has the authorisation canceled', async () => {
  const { stripe, shop, leave } = await start();
  const session = await leave();
  await buy(shop.agent, { cake: 10 });
  expect((await visit(stripe.payOnPage(session.id))).text).toMatch(/just sold out.*Nothing was charged/);
  await soon(() => expect(stripe.intents()).toMatchObject([{ status: 'canceled' }]));
  expect(await ordersOf(shop)).toHaveLength(1);
});
