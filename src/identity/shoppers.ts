import type { SavedPlaces } from '../locations/saved-places.ts';
import { newId } from '../secrets.ts';
import type { Sql } from '../storage/database.ts';
import { prepare } from '../storage/prepare.ts';

declare module '../storage/database.ts' {
  interface Tables {
    shoppers: { id: string; email: string | null; document: string; created_at: number };
  }
}

export interface ShopperDetails extends SavedPlaces {
  firstName?: string;
  lastName?: string;
  phone?: string;
  /** Members of the loyalty programme pay member prices. */
  isMember: boolean;
  memberNumber?: string;
}

export interface Shopper extends ShopperDetails {
  id: string;
  email?: string;
}

export function shopperOfRow(row: { id: string; email: string | null; document: string }): Shopper {
  return { ...(JSON.parse(row.document) as ShopperDetails), id: row.id, email: row.email ?? undefined };
}

export function normalEmail(email: string): string {
  return email.trim().toLowerCase();
}

export function isEmail(text: string): boolean {
  return text.length <= 254 && /^[^\s\p{C}@<>(),;:"]+@[^\s\p{C}@<>(),;:"]+$/u.test(text);
}

export async function createShopper(tx: Sql, given: Partial<Omit<Shopper, 'id'>>): Promise<Shopper> {
  const { email, ...details } = { stores: [], addresses: [], isMember: false, ...given };
  const row = {
    id: newId('shopper'),
    email: email ? normalEmail(email) : null,
    document: JSON.stringify(details),
    created_at: Date.now(),
  };
  await tx.insertInto('shoppers').values(row).execute();
  return shopperOfRow(row);
}

const selectShopper = prepare((sql, { id }: { id: string }) =>
  sql.selectFrom('shoppers').selectAll().where('id', '=', id),
);

export async function findShopper(sql: Sql, id: string): Promise<Shopper | undefined> {
  const [row] = (await selectShopper(sql, { id })).rows;
  return row && shopperOfRow(row);
}

export async function findShopperByEmail(sql: Sql, email: string): Promise<Shopper | undefined> {
  const row = await sql.selectFrom('shoppers').selectAll().where('email', '=', normalEmail(email)).executeTakeFirst();
  return row && shopperOfRow(row);
}

export async function listShoppers(
  sql: Sql,
  { email, after = '', limit }: { email?: string; after?: string; limit: number },
): Promise<Shopper[]> {
  const page = sql.selectFrom('shoppers').selectAll().where('id', '>', after).orderBy('id').limit(limit);
  return (await (email === undefined ? page : page.where('email', '=', normalEmail(email))).execute()).map(
    shopperOfRow,
  );
}

export async function changeEmail(tx: Sql, id: string, email: string): Promise<void> {
  await tx
    .updateTable('shoppers')
    .set({ email: normalEmail(email) })
    .where('id', '=', id)
    .execute();
}

/** Lets `edit` change the stored details in place, with no other writer between the read and the write. */
export async function editShopper(tx: Sql, id: string, edit: (details: ShopperDetails) => void): Promise<void> {
  const row = await tx.selectFrom('shoppers').select('document').where('id', '=', id).forUpdate().executeTakeFirst();
  if (!row) return;
  const details = JSON.parse(row.document) as ShopperDetails;
  edit(details);
  await tx
    .updateTable('shoppers')
    .set({ document: JSON.stringify(details) })
    .where('id', '=', id)
    .execute();
}

/** Makes a saved address or store the most recently used. Mostly it already is, and nothing is written. */
export async function markUsed(tx: Sql, shopper: Shopper, list: keyof SavedPlaces, id: string): Promise<void> {
  const used = shopper[list].find((place) => place.id === id);
  if (!used || shopper[list].every((place) => place === used || place.usedAt < used.usedAt)) return;
  await editShopper(tx, shopper.id, (details) => {
    for (const place of details[list]) if (place.id === id) place.usedAt = Date.now();
  });
}
