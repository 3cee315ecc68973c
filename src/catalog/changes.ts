import type { Sql } from '../storage/database.ts';
import { bumpRevision } from '../storage/revisions.ts';
import type { Catalog } from './catalog.ts';
import type { ShelfRow } from './item.ts';
import { Shelf, type ShelfField } from './shelf.ts';
import type { Slots } from './slots.ts';

declare module '../storage/database.ts' {
  interface Tables {
    /** Prices and stock pushed between imports: the latest JSON value of each field, laid over the shelf's pages. */
    shelf_changes: { store_id: string; item_id: string; field: ShelfField; value: string; revision: number };
  }
}

export const CHANGES_REVISION = 'shelf_changes';

const REVISIONS_PER_READ = 10;
const ROWS_PER_INSERT = 500;

export interface ShelfChange {
  storeId: string;
  itemId: string;
  /** A field that is there but undefined is emptied. */
  fields: ShelfRow;
}

/** Each item may come once for each store. */
export async function saveChanges(tx: Sql, changes: ShelfChange[]): Promise<void> {
  const revision = await bumpRevision(tx, CHANGES_REVISION);
  const rows = changes.flatMap(({ storeId, itemId, fields }) =>
    Object.entries(fields).map(([field, value]) => ({
      store_id: storeId,
      item_id: itemId,
      field: field as ShelfField,
      value: JSON.stringify(value ?? null),
      revision,
    })),
  );
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await tx
      .insertInto('shelf_changes')
      .values(rows.slice(start, start + ROWS_PER_INSERT))
      .onConflict((conflict) =>
        conflict
          .columns(['store_id', 'item_id', 'field'])
          .doUpdateSet((eb) => ({ value: eb.ref('excluded.value'), revision })),
      )
      .execute();
  }
}

/** Brings the catalog's shelves from one revision of pushed changes up to another. */
export async function applyChanges(sql: Sql, catalog: Catalog, slots: Slots, from: number, to: number): Promise<void> {
  for (let after = from; after < to; after += REVISIONS_PER_READ) {
    const through = Math.min(after + REVISIONS_PER_READ, to);
    const changes = await sql
      .selectFrom('shelf_changes')
      .selectAll()
      .where('revision', '>', after)
      .where('revision', '<=', through)
      .execute();
    for (const change of changes) {
      const shelf = catalog.shelves.get(change.store_id) ?? new Shelf();
      catalog.shelves.set(change.store_id, shelf);
      if (change.revision > shelf.changeRevision) {
        shelf.set(slots.of(change.item_id), change.field, JSON.parse(change.value));
      }
    }
    for (const shelf of catalog.shelves.values()) shelf.changeRevision = Math.max(shelf.changeRevision, through);
  }
}
