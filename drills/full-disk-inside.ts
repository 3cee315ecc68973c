// The part of the full-disk drill that runs in a mount namespace of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { audit } from './support/audit.ts';
import { type DrillOptions, eventually, report } from './support/drill.ts';
import { type Scene, withScene } from './support/scene.ts';
import { faultsLogged } from './support/shop.ts';

const DISK_MEGABYTES = 256;

const { full, seed }: DrillOptions = JSON.parse(process.argv[2] as string);
await withScene('sqlite', seed, (scene) => onSmallDisk(scene.shop.folder, () => fillAndFree(scene, full ? 10 : 2)));

async function onSmallDisk(folder: string, work: () => Promise<void>): Promise<void> {
  const copy = mkdtempSync(join(tmpdir(), 'ucp-grocer-drill-'));
  cpSync(folder, copy, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_MEGABYTES}m`, 'none', folder]);
  cpSync(copy, folder, { recursive: true });
  rmSync(copy, { recursive: true });
  await work().finally(() => execFileSync('umount', ['--lazy', folder]));
}

/** The log is on the same disk as the database. */
async function fillAndFree({ shop, fleet, outside, shoppers }: Scene, rounds: number): Promise<void> {
  const { client } = shoppers;
  const filler = join(shop.folder, 'filler');
  await fleet.startNode();
  await shoppers.shopOnce();
  const [cartId] = shoppers.carts.keys();
  await shoppers.shopDuring(async () => {
    for (let round = 0; round < rounds; round++) {
      await shoppers.someMoment(200);
      const refusals = client.statuses.get(503) ?? 0;
      assert.throws(() => writeFileSync(filler, Buffer.alloc(DISK_MEGABYTES << 20)), { code: 'ENOSPC' });
      await eventually(() => assert((client.statuses.get(503) ?? 0) > refusals + 50, 'No write was refused.'));
      assert.equal((await shoppers.call({ name: 'get_cart', id: cartId })).id, cartId);
      assert.equal((await client.send({ name: 'search_catalog', input: { query: 'milk' } })).status, 200);
      if (round % 2 === 1) await fleet.killNode();
      rmSync(filler);
      if (round % 2 === 1) await fleet.startNode();
    }
  });
  report(`The disk was full ${rounds} times: writes got 503, reads went on, and writes resumed once there was room.`);
  await audit(shop, shoppers, outside);
  assert.deepEqual(faultsLogged(shop), []);
}
