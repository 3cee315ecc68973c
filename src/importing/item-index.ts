import type { Item } from '../catalog/item.ts';
import { ItemMap } from '../catalog/item-map.ts';
import { Slots } from '../catalog/slots.ts';
import type { Cells } from './rows/cells.ts';
import { CodeIndex, parseCode } from './values/codes.ts';

const PLU = /^0*([1-9]\d{0,4})(?:\.0+)?$/;

/** Tills and Instacart know an item by its barcode alone. */
export function idFieldOf(cells: Cells): 'id' | 'gtin' {
  return cells.hasColumn('id') ? 'id' : 'gtin';
}

export function readId(cells: Cells): string {
  const field = idFieldOf(cells);
  return cells.value(field, parseCode) ?? cells.refuse(field, 'is empty, and every row needs an id');
}

/** The shop's products, by any code that an inventory row may use for one. */
export class ItemIndex {
  readonly #all: Map<string, Item>;
  readonly #slots = new Slots();
  readonly #items = new ItemMap<Item>(this.#slots);
  #codes: CodeIndex | undefined;
  #plus: CodeIndex | undefined;

  constructor(items: Map<string, Item>) {
    this.#all = items;
    for (const [id, item] of items) this.#items.set(id, item);
  }

  /** An empty map by item id, which is quick to fill and to compare with others from here. */
  newMap<Value>(): ItemMap<Value> {
    return new ItemMap(this.#slots);
  }

  find(code: string | undefined): Item | undefined {
    if (code === undefined) return undefined;
    return this.#items.get(code) ?? this.#items.get(this.#otherCodes().find(code) ?? '');
  }

  /** For the cell of a `field` column. A PLU is short enough to be, by chance, the id of another product. */
  findBy(field: 'id' | 'gtin', code: string | undefined): Item | undefined {
    const item = this.find(code);
    const plu = field === 'gtin' && code ? PLU.exec(code)?.[1] : undefined;
    if (!plu || item?.gtin === plu) return item;
    if (!this.#plus) {
      this.#plus = new CodeIndex();
      for (const { id, gtin } of this.#all.values()) if (gtin && PLU.test(gtin)) this.#plus.addAlias(gtin, id);
    }
    return this.#all.get(this.#plus.find(plu) ?? '') ?? (item?.gtin ? undefined : item);
  }

  #otherCodes(): CodeIndex {
    if (this.#codes) return this.#codes;
    this.#codes = new CodeIndex();
    for (const { id, merchantItemId, gtin } of this.#all.values()) {
      this.#codes.add(id, merchantItemId, gtin, gtin && gtin.length >= 12 ? gtin.slice(0, -1) : undefined);
    }
    return this.#codes;
  }
}
