import { beforeAll, expect, test } from 'vitest';
import { buy, CORNER_SHOP } from '../checkout/buying.ts';
import { useShop } from '../support/shop.ts';
import { ownerOf, type StaffClient } from './staff-client.ts';

const shop = useShop(CORNER_SHOP);
let owner: StaffClient;
beforeAll(async () => {
  owner = await ownerOf(shop);
});

const home = async () => (await owner.send('/admin')).text;

test('a tax rate that no product would be charged says so, and does not finish the step', async () => {
  expect((await owner.send('/admin/settings/tax/new')).html).toMatch(/name="class"[^>]*value="default"/);
  const { text } = await owner.submit('/admin/settings/tax/new', 'save', { class: 'groceries', percent: 2 });
  expect(text).toContain('No product is in this class');
  expect(await home()).toContain('Set your tax Optional');
  const both = await owner.submit('/admin/settings/tax/new', 'save', { class: 'Default', percent: 2 });
  expect(both.text.match(/No product is in this class/g)).toHaveLength(1);
  expect(await home()).toContain('Set your tax Done');
});

test('the optional steps outlast the test order, until an order is handed over', async () => {
  await shop.configure({ name: 'Grocery' });
  const { order } = await buy(shop.agent, { milk: 1 });
  expect(await home()).toMatch(/Next orders.*Name your shop Optional/);
  for (const subject of ['ready', 'handed_over'])
    await owner.submit(`/admin/orders/${order.id}`, 'status', { subject });
  expect(await home()).not.toContain('Set up your shop');
});

test.each([
  ['Unit', 'Size', ['ea,1 gal', 'LB,'], 'sold_by'],
  ['UOM', 'Cost', ['each,3', 'kg,9'], 'sold_by'],
  ['UOM', 'Size', ['ea,1', 'lb,5'], 'size_uom'],
  ['Unit', 'Cost', ['gal,3', 'lb,9'], ''],
])('the column %s beside %s, with %j, is suggested as "%s"', async (header, other, [milk, steak], field) => {
  const body = `id,title,price,${header},${other}\n1,Milk,4.00,${milk}\n2,Steak,14.99,${steak}\n`;
  const { to } = JSON.parse((await owner.send('/admin/import?kind=products', { method: 'PUT', body })).html);
  const [, selected] = /name="column3".*?<option value(?:="(\w*)")? selected/s.exec((await owner.send(to)).html);
  expect(selected ?? '').toBe(field);
});

test.each(['5 mi', '2.5 mi', '8 km', '1.5 km', '750 m'])('a delivery radius of %s is shown as typed', async (text) => {
  const fields = { business_name: 'North', postal_code: '60614', country: 'US', pickup: 'yes', delivery_radius: text };
  await owner.submit('/admin/stores/edit/north', 'save', fields);
  expect((await owner.send('/admin/stores/edit/north')).html).toContain(`value="${text}"`);
});

test("a recipe's headings and bullets are not searched for", async () => {
  const { text } = await owner.post('/admin/try', 'try', { items: 'For the sauce:\n▢milk\n- pasta' });
  expect(text).toMatch(/for “milk”.*for “pasta”/);
  expect(text).not.toContain('Nothing was found');
});
