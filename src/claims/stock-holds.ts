import type { Sql } from '../storage/database.ts';
import { bumpRevision, type Revisions } from '../storage/revisions.ts';

declare module '../storage/database.ts' {
  interface Tables {
    stock_holds: StockHold & { store_id: string; item_id: string; revision: number };
  }
}

const HOLDS_REVISION = 'stock_holds';

/** The grocer's count of an item, in thousandths, and when it arrived. Orders never change it. */
export interface StockCount {
  amount: number;
  at: number;
}

/** What orders have claimed of one item at one store, in thousandths. */
export interface StockHold {
  /** By orders that are not picked yet. It stays when a new count arrives. */
  held: number;
  /** The part of `held` that is unpaid, for buyers whom nobody vouches for. */
  unvouched: number;
  /** Taken off the shelf since the count. The next count has it out already. */
  picked: number;
  picked_at: number;
}

export function pickedSince(hold: StockHold, count: StockCount | undefined): number {
  return count && hold.picked_at > count.at ? hold.picked : 0;
}

export function claimedOf(hold: StockHold | undefined, count: StockCount): number {
  return hold ? hold.held + pickedSince(hold, count) : 0;
}

/**
 * Lets `edit` change the holds of some items. The revision's row lock makes all such edits, on every node, run one
 * after another, which is what keeps stock from being oversold.
 */
export async function editHolds(
  tx: Sql,
  storeId: string,
  itemIds: string[],
  edit: (hold: StockHold, itemId: string) => void,
): Promise<void> {
  const revision = await bumpRevision(tx, HOLDS_REVISION);
  if (itemIds.length === 0) return;
  const stored = await tx
    .selectFrom('stock_holds')
    .selectAll()
    .where('store_id', '=', storeId)
    .where('item_id', 'in', itemIds)
    .execute();
  const byItem = new Map(stored.map((row) => [row.item_id, row]));
  const rows = [...new Set(itemIds)].map((item_id) => {
    const row = {
      store_id: storeId,
      item_id,
      held: 0,
      unvouched: 0,
      picked: 0,
      picked_at: 0,
      ...byItem.get(item_id),
      revision,
    };
    edit(row, item_id);
    return row;
  });
  await tx
    .insertInto('stock_holds')
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(['store_id', 'item_id']).doUpdateSet(({ ref }) => ({
        held: ref('excluded.held'),
        unvouched: ref('excluded.unvouched'),
        picked: ref('excluded.picked'),
        picked_at: ref('excluded.picked_at'),
        revision,
      })),
    )
    .execute();
}

/** A node's copy of the holds, by which search and carts know what is left. Claims go by the database alone. */
export class StockHolds {
  readonly #byStore = new Map<string, Map<string, StockHold>>();
  #revision = 0;

  at(storeId: string): ReadonlyMap<string, StockHold> | undefined {
    return this.#byStore.get(storeId);
  }

  async catchUp(sql: Sql, revisions: Revisions): Promise<void> {
    const revision = revisions(HOLDS_REVISION);
    if (revision === this.#revision) return;
    const rows = await sql
      .selectFrom('stock_holds')
      .select(['store_id', 'item_id', 'held', 'unvouched', 'picked', 'picked_at'])
      .where('revision', '>', this.#revision)
      .$if(this.#revision === 0, (query) => query.where((eb) => eb('held', '>', 0).or('picked', '>', 0)))
      .execute();
    for (const { store_id, item_id, ...hold } of rows) {
      const holds = this.#byStore.get(store_id) ?? new Map<string, StockHold>();
      this.#byStore.set(store_id, holds);
      if (hold.held > 0 || hold.picked > 0) holds.set(item_id, hold);
      else holds.delete(item_id);
    }
    this.#revision = revision;
  }
}
