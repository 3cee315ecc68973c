import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { Pool } from 'undici';
import { BenchShop } from '../bench/support/bench-shop.ts';
import { type BenchRequest, measure, percentile } from '../bench/support/load.ts';
import { databasesOf } from '../bench/support/options.ts';
import { ROOT } from '../test/support/presence.ts';
import { Client } from './support/client.ts';
import { type DrillOptions, report } from './support/drill.ts';
import { watchMemory } from './support/memory.ts';
import { countRows, faultsLogged, stockShop } from './support/shop.ts';

const FACTOR = 10;
/** More than a node lets wait. With fewer, the load would queue here and never reach the node. */
const CONNECTIONS = 8000;
const MAX_MEGABYTES = 1000;
const MAX_P99_MS = 10_000;

export async function run({ full }: DrillOptions): Promise<void> {
  for (const kind of databasesOf({ full })) {
    await BenchShop.use(kind, async (shop) => {
      await stockShop(shop);
      const server = await shop.serve();
      const { url } = server;
      const request = new Client(url).requestFor({ name: 'create_cart', input: largeCart() }) as BenchRequest;
      const sustainable = async (): Promise<number> =>
        (await measure({ url, pid: server.child.pid, next: () => request, expect: 'line_items', seconds: 3 }))
          .perSecond;
      const before = await sustainable();
      const cartsBefore = (await countRows(shop, ['carts'])).carts as number;

      const peakMemory = watchMemory(server);
      const { waits, seconds } = await flood(url, request, before * FACTOR, full ? 30 : 6);
      const peak = peakMemory();
      const { 201: served = [], 503: refused = [], ...others } = waits;
      const p99 = Math.round(percentile([...served, ...refused], 0.99));
      const rate = (answers: number[]): number => Math.round(answers.length / seconds);
      report(
        `${kind}: ${Math.round(before)} carts a second are sustainable. Offered ${FACTOR} times that, it made ` +
          `${rate(served)} and refused ${rate(refused)} a second, with a p99 of ${p99} ms, in ${peak} MB.`,
      );
      assert.deepEqual(Object.keys(others), [], 'There were other answers than 201, and 503 with Retry-After.');
      assert.equal((await countRows(shop, ['carts'])).carts, cartsBefore + served.length);
      assert(refused.length > 0 && rate(served) > before / 10 && p99 < MAX_P99_MS && peak < MAX_MEGABYTES);
      report(`Straight afterwards it made ${Math.round(await sustainable())} a second, and refused none.`);
      assert.deepEqual(faultsLogged(shop), []);
    });
  }
}

/** Costly to serve and cheap to send, so that one machine can offer ten times what it can serve. */
function largeCart(): object {
  const products = parse<{ id: string }>(readFileSync(join(ROOT, 'demo/products.csv')), { columns: true });
  return { line_items: products.map(({ id }) => ({ item: { id }, quantity: 1 })) };
}

/** Sends at a fixed rate, whatever comes back. Gives the time that each answer took, by its status. */
async function flood(
  url: string,
  request: BenchRequest,
  perSecond: number,
  seconds: number,
): Promise<{ waits: Record<string, number[]>; seconds: number }> {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const bytes = { ...request, body: Buffer.from(request.body as string) };
  const waits: Record<string, number[]> = {};
  async function send(): Promise<void> {
    const sentAt = performance.now();
    const outcome = await pool.request(bytes).then(
      async ({ statusCode, headers, body }) => {
        await body.arrayBuffer();
        return statusCode === 503 && !headers['retry-after'] ? 'bare 503' : statusCode;
      },
      (error: Error) => error.message,
    );
    waits[outcome] ??= [];
    waits[outcome].push(performance.now() - sentAt);
  }
  const start = performance.now();
  const sent: Promise<void>[] = [];
  while (sent.length < perSecond * seconds) {
    const due = perSecond * Math.min((performance.now() - start) / 1000, seconds);
    while (sent.length < due) sent.push(send());
    await sleep(10);
  }
  await Promise.all(sent);
  await pool.close();
  return { waits, seconds: (performance.now() - start) / 1000 };
}
