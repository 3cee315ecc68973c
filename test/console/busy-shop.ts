import { vi } from 'vitest';
import { buy, deliveryTo } from '../checkout/buying.ts';
import { lines } from '../support/agent.ts';
import { CLARK } from '../support/shop.ts';
import { pickerOf, type StaffClient } from './staff-client.ts';

const LIST = ['bananas', 'whole milk', 'salted butter', 'ground beef', 'spaghetti', 'eggs', 'garlic'];

/** Gives the demo shop orders, staff, calls and an upload, with `text` wherever people type. Returns their pages. */
export async function makeBusy(shop, owner: StaffClient, text = '') {
  const { agent } = shop;
  const admin = await shop.admin();
  const ids = [];
  for (const query of LIST) ids.push((await agent.call('search_catalog', { query })).products[0].variants[0]);
  const goods = (count) =>
    Object.fromEntries(
      ids.slice(0, count).map(({ id, quantity_unit }, index) => [id, quantity_unit ? 150 : index === 0 ? 5 : 1]),
    );
  if (text) await shop.load('products', `id,title\n${ids[1].id},"Milk ${text.replaceAll('"', '""')}"`, { delta: true });

  const orders = [];
  for (const [index, name] of ['Ada', 'Ben', 'Cleo', 'Dev', 'Eli', 'Fay'].entries()) {
    const buyer = { email: `${name.toLowerCase()}@example.com`, first_name: name, last_name: text || 'Example' };
    const request = {
      buyer,
      slot: 1 + (index >> 1),
      ...(index % 3 === 1 ? deliveryTo() : { context: { location: CLARK } }),
    };
    orders.push((await buy(agent, goods(7 - index), request)).order.id);
  }
  const [picking, ready] = orders.map((id) => `/admin/orders/${id}`);
  const [bananas, milk, butter] = (await admin('GET', `/orders/${orders[0]}`)).body.lines.map(({ id }) => id);
  await owner.submit(picking, 'pick', { subject: milk });
  const other = /type="radio" name="item_id" value="([^"]+)"/.exec(
    (await owner.send(`${picking}/lines/${butter}`)).html,
  )[1];
  await owner.submit(`${picking}/lines/${butter}`, 'save', { quantity: 0, item_id: other });
  await owner.submit(ready, 'status', { subject: 'ready' });
  await owner.submit(`${ready}/refund`, 'refund', { subject: 'one', amount: 1, reason: text || 'Bruised fruit' });

  await pickerOf(owner, [CLARK]);
  await owner.submit('/admin/settings/offers/new', 'save', {
    title: text || 'Pasta week',
    items: ids[4].id,
    buy: 2,
    for: 3,
  });
  const file = `Item No,Description,Retail,On hand,Vendor\n1,Rye Bread ${text.replaceAll('"', '')},3.49,12,Mill\n2,Oat Cakes,ask,4,Mill`;
  const upload = await owner.send(`/admin/import?kind=products&name=${encodeURIComponent(text || 'till.csv')}`, {
    method: 'PUT',
    body: file,
  });
  const matching = JSON.parse(upload.html).to;
  const tried = await owner.post(matching, 'check', { column0: 'id', column1: 'title', column2: 'price', delta: 'on' });

  await agent.call('create_cart', { line_items: lines(goods(2)) });
  for (const query of ['zorbly fizz', `qwxzzy ${text}`]) await agent.call('search_catalog', { query });
  await agent.send('get_cart', undefined, { id: 'gone' });
  await agent.send('search_catalog', { query: 7 });
  await vi.waitUntil(async () => (await admin('GET', '/activity/calls?failed=true')).body.calls.length === 2, 20_000);

  const shopper = (await admin('GET', '/shoppers')).body.shoppers[0].id;
  const picker = (await admin('GET', '/staff')).body.staff.at(-1).id;
  return {
    picking,
    ready,
    shortage: `${picking}/lines/${butter}`,
    weighing: `${picking}/lines/${bananas}`,
    refund: `${ready}/refund`,
    slip: `${picking}/slip`,
    product: `/admin/products/${ids[1].id}`,
    store: `/admin/stores/edit/${CLARK}`,
    storeTerms: `/admin/stores/edit/${CLARK}?view=terms`,
    matching,
    tried: tried.location,
    shopper: `/admin/shoppers/${shopper}`,
    member: `/admin/staff/${picker}`,
  };
}
