import type { Item, ShelfRow, Terms } from '../catalog/item.ts';
import type { ById } from '../catalog/item-map.ts';
import { counted, some } from './report.ts';

const NO_PRICES: Terms = {
  price: undefined,
  salePrice: undefined,
  saleStart: undefined,
  saleEnd: undefined,
  memberPrice: undefined,
};

export function dropPrices(terms: Terms): void {
  Object.assign(terms, NO_PRICES);
}

/** The products whose selling unit a file changes. Stores' own prices for them were per the old unit, and must go. */
export class UnitChanges {
  /** By id, as "each to lb". */
  readonly #changes = new Map<string, string>();
  /** By store. */
  readonly #dropped = new Map<string, string[]>();

  get isEmpty(): boolean {
    return this.#changes.size === 0;
  }

  find(old: Map<string, Item>, items: Map<string, Item>): void {
    this.#changes.clear();
    for (const { id, soldBy: was = 'each' } of old.values()) {
      const item = items.get(id);
      const unit = item?.soldBy ?? 'each';
      if (item && unit !== was) this.#changes.set(id, `${was} to ${unit}`);
    }
  }

  /** Takes the old prices off a store's rows, and says whether there were any. */
  dropFrom(storeId: string, rows: ById<ShelfRow>): boolean {
    const ids = [...this.#changes.keys()].filter((id) => {
      const row = rows.get(id);
      return (row?.price ?? row?.salePrice ?? row?.memberPrice) !== undefined;
    });
    for (const id of ids) dropPrices(rows.get(id) as ShelfRow);
    this.#dropped.set(storeId, ids);
    return ids.length > 0;
  }

  /** A store loses nothing where the same file gives it a new price, or withdraws the product there. */
  forgetReplaced(storeId: string, rows: ById<ShelfRow>): void {
    const ids = this.#dropped.get(storeId) ?? [];
    const lost = ids.filter((id) => rows.has(id) && rows.get(id)?.price === undefined);
    this.#dropped.set(storeId, lost);
  }

  concerns(): string[] {
    const stores = [...this.#dropped].filter(([, ids]) => ids.length > 0);
    if (stores.length === 0) return [];
    const products = [...new Set(stores.flatMap(([, ids]) => ids))].map((id) => `${id} (${this.#changes.get(id)})`);
    const codes = stores.map(([storeId]) => storeId);
    return [
      `It would change the unit of ${counted(products.length, 'product')}: ${some(products, 10)}. ` +
        `The prices that ${some(codes, 10)} had in the old unit would be dropped, and their stock needs a new count.`,
    ];
  }
}
