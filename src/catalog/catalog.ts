import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Item } from './item.ts';
import { Product, type Variant } from './product.ts';
import { Shelf } from './shelf.ts';
import type { Slots } from './slots.ts';

const PRODUCTS_PER_TURN = 2000;

/** The products of one generation. It never changes once built. */
export class Range {
  /** In the order of the product file. */
  readonly products: Product[] = [];
  /** By the grocer's own category path, and by Google's. */
  readonly byCategory = new Map<string, Product[]>();
  readonly #products = new Map<string, Product>();
  readonly #variants = new Map<string, Variant>();

  /** Yields to other work as it goes, so that a large import never stalls requests. */
  static async of(pages: AsyncIterable<Item[]> | Iterable<Item[]>, slots: Slots): Promise<Range> {
    const groups = new Map<string, Item[]>();
    for await (const items of pages) {
      for (const item of items) {
        const id = item.groupId ?? item.id;
        const group = groups.get(id);
        if (group) group.push(item);
        else groups.set(id, [item]);
      }
    }
    const range = new Range();
    const slotOf = (itemId: string): number => slots.of(itemId);
    for (const [id, items] of groups) {
      range.#add(new Product(id, items, slotOf));
      if (range.products.length % PRODUCTS_PER_TURN === 0) await nextTurn();
    }
    return range;
  }

  #add(product: Product): void {
    this.products.push(product);
    // Most products are one variant under the same id, and need no entry of their own.
    if (product.lead.id !== product.id) this.#products.set(product.id, product);
    for (const variant of product.variants) {
      // An id from the file always wins over a derived or a second one.
      if (!variant.quantityUnit || !this.#variants.has(variant.id)) this.#variants.set(variant.id, variant);
      const alias = variant.item.merchantItemId;
      if (alias && !this.#variants.has(alias)) this.#variants.set(alias, variant);
      this.#shelve(product, variant.item.category);
      this.#shelve(product, variant.item.googleCategory);
    }
  }

  #shelve(product: Product, category: string | undefined): void {
    if (!category) return;
    const products = this.byCategory.get(category);
    if (!products) this.byCategory.set(category, [product]);
    else if (products.at(-1) !== product) products.push(product);
  }

  /** By its id, or by its `merchant_item_id`. */
  variant(id: string): Variant | undefined {
    return this.#variants.get(id);
  }

  product(id: string): Product | undefined {
    const product = this.#products.get(id) ?? this.#variants.get(id)?.product;
    return product?.id === id ? product : undefined;
  }
}

const EMPTY_SHELF = new Shelf();

/** What the shop sells and what each store has of it, as one node holds it in memory. */
export class Catalog {
  readonly range: Range;
  readonly shelves: Map<string, Shelf>;
  /** Once the shop has had a complete inventory file, a store sells only what is listed for it. */
  readonly listedOnly: boolean;

  constructor(range: Range, shelves: Map<string, Shelf>, listedOnly: boolean) {
    this.range = range;
    this.shelves = shelves;
    this.listedOnly = listedOnly;
  }

  shelf(storeId: string): Shelf {
    return this.shelves.get(storeId) ?? EMPTY_SHELF;
  }
}
