import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { csv, grocer, PRODUCTS } from './support.ts';

const KINDS = ['stores', 'products', 'inventory'];

test('a bad row is reported and leaves its item as it was; the rest loads', async () => {
  const { send, prices, item } = await grocer({ products: PRODUCTS });
  const file = `id,title,price,gtin
milk,Whole Milk,3.49 EUR,
eggs,Large Eggs,"1,299",
tea,Tea,99¢,4.12E+11
jam,Jam,2,
jam,Jam,2,
oil,Oil,5,
oil,Oil,6,
nuts,Nuts, salted,4,1
4.12E+11,Beans,1,
`;
  const report = await send('products', file);
  expect(report.problems.map(({ line, column, value }) => [line, column, value])).toEqual([
    [2, 'price', '3.49 EUR'],
    [3, 'price', '1,299'],
    [4, 'gtin', '4.12E+11'],
    [8, 'id', 'oil'],
    [9, undefined, '1'],
    [10, 'id', '4.12E+11'],
  ]);
  expect(await prices()).toEqual({ milk: 349, eggs: 299, tea: 99, jam: 200 });
  expect(item('tea').gtin).toBeUndefined();
});

test('what could be read two ways loads once the grocer says which, and that is remembered', async () => {
  const { send, item } = await grocer();
  const file = 'id,title,price,sale_price,sale_start\na,A,3.990,1,03/04/2027\n';
  expect((await send('products', file)).problems[0].cause).toMatch(/could mean 3.99 or 3990/);
  expect((await send('products', file, { decimal_mark: '.' })).problems[0].cause).toMatch(/day or the month/);
  await send('products', file, { decimal_mark: '.', date_order: 'dmy' });
  expect(await send('products', file)).toMatchObject({ changes: { products: { unchanged: 1 } } });
  expect(item('a')).toMatchObject({ price: 399, saleStart: Date.parse('2027-04-03') });
});

test('a count that reads two ways follows the bare numbers beside it, or is refused', async () => {
  const { send, item } = await grocer();
  expect((await send('products', 'id;title;price;quantity\na;A;3.59 USD;1.500\n')).problems[0].cause).toMatch(
    /1.5 or 1500/,
  );
  await send('products', 'id;title;price;quantity\na;A;3,59;1.500\n');
  expect(item('a').stock).toBe(1500);
});

test('an implausible withdrawal or repricing needs confirming', async () => {
  const range = (count, price) => csv('id,title,price', count, (n) => `p${n},Item ${n},${price}`);
  const { send, prices } = await grocer({ products: range(100, '2.50') });
  expect(await send('products', range(40, '2.50'))).toMatchObject({
    status: 409,
    concerns: [expect.stringContaining('withdraw 60 of 100')],
  });
  expect(await send('products', range(100, '250'))).toMatchObject({
    status: 409,
    concerns: [expect.stringContaining('price of 100')],
  });
  expect(Object.values(await prices())).toEqual(Array(100).fill(250));
  expect((await send('products', range(95, '2.60'))).outcome).toBe('applied');
  await send('products', range(40, '2.60'), { confirm: true });
  expect(Object.keys(await prices())).toHaveLength(40);
});

test('stores sell everything until a complete inventory file, which speaks only for those it names', async () => {
  const { send, prices } = await grocer({ products: PRODUCTS });
  await send('inventory', 'store_code,id,price\nA,milk,3.00\n', { delta: true });
  expect(await prices('A')).toEqual({ milk: 300, eggs: 299, rice: 150 });
  const { notes } = await send('inventory', 'store_code,id\nA,eggs\n');
  expect(notes.join()).toMatch(/nothing to sell.*: B/);
  expect([await prices('A'), await prices('B')]).toEqual([{ eggs: 299 }, {}]);
  expect((await send('inventory', 'id,price\nrice,2\n')).content).toContain('--store');
  await send('inventory', 'id,price\nrice,2\n', { store: 'B' });
  expect([await prices('A'), await prices('B')]).toEqual([{ eggs: 299 }, { rice: 200 }]);
});

const INSTACART = `lookup_code,location_code,item_name,available,balance_on_hand,cost_price_per_unit,cost_unit,par_weight,alcoholic,sale_price_cents,sale_start_at,sale_end_at,loyalty_cost_price_cents
041220576463,A,Chips,T,5,3.49,each,,F,299,01/02/2020,01/03/2020,319
041220576463,B,Chips,Yes,7,3.59,each,,F,,,,
4011,A,Bananas,1,40,oops,lb,0.4,0,,,,
4011,B,Bananas,1,40,0.69,lb,0.4,0,,,,
080660956152,A,Lager,1,3,9.99,each,,TRUE,,,,
4225,A,Avocados,1,3,2.99,lb,0.5,0,,,,
4225,B,Avocados,1,3,1.50,each,,0,,,,
4062,B,,1,3,1.50,each,,0,,,,
`;

test.each(['products', 'inventory'])(
  "Instacart's file gives products and shelves at once, imported as %s",
  async (kind) => {
    const { send, prices, item, admin } = await grocer();
    const { problems, notes } = await send(kind, INSTACART);
    expect(problems.map(({ line, column }) => [line, column])).toEqual([
      [4, 'cost_price_per_unit'],
      [8, 'cost_unit'],
      [9, 'item_name'],
    ]);
    expect(notes.join()).toMatch(/Age-restricted.*1 product/);
    expect(await prices('A')).toEqual({ '041220576463': 349, '080660956152': 999, 4225: 299 });
    expect(await prices('B')).toEqual({ '041220576463': 359, 4011: 69 });
    expect(item('041220576463')).toEqual({ id: '041220576463', gtin: '041220576463', title: 'Chips', price: 349 });
    expect(item('080660956152').minimumAge).toBe(21);
    expect((await admin('GET', '/exports/inventory')).body).toContain(
      '2.99 USD,2020-01-02T00:00:00Z/2020-01-03T00:00:00Z,3.19 USD',
    );
  },
);

test("one store's till file changes neither the other store nor what the product feed said", async () => {
  const products = 'id,title,price,gtin,description\nchips,Chips,3.00,041220576463,Crisp\nrice,Rice,1.50,,\n';
  const { send, prices, item } = await grocer({ products, inventory: 'store_code,id\nB,chips\nB,rice\n' });
  await send('products', 'UPC|Description|Retail\n4122057646|Chips|3.29\n', { store: 'A', accept_mapping: true });
  expect([await prices('A'), await prices('B')]).toEqual([{ chips: 329 }, { chips: 300, rice: 150 }]);
  expect(item('chips')).toMatchObject({ description: 'Crisp', gtin: '041220576463' });
});

test("a till's numbered columns are told from its named ones", async () => {
  const { send, item } = await grocer();
  const till = `Item #|Item Description|Size|Uom|Normal Price Amount|Normal Price Mult|Sale Price|Sale Mult|Subdepartment #|Subdepartment Name
17|Beans|15|OZ|3.00|2|5.00|4|12|Cans
`;
  await send('products', till, { accept_mapping: true });
  expect(item('17')).toEqual({ id: '17', title: 'Beans', size: '15 OZ', price: 150, salePrice: 125, category: 'Cans' });
});

test('imports that run at once both take effect', async () => {
  const { send, prices } = await grocer({ products: PRODUCTS });
  await Promise.all(['milk', 'eggs', 'rice'].map((id) => send('products', `id,price\n${id},2.00\n`, { delta: true })));
  expect(await prices()).toEqual({ milk: 200, eggs: 200, rice: 200 });
});

async function expectExportsToLoadUnchanged({ admin, send }) {
  for (const kind of KINDS) {
    const { body } = await admin('GET', `/exports/${kind}`);
    const cells = parse(body, { bom: true }).flat();
    expect(cells.filter((cell) => /^[=+\-@]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
    const { problems, rows, changes } = await send(kind, body);
    expect([problems, changes[kind]]).toMatchObject([[], { unchanged: rows, withdrawn: 0 }]);
  }
}

test('exports load again unchanged, and hold no formula', async () => {
  const products = `id,title,price,brand,description,sold_by,average_weight,image_link,consumer_notice,deposit
=1+1,@SUM(A1),3.49,-Brand,"Use &lt;b&gt; tags<br>&amp;amp; more",lb,1.125,My Pic é.JPG,"prop_65:Lead, tin",
007,"Say ""hi""; ok",1234.5,'007,+plus,,,https://a.example/a|b.png,,0.05
`;
  const inventory =
    'store_code,id,quantity,sale_price,sale_end,pickup_method\nA,=1+1,1.5,2,2030-01-01,not supported\nB,007,1000,,,\n';
  await expectExportsToLoadUnchanged(await grocer({ products, inventory }));
  const demo = Object.fromEntries(KINDS.map((kind) => [kind, readFileSync(`demo/${kind}.csv`, 'utf8')]));
  await expectExportsToLoadUnchanged(await grocer(demo));
});

test('the templates make a working shop, and the preview tells their kinds', async () => {
  const { admin, send, prices } = await grocer();
  for (const kind of KINDS) {
    const { body } = await admin('GET', `/templates/${kind}`);
    const { id } = (await admin('POST', '/uploads', body)).body;
    expect((await admin('GET', `/uploads/${id}/preview`)).body.kind).toBe(kind);
    const { problems, notes } = await send(kind, body);
    expect([problems, notes.filter((note) => note.startsWith('Ignored'))]).toEqual([[], []]);
  }
  expect(Object.keys(await prices('main'))).toEqual(['milk-gallon', 'bananas', 'lager']);
});
