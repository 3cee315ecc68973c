/** What imports need of a `Map` by id. */
export interface ById<Value> {
  readonly size: number;
  get(id: string): Value | undefined;
  has(id: string): boolean;
  set(id: string, value: Value): void;
  delete(id: string): void;
  keys(): Iterable<string>;
}

/** Numbers ids as they come. Most look-ups are for the last id again, or for the next one, and need no hashing. */
export class Places {
  readonly ids: string[] = [];
  readonly #byId = new Map<string, number>();
  #last = 0;

  find(id: string): number | undefined {
    if (this.ids[this.#last] === id) return this.#last;
    if (this.ids[this.#last + 1] === id) return ++this.#last;
    const place = this.#byId.get(id);
    this.#last = place ?? this.#last;
    return place;
  }

  of(id: string): number {
    const place = this.find(id);
    if (place !== undefined) return place;
    this.#byId.set(id, this.ids.length);
    return this.ids.push(id) - 1;
  }
}

/** One of many maps with much the same keys, as the stores' shelves are. It is ordered by place. */
export class ItemMap<Value> implements ById<Value> {
  size = 0;
  readonly #places: Places;
  readonly #values: (Value | undefined)[];

  constructor(places: Places) {
    this.#places = places;
    this.#values = new Array(places.ids.length).fill(undefined);
  }

  get(id: string): Value | undefined {
    const place = this.#places.find(id);
    return place === undefined ? undefined : this.#values[place];
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  set(id: string, value: Value): void {
    const place = this.#places.of(id);
    if (this.#values[place] === undefined) this.size++;
    this.#values[place] = value;
  }

  delete(id: string): void {
    if (!this.has(id)) return;
    this.#values[this.#places.of(id)] = undefined;
    this.size--;
  }

  keys(): string[] {
    return this.#places.ids.filter((_, place) => this.#values[place] !== undefined);
  }
}
