import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { buy, CORNER_SHOP } from '../checkout/buying.ts';
import { startLoopbackServer } from '../support/loopback-server.ts';
import { useShop } from '../support/shop.ts';
import { OWNER, ownerOf, StaffClient } from './staff-client.ts';

const shop = useShop({ ...CORNER_SHOP, products: `${CORNER_SHOP.products}\napples,Gala Apples,2.00,,lb,,,,` });
let owner: StaffClient;
let [admin, backOffice]: any[] = [];
beforeAll(async () => {
  [owner, admin, backOffice] = [await ownerOf(shop), await shop.admin(), await startLoopbackServer()];
});
afterAll(() => backOffice.stop());

const shows = (path, text) =>
  vi.waitFor(async () => expect((await owner.send(path)).text).toContain(text), { timeout: 30_000, interval: 200 });

test("picking keeps to the shopper's wishes, and takes loose goods by their weight", async () => {
  const line_items = [
    { item: { id: 'milk' }, quantity: 2, substitution: { type: 'refund' }, note: 'Latest <b>date</b>' },
    { item: { id: 'pasta' }, quantity: 1, substitution: { type: 'specific', item_id: 'apples_by_weight' } },
    { item: { id: 'apples_by_weight' }, quantity: 200 },
  ];
  const { order } = await buy(shop.agent, {}, { line_items });
  const path = `/admin/orders/${order.id}`;
  const offered = async (line) =>
    [...(await owner.send(`${path}/lines/${line}`)).html.matchAll(/name="item_id" value="(\w+)"/g)].map(([, id]) => id);
  expect([await offered('li_1'), await offered('li_2')]).toEqual([[], ['apples_by_weight']]);
  expect((await owner.send(path)).html).toContain('Latest &lt;b>date');
  expect((await owner.post(`${path}/lines/li_1`, 'save', { quantity: 1, item_id: 'oat_milk' })).text).toContain(
    'wants no substitute',
  );

  await owner.submit(`${path}/lines/li_1`, 'save', { quantity: 1 });
  await owner.submit(`${path}/lines/li_2`, 'save', {
    quantity: 0,
    item_id: 'apples_by_weight',
    substitute_weight: 0.5,
  });
  await owner.submit(`${path}/lines/li_3`, 'save', { quantity: 1.9 });
  const ready = await owner.submit(path, 'status', { subject: 'ready' });
  for (const text of ['Only 1', 'Instead: 0.5 lb × Gala Apples', 'Picked 1.9 lb', 'Total $8.80'])
    expect(ready.text).toContain(text);
  expect((await owner.submit(`${path}/refund`, 'refund', { subject: 'a', 'line:li_3': 1.1 })).text).toContain(
    'comes to $6.60',
  );
  expect((await owner.send('/admin/download/orders')).html).toContain('6.60');
  const changes = (await owner.send('/admin/changes')).text;
  expect(changes).toMatch(/Picked Order \w{7} · Gala Apples[^:]*: weight 1.9/);
  expect(changes).not.toContain('li_3');
});

test('a canceled order leaves the work to do, and says why', async () => {
  const { order } = await buy(shop.agent, { cake: 1 });
  const isToDo = async () => (await owner.send('/admin/orders')).html.includes(order.id);
  expect(await isToDo()).toBe(true);
  const { text } = await owner.submit(`/admin/orders/${order.id}`, 'status', {
    subject: 'canceled',
    reason: 'Oven broke',
  });
  expect(text).toContain('Oven broke -$35.00 Total $0.00');
  expect(await isToDo()).toBe(false);
});

test('a webhook that did not arrive is shown, and sent again on request', async () => {
  await shop.configure({ checkout: { webhook_urls: [`${backOffice.url}/orders`] } });
  await buy(shop.agent, { milk: 1 });
  const path = '/admin/agents?view=webhooks';
  await shows(path, '404');
  await shop.database.write((tx) => tx.updateTable('outbox').set({ due_at: null, created_at: 0 }).execute());
  await shows('/admin', 'could not be delivered');
  backOffice.routes['/orders'] = {};
  // An earlier order may still have had news to send.
  for (const { id } of (await admin('GET', '/webhooks')).body.webhooks)
    await owner.post(path, 'retry', { subject: id });
  await shows(path, 'Nothing is waiting');
});

test('a feed that fails is pointed out, and runs again on request', async () => {
  const path = '/admin/import/feeds';
  await owner.submit(path, 'add', { name: 'Till', kind: 'products', url: `${backOffice.url}/prices.csv`, delta: 'on' });
  await shows('/admin', 'feed did not load');
  backOffice.routes['/prices.csv'] = (_request, response) => response.end('id,price\nsoda,2.15\n');
  await owner.submit(path, 'run', { subject: 'Till' });
  await shows('/admin/products?q=root', '$2.15');
  expect((await owner.submit(path, 'remove', { subject: 'Till' })).text).toContain('No feeds yet');
});

test('a shopper is made a member, exported and deleted, and leaves nothing in the record of changes', async () => {
  await shop.token('member@example.com');
  const [path] = /\/admin\/shoppers\/\w+/.exec((await owner.send('/admin/shoppers?email=member@example.com')).html);
  await owner.submit(path, 'membership', { is_member: 'on', member_number: 'M-4417' });
  expect(JSON.parse((await owner.send(`${path}/data`)).html).account).toMatchObject({
    is_member: true,
    member_number: 'M-4417',
  });
  await owner.submit(path, 'delete');
  expect((await owner.send(path)).status).toBe(404);
  expect((await owner.send('/admin/changes')).text).not.toMatch(/M-4417|member@example/);
});

test('a file in a Windows encoding can be read again as that', async () => {
  const body = Buffer.from('id,title,price\ncreme,Crème Fraîche,3.00\n', 'latin1');
  const { to } = JSON.parse((await owner.send('/admin/import?kind=products', { method: 'PUT', body })).html);
  expect((await owner.send(to)).html).toContain('name="encoding"');
  expect((await owner.send(`${to}&encoding=windows-1252`)).text).toContain('Crème Fraîche');
});

test('changing a password needs the old one', async () => {
  const next = 'the next long password';
  expect((await owner.post('/admin/account', 'password', { password: 'not it', next })).status).toBe(400);
  expect((await owner.submit('/admin/account', 'password', { password: OWNER.password, next })).text).toContain(
    'has been changed',
  );
  const signIn = async (password) =>
    (await new StaffClient(shop.url).post('/admin/sign-in', 'sign-in', { ...OWNER, password })).status;
  expect([await signIn(OWNER.password), await signIn(next)]).toEqual([400, 303]);
});
