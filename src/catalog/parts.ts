import type { Sql } from '../storage/database.ts';
import { type Part, readPages } from './generations.ts';
import type { Item, ShelfRow } from './item.ts';
import type { ById } from './item-map.ts';
import type { ShelfField } from './shelf.ts';
import { packShelfPage, type ShelfPage, unpackShelfPage } from './shelf-page.ts';

/* Parts as plain rows by item id: the form in which imports change them and exports write them out. */

const ITEMS_PER_PAGE = 1000;
const SHELF_ROWS_PER_PAGE = 5000;

/** Stores' prices outlive a product's withdrawal, so the unit that they are per is kept until it returns. */
export type Withdrawn = Pick<Item, 'id' | 'soldBy'>;

type ProductsPage = Item[] | { withdrawn: Withdrawn[] };

export async function* readItemPages(sql: Sql, part: Part, withdrawn?: Withdrawn[]): AsyncGenerator<Item[]> {
  for await (const page of readPages<ProductsPage>(sql, part)) {
    if (Array.isArray(page)) yield page;
    else withdrawn?.push(...page.withdrawn);
  }
}

export async function readItems(sql: Sql, part: Part | undefined, withdrawn?: Withdrawn[]): Promise<Map<string, Item>> {
  const items = new Map<string, Item>();
  for await (const page of part ? readItemPages(sql, part, withdrawn) : []) {
    for (const item of page) items.set(item.id, item);
  }
  return items;
}

/** The pages of `items`, and of those among `earlier` that they leave out. */
export function* itemPages(items: Map<string, Item>, earlier: Withdrawn[]): Generator<ProductsPage> {
  yield* slices([...items.values()], ITEMS_PER_PAGE);
  const left = earlier.filter(({ id }) => !items.has(id)).map(({ id, soldBy }) => ({ id, soldBy }));
  for (const withdrawn of slices(left, ITEMS_PER_PAGE)) yield { withdrawn };
}

function* slices<T>(all: T[], size: number): Generator<T[]> {
  for (let start = 0; start < all.length; start += size) yield all.slice(start, start + size);
}

/** Every row has the same shape, which keeps loops over millions of them quick. */
export function shelfRow(from: ShelfRow = {}): ShelfRow {
  const { price, salePrice, saleStart, saleEnd, memberPrice, availability, stock, countedAt, aisle, noPickup } = from;
  return { price, salePrice, saleStart, saleEnd, memberPrice, availability, stock, countedAt, aisle, noPickup };
}

/** When stock was counted is not a difference. */
export function isSameShelfRow(a: ShelfRow, b: ShelfRow): boolean {
  const isSameSale = a.salePrice === b.salePrice && a.saleStart === b.saleStart && a.saleEnd === b.saleEnd;
  const isSamePlace = a.aisle === b.aisle && a.noPickup === b.noPickup;
  const isSameStock = a.stock === b.stock && a.availability === b.availability;
  return isSameSale && isSamePlace && isSameStock && a.price === b.price && a.memberPrice === b.memberPrice;
}

/** Fills `rows` with a store's, and with the changes that were pushed since they were written. */
export async function readShelfRows(
  sql: Sql,
  storeId: string,
  part: Part | undefined,
  rows: ById<ShelfRow>,
): Promise<void> {
  for await (const packed of part ? readPages<ShelfPage>(sql, part) : []) {
    const page = unpackShelfPage(packed);
    for (let index = 0; index < page.ids.length; index++) {
      rows.set(page.ids[index] as string, {
        price: page.price?.[index] ?? undefined,
        salePrice: page.salePrice?.[index] ?? undefined,
        saleStart: page.saleStart?.[index] ?? undefined,
        saleEnd: page.saleEnd?.[index] ?? undefined,
        memberPrice: page.memberPrice?.[index] ?? undefined,
        availability: page.availability?.[index] ?? undefined,
        stock: page.stock?.[index] ?? undefined,
        countedAt: page.countedAt?.[index] ?? undefined,
        aisle: page.aisle?.[index] ?? undefined,
        noPickup: page.noPickup?.[index] ?? undefined,
      } satisfies Record<ShelfField, unknown>);
    }
  }
  const changes = await sql
    .selectFrom('shelf_changes')
    .select(['item_id', 'field', 'value'])
    .where('store_id', '=', storeId)
    .where('revision', '>', part?.change_revision ?? 0)
    .execute();
  for (const { item_id, field, value } of changes) {
    const row = rows.get(item_id) ?? shelfRow();
    row[field] = JSON.parse(value) ?? undefined;
    rows.set(item_id, row);
  }
}

export function* shelfPages(rows: ById<ShelfRow>): Generator<ShelfPage> {
  for (const ids of slices([...rows.keys()], SHELF_ROWS_PER_PAGE)) {
    yield packShelfPage(
      ids,
      ids.map((id) => rows.get(id) as ShelfRow),
    );
  }
}
