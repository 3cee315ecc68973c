import type { Item, ShelfRow, Terms } from '../catalog/item.ts';
import type { ById } from '../catalog/item-map.ts';
import type { Withdrawn } from '../catalog/parts.ts';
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
  /** Weighed goods that would cost for a piece what they did for a pound, as when a file lacks the column of units. */
  #unweighed: string[] = [];
  /** By store. */
  readonly #dropped = new Map<string, string[]>();

  get isEmpty(): boolean {
    return this.#changes.size === 0;
  }

  find(earlier: (Withdrawn & Terms)[], items: Map<string, Item>): void {
    this.#changes.clear();
    this.#unweighed = [];
    for (const { id, soldBy: was = 'each', price } of earlier) {
      const item = items.get(id);
      const unit = item?.soldBy ?? 'each';
      if (!item || unit === was) continue;
      this.#changes.set(id, `${was} to ${unit}`);
      if (unit === 'each' && item.price === price) this.#unweighed.push(id);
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
    const dropped = [...new Set(stores.flatMap(([, ids]) => ids))];
    const codes = stores.map(([storeId]) => storeId);
    return [
      this.#unweighed.length > 0 &&
        `${this.#describe(this.#unweighed)} The price would stay the same. Does the file lack its column of units?`,
      dropped.length > 0 &&
        `${this.#describe(dropped)} The prices that ${some(codes, 10)} had in the old unit would be dropped, and their stock needs a new count.`,
    ].filter((concern) => concern !== false);
  }

  #describe(ids: string[]): string {
    const products = ids.map((id) => `${id} (${this.#changes.get(id)})`);
    return `It would change the unit of ${counted(products.length, 'product')}: ${some(products, 10)}.`;
  }
}
