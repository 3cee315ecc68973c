import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Agent, lines } from '../support/agent.ts';
import { onPostgres, Storage, startShop } from '../support/shop.ts';
import { contentsOf } from './tables.ts';

let shop;
let milk;
let file;
beforeAll(async () => {
  shop = await startShop();
  milk = (await shop.agent.call('search_catalog', { query: 'milk' })).products[0].variants[0].id;
  const awkward = 'Zoë 🥑 "O\'Neil" \\ \u2028\n\r\t';
  await shop.agent.call('create_cart', { line_items: lines({ [milk]: 1 }), buyer: { first_name: awkward } });
  await shop.database.write(async (tx) => {
    const rows = Array.from({ length: 1500 }, (_, n) => ({ name: `${awkward} ${n}`, revision: 2 ** 53 - 1 - n }));
    await tx.insertInto('revisions').values(rows).execute();
  });
  await shop.token('scenario-a@example.com');
  file = join(shop.storage.dataDir, 'shop.backup');
  expect(await shop.storage.cli(['backup', file])).toMatchObject({ code: 0 });
});
afterAll(() => shop.stop());

async function emptyStorage({ sqlite = false } = {}) {
  const made = await Storage.create();
  const storage = sqlite ? new Storage(made.dataDir) : made;
  onTestFinished(() => storage.remove());
  return storage;
}

function edited(change) {
  return gzipSync(`${change(gunzipSync(readFileSync(file)).toString().trimEnd().split('\n')).join('\n')}\n`);
}

test('a restored shop has every row of every table, from a file that only its owner may read', async () => {
  const copy = await emptyStorage();
  expect(await copy.cli(['restore', file])).toMatchObject({ code: 0, stderr: '' });
  const { signing_keys, shoppers, carts, catalog_pages, revisions, access_tokens } = await contentsOf(shop.storage);
  const restored = await contentsOf(copy);
  expect(restored).toMatchObject({ signing_keys, shoppers, carts, catalog_pages, revisions, access_tokens });
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.runIf(onPostgres)('a shop moves from PostgreSQL to SQLite and back with nothing changed', async () => {
  const [first, sqlite, second] = [await emptyStorage(), await emptyStorage({ sqlite: true }), await emptyStorage()];
  await first.cli(['restore', file]);
  await sqlite.cli(['restore', '-'], { input: readFileSync(file) });
  await sqlite.cli(['backup', join(sqlite.dataDir, 'moved')]);
  await second.cli(['restore', join(sqlite.dataDir, 'moved')]);
  const original = await contentsOf(first);
  expect(original.carts).toHaveLength(1);
  expect(await contentsOf(sqlite)).toEqual(original);
  expect(await contentsOf(second)).toEqual(original);
});

test('a backup taken under writes is of one moment, and the restored shop serves it', async () => {
  const token = await shop.token('busy@example.com');
  const create = (key) => shop.agent.call('create_cart', { line_items: lines({ [milk]: 2 }) }, { key, token });
  const cart = await create('first');
  const busyFile = join(shop.storage.dataDir, 'busy.backup');
  let result;
  shop.storage.cli(['backup', busyFile]).then((finished) => {
    result = finished;
  });
  for (let n = 0; !result; n++) await create(`key-${n}`);
  expect(result.code).toBe(0);

  const copy = await emptyStorage();
  await copy.cli(['restore', busyFile]);
  const { carts, idempotency_keys } = await contentsOf(copy);
  // Each of these carts was written in one transaction with its key.
  expect(carts.length - 1).toBe(idempotency_keys.length);
  const served = await new Agent((await copy.serve()).url).call('get_cart', undefined, { id: cart.id, token });
  expect(served.totals).toEqual(cart.totals);
});

test('restore refuses a place that holds a shop', async () => {
  const other = await emptyStorage();
  await other.cli(['init']);
  const before = await contentsOf(other);
  expect(await other.cli(['restore', file])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/already a shop/),
  });
  expect(await contentsOf(other)).toEqual(before);
});

test('a damaged or newer backup is refused and leaves nothing, so a good one can follow', async () => {
  const copy = await emptyStorage();
  const whole = readFileSync(file);
  const flipped = Buffer.from(whole);
  flipped[flipped.length - 6] ^= 1;
  for (const [input, cause] of [
    ['id,title\n', 'not a whole backup'],
    [whole.subarray(0, whole.length - 100), 'not a whole backup'],
    [flipped, 'not a whole backup'],
    [edited((records) => records.slice(0, -1)), 'rows are missing'],
    [edited((records) => records.with(0, records[0].replace('"001-', '"999-'))), 'newer release'],
  ]) {
    expect(await copy.cli(['restore', '-'], { input })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  // This leaves empty tables behind.
  expect((await copy.cli(['serve', '--port', '0'])).stderr).toContain('no shop');
  expect(await copy.cli(['restore', file])).toMatchObject({ code: 0 });
});

test('backup replaces an earlier backup, but no other file', async () => {
  const folder = await emptyStorage();
  const [notes, earlier] = [folder.file('notes.txt', 'keep me'), folder.file('earlier', readFileSync(file))];
  expect(await shop.storage.cli(['backup', notes])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/left alone/),
  });
  expect(readFileSync(notes, 'utf8')).toBe('keep me');
  expect(await shop.storage.cli(['backup', earlier])).toMatchObject({ code: 0 });
  expect(readFileSync(earlier).equals(readFileSync(file))).toBe(false);
  expect(readdirSync(folder.dataDir).sort()).toEqual(['earlier', 'notes.txt']);
});

test('a wrong path is named', async () => {
  const { dataDir } = shop.storage;
  expect((await shop.storage.cli(['restore', dataDir])).stderr).toContain(`${dataDir} is a folder`);
  expect((await shop.storage.cli(['backup', `${dataDir}/none/x`])).stderr).toContain(`no folder ${dataDir}/none `);
});
