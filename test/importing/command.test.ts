import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { placeholderImage } from '../../src/images/placeholder.ts';
import { lines } from '../support/agent.ts';
import { CLI } from '../support/processes.ts';
import { csv, grocer, PRODUCTS } from './support.ts';

test('the exit status tells whole, partial and refused imports apart', async () => {
  const { shop, prices } = await grocer();
  const load = (text, ...flags) => shop.storage.cli(['import', 'products', '-', ...flags], { input: text });
  expect(await load(gzipSync(PRODUCTS))).toMatchObject({ code: 0, stdout: expect.stringContaining('3 added') });
  const tried = await load('id,title,price\nmilk,Whole Milk,3.59\ntea,Tea,2\n', '--dry-run');
  expect(tried.stdout).toMatch(
    /added tea Tea: \$2.00 each\n {2}changed milk Whole Milk: price \$3.49 → \$3.59\n {2}withdrawn eggs/,
  );
  const partial = await load('id,price\nmilk,3.59\neggs,free\n', '--delta');
  expect(partial).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Line 3, column price: "free" is not a price'),
  });
  expect((await load('id,title,price\nmilk,Milk,€2\n')).code).toBe(1);
  expect(await shop.storage.cli(['import', 'products', 'nowhere.csv'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: .*nowhere.csv/),
  });
  await shop.refresh();
  expect(await prices()).toEqual({ milk: 359, eggs: 299, rice: 150 });
  expect((await shop.storage.cli(['export', 'products'])).stdout).toContain('milk,Whole Milk,3.59 USD');
});

test("a till's columns are suggested, corrected, saved and used again", async () => {
  const { shop, prices } = await grocer();
  const till = (price) => shop.storage.file('till.txt', `SKU|Description|Price|Price 2\n7|Beans|9.00|${price}\n`);
  const refused = await shop.storage.cli(['import', 'products', till('1.10')]);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/SKU=id\n {2}Description=title\n.*--accept-mapping/),
  });
  await shop.storage.cli(['import', 'products', till('1.10'), '--accept-mapping', '--map', 'price 2=price']);
  const again = await shop.storage.cli(['import', 'products', till('1.20'), '--json']);
  expect(JSON.parse(again.stdout).changes.products.changed).toBe(1);
  await shop.refresh();
  expect(await prices()).toEqual({ 7: 120 });
});

test('an import that is killed half-way changes nothing, and the next one clears up', async () => {
  const [stores, products] = [60, 2000];
  const inventory = (price) =>
    csv('store_code,id,price', stores * products, (n) => `S${n % stores},p${Math.floor(n / stores)},${price}`);
  const { shop, prices, send } = await grocer({
    stores: csv('store_code,business_name', stores, (n) => `S${n},Store`),
    products: csv('id,title,price', products, (n) => `p${n},Item,2`),
  });
  const { flags, databaseUrl } = shop.storage;
  const child = spawn(
    process.execPath,
    [CLI, 'import', 'inventory', shop.storage.file('i.csv', inventory('2.10')), ...flags],
    {
      env: { ...process.env, UCP_GROCER_DATABASE_URL: databaseUrl },
    },
  );
  const closed = once(child, 'close');
  const pages = () =>
    shop.database.read.selectFrom('catalog_pages').select('part').where('part', 'like', 'shelf:%').execute();
  await vi.waitFor(async () => expect(await pages()).not.toEqual([]), { timeout: 50_000, interval: 5 });
  child.kill('SIGKILL');
  expect((await closed)[1]).toBe('SIGKILL');
  await shop.refresh();
  expect((await prices('S0')).p0).toBe(200);

  await send('inventory', inventory('2.20'));
  expect([(await prices('S0')).p0, (await prices('S59')).p0]).toEqual([220, 220]);
  expect(await pages()).toHaveLength(stores);
});

test("a folder's pictures are served by id, barcode or image_link", async () => {
  const products =
    'id,title,price,gtin,image_link\nmilk,Milk,1,,\neggs,Eggs,1,041220576463,\nrice,Rice,1,,C:\\pics\\My Rice.PNG\n';
  const { shop, admin } = await grocer({ products });
  const pictures = await Promise.all(['Apples', 'Carrots', 'Lemons'].map((title) => placeholderImage({ title })));
  mkdirSync(join(shop.storage.dataDir, 'pics/more'), { recursive: true });
  ['Milk.png', 'more/0041220576463.png', 'my rice.png'].forEach(
    (name, n) => void shop.storage.file(`pics/${name}`, pictures[n]),
  );
  shop.storage.file('pics/page.jpg', '<html>');
  const loaded = await shop.storage.cli(['import', 'images', join(shop.storage.dataDir, 'pics')]);
  expect(loaded).toEqual({
    code: 2,
    stdout: 'Images: 3 added, 0 changed, 0 unchanged.\n',
    stderr: expect.stringContaining('page.jpg: The file is not'),
  });

  const cart = await shop.agent.call('create_cart', { line_items: lines({ milk: 1, eggs: 1, rice: 1 }) });
  const shown = async (n) => Buffer.from(await (await fetch(cart.line_items[n].item.image_url)).arrayBuffer());
  for (const n of [0, 1, 2]) expect((await shown(n)).equals(pictures[n])).toBe(true);
  await admin('PUT', '/images/milk', pictures[2]);
  expect((await shown(0)).equals(pictures[2])).toBe(true);
  expect(await admin('PUT', '/images/milk', Buffer.alloc(6e6))).toMatchObject({
    status: 400,
    body: { content: expect.stringContaining('5 MB') },
  });
  await admin('DELETE', '/images/milk');
  expect((await shown(0)).equals(await placeholderImage({ title: 'Milk' }))).toBe(true);
});
