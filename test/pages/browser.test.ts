import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { echo, readyCheckout } from '../checkout/buying.ts';
import { lines, totalOf } from '../support/agent.ts';
import { launchBrowser, PHONE, scrollsSideways, seriousFindings } from '../support/browser.ts';
import { BUTTER, GARLIC, HOME, RECIPE } from '../support/demo.ts';
import { present } from '../support/presence.ts';
import { CLARK, onPostgres, useShop } from '../support/shop.ts';
import { ordersOf } from './visiting.ts';

describe.skipIf(!present.browser || onPostgres)('in a browser', { timeout: 180_000 }, () => {
  const shop = useShop({ settings: { discount_codes: [{ code: 'SAVE1', title: 'Welcome', amount_off: 1 }] } });
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  async function open(url, options: object = PHONE) {
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    await page.goto(url);
    return page;
  }

  async function openRecipeCart(scenario, context, options?) {
    const agent = shop.agent.with({ token: await shop.token(`scenario-${scenario}@example.com`) });
    const line_items = Object.values(RECIPE).map((id) => ({ item: { id }, quantity: 1 }));
    return open((await agent.call('create_cart', { context, line_items })).continue_url, options);
  }

  const press = (page, name) => Promise.all([page.waitForEvent('load'), page.getByRole('button', { name }).click()]);
  const textOf = (page) => page.locator('main').innerText();
  const orderAt = async (page) => (await ordersOf(shop)).find(({ permalink_url }) => permalink_url === page.url());

  async function expectSound(page, heading) {
    expect(await page.locator('h1').innerText()).toBe(heading);
    expect([await scrollsSideways(page), await seriousFindings(page)]).toEqual([false, []]);
  }

  /** A time on the third day, which is not about to close. */
  async function chooseTime(page) {
    const day = page.locator('[name=day]').nth(2);
    await day.check();
    const time = page
      .getByRole('group', { name: /^Times on/ })
      .locator('label')
      .first();
    await time.click();
    return { day: await day.inputValue(), start: /_(.*)/.exec(await time.locator('input').inputValue())[1] };
  }

  test('scenario A: delivery to a saved address, chosen after signing in', async () => {
    const page = await openRecipeCart('a', { buyer_address_location: HOME });
    await press(page, 'Check out');
    await expectSound(page, 'Time and details');
    expect(await textOf(page)).toContain('Your saved address');

    await page.getByRole('link', { name: 'Sign in to see them' }).click();
    await press(page, /scenario-a/);
    await page.getByRole('link', { name: 'Change: Delivery to' }).click();
    await page.getByLabel(/^Work/).check();
    await expectSound(page, 'Where do you want it?');
    await press(page, 'Deliver here');

    const time = await chooseTime(page);
    await page.getByText('Choose for each item').click();
    await page.getByLabel(/run out: .*Garlic/).selectOption('refund');
    await page.getByLabel(/run out: .*Butter/).selectOption({ index: 2 });
    await page.getByLabel(/Note on .*Onion/).fill('A small one');
    await page.getByLabel('Notes for the picker or the driver').fill('Ring twice');
    await page.getByLabel('Another tip').fill('2.50');
    await page.getByLabel('Discount code').fill('save1');
    await page.getByLabel('Send me offers').check();
    await expectSound(page, 'Time and details');
    await press(page, 'Review order');
    await expectSound(page, 'Review and pay');
    await page.getByLabel('Test card').check();
    await press(page, 'Place order · $12.55');

    await expectSound(page, 'Thank you for your order');
    expect(await textOf(page)).toContain('100 S State St');
    const order = await orderAt(page);
    expect(order).toMatchObject({
      total: 1255,
      address: { postal_code: '60603' },
      slot: { description: expect.stringContaining(time.day), start: new Date(time.start).toISOString() },
      notes: 'Ring twice',
      payment: { status: 'authorised' },
    });
    expect(order.consent).toEqual({ marketing: true });
    expect(order.lines.slice(0, 3)).toMatchObject([
      { substitution: { type: 'specific', title: expect.stringMatching(/butter/i) } },
      { substitution: { type: 'refund' } },
      { substitution: { type: 'best_match' }, note: 'A small one' },
    ]);
  });

  test('scenario B: delivery to a postal code, with the address typed at checkout', async () => {
    const page = await openRecipeCart('b', { postal_code: '60614' });
    await press(page, 'Check out');
    await expectSound(page, 'Where do you want it?');
    expect(await page.getByLabel('Postal code').inputValue()).toBe('60614');
    await page.getByLabel('Street address').fill('10 Elm St');
    await page.getByLabel('City').fill('Chicago');
    await page.getByLabel('Postal code').fill('10001');
    await press(page, 'Deliver to this address');
    await expectSound(page, 'Where do you want it?');
    expect(await page.getByRole('alert').innerText()).toContain('No store delivers');
    await page.getByLabel('Postal code').fill('60614');
    await press(page, 'Deliver to this address');

    await chooseTime(page);
    await press(page, 'Review order');
    expect(await textOf(page)).toContain('10 Elm St, Chicago, 60614');
    await page.getByLabel('Pay on collection').check();
    await press(page, 'Place order · $11.05');
    await expectSound(page, 'Thank you for your order');
    expect(await orderAt(page)).toMatchObject({
      address: { street_address: '10 Elm St' },
      buyer: { email: 'scenario-b@example.com' },
      payment: { status: 'due' },
    });
  });

  test('scenario C: pickup, on a desktop, by keyboard alone and with scripts off', async () => {
    const page = await openRecipeCart('c', { location: CLARK }, { javaScriptEnabled: false });
    async function tabTo(target, key) {
      for (let presses = 0; (await target.and(page.locator(':focus')).count()) === 0; presses++) {
        expect(presses).toBeLessThan(60);
        await page.keyboard.press('Tab');
      }
      await Promise.all([key === 'Enter' && page.waitForEvent('load'), page.keyboard.press(key)]);
    }
    const button = (name) => page.getByRole('button', { name });
    await tabTo(button('Check out'), 'Enter');
    await tabTo(page.locator('[name=day]'), 'ArrowRight');
    await tabTo(page.getByRole('radio', { name: / to / }), 'ArrowRight');
    await tabTo(button('Review order'), 'Enter');
    await tabTo(page.getByLabel('Test card'), 'Space');
    await tabTo(button('Place order'), 'Enter');
    expect(await orderAt(page)).toMatchObject({ method: 'pickup', store: { id: CLARK }, total: 1105 });
  });

  test('the browser and the agent edit one checkout: nothing is charged but the total that the buyer last saw', async () => {
    const checkout = await readyCheckout(shop.agent, { [BUTTER]: 1 }, { slot: 3 });
    const page = await open(checkout.continue_url);
    const more = { ...echo(checkout), line_items: lines({ [BUTTER]: 1, [GARLIC]: 10 }) };
    const total = totalOf(await shop.agent.call('update_checkout', more, { id: checkout.id }));
    const before = (await ordersOf(shop)).length;

    await page.getByLabel('Test card').check();
    await press(page, 'Place order');
    await expectSound(page, 'Review and pay');
    expect(await page.getByRole('alert').innerText()).toContain(`its total is now $${(total / 100).toFixed(2)}`);
    expect(await ordersOf(shop)).toHaveLength(before);

    await page.getByLabel('Test card').check();
    await press(page, 'Place order');
    expect((await orderAt(page)).total).toBe(total);
    const done = await shop.agent.call('get_checkout', undefined, { id: checkout.id });
    expect([done.status, done.order.permalink_url]).toEqual(['completed', page.url()]);
  });
});
