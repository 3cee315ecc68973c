import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import BetterSqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../src/index.ts';
import { openDatabase, sqliteFile } from '../../src/storage/open.ts';
import { VERSION } from '../../src/version.ts';
import { card } from '../checkout/buying.ts';
import { Agent, totalOf } from '../support/agent.ts';
import { travelTo } from '../support/clock.ts';
import { onPostgres, Storage, storageForTest } from '../support/shop.ts';

const RELEASES = join(import.meta.dirname, 'releases');
const versions = readdirSync(RELEASES).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);

async function sqliteCopyOf(version) {
  const storage = new Storage((await storageForTest()).dataDir);
  storage.file('shop.db', gunzipSync(readFileSync(join(RELEASES, `${version}.db.gz`))));
  return storage;
}

async function movedToPostgres(sqlite) {
  const [storage, file] = [await storageForTest(), join(sqlite.dataDir, 'backup')];
  expect(await sqlite.cli(['backup', file])).toMatchObject({ code: 0 });
  expect(await storage.cli(['restore', file])).toMatchObject({ code: 0 });
  return storage;
}

async function migratedSchema({ dataDir }) {
  await (await openDatabase({ dataDir }, { create: true })).close();
  const database = new BetterSqlite(sqliteFile(dataDir));
  onTestFinished(() => void database.close());
  return database.prepare('select sql from sqlite_schema order by name').pluck().all();
}

test('this release has a stored database: npm run keep-database makes it', () => {
  expect(versions).toContain(VERSION);
});

describe.each(versions)('the database of release %s', (version) => {
  test('still has its catalog, carts, checkouts, orders and keys', async () => {
    const facts = JSON.parse(readFileSync(join(RELEASES, `${version}.json`), 'utf8'));
    const sqlite = await sqliteCopyOf(version);
    const storage = onPostgres ? await movedToPostgres(sqlite) : sqlite;
    travelTo(facts.at);
    const server = await startServer({ ...storage, port: 0, logLevel: 'error' });
    onTestFinished(server.close);
    const agent = new Agent(server.url, { token: facts.token });

    for (const kind of ['cart', 'checkout', 'order']) {
      const found = await agent.call(`get_${kind}`, undefined, { id: facts[kind].id });
      expect({ id: found.id, total: totalOf(found) }).toEqual(facts[kind]);
      expect(found.line_items.map(({ item }) => item.id)).toEqual(facts.lines.map(({ item }) => item.id));
    }
    expect((await agent.call('search_catalog', { query: 'whole milk' })).products[0].title).toMatch(/Whole Milk/);
    expect((await agent.call('complete_checkout', card(), { id: facts.checkout.id })).status).toBe('completed');
    expect((await (await fetch(`${server.url}/.well-known/ucp`)).json()).keys[0].x).toBe(facts.signingKey);
    const canceled = await fetch(`${server.url}/admin/api/orders/${facts.order.id}/status`, {
      method: 'POST',
      headers: { authorization: `Bearer ${facts.adminKey}` },
      body: '{"status":"canceled"}',
    });
    expect(await canceled.json()).toMatchObject({ status: 'canceled' });
  });

  test.skipIf(onPostgres)('migrates to the tables of a new one, so no released migration was edited', async () => {
    expect(await migratedSchema(await sqliteCopyOf(version))).toEqual(await migratedSchema(await storageForTest()));
  });
});
