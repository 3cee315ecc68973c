import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { type BenchShop, residentMegabytes } from '../bench/support/bench-shop.ts';
import { percentile } from '../bench/support/load.ts';
import { audit } from './support/audit.ts';
import { type DrillOptions, eventually, keepUp, report } from './support/drill.ts';
import { withScene } from './support/scene.ts';
import { countRows, faultsLogged, withDatabase } from './support/shop.ts';

const SAMPLES = 40;
const ALLOWED_GROWTH = 1.2;
const MAX_MEGABYTES = 750;

export async function run({ full, seed }: DrillOptions): Promise<void> {
  const seconds = full ? 1200 : 100;
  await withScene('sqlite', seed, async ({ shop, fleet, outside, shoppers }) => {
    const { client } = shoppers;
    await fleet.startNode();

    // Each of these is new to the shop's caches.
    async function beStranger(): Promise<void> {
      const word = randomUUID();
      const profile = `${outside.url}/profile/${word}`;
      await shoppers.call({ name: 'search_catalog', input: { query: `milk ${word.slice(0, 8)}` }, profile });
      assert.equal((await client.send({ name: 'get_cart', id: word, token: word })).status, 401);
    }
    const samples: number[] = [];
    async function watch(): Promise<void> {
      await sleep((seconds * 1000) / SAMPLES);
      samples.push(residentMegabytes(fleet.nodes[0]?.process.child.pid));
    }
    const isOn = (): boolean => samples.length < SAMPLES;
    await shoppers.shopDuring(() => Promise.all([keepUp(1, isOn, watch), keepUp(1, isOn, beStranger)]), 4);

    const quarters = [0, 1, 2, 3].map((n) =>
      percentile(samples.slice((n * SAMPLES) / 4, ((n + 1) * SAMPLES) / 4), 0.5),
    );
    const requests = [...client.statuses.values()].reduce((sum, count) => sum + count);
    report(`${requests} requests in ${seconds} s. Resident memory in each quarter: ${quarters.join(', ')} MB.`);
    assert(Math.max(...quarters) <= MAX_MEGABYTES, `Memory went past ${MAX_MEGABYTES} MB.`);
    // Caches fill, and the heap finds its size, for some minutes: longer than the short form runs.
    if (full) assert((quarters[3] as number) <= (quarters[1] as number) * ALLOWED_GROWTH, 'Memory keeps growing.');
    await audit(shop, shoppers, outside);
    await expectClearing(shop);
    assert.deepEqual(await countRows(shop, ['orders']), { orders: shoppers.orders.size });
    assert.deepEqual(faultsLogged(shop), []);
  });
}

/** Ends the life of every row that has one, and waits for the server to delete them. */
async function expectClearing(shop: BenchShop): Promise<void> {
  const expired: Record<string, number> = {};
  const tables = await withDatabase(shop, async (database) => {
    const all = await database.read.introspection.getTables();
    const names = all
      .filter(({ columns }) => columns.some(({ name }) => name === 'expires_at'))
      .map(({ name }) => name);
    for (const name of names) {
      const { numAffectedRows } = await database.write((tx) =>
        sql`update ${sql.id(name)} set expires_at = 1`.execute(tx),
      );
      if (numAffectedRows) expired[name] = Number(numAffectedRows);
    }
    return names;
  });
  for (const name of ['carts', 'checkouts', 'idempotency_keys', 'access_tokens']) assert(expired[name], name);
  await eventually(async () => {
    const left = await countRows(shop, tables, sql`expires_at = 1`);
    assert.deepEqual(
      Object.entries(left).filter(([, count]) => count > 0),
      [],
    );
  });
  report(
    `Cleared once expired: ${Object.entries(expired)
      .map(([name, count]) => `${count} ${name}`)
      .join(', ')}.`,
  );
}
