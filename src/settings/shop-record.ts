import { InvalidInput, UserError } from '../errors.ts';
import type { Sql } from '../storage/database.ts';
import { bumpRevision } from '../storage/revisions.ts';
import { parseSettings, type Settings } from './schema.ts';

declare module '../storage/database.ts' {
  interface Tables {
    shop: { id: 1; currency: string; sandbox: number; settings: string };
  }
}

export const SETTINGS_REVISION = 'settings';

/** The currency and being a sandbox are fixed when the shop is made: stored amounts and orders depend on them. */
export interface ShopRecord {
  readonly currency: string;
  readonly sandbox: boolean;
  readonly settings: Settings;
}

export async function createShopRecord(tx: Sql, { currency, sandbox, settings }: ShopRecord): Promise<void> {
  const created = await tx
    .insertInto('shop')
    .values({ id: 1, currency, sandbox: Number(sandbox), settings: JSON.stringify(settings) })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  if (!created.numInsertedOrUpdatedRows) throw new UserError('There is already a shop here. Nothing was changed.');
  await bumpRevision(tx, SETTINGS_REVISION);
}

export async function hasShopRecord(sql: Sql): Promise<boolean> {
  return (await sql.selectFrom('shop').select('id').executeTakeFirst()) !== undefined;
}

export async function findShopRecord(sql: Sql): Promise<ShopRecord | undefined> {
  const row = await sql.selectFrom('shop').selectAll().executeTakeFirst();
  return (
    row && { currency: row.currency, sandbox: row.sandbox === 1, settings: parseSettings(JSON.parse(row.settings)) }
  );
}

export async function readShopRecord(sql: Sql): Promise<ShopRecord> {
  const shop = await findShopRecord(sql);
  if (!shop) throw new UserError('This database holds no shop yet. Run "ucp-grocer init" first.');
  return shop;
}

/** Replaces the top-level settings that `given` names, so that a short file cannot reset the others by accident. */
export async function replaceSettings(tx: Sql, given: unknown): Promise<Settings> {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) {
    throw new InvalidInput('$', 'must be a mapping of settings, such as "name: Corner Grocery".');
  }
  await bumpRevision(tx, SETTINGS_REVISION);
  const settings = parseSettings({ ...(await readShopRecord(tx)).settings, ...given });
  await tx
    .updateTable('shop')
    .set({ settings: JSON.stringify(settings) })
    .execute();
  return settings;
}
