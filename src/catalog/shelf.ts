import type { ShelfRow } from './item.ts';

export type ShelfField = keyof ShelfRow;

/** One field for every slot. Values repeat a great deal, so each slot holds a small number that stands for one. */
export class Column<Value> {
  #codes: Uint16Array | Uint32Array = new Uint16Array(0);
  readonly #values: (Value | undefined)[] = [undefined];
  readonly #codeOf = new Map<Value | undefined, number>([[undefined, 0]]);

  at(slot: number): Value | undefined {
    return slot < this.#codes.length ? this.#values[this.#codes[slot] as number] : undefined;
  }

  set(slot: number, value: Value | undefined): void {
    let code = this.#codeOf.get(value);
    if (code === undefined) {
      code = this.#values.push(value) - 1;
      this.#codeOf.set(value, code);
      if (code === 2 ** 16) this.#codes = Uint32Array.from(this.#codes);
    }
    if (slot >= this.#codes.length) {
      if (code === 0) return;
      const codes = new (this.#values.length > 2 ** 16 ? Uint32Array : Uint16Array)(Math.ceil(slot * 1.25) + 1024);
      codes.set(this.#codes);
      this.#codes = codes;
    }
    this.#codes[slot] = code;
  }
}

/** One store's inventory, by slot. Forty stores of 50,000 rows fit in some 20 MB. */
export class Shelf {
  readonly listed = new Column<true>();
  readonly columns: { readonly [Field in ShelfField]-?: Column<ShelfRow[Field]> } = {
    price: new Column(),
    salePrice: new Column(),
    saleStart: new Column(),
    saleEnd: new Column(),
    memberPrice: new Column(),
    availability: new Column(),
    stock: new Column(),
    countedAt: new Column(),
    aisle: new Column(),
    noPickup: new Column(),
  };
  /** The last pushed change that this shelf reflects. */
  changeRevision = 0;

  rowAt(slot: number): ShelfRow {
    return Object.fromEntries(Object.entries(this.columns).map(([field, column]) => [field, column.at(slot)]));
  }

  /** Lists the item, and sets one field of its row. `null` empties the field. */
  set(slot: number, field: ShelfField, value: unknown): void {
    this.listed.set(slot, true);
    (this.columns[field] as Column<unknown>).set(slot, value ?? undefined);
  }
}
