import { expect, test } from 'vitest';
import { CORNER_SHOP } from '../checkout/buying.ts';
import { checkSchema } from '../support/official-schemas.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { signedIn, visit } from './visiting.ts';

const shop = useShop({
  stores: CORNER_SHOP.stores,
  products: `id,item_group_id,title,price,quantity
milk,,Whole Milk,4.00,
käse/1,,Alpine Cheese,6.00,
jam_small,jam,Plum Jam,2.00,
cake,,Layer Cake,35.00,0`,
  settings: { discount_codes: [{ code: 'SAVE1', title: 'Welcome', amount_off: 1 }] },
});
const encoded = (id) => `~${Buffer.from(id).toString('base64url')}`;

async function open(link, headers = {}) {
  const response = await fetch(`${shop.url}/buy${link}`, { redirect: 'manual', headers });
  const got = (name) => response.headers.get(name);
  expect([response.status, got('cache-control'), got('referrer-policy')]).toEqual([303, 'no-store', 'no-referrer']);
  return { to: got('location').replace(shop.url, ''), cookie: got('set-cookie')?.split(';')[0] };
}

async function cartOf(link, options = {}, headers = {}) {
  return shop.agent.call('get_cart', undefined, { id: (await open(link, headers)).to.split('/')[2], ...options });
}

test('a link fills a cart from its path, which wins, and from the fields that a cart may be sent', async () => {
  const query = [
    'line_items/0/quantity=9&line_items/3/item/id=milk&line_items/0/item/price=1&totals/0/amount=1',
    '/buyer/email=ann%40example.com&buyer/unknown=1&discounts/codes/0=save1&context/postal_code=60614',
    'fulfillment/methods/0/type=pickup&fulfillment/methods/0/selected_destination_id=south&__proto__/x=1',
  ];
  const cart = await cartOf(`/milk:2,${encoded('käse/1')}:1,jam:1?${query.join('&')}`);
  expect(cart.line_items.map(({ item, quantity }) => `${item.id}:${quantity}`)).toEqual([
    'milk:3',
    'käse/1:1',
    'jam_small:1',
  ]);
  expect([cart.buyer, cart.totals.at(-1).amount]).toEqual([{ email: 'ann@example.com' }, 1900]);
  expect((await visit(cart.continue_url)).text).toContain('Pickup at South Store');
});

test("the cart's page says what could not be sold, without repeating the link's words", async () => {
  const { text } = await visit(
    `${shop.url}/buy/milk:1,cake:1,${encoded('Call 555-0100 now')}:1?discounts/codes/0=Call+555`,
  );
  expect(text).toMatch(/Layer Cake is out of stock.*An item in the link is not sold here.*Whole Milk/);
  expect(text).not.toContain('555');
});

test.each([
  ...['milk', 'milk:0', 'milk:01', 'milk:1.5', 'milk:1,', 'm%69lk:1', 'a/b:1', '~bWlsax:1', '~_w:1', '~Cg:1'],
  `milk:${'9'.repeat(30)}`,
  Array(501).fill('a:1').join(),
  'milk:1?buyer/email=a%40example.com&/buyer/email=b%40example.com',
  'milk:1?buyer/first_name=a%0Ab',
])('the link number %# is malformed, and leads to a page that says so', async (link) => {
  expect((await visit(shop.url + (await open(`/${link}`)).to)).heading).toBe('This link does not work');
});

test('continue_to is followed within the shop, with the parameters that are safe to keep', async () => {
  const query = 'utm_source=mail&access_token=x&to=a%40example.com&buyer/first_name=Ann&attribution/ref=1';
  const { to, cookie } = await open(`/milk:1?continue_to=/a/../%C3%A4&${query}`);
  expect(to).toBe('/%C3%A4?utm_source=mail');
  const [path] = /\/cart\/\w+\/\w+/.exec((await visit(shop.url, undefined, { cookie })).html);
  expect((await visit(shop.url + path)).text).toContain('Whole Milk');
  for (const bare of ['', '/', '?context/postal_code=60614']) expect((await open(bare)).to).toBe('/');
});

test.each([
  '//other.example',
  'https://other.example',
  '/%5Cother.example',
  '/.//other.example',
  '/a%0D%0Ab',
  '/a%20b',
  'a',
  '/a&continue_to=/b',
])('continue_to=%s gives way to the cart', async (value) => {
  expect((await open(`/milk:1?continue_to=${value}`)).to).toMatch(/^\/cart\/\w+\/\w+$/);
});

test("a signed-in shopper's cart is theirs, and a link cannot redirect their confirmation", async () => {
  const token = await shop.token('ann@example.com');
  const browser = await signedIn(shop, 'ann@example.com');
  const cart = await cartOf('/milk:1?buyer/email=other%40example.com', { token }, browser);
  expect([cart.line_items.length, cart.buyer]).toEqual([1, undefined]);
  expect((await cartOf('/milk:1', {}, browser)).messages[0].code).toBe('not_found');
});

test('the profile lists it only over HTTPS, and one address may open only so many', async () => {
  const profileOf = async ({ url }) => (await (await fetch(`${url}/.well-known/ucp`)).json()).ucp;
  expect((await profileOf(shop)).capabilities).not.toHaveProperty(['dev.ucp.shopping.permalink']);
  const live = await shopForTest({
    ...CORNER_SHOP,
    settings: { agents: { limits_per_minute: { address: 2 } } },
    deployment: { publicUrl: 'https://shop.example', rateLimit: true },
  });
  const [entry] = (await profileOf(live)).capabilities['dev.ucp.shopping.permalink'];
  checkSchema('shopping/permalink.json#/$defs/dev.ucp.shopping.permalink/business_schema', entry);
  expect(entry.config.endpoint).toBe('https://shop.example/buy');
  const status = async () => (await fetch(`${live.url}/buy/milk:1`, { redirect: 'manual' })).status;
  expect([await status(), await status(), await status()]).toEqual([303, 303, 429]);
});
