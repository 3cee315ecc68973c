import type { Terms } from '../catalog/item.ts';
import { counted } from './report.ts';

/* A change is implausible only if it is both a large share and more than a small shop edits in a day. */
const ORDINARY_EDITS = 20;
const ORDINARY_STORE_CLOSURES = 3;
const LARGE_SHARE = 0.25;
const SHARP_PRICE_RATIO = 1.4;
/** Cents read as dollars, or the reverse, are no ordinary edit in a shop of any size. */
const WILD_PRICE_RATIO = 50;

function isImplausible(count: number, total: number, ordinary = ORDINARY_EDITS, share = LARGE_SHARE): boolean {
  return count > ordinary && count > total * share;
}

function isSoldOut({ availability, stock }: Terms): boolean {
  return stock === 0 || (availability !== undefined && availability !== 'in_stock');
}

/** Watches the changes to the products, or to one store's shelf, for signs of a wrong or incomplete file. */
export class Guard {
  #sharp = 0;
  #wild = 0;
  #soldOut = 0;

  /** `fallback` is the price of a shelf row that has none of its own. */
  compare(now: Terms, before: Terms, fallback = 1): void {
    const [price, oldPrice] = [now.price ?? fallback, before.price ?? fallback];
    const ratio = Math.max(price / oldPrice, oldPrice / price);
    const saleRatio = now.salePrice === before.salePrice ? 1 : price / (now.salePrice ?? price);
    if (ratio > SHARP_PRICE_RATIO || saleRatio > 2 * SHARP_PRICE_RATIO) this.#sharp++;
    if (Math.max(ratio, saleRatio) > WILD_PRICE_RATIO) this.#wild++;
    if (isSoldOut(now) && !isSoldOut(before)) this.#soldOut++;
  }

  concerns(withdrawn: number, total: number, where = ''): string[] {
    const of = `of ${counted(total, 'product')}${where}`;
    const isRepriced = isImplausible(this.#sharp, total) || isImplausible(this.#wild, total, 2, 0.5);
    return [
      isImplausible(withdrawn, total) &&
        `It would withdraw ${withdrawn} ${of}. If it lists only changes, import it as a delta.`,
      isRepriced && `It would sharply change the price of ${this.#sharp} ${of}.`,
      isImplausible(this.#soldOut, total, ORDINARY_EDITS, 0.5) && `It would mark ${this.#soldOut} ${of} as sold out.`,
    ].filter((concern) => concern !== false);
  }
}

export function storeConcerns(withdrawn: number, total: number): string[] {
  if (!isImplausible(withdrawn, total, ORDINARY_STORE_CLOSURES)) return [];
  return [`It would withdraw ${withdrawn} of ${total} stores. If it lists only changes, import it as a delta.`];
}
