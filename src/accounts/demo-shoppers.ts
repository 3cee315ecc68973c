import { type Shopper, shopperOfRow } from '../identity/shoppers.ts';
import type { Runtime } from '../shop/runtime.ts';
import type { Sql } from '../storage/database.ts';

declare module '../storage/database.ts' {
  interface Tables {
    demo_shoppers: { shopper_id: string };
  }
}

/** Lets any visitor of a sandbox sign in as this shopper, with no password. */
export async function openToVisitors(tx: Sql, shopperId: string): Promise<void> {
  await tx.insertInto('demo_shoppers').values({ shopper_id: shopperId }).execute();
}

export async function demoShoppers({ database, live }: Runtime): Promise<Shopper[]> {
  if (!live.current.sandbox) return [];
  const open = database.read.selectFrom('demo_shoppers').innerJoin('shoppers', 'shoppers.id', 'shopper_id');
  return (await open.selectAll('shoppers').orderBy('email').execute()).map(shopperOfRow);
}
