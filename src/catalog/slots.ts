/** Numbers item ids as they come, so that what each store has of them can be kept in arrays. */
export class Slots {
  readonly ids: string[] = [];
  readonly #byId = new Map<string, number>();
  /** The slot that was last asked for after each slot. */
  readonly #followers: number[] = [];
  #last = 0;

  /** Stores mostly list their items in the same order, and checking that guess is much quicker than hashing. */
  find(id: string): number | undefined {
    if (this.ids[this.#last] === id) return this.#last;
    const guess = this.#followers[this.#last] ?? 0;
    const slot = this.ids[guess] === id ? guess : this.#byId.get(id);
    if (slot === undefined) return undefined;
    this.#followers[this.#last] = slot;
    this.#last = slot;
    return slot;
  }

  of(id: string): number {
    const known = this.find(id);
    if (known !== undefined) return known;
    const slot = this.ids.push(id) - 1;
    this.#byId.set(id, slot);
    this.#followers.push(slot + 1);
    return slot;
  }
}
