import { join } from 'node:path';
import { BenchShop, type DatabaseKind } from '../../bench/support/bench-shop.ts';
import { seeded } from '../../bench/support/random.ts';
import { ROOT } from '../../test/support/presence.ts';
import { Client } from './client.ts';
import { Fleet } from './fleet.ts';
import { Outside } from './outside.ts';
import { stockShop } from './shop.ts';
import { Shoppers } from './shoppers.ts';

export interface Scene {
  shop: BenchShop;
  /** No node has been started yet. */
  fleet: Fleet;
  outside: Outside;
  shoppers: Shoppers;
  random(): number;
}

/** Lets `work` use a stocked shop that takes the bank's cards, and agents that reach it through a proxy. */
export function withScene(kind: DatabaseKind, seed: number, work: (scene: Scene) => Promise<void>): Promise<void> {
  return Outside.use((outside) =>
    BenchShop.use(kind, async (shop) => {
      const credentials = await stockShop(shop);
      shop.env.UCP_GROCER_EXTENSIONS = join(ROOT, 'drills/support/bank-extension.js');
      shop.env.DRILL_BANK_URL = `${outside.url}/bank`;
      await Fleet.use(shop, async (fleet) => {
        const client = new Client(fleet.url, `${outside.url}/profile`);
        const shoppers = new Shoppers(client, credentials, seeded(seed));
        await work({ shop, fleet, outside, shoppers, random: seeded(seed) }).finally(() => client.close());
      });
    }),
  );
}
