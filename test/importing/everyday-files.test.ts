import { expect, test } from 'vitest';
import { grocer, PRODUCTS } from './support.ts';
import { workbook } from './workbook.ts';

const faults = (report) => report.problems.map(({ line, column }) => [line, column]);

test('totals and footers are left out, and products named Total are not', async () => {
  const { send, prices } = await grocer();
  const rows = [
    ['id', 'title', 'price'],
    ['7', 'Total', '4.99'],
    ['total', 'Total 0%', '1.99'],
    ['Dairy Total', '', '6.98'],
    ['', 'Subtotal:', '6.98'],
    ['TOTAL', '2 items', '6.98'],
    ['Page 1 of 1'],
  ];
  for (const file of [rows.map((row) => row.join(';')).join('\r\n'), workbook([{ rows }])]) {
    const report = await send('products', file);
    expect(report).toMatchObject({ outcome: 'applied', rows: 2, problems: [] });
    expect(report.notes).toContain('Left out, as totals or footers: 4 rows, from line 4.');
    expect(await prices()).toEqual({ 7: 499, total: 199 });
  }
  await send('inventory', 'id,price\n7,4.00\ntotal,2.00\nGrand Total,6.00\n', { store: 'A' });
  expect(await prices()).toEqual({ 7: 400, total: 200 });
});

test('a total does not keep an inventory file from withdrawing, and codes may be in another case', async () => {
  const { send, prices } = await grocer({ products: PRODUCTS });
  await send('inventory', 'store_code,id,quantity\nA,milk,1\nA,eggs,1\n');
  expect(faults(await send('inventory', 'store_code,id,quantity\na,MILK,4\nA,Total,4\nGrand Total,,4\n'))).toEqual([]);
  expect(await prices()).toEqual({ milk: 349 });
});

test('placeholders for nothing are no group, brand or size', async () => {
  const { send, item } = await grocer();
  const blanks = ['NULL', '\\N', 'N/A', '#N/A', '-'];
  const rows = blanks.map((blank, id) => `p${id},Tea,2,${blank},${blank},${blank},${blank}`);
  const header = 'id,title,price,item_group_id,brand,size,sale_price';
  const report = await send('products', [header, ...rows, 'f,Formula,9,0,NAN,,', 'g,#REF!,1,,,,', ''].join('\n'));
  expect(faults(report)).toEqual([[8, 'title']]);
  for (const id of blanks.keys()) expect(item(`p${id}`)).toEqual({ id: `p${id}`, title: 'Tea', price: 200 });
  expect(item('f')).toEqual({ id: 'f', title: 'Formula', price: 900, brand: 'NAN' });
});

test("Excel's accounting format never makes stock unlimited", async () => {
  const { send, item } = await grocer();
  const file = 'id,title,price,sale_price,quantity\na,A, $3.49 , $-   , (2)\nb,B,1,,3-\nc,C,1,, -   \nd,D,1,,#N/A\n';
  expect(faults(await send('products', file))).toEqual([
    [4, 'quantity'],
    [5, 'quantity'],
  ]);
  expect([item('a').price, item('a').salePrice, item('a').stock, item('b').stock]).toEqual([349, undefined, 0, 0]);
});

test('a decimal comma without quotes is not a price and a count', async () => {
  const { send, prices } = await grocer();
  const header = 'id,title,price,quantity\n';
  expect(faults(await send('products', `${header}a,A,3,49,\nb,B,4.00,\nc,C,2.50,7,\n`))).toEqual([[2, undefined]]);
  expect(faults(await send('products', `${header}a,A,3,49,\nb,B,4,,\n`))).toEqual([]);
  expect(await prices()).toEqual({ a: 300, b: 400 });
});

test('a count that has slipped under the price, in a row that lacks a cell, is not a price', async () => {
  const { send, prices } = await grocer();
  const file = 'id,title,price,quantity\na,A,12\nb,B,4.50\nc,C,3,7\nd,D,5,\n';
  expect(faults(await send('products', file))).toEqual([[2, 'price']]);
  expect(await prices()).toEqual({ b: 450, c: 300, d: 500 });
});

test("a PLU is not taken for another product's id", async () => {
  const products = 'id,title,price,gtin\n4011,Milk,3.49,\n77,Bananas,0.59,4011\n4046,Rice,2.00,036000291452\n';
  const { send, prices, item } = await grocer({ products });
  const report = await send('inventory', 'gtin,price\n4011,0.69\n4046,1.25\n', { store: 'A', delta: true });
  expect(faults(report)).toEqual([[3, 'gtin']]);
  expect(await prices()).toEqual({ 4011: 349, 77: 69, 4046: 200 });
  const till = 'gtin,title,price\n4011,Bananas,0.79\n4046,Avocado,1.25\n';
  for (const query of [{}, { store: 'B' }]) {
    expect(faults(await send('products', till, { delta: true, ...query }))).toEqual([[3, 'gtin']]);
    expect(await prices('B')).toEqual({ 4011: 349, 77: 79, 4046: 200 });
  }
  expect(item('4046').title).toBe('Rice');
});

test('a file of which only the ids are understood is refused with a mapping', async () => {
  const { send, prices } = await grocer({ products: PRODUCTS });
  const refusal = await send('inventory', 'Item ID,Retail Price,On Hand\nmilk,3.99,0\n', { store: 'A' });
  expect(refusal).toMatchObject({ status: 400, content: expect.stringContaining('Retail Price=price') });
  await send('inventory', 'id,Remarks\nmilk,new\n', { store: 'A' });
  expect(await prices()).toEqual({ milk: 349 });
});

test("one store's till does not turn another's price per pound into a price each", async () => {
  const { send, item } = await grocer();
  const till = (row) => `id,title,price,weighed\n${row}\ntea,Tea,2,N\n`;
  await send('products', till('melon,Melon,0.79,Y'), { store: 'A' });
  expect(faults(await send('products', till('melon,Melon,4.99,N'), { store: 'B' }))).toEqual([[2, 'weighed']]);
  const both = 'store_code,id,title,price,weighed\nA,melon,Melon,0.79,Y\nB,melon,Melon,4.99,N\n';
  expect(faults(await send('products', both))).toEqual([[3, 'weighed']]);
  expect(item('melon').soldBy).toBe('lb');
  await send('products', till('melon,Melon,4.99,N'), { store: 'B', confirm: true });
  expect(item('melon').soldBy).toBeUndefined();
});

test('joined files load while their headers agree, and are refused when they do not', async () => {
  const { send, prices } = await grocer();
  const first = 'id,title,price,quantity\nmilk,Milk,3.49,5\n\n';
  expect(faults(await send('products', `${first}ID,Title,Price,Quantity\nbread,Bread,2,7\n`))).toEqual([]);
  const refusal = await send('products', `${first}ID,Title,Quantity,Price\nbread,Bread,7,2\n`);
  expect(refusal).toMatchObject({ status: 400, content: expect.stringContaining('Line 4 is a second header') });
  expect(await prices()).toEqual({ milk: 349, bread: 200 });
});

test("a formula's price is the one shown, and a typed one is not rounded", async () => {
  const { send, prices } = await grocer();
  const rows = [
    ['id', 'title', 'price'],
    ['a', 'A', [1.299, '"$"#,##0.00']],
    ['b', 'B', { xml: 's="1"><f>2.33*1.35</f><v>3.1455</v>' }],
    ['c', 'C', { xml: 's="1"><f>2.01/2</f><v>1.0049999999999999</v>' }],
    ['', 'Total', { xml: '><f>SUM(C2:C4)</f>' }],
  ];
  expect(faults(await send('products', workbook([{ rows }])))).toEqual([[2, 'price']]);
  expect(await prices()).toEqual({ b: 315, c: 101 });
});

test("a web shop's entities and a database's dates are read, and exported unchanged", async () => {
  const { send, item, admin } = await grocer();
  const file = `id,title,brand,price,sale_price,sale_price_effective_date,sale_end
a,Ben &amp; Jerry&#039;s <b>,&amp;amp;,3,2,01/05/2027 - 01/31/2027,
b,B,,3,2,,0000-00-00
c,C,,3,2,,2027-03-01 18:00:00 UTC
`;
  expect(faults(await send('products', file))).toEqual([]);
  expect(item('a')).toMatchObject({ title: "Ben & Jerry's <b>", brand: '&amp;', saleStart: Date.parse('2027-01-05') });
  expect(['a', 'b', 'c'].map((id) => item(id).saleEnd)).toEqual([
    Date.parse('2027-02-01'),
    undefined,
    Date.parse('2027-03-01T18:00Z'),
  ]);
  const again = await send('products', (await admin('GET', '/exports/products')).body);
  expect(again.changes.products.unchanged).toBe(3);
});

test('a pushed change names its store and product as an inventory row may', async () => {
  const { admin, prices, shop } = await grocer({ products: 'id,title,price,gtin\n007,Milk,3.49,041220576463\n' });
  const changes = [
    { store_code: 'a', id: '41220576463', price: '3.59' },
    { store_code: 'B', id: '7', price: '3.69' },
  ];
  expect((await admin('POST', '/inventory/changes', { changes })).body.problems).toEqual([]);
  await shop.refresh();
  expect([await prices('A'), await prices('B')]).toEqual([{ '007': 359 }, { '007': 369 }]);
  const bare = await admin('POST', '/inventory/changes', { changes: [{ store_code: 'A', id: '7', price: 349 }] });
  expect(bare.body.content).toMatch(/price must be a string/);
});

test('a product keeps its id when a script writes it with a decimal point', async () => {
  const { send, prices } = await grocer({ products: 'id,title,price\n101,Milk,3.49\n' });
  await send('products', 'id,title,price\n101.0,Milk,3.59\n2.0,Tea,2\n');
  expect(await prices()).toEqual({ 101: 359, '2.0': 200 });
});

test('headings of sections are left out, and a lone name of a product or store is still a bad row', async () => {
  const { send, prices } = await grocer({ stores: 'Store code,Business name\nNORTH,North\n', products: PRODUCTS });
  const file = `id,title,price
DAIRY
MILK,,
eggs,Large Eggs,3.10
,White Rice,
,** Aisle 5: Tea & Jam **,
tea,Tea,2.00
jam,Jam,3.00
SKU17,,
oil,Oil,5.00
nuts,Nuts,4.00
`;
  const report = await send('products', file);
  expect(faults(report).map(([line]) => line)).toEqual([3, 5, 9]);
  expect(report.notes).toContain('Left out, as headings of sections: DAIRY, ** Aisle 5: Tea & Jam **.');
  expect(await prices('NORTH')).toMatchObject({ eggs: 310, rice: 150, tea: 200 });
  const stock = await send('inventory', 'store_code,id,quantity\nPantry,,\nNORTH,tea,1\nNORTH,jam,1\nNORTH,,\n');
  expect(faults(stock)).toEqual([[5, 'id']]);
  expect(faults(await send('inventory', 'id,quantity\ntea,\njam,\nRUM,\n'))).toEqual([[4, 'id']]);
});
