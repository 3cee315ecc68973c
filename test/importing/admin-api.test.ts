import { request } from 'node:http';
import { expect, test, vi } from 'vitest';
import { createAdminKey } from '../../src/identity/admin-keys.ts';
import { csv, grocer, PRODUCTS } from './support.ts';

const TILL =
  'Upc|Item Description|Normal Price Amount|ScaleItem|Cost\n4011|Bananas|0.69|Y|0.30\n4122057646|Beans|2/$5|N|1\n';

test('an upload is previewed, tried, applied, and its mapping is used again', async () => {
  const { admin, prices, send, item } = await grocer();
  const upload = await admin('POST', '/uploads?name=till.txt', TILL);
  expect(upload).toMatchObject({ status: 201, body: { name: 'till.txt', size: TILL.length } });
  const path = `/uploads/${upload.body.id}`;

  const preview = (await admin('GET', `${path}/preview?kind=products`)).body;
  expect(preview.missing).toEqual([]);
  expect(preview.columns.map((column) => column.field)).toEqual(['gtin', 'title', 'price', 'weighed', null]);
  expect(preview.columns[1]).toMatchObject({ source: 'suggested', samples: ['Bananas', 'Beans'] });

  const columns = Object.fromEntries(preview.columns.map(({ header, field }) => [header, field]));
  const tried = (await admin('POST', `${path}/import`, { kind: 'products', columns, dry_run: true })).body;
  expect(tried).toMatchObject({ status: 'dry_run', report: { changes: { products: { added: 2 } } } });
  expect(await prices()).toEqual({});

  const started = await admin('POST', `${path}/import`, { kind: 'products', columns, background: true });
  expect(started.status).toBe(202);
  await vi.waitFor(
    async () => expect((await admin('GET', `/imports/${started.body.id}`)).body.status).toBe('applied'),
    20_000,
  );
  expect(await prices()).toEqual({ 4011: 69, 4122057646: 250 });
  expect(item('4011').soldBy).toBe('lb');
  expect(item('4122057646').gtin).toMatch(/^04122057646\d$/);

  await send('products', TILL.replace('0.69', '0.79').replace('Cost', 'Last Cost'));
  expect((await prices())[4011]).toBe(79);
  const { imports } = (await admin('GET', '/imports')).body;
  expect(imports.map(({ source, status }) => [source, status])).toEqual([
    ['admin API', 'applied'],
    ['till.txt', 'applied'],
  ]);
});

test('an upload of many chunks arrives whole', async () => {
  const { admin } = await grocer();
  const { id } = (
    await admin(
      'POST',
      '/uploads',
      csv('id,title,price', 20_000, (n) => `p${n},Jalapeño ${'é'.repeat(20)},1.00`),
    )
  ).body;
  const { report } = (await admin('POST', `/uploads/${id}/import`, { kind: 'products', dry_run: true })).body;
  expect(report).toMatchObject({ rows: 20_000, problem_count: 0 });
  expect((await admin('GET', '/uploads/nothing/preview?kind=products')).status).toBe(404);
});

test('a mistyped option is refused, and not taken for a complete import', async () => {
  const { send, prices } = await grocer({ products: PRODUCTS });
  expect((await send('products', 'id,title,price\nx,X,1\n', { dryrun: true })).status).toBe(400);
  expect(Object.keys(await prices())).toHaveLength(3);
});

test('a file whose connection drops is not imported', async () => {
  const { shop, admin, prices } = await grocer({ products: PRODUCTS });
  const { secret } = await shop.database.write((tx) => createAdminKey(tx, 'till', ['catalog']));
  const sending = request(`${shop.url}/admin/api/imports/products`, {
    method: 'POST',
    headers: { authorization: `Bearer ${secret}` },
  });
  sending.on('error', () => {}).write('id,title,price\nmilk,Milk,1.00\n');
  const latest = async () => (await admin('GET', '/imports')).body.imports[0];
  await vi.waitFor(async () => expect((await latest())?.status).toBe('running'), 20_000);
  sending.destroy();
  await vi.waitFor(async () => expect((await latest()).error).toMatch(/connection was lost/), 20_000);
  expect((await prices()).milk).toBe(349);
});

test('one store is added, read, changed and withdrawn', async () => {
  const { admin } = await grocer();
  const added = await admin('PUT', '/stores/C', {
    business_name: '=East',
    postal_code: '60614',
    monday_hours: '8am-9pm',
    primary_phone: '+1 555',
  });
  expect(added.body.store).toMatchObject({
    id: 'C',
    timeZone: 'America/Chicago',
    hours: [{ day: 'monday', opens: '08:00', closes: '21:00' }],
  });
  expect(added.body.columns).toMatchObject({ business_name: '=East', primary_phone: '+1 555', sunday_hours: 'x' });
  expect((await admin('PUT', '/stores/C', added.body.columns)).body).toEqual(added.body);
  expect(await admin('PUT', '/stores/C', { monday_hours: 'soon' })).toMatchObject({
    status: 400,
    body: { content: expect.stringContaining('monday_hours') },
  });
  expect((await admin('DELETE', '/stores/A')).status).toBe(204);
  expect((await admin('DELETE', '/stores/B')).status).toBe(204);
  expect((await admin('DELETE', '/stores/C')).status).toBe(409);
  expect((await admin('GET', '/stores')).body.stores.map((store) => store.id)).toEqual(['C']);
  expect((await admin('GET', '/stores/A')).status).toBe(404);
});

test('products are listed, found and changed one at a time', async () => {
  const { admin, prices, send } = await grocer({ products: PRODUCTS });
  expect((await admin('GET', '/products?query=EGG+large')).body).toMatchObject({
    total: 1,
    products: [{ id: 'eggs', price: 299 }],
  });
  expect((await admin('GET', '/products?offset=2')).body).toMatchObject({ total: 3, products: [{ id: 'rice' }] });

  await admin('PATCH', '/products/milk', { price: '3.79' });
  const { stores } = (await admin('PATCH', '/products/milk', { store_code: 'B', price: '3.99', quantity: 4 })).body;
  expect(stores).toMatchObject([
    { price: 379, quantity: null },
    { price: 399, quantity: 4, has_own_price: true },
  ]);
  expect((await admin('PATCH', '/products/milk', { price: '€3' })).body.content).toContain('sells in USD');
  expect((await admin('PATCH', '/products/milk', { price: 349 })).status).toBe(400);
  expect((await admin('PATCH', '/products/none', { price: '1' })).status).toBe(404);

  await send('products', PRODUCTS);
  expect([(await prices('A')).milk, (await prices('B')).milk]).toEqual([349, 399]);
});

test('pushed changes reach another node, and last until the next inventory file', async () => {
  const { admin, prices, send, secondNode } = await grocer({ products: PRODUCTS });
  const changes = [
    { store_code: 'A', id: 'milk', price_cents: 319 },
    { store_code: 'A', id: 'milk', quantity: 7 },
    { store_code: 'A', id: 'eggs', quantity: 0 },
    { store_code: 'Z', id: 'rice', quantity: 1 },
    { store_code: 'A', id: 'rice', price: '0' },
  ];
  const { body } = await admin('POST', '/inventory/changes', { changes });
  expect(body).toMatchObject({
    applied: 3,
    problems: [
      { line: 4, column: 'store_code' },
      { line: 5, column: 'price' },
    ],
  });
  expect(await prices()).toEqual({ milk: 319, rice: 150 });

  const other = await secondNode();
  await admin('POST', '/inventory/changes', {
    changes: [
      { store_code: 'A', id: 'eggs', availability: 'in_stock' },
      { store_code: 'A', id: 'milk', price: null },
    ],
  });
  await vi.waitFor(async () => {
    const { products } = (await other('GET', '/products?store=A')).body;
    expect(products).toMatchObject([{ price: 349, quantity: 7 }, { availability: 'in_stock' }, {}]);
  }, 10_000);

  await send('inventory', 'store_code,id,price\nA,milk,3.59\nB,rice,\n');
  expect([await prices('A'), await prices('B')]).toEqual([{ milk: 359 }, { rice: 150 }]);
});
