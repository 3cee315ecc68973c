import { beforeAll, expect, test, vi } from 'vitest';
import { BUYER, buy, CORNER_SHOP, methodOf } from '../checkout/buying.ts';
import { lines, totalOf } from '../support/agent.ts';
import { shopForTest, useShop } from '../support/shop.ts';
import { ownerOf, type StaffClient } from './staff-client.ts';

const shop = useShop(CORNER_SHOP);
let owner: StaffClient;
beforeAll(async () => {
  owner = await ownerOf(shop);
});

const cartOf = (quantities, location = 'north', agent = shop.agent) =>
  agent.call('create_cart', { line_items: lines(quantities), context: { location } });
const entryLinks = ({ html }) => [...new Set(html.match(/\/admin\/settings\/\w+\/[\w-]{16}/g))];

test('an offer and a tax rate reach the cart, and a stale page cannot change another entry', async () => {
  await owner.submit('/admin/settings/offers/new', 'save', { title: 'Pasta deal', items: 'pasta\r\n', buy: 2, for: 5 });
  const [first] = entryLinks(await owner.submit('/admin/settings/tax/new', 'save', { class: 'default', percent: 10 }));
  expect(totalOf(await cartOf({ pasta: 2 }))).toBe(550);

  await owner.submit('/admin/settings/tax/new', 'save', { class: 'alcohol', percent: 20 });
  await owner.submit(first, 'remove');
  expect((await owner.post(first, 'remove')).status).toBe(404);
  expect((await owner.send('/admin/settings/tax')).text).toContain('Tax 20%');
  expect(totalOf(await cartOf({ pasta: 2 }))).toBe(500);
});

test('a refused form names the field and keeps what was typed', async () => {
  const slots = await owner.post('/admin/settings/slots', 'save', { 'pickup.slot_minutes': 5, 'delivery.fee': 7.25 });
  expect(slots.status).toBe(400);
  expect(slots.html).toMatch(/name="pickup.slot_minutes"[^>]*aria-invalid/);
  expect(slots.html).not.toMatch(/name="delivery.slot_minutes"[^>]*aria-invalid/);
  expect(slots.html).toContain('value="7.25"');
  expect(slots.text).toContain('must be at least 10');
  const offer = await owner.post('/admin/settings/offers/new', 'save', { title: 'Half a deal', items: 'milk', buy: 2 });
  expect(offer.text).toContain('the offer needs either for or get');
  const hours = await owner.post('/admin/stores/edit/north', 'save', {
    business_name: 'North',
    monday_hours: 'mornings',
  });
  expect(hours.html).toMatch(/name="monday_hours"[^>]*aria-invalid/);
  expect(
    (await owner.post('/admin/stores/new', 'save', { store_code: 'north', business_name: 'Twin' })).text,
  ).toContain('already the code of North Store');
});

test('settings are not replaced if they changed since they were read', async () => {
  const admin = await shop.admin();
  const version = (await admin('GET', '/settings')).headers.get('etag').slice(1, -1);
  expect((await admin('PATCH', `/settings?if_version=${version}`, { name: 'First' })).status).toBe(200);
  expect((await admin('PATCH', `/settings?if_version=${version}`, { name: 'Second' })).status).toBe(409);
  expect((await admin('GET', '/settings')).body.name).toBe('First');
});

test('a paused store offers no slots, and keeps its own terms', async () => {
  const slotsAt = async (location) => {
    const checkout = await shop.agent.call('create_checkout', {
      line_items: lines({ milk: 1 }),
      buyer: BUYER,
      context: { location },
    });
    return methodOf(checkout).groups?.[0]?.options?.length ?? 0;
  };
  await owner.submit('/admin/stores/edit/south', 'terms', { 'pickup.fee': 1.5 });
  await owner.submit('/admin/stores', 'pause', { subject: 'south' });
  expect(await slotsAt('south')).toBe(0);
  expect(await slotsAt('north')).toBeGreaterThan(0);
  await owner.submit('/admin/stores', 'resume', { subject: 'south' });
  expect(await slotsAt('south')).toBeGreaterThan(0);
  expect(totalOf(await buy(shop.agent, { milk: 1 }, { context: { location: 'south' } }))).toBe(550);
});

test("a product's price changes everywhere, or at one store", async () => {
  await owner.submit('/admin/products/oat_milk', 'save', { was_price: '5.00', price: '5.25' });
  await owner.submit('/admin/products/oat_milk', 'save', { subject: 'south', price: '4.75' });
  const priceAt = async (store) => (await cartOf({ oat_milk: 1 }, store)).line_items[0].item.price;
  expect([await priceAt('north'), await priceAt('south')]).toEqual([525, 475]);
});

test('a refused price, once mended, does not undo a change of stock made meanwhile', async () => {
  const path = '/admin/products/soda';
  const admin = await shop.admin();
  await admin('PATCH', '/products/soda', { store_code: 'north', quantity: 7 });
  const typed = { subject: 'north', was_quantity: 10, quantity: 10 };
  const refused = await owner.post(path, 'save', { ...typed, price: 'cheap' });
  expect(refused.status).toBe(400);
  const [, was_quantity] = /name="subject" value="north".*?name="was_quantity" value="(\d+)"/s.exec(refused.html);
  await owner.submit(path, 'save', { ...typed, was_quantity, price: '1.25' });
  const north = (await admin('GET', '/products/soda')).body.stores.find(({ store_code }) => store_code === 'north');
  expect(north).toMatchObject({ price: 125, quantity: 7 });
});

test("a lone store's next product file replaces the stock that was typed", async () => {
  const products = (count) => `id,title,price,quantity\ncake,Layer Cake,35.00,${count}`;
  const lone = await shopForTest({ stores: 'Store code,Business name\nmain,Main', products: products(10) });
  const client = await ownerOf(lone);
  const stock = async () => /(\d+) in stock/.exec((await client.send('/admin/products')).text)[1];
  await client.submit('/admin/products/cake', 'save', { subject: 'main', was_quantity: 10, quantity: 3 });
  expect(await stock()).toBe('3');
  await lone.load('products', products(8));
  expect(await stock()).toBe('8');
  await lone.load('inventory', 'store_code,id,quantity\nmain,cake,6');
  await client.submit('/admin/products/cake', 'save', { subject: 'main', was_quantity: 6, quantity: 2 });
  expect(await stock()).toBe('2');
});

test('a file that would withdraw most products needs a tick', async () => {
  const rows = Array.from({ length: 60 }, (_, index) => `p${index},Product ${index},1.00`);
  const big = await shopForTest({ stores: CORNER_SHOP.stores, products: ['id,title,price', ...rows].join('\n') });
  const client = await ownerOf(big);
  const run = async (path, action, fields) => {
    const { location } = await client.post(path, action, fields);
    await vi.waitFor(async () => expect((await client.send(location)).text).not.toContain('Reading the file'), 20_000);
    return { location, ...{ text: (await client.send(location)).text } };
  };
  const count = async () => /(\d+) products?/.exec((await client.send('/admin/products')).text)[1];
  const { to } = JSON.parse(
    (await client.send('/admin/import?kind=products&name=cut.csv', { method: 'PUT', body: `a,b,c\n${rows[0]}` })).html,
  );
  expect((await client.post(to, 'check', { column0: 'id', column1: 'title', column2: '' })).text).toContain(
    'holds: Regular price',
  );
  const tried = await run(to, 'check', { column0: 'id', column1: 'title', column2: 'price' });
  expect(tried.text).toContain('Withdrawn 59');
  expect((await run(tried.location, 'import', {})).text).toContain('Held back');
  expect(await count()).toBe('60');
  await run(tried.location, 'import', { confirm: 'on' });
  expect(await count()).toBe('1');
});

test('a refund that is sent twice is paid once', async () => {
  const { order, line_items } = await buy(shop.agent, { milk: 3 }, { context: { location: 'north' } });
  const path = `/admin/orders/${order.id}`;
  await owner.submit(path, 'status', { subject: 'ready' });
  const subject = /name="subject" value="(\w+)"/.exec((await owner.send(`${path}/refund`)).html)[1];
  const refund = () => owner.submit(`${path}/refund`, 'refund', { subject, [`line:${line_items[0].id}`]: 1 });
  await refund();
  expect((await refund()).text).toContain('now comes to $8.00');
});

test("a photo becomes the product's picture", async () => {
  const picture = async (id) => Buffer.from(await (await fetch(`${shop.url}/images/${id}.png`)).arrayBuffer());
  const photo = await picture('wine');
  expect((await picture('cake')).equals(photo)).toBe(false);
  expect((await owner.send('/admin/products/cake', { method: 'PUT', body: 'not a picture' })).text).toContain(
    'not a PNG',
  );
  await owner.send('/admin/products/cake', { method: 'PUT', body: photo });
  expect((await picture('cake')).equals(photo)).toBe(true);
});
