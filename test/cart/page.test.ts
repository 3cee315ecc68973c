import { describe, expect, onTestFinished, test } from 'vitest';
import { lines, totalOf } from '../support/agent.ts';
import { launchBrowser, PHONE, scrollsSideways, seriousFindings } from '../support/browser.ts';
import { BUTTER, GARLIC, GARLIC_CART, WORK } from '../support/demo.ts';
import { present } from '../support/presence.ts';
import { onPostgres, shopForTest, useShop } from '../support/shop.ts';

const shop = useShop();
const post = (url, fields) => fetch(url, { method: 'POST', body: new URLSearchParams(fields) });

test("shows no saved detail to whoever has the link, and does not open by the cart's id alone", async () => {
  const token = await shop.token('scenario-a@example.com');
  const input = { ...GARLIC_CART, context: { buyer_address_location: WORK }, buyer: { email: 'ann@example.com' } };
  const { id, continue_url } = await shop.agent.call('create_cart', input, { token });
  const response = await fetch(continue_url);
  const html = await response.text();
  expect(html).toContain('Garlic');
  expect(html).not.toMatch(/State St|60603|@example\.com|addr_user/);
  expect(response.headers.get('cache-control')).toContain('no-store');
  expect(response.headers.get('referrer-policy')).toMatch(/no-referrer|same-origin/);
  expect((await fetch(`${shop.url}/cart/${id}/${'0'.repeat(32)}`)).status).toBe(404);
});

test.each(['-1', '1.5', 'many', '', '1e3'])(
  'a quantity of "%s" changes nothing, and is explained',
  async (quantity) => {
    const { id, continue_url, line_items } = await shop.agent.call('create_cart', GARLIC_CART);
    expect(await (await post(continue_url, { line: line_items[0].id, quantity })).text()).toContain('in steps of 1');
    expect((await shop.agent.call('get_cart', undefined, { id })).line_items).toEqual(line_items);
  },
);

test("a grocer's and an agent's text stays text", async () => {
  const { agent } = await shopForTest({
    stores: 'Store code,Business name,Delivery postal codes\nA,Corner,606*',
    products: 'id,title,price\njam,"Jam ""x"" <3 & more",1.00',
  });
  const context = { postal_code: '<img src=x>' };
  const { continue_url } = await agent.call('create_cart', { context, line_items: lines({ jam: 1 }) });
  const html = await (await fetch(continue_url)).text();
  expect(html).toContain('Jam &quot;x&quot; &lt;3 &amp; more');
  expect(html).toContain('&lt;img src=x');
});

describe.skipIf(!present.browser || onPostgres)('on a phone', () => {
  test('the shopper changes quantities, and the agent sees them', async () => {
    const line_items = lines({ [BUTTER]: 1, [GARLIC]: 1, var_bananas_by_weight: 100 });
    const { id, continue_url } = await shop.agent.call('create_cart', { line_items });
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage(PHONE);
    await page.goto(continue_url);
    expect([await scrollsSideways(page), await seriousFindings(page)]).toEqual([false, []]);

    const andWait = (action) => Promise.all([page.waitForEvent('load'), action]);
    await andWait(page.getByRole('button', { name: /^More .*Butter/ }).tap());
    await andWait(page.getByRole('button', { name: /^Remove .*Garlic/ }).tap());
    const weight = page.getByLabel(/^Quantity of Bananas/);
    await weight.fill('2.5');
    await andWait(weight.press('Enter'));

    const cart = await shop.agent.call('get_cart', undefined, { id });
    expect(cart.line_items.map(({ quantity }) => quantity)).toEqual([2, 250]);
    expect(totalOf(cart, 'subtotal')).toBe(771);
    expect(await page.getByLabel('Summary').innerText()).toContain('$7.71');
  });
});
