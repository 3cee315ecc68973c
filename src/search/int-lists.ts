/** Lists of whole numbers, end to end in one array that is kept outside the garbage collector's heap. */
export class IntLists {
  /** Where each list starts in `values`, and where the last one ends. */
  readonly starts: Int32Array;
  values = new Int32Array(1024);
  #count = 0;

  constructor(capacity: number) {
    this.starts = new Int32Array(capacity + 1);
  }

  add(list: number[]): void {
    const start = this.starts[this.#count] as number;
    if (start + list.length > this.values.length) {
      const values = new Int32Array(Math.ceil(1.5 * (start + list.length)));
      values.set(this.values);
      this.values = values;
    }
    this.values.set(list, start);
    this.starts[++this.#count] = start + list.length;
  }

  at(index: number): Int32Array {
    return this.values.subarray(this.starts[index], this.starts[index + 1]);
  }
}
