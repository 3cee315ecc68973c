import assert from 'node:assert/strict';
import { audit } from './support/audit.ts';
import { type DrillOptions, report } from './support/drill.ts';
import { withScene } from './support/scene.ts';
import { faultsLogged } from './support/shop.ts';

export async function run({ full, seed }: DrillOptions): Promise<void> {
  const kills = full ? 200 : 10;
  await withScene('sqlite', seed, async ({ shop, fleet, outside, shoppers }) => {
    await shoppers.shopDuring(async () => {
      for (let killed = 0; killed < kills; killed++) {
        await fleet.startNode();
        await shoppers.someMoment(100);
        await fleet.killNode();
      }
      await fleet.startNode();
    });
    report(`The server was killed ${kills} times.`);
    await audit(shop, shoppers, outside);
    assert.deepEqual(faultsLogged(shop), []);
  });
}
