import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import pg from 'pg';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/storage/migrations/index.ts';
import { sqliteFile } from '../../src/storage/open.ts';
import { Agent, lines } from '../support/agent.ts';
import { onPostgres, Storage } from '../support/shop.ts';
import { contentsOf, write } from './tables.ts';

let storage;
beforeEach(async () => {
  storage = await Storage.create();
});
afterEach(() => storage.remove());

test('a request that is under way at SIGTERM is finished and kept', async () => {
  const server = await storage.serve(['--demo']);
  const { products } = await new Agent(server.url).call('search_catalog', { query: 'milk' });
  const headers = { 'ucp-agent': `profile="${server.url}/.well-known/ucp-agent"`, expect: '100-continue' };
  const slow = request(`${server.url}/carts`, { method: 'POST', headers });
  await once(slow, 'continue');

  const stopped = server.stop();
  await expect.poll(() => fetch(`${server.url}/readyz`).catch(() => 'refused'), { timeout: 8000 }).toBe('refused');
  const [response] = await once(
    slow.end(JSON.stringify({ line_items: lines({ [products[0].variants[0].id]: 1 }) })),
    'response',
  );
  const { id } = await json(response);
  expect([response.statusCode, await stopped]).toEqual([201, 0]);

  const again = await storage.serve();
  expect(await new Agent(again.url).call('get_cart', undefined, { id })).toMatchObject({ id });
});

test('nodes that start together on an empty database all come up, with each migration applied once', async () => {
  const servers = await Promise.all([1, 2, 3].map(() => storage.serve(['--demo'])));
  for (const { url } of servers) {
    await expect
      .poll(async () => (await new Agent(url).call('search_catalog', { query: 'milk' })).products.length)
      .toBeGreaterThan(0);
  }
  const contents = await contentsOf(storage);
  expect(contents.ucp_grocer_migrations).toHaveLength(Object.keys(MIGRATIONS).length);
  expect(contents.signing_keys).toHaveLength(1);
});

test('a database from a newer release is refused, and left as it was', async () => {
  await storage.cli(['init', '--sandbox']);
  await write(storage, (tx) =>
    tx.insertInto('ucp_grocer_migrations').values({ name: '999-future', applied_at: 1 }).execute(),
  );
  const state = () => (onPostgres ? contentsOf(storage) : readFileSync(sqliteFile(storage.dataDir), 'base64'));
  const before = await state();
  for (const args of [['serve', '--port', '0'], ['init'], ['backup', `${storage.dataDir}/backup.gz`]]) {
    expect(await storage.cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining('newer release') });
  }
  expect(await state()).toEqual(before);
});

test.runIf(onPostgres)('a database that the shop cannot use is refused with the cause', async () => {
  const client = new pg.Client(storage.databaseUrl);
  await client.connect();
  await client.query('create role tenant login; create table migrations (name text); create table orders (id int)');
  await client.query("insert into migrations values ('20200101_users')");
  expect((await storage.cli(['init'])).stderr).toMatch(/^error: .*another program's.*"orders".*\n$/);
  await client.query('revoke create on schema public from public');
  const asTenant = Object.assign(new URL(storage.databaseUrl), { username: 'tenant' }).href;
  expect((await storage.cli(['init', '--database-url', asTenant])).stderr).toMatch(/^error: .*must own.*\n$/);
  await client.end();
});
