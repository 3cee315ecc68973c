import { expect, test } from 'vitest';
import { grocer } from './support.ts';

const causes = (report) => report.problems.map(({ line, cause }) => [line, cause]);
const mapped = (header, field = 'price') => ({ columns: { [header]: field } });

test('a price header that names a weight sells by that weight', async () => {
  const { send, item } = await grocer();
  for (const [header, unit] of [
    ['Price ($/lb)', 'lb'],
    ['Price per kg', 'kg'],
    ['price_per_pound', 'lb'],
    ['PricePerKg', 'kg'],
    ['PRICEPERLB', 'lb'],
  ]) {
    const file = `id,title,${header}\nham,Ham,8.99\nlime,Lime,0.50 each\n`;
    const { notes } = await send('products', file, { accept_mapping: true });
    expect(notes.join()).toContain(`Prices are per ${unit}`);
    expect([item('ham').soldBy, item('ham').price, item('lime').soldBy]).toEqual([unit, 899, undefined]);
  }
});

test('beside another price, a price per kg is not suggested', async () => {
  const { send, item } = await grocer();
  await send('products', 'id,title,Price per kg,Retail\ntea,Tea,20.00,2.00\n', { accept_mapping: true });
  expect(item('tea')).toEqual({ id: 'tea', title: 'Tea', price: 200 });
});

test('a row that contradicts the unit in its price header is refused', async () => {
  const { upload, prices } = await grocer();
  const file = 'id,title,Price/lb,sold_by,weighed\nham,Ham,8.99,,Y\npie,Pie,5.00,each,\nbun,Bun,1.00,,N\n';
  const cause = 'is per lb, but the item is sold by each';
  expect(causes(await upload('products', file, mapped('Price/lb')))).toEqual([
    [3, cause],
    [4, cause],
  ]);
  const stock = await upload('inventory', 'id,Price/kg\nham,19.80\n', { store: 'A', ...mapped('Price/kg') });
  expect(causes(stock)).toEqual([[2, 'is per kg, but the item is sold by lb']]);
  expect(await prices()).toEqual({ ham: 899 });
});

test('a price header with another amount, or with two units, refuses the file', async () => {
  const { upload, item } = await grocer();
  for (const [header, cause] of [
    ['Price per 100g', 'one lb or one kg'],
    ['Price ($/oz)', 'one lb or one kg'],
    ['Price per 1/2 lb', 'one lb or one kg'],
    ['Price (each or per lb)', 'may be per each or lb'],
  ]) {
    const refusal = await upload('products', `id,title,${header}\nham,Ham,2.00\n`, mapped(header));
    expect(refusal).toMatchObject({ status: 400, content: expect.stringContaining(cause) });
  }
  await upload('products', 'id,title,Price ea/lb,sold_by\nham,Ham,2.00,lb\npie,Pie,5.00,ea\n', mapped('Price ea/lb'));
  expect([item('ham').soldBy, item('pie').price]).toEqual(['lb', 500]);
});

test('an average weight is in the unit of its header', async () => {
  const { upload, item } = await grocer();
  const file = 'id,title,price,Weight (oz)\npear,Pear,2.00/lb,8\n';
  await upload('products', file, mapped('Weight (oz)', 'average_weight'));
  expect(item('pear').averageWeight).toBe(0.5);
});

const MELONS = 'id,title,price,sale_price\nmelon,Melon,4.99,3.99\ntea,Tea,2.00,\n';
const BY_WEIGHT = 'id,title,price\nmelon,Melon,0.79/lb\ntea,Tea,2.00\n';

test('a new unit needs confirming where stores have prices in the old one, and then drops those', async () => {
  const { send, prices, admin } = await grocer({ products: MELONS });
  await send('inventory', 'store_code,id,price\nA,melon,5.49\nA,tea,2.20\n', { delta: true });
  await admin('POST', '/inventory/changes', { changes: [{ store_code: 'B', id: 'melon', sale_price: '0.50' }] });
  expect(await send('products', BY_WEIGHT)).toMatchObject({
    status: 409,
    concerns: [expect.stringMatching(/melon \(each to lb\).* A, B /)],
  });
  expect(await prices('A')).toEqual({ melon: 549, tea: 220 });
  await send('products', BY_WEIGHT, { confirm: true });
  expect(await prices('A')).toEqual({ melon: 79, tea: 220 });
  expect(await prices('B')).toEqual({ melon: 79, tea: 200 });
  expect((await send('products', MELONS)).outcome).toBe('applied');
});

test('a product that returns in another unit does not take up the prices that stores had for it', async () => {
  const { send, prices } = await grocer({ products: MELONS });
  await send('inventory', 'store_code,id,price\nA,melon,5.49\n', { delta: true });
  const withdraw = async () => {
    for (const price of ['2.10', '2.00']) await send('products', `id,title,price\ntea,Tea,${price}\n`);
    expect(await prices('A')).toEqual({ tea: 200 });
  };
  await withdraw();
  await send('products', MELONS);
  expect(await prices('A')).toEqual({ melon: 549, tea: 200 });
  await withdraw();
  expect((await send('products', BY_WEIGHT)).concerns).toEqual([expect.stringContaining('melon (each to lb)')]);
  await send('products', BY_WEIGHT, { confirm: true });
  expect(await prices('A')).toEqual({ melon: 79, tea: 200 });
});

test('a file that has lost its units needs confirming before weighed goods sell by the piece', async () => {
  const { send, item } = await grocer({ products: BY_WEIGHT });
  const file = BY_WEIGHT.replace('/lb', '');
  expect((await send('products', file)).concerns).toEqual([expect.stringMatching(/melon \(lb to each\).*the same/)]);
  expect(item('melon').soldBy).toBe('lb');
  await send('products', file, { confirm: true });
  expect(item('melon')).toEqual({ id: 'melon', title: 'Melon', price: 79 });
});

test('a file that gives every store a price in the new unit needs no confirming', async () => {
  const inventory = 'store_code,id,price,member_price\nA,melon,5.49,0.10\nB,melon,5.29,\n';
  const { send, prices, admin } = await grocer({ products: MELONS, inventory });
  const file = 'store_code,id,title,price\nA,melon,Melon,0.79/lb\nB,melon,Melon,0.89/lb\n';
  expect((await send('products', file, { delta: true })).outcome).toBe('applied');
  expect([await prices('A'), await prices('B')]).toEqual([{ melon: 79 }, { melon: 89 }]);
  expect((await admin('GET', '/exports/inventory')).body).not.toContain('0.10');
});

test("a delta that changes the unit keeps none of the product's prices, and converts its weight", async () => {
  const products = 'id,title,price,sale_price,average_weight\nham,Ham,9.00/lb,8.00,2\n';
  const { send, item } = await grocer({ products });
  expect(causes(await send('products', 'id,sold_by\nham,kg\n', { delta: true }))).toEqual([
    [2, 'is empty, and a product needs a price in its new unit'],
  ]);
  await send('products', 'id,price\nham,19.80/kg\n', { delta: true });
  expect(item('ham')).toEqual({ id: 'ham', title: 'Ham', price: 1980, soldBy: 'kg', averageWeight: 0.907 });
});

test('stock may be written with its unit, where that fits the product', async () => {
  const { send, item } = await grocer();
  const file = `id,title,price,quantity
a,A,1.00,12 ea
b,B,1.00/kg,3.5 kg
c,C,1.00/lb,2KG
d,D,1.00,0 lbs.
e,E,1.00,3.5 kg
f,F,1.00/lb,12 pcs
g,G,1.00,2 cases
`;
  expect(causes(await send('products', file))).toEqual([
    [6, 'is a weight, but the item is sold by each'],
    [7, 'is a number of pieces, but the item is sold by lb'],
    [8, 'is neither a number of pieces nor a weight'],
  ]);
  expect([...'abcd'].map((id) => item(id).stock)).toEqual([12, 3.5, 4.409, 0]);
});

test("a dry run's examples give each price with its unit", async () => {
  const { send } = await grocer({ products: 'id,title,price\nmelon,Melon,4.99\nham,Ham,9.00/lb\n' });
  const tried = await send('products', BY_WEIGHT, { dry_run: true });
  expect(tried.changes.products.examples).toEqual({
    added: ['tea Tea: $2.00 each'],
    changed: ['melon Melon: sold by each → lb, price $4.99 → $0.79/lb'],
    withdrawn: ['ham Ham: $9.00/lb'],
  });
  const stock = await send('inventory', 'store_code,id,price\nA,ham,9.50\nA,melon,\n', { dry_run: true });
  expect(stock.changes.inventory.examples.added).toEqual(['melon at A', 'ham at A: $9.50/lb']);
});
