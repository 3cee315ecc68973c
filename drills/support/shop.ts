import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { parse, stringify } from 'yaml';
import type { BenchShop } from '../../bench/support/bench-shop.ts';
import type { Database } from '../../src/storage/database.ts';
import { connect } from '../../src/storage/open.ts';
import { ROOT } from '../../test/support/presence.ts';

/** Items of the demo that are never sold out, nor weighed, so that the amount captured is the amount ordered. */
export const ITEMS = ['var_gold_potatoes', 'var_vanilla_lowfat_yogurt'];
export const STORE = 'loc_valley_grocers_chicago_clark';

export interface Credentials {
  /** A shopper's. */
  token: string;
  adminKey: string;
}

/** Gives the shop the demo's stores and products, and room for any number of orders. */
export async function stockShop(shop: BenchShop): Promise<Credentials> {
  for (const kind of ['stores', 'products']) await shop.cli('import', kind, join(ROOT, `demo/${kind}.csv`));
  const { policies } = parse(readFileSync(join(ROOT, 'demo/settings.yaml'), 'utf8'));
  const settings = {
    policies,
    pickup: { capacity: 1_000_000 },
    checkout: { max_unpaid_orders: 1_000_000, unverified_share_percent: 100 },
  };
  const file = join(shop.folder, 'settings.yaml');
  writeFileSync(file, stringify(settings));
  await shop.cli('settings', 'import', file);
  return { token: await shop.cli('token', 'drill@example.com'), adminKey: await shop.cli('admin-key', 'create') };
}

/** What the shop's servers have logged as errors, or printed as they crashed, each kind once. Outages aside. */
export function faultsLogged(shop: BenchShop): string[] {
  const lines = readFileSync(join(shop.folder, 'server.log'), 'utf8').split('\n');
  const faults = lines.filter((line) => line.startsWith('{"level":"error"') || /^\s+at /.test(line));
  const unexpected = faults.filter((line) => !line.includes('The database is unavailable'));
  return [...new Set(unexpected.map((line) => line.replace(/"(time|request_id)":[^,]*,/g, '')))];
}

export async function withDatabase<T>(shop: BenchShop, work: (database: Database) => Promise<T>): Promise<T> {
  const database = await connect({ dataDir: shop.folder, databaseUrl: shop.env.UCP_GROCER_DATABASE_URL });
  return work(database).finally(() => database.close());
}

export function countRows(shop: BenchShop, tables: string[], where = sql`true`): Promise<Record<string, number>> {
  return withDatabase(shop, async ({ read }) => {
    const counts: Record<string, number> = {};
    for (const table of tables) {
      const query = sql<{ count: number }>`select count(*) as count from ${sql.id(table)} where ${where}`;
      counts[table] = (await query.execute(read)).rows[0]?.count as number;
    }
    return counts;
  });
}
