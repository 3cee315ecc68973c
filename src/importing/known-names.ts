import { readPartsByName } from '../catalog/draft.ts';
import { GenerationGone, PRODUCTS_PART } from '../catalog/generations.ts';
import type { Item } from '../catalog/item.ts';
import { readItems } from '../catalog/parts.ts';
import type { Store } from '../locations/store.ts';
import type { Sql } from '../storage/database.ts';

/** Tells the shop's own names from a file's totals and headings. The products are read only for a file with those. */
export class KnownNames {
  readonly #sql: Sql;
  readonly #stores: Store[];
  #items: Map<string, Item> | undefined;
  #names: Set<string | undefined> | undefined;

  constructor(sql: Sql, stores: Store[]) {
    [this.#sql, this.#stores] = [sql, stores];
  }

  async hasId(id: string | undefined): Promise<boolean> {
    return id !== undefined && (await this.#readItems()).has(id);
  }

  /** Whether the text is a product's id or title, or a store's code, in any letter case. */
  async has(text: string): Promise<boolean> {
    if (!this.#names) {
      const items = [...(await this.#readItems()).values()];
      const names = items.flatMap(({ id, merchantItemId, title }) => [id, merchantItemId, title]);
      this.#names = new Set([...names, ...this.#stores.map(({ id }) => id)].map((name) => name?.toLowerCase()));
    }
    return this.#names.has(text.toLowerCase());
  }

  async #readItems(): Promise<Map<string, Item>> {
    try {
      this.#items ??= await readItems(this.#sql, (await readPartsByName(this.#sql)).get(PRODUCTS_PART));
      return this.#items;
    } catch (error) {
      if (!(error instanceof GenerationGone)) throw error;
      return this.#readItems();
    }
  }
}
