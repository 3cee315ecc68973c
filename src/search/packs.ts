import { baseAmount, type Measure } from '../catalog/measure.ts';
import type { Variant } from '../catalog/product.ts';

/** Grams and millilitres count alike, which is near enough to choose a pack. */
export interface Amount {
  value: number;
  isCount: boolean;
}

/** Labels round: a 454 g pack covers a pound. */
const ENOUGH = 0.98;

const COUNTED = 1;
const WEIGHED = 2;

/** What one piece of each row holds. Ranking asks this of every candidate, and arrays are quicker to read than items. */
export class Packs {
  /** 0 where it is not known. */
  readonly #sizes: Float32Array;
  readonly #marks: Uint8Array;

  constructor(rows: number) {
    this.#sizes = new Float32Array(rows);
    this.#marks = new Uint8Array(rows);
  }

  set(row: number, { content, item }: Variant): void {
    const amount = amountOfMeasure(content);
    this.#sizes[row] = amount?.value ?? 0;
    this.#marks[row] = (amount?.isCount ? COUNTED : 0) | (item.soldBy ? WEIGHED : 0);
  }

  fallsShort(row: number, amount: Amount): boolean {
    return !((this.#marks[row] as number) & WEIGHED) && (this.#coverage(row, amount) || 1) < ENOUGH;
  }

  fitsExactly(row: number, amount: Amount): boolean {
    return Math.abs(this.#coverage(row, amount) - 1) <= 1 - ENOUGH;
  }

  /** Lowest for the smallest pack that covers the amount; then packs of unknown size; then the largest that does not. */
  order(row: number, amount: Amount): number {
    const times = this.#coverage(row, amount);
    return times && (times >= ENOUGH ? -1 : 1) / times;
  }

  /** How many times over one pack covers the amount; 0 where the two cannot be compared. */
  #coverage(row: number, { value, isCount }: Amount): number {
    const size = this.#sizes[row] as number;
    return size > 0 && Boolean((this.#marks[row] as number) & COUNTED) === isCount ? size / value : 0;
  }
}

export function amountOfMeasure(measure: Measure | undefined): Amount | undefined {
  return measure && { value: baseAmount(measure), isCount: measure.unit.dimension === 'count' };
}
