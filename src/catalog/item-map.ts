import type { Slots } from './slots.ts';

/** What imports need of a `Map` by id. */
export interface ById<Value> {
  readonly size: number;
  get(id: string): Value | undefined;
  has(id: string): boolean;
  set(id: string, value: Value): void;
  delete(id: string): void;
  keys(): Iterable<string>;
}

/** One of many maps with much the same keys, as the stores' shelves are. It is ordered by slot. */
export class ItemMap<Value> implements ById<Value> {
  size = 0;
  readonly #slots: Slots;
  readonly #values: (Value | undefined)[];

  constructor(slots: Slots) {
    this.#slots = slots;
    this.#values = new Array(slots.ids.length).fill(undefined);
  }

  get(id: string): Value | undefined {
    const slot = this.#slots.find(id);
    return slot === undefined ? undefined : this.#values[slot];
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  set(id: string, value: Value): void {
    const slot = this.#slots.of(id);
    if (this.#values[slot] === undefined) this.size++;
    this.#values[slot] = value;
  }

  delete(id: string): void {
    if (!this.has(id)) return;
    this.#values[this.#slots.of(id)] = undefined;
    this.size--;
  }

  keys(): string[] {
    return this.#slots.ids.filter((_, slot) => this.#values[slot] !== undefined);
  }
}
