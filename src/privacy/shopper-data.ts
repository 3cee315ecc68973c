import { accountView } from '../accounts/account-view.ts';
import type { Shopper } from '../identity/shoppers.ts';
import type { Sql } from '../storage/database.ts';
import { exportOrdersOf, forgetOrdersOf } from './orders.ts';

/** Without the secrets of links, the state of a payment, or copies of what was shown. */
async function documentsOf(sql: Sql, table: 'carts' | 'checkouts', shopperId: string): Promise<object[]> {
  const rows = await sql.selectFrom(table).select(['id', 'document']).where('shopper_id', '=', shopperId).execute();
  return rows.map(({ id, document }) => {
    const { linkKey, attempt, frozen, handedOff, order, ...own } = JSON.parse(document);
    return { id, ...own, orderId: order?.id };
  });
}

export async function exportShopper(sql: Sql, shopper: Shopper): Promise<string> {
  const data = {
    exported_at: new Date().toISOString(),
    account: await accountView(sql, shopper),
    carts: await documentsOf(sql, 'carts', shopper.id),
    checkouts: await documentsOf(sql, 'checkouts', shopper.id),
    orders: await exportOrdersOf(sql, shopper.id),
  };
  return `${JSON.stringify(data, null, 2)}\n`;
}

/** The password, sessions, links, tokens and carts go with the shopper's row. */
export async function deleteShopper(tx: Sql, id: string): Promise<void> {
  await forgetOrdersOf(tx, id);
  await tx.deleteFrom('idempotency_keys').where('shopper_id', '=', id).execute();
  await tx.deleteFrom('shoppers').where('id', '=', id).execute();
}
