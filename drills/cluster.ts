import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { audit } from './support/audit.ts';
import type { Client } from './support/client.ts';
import { type DrillOptions, eventually, report } from './support/drill.ts';
import { withScene } from './support/scene.ts';
import { faultsLogged } from './support/shop.ts';

const NODES = 3;

export async function run({ full, seed }: DrillOptions): Promise<void> {
  const rounds = full ? 10 : 1;
  await withScene('postgres', seed, async ({ shop, fleet, outside, shoppers, random }) => {
    const { client } = shoppers;
    const pause = (): Promise<void> => shoppers.someMoment(400);
    await Promise.all(Array.from({ length: NODES }, () => fleet.startNode()));
    await shoppers.shopDuring(async () => {
      for (let round = 0; round < rounds; round++) {
        await pause();
        await fleet.killNode();
        await fleet.startNode();
        await pause();
        shop.postgres?.halt();
        await expectOutage(client)
          .then(() => sleep(random() * 3000))
          .finally(() => shop.postgres?.start());
        await eventually(async () => {
          for (let node = 0; node < NODES; node++) assert.equal((await client.get('/readyz')).status, 200);
        });
      }
      await pause();
    });
    report(`Nodes killed: ${rounds}. Halts of PostgreSQL: ${rounds}. Answers of 503: ${client.statuses.get(503)}.`);
    assert.deepEqual(
      fleet.nodes.map(({ process }) => process.child.exitCode),
      Array(NODES).fill(null),
      'A node ended by itself.',
    );
    await audit(shop, shoppers, outside);
    assert.deepEqual(faultsLogged(shop), []);
  });
}

async function expectOutage(client: Client): Promise<void> {
  for (const transport of ['mcp', 'rest'] as const) {
    const { status, headers } = await client.send({ name: 'get_cart', id: 'cart_any', transport });
    assert.deepEqual([status, headers['retry-after']], [503, '2']);
  }
  assert.equal((await client.get('/readyz')).status, 503);
  assert.equal((await client.get('/healthz')).status, 200);
}
