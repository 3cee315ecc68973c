import type { Product, Variant } from '../catalog/product.ts';
import type { Till } from '../pricing/till.ts';
import type { Corpus } from './corpus.ts';
import type { Amount } from './packs.ts';
import type { Ranking } from './ranking.ts';
import { EQUALLY_RIGHT } from './weights.ts';

export interface Hit {
  product: Product;
  /** Those that the store carries and the filter passes, best first. */
  variants: Variant[];
}

export interface SearchOptions {
  till: Till;
  accepts?: (variant: Variant) => boolean;
  count: number;
}

/** A source of rows, best first, and its verdict on the other rows of a product. */
export type Rows = Pick<Ranking, 'next' | 'judge'>;

/** Turns ranked rows into the products that one store has. */
export class HitList {
  readonly hits: Hit[] = [];
  readonly #corpus: Corpus;
  readonly #options: SearchOptions;
  readonly #amount: Amount | undefined;
  readonly #listed = new Set<Product>();

  constructor(corpus: Corpus, options: SearchOptions, amount?: Amount) {
    this.#corpus = corpus;
    this.#options = options;
    this.#amount = amount;
  }

  get isFull(): boolean {
    return this.hits.length >= this.#options.count;
  }

  /** Adds what is in stock, then what is sold out. Tells whether the store carries any of the rows, filtered out or not. */
  add(sources: Rows[]): boolean {
    const { till, count } = this.#options;
    const soldOut: [number, Rows][] = [];
    let isCarried = false;
    for (const source of sources) {
      while (!this.isFull) {
        const row = source.next();
        if (row < 0) break;
        const variant = this.#corpus.variants[row] as Variant;
        if (!till.carries(variant)) continue;
        isCarried = true;
        if (this.#listed.has(variant.product)) continue;
        const offered = this.#offered(variant);
        if (offered.some((each) => till.canSell(each))) this.#list(row, source, offered);
        else if (offered.length > 0) soldOut.push([row, source]);
      }
    }
    for (const [row, source] of soldOut) {
      const variant = this.#corpus.variants[row] as Variant;
      if (this.hits.length < count && !this.#listed.has(variant.product))
        this.#list(row, source, this.#offered(variant));
    }
    return isCarried;
  }

  /** The row's variants that pass the filter: a piece, and for weighed goods loose weight too. */
  #offered(piece: Variant): Variant[] {
    const { accepts } = this.#options;
    const own = piece.item.soldBy ? piece.product.variants.filter(({ item }) => item === piece.item) : [piece];
    return accepts ? own.filter(accepts) : own;
  }

  #list(row: number, source: Rows, offered: Variant[]): void {
    const { product, item } = this.#corpus.variants[row] as Variant;
    this.#listed.add(product);
    const variants =
      product.items.length === 1 ? offered : this.#ordered(product, row - product.items.indexOf(item), source);
    this.hits.push({ product, variants });
  }

  #ordered(product: Product, firstRow: number, source: Rows): Variant[] {
    const { till } = this.#options;
    const costs = source.judge(product.items.map((_, at) => firstRow + at));
    const offers = costs.flatMap((cost, at) => {
      const piece = product.variants[at] as Variant;
      if (cost === undefined || !till.carries(piece)) return [];
      const fit = this.#amount ? this.#corpus.packs.order(firstRow + at, this.#amount) : 0;
      return this.#offered(piece).map((variant) => ({ variant, cost, fit, isSellable: till.canSell(variant) }));
    });
    const best = offers.reduce((least, { cost, isSellable }) => (isSellable ? Math.min(least, cost) : least), Infinity);
    return offers
      .map(({ variant, cost, fit, isSellable }) => ({
        variant,
        order: [
          Number(variant.quantityUnit !== undefined),
          Number(cost === Infinity),
          Number(!isSellable),
          Number(cost > best + EQUALLY_RIGHT),
          variant.quantityUnit ? 0 : fit,
        ],
      }))
      .sort((a, b) => a.order.reduce((verdict, value, at) => verdict || value - (b.order[at] as number), 0))
      .map(({ variant }) => variant);
  }
}
