import type { Range } from '../catalog/catalog.ts';
import type { Item } from '../catalog/item.ts';
import type { Product, Variant } from '../catalog/product.ts';
import { Aisle } from './aisle.ts';
import { type Brand, Brands } from './brands.ts';
import { IntLists } from './int-lists.ts';
import { lexicon } from './lexicon.ts';
import { aisleTerm, Listing } from './listing.ts';
import type { Pacer } from './pacer.ts';
import { Packs } from './packs.ts';
import { TextIndex } from './text-index.ts';
import { readTitle } from './titles.ts';
import { COSTS, EQUALLY_RIGHT } from './weights.ts';

/** An aisle is sized up from about this many of its titles. */
const SAMPLE_SIZE = 160;
const MOST_WITH_ONE_BARCODE = 100;
/** A word that the lexicon lacks and this share of titles have is the name of a range. */
const RANGE_SHARE = 0.01;
const FEWEST_IN_RANGE = 30;
const COST_LEVELS = 1024;
const LEVELS_PER_COST = 8;
/** A row's terms are stored with their cost in the low byte. */
export const COST_BITS = 8;
export const COST_MASK = 0xff;

function categoryOf(item: Item): string {
  return item.category ?? item.googleCategory ?? '';
}

/**
 * Every row of the catalog, as numbers in typed arrays. Rows are numbered in file order. The text index has them
 * plainest first, so the best matches of a query are near the start however large the catalog is.
 */
export class Corpus {
  /** For each row, its first variant. */
  readonly variants: Variant[] = [];
  readonly termIds = new Map<string, number>();
  readonly #aisles = new Map<string, Aisle>();
  #brands!: Brands;
  /** By row. `costs` is what a row pays when a query asks for none of its terms. */
  costs!: Float32Array;
  traits!: Uint16Array;
  aisleIds!: Int32Array;
  popularity!: Float32Array;
  packs!: Packs;
  rowTerms!: IntLists;
  /** Rows, plainest first. A row's place here is its rank. */
  rowsByRank!: Int32Array;
  /** Its documents are ranks. */
  text!: TextIndex;
  readonly #frequencies: number[] = [];
  /** By number, so that leading zeros do not matter and a UPC finds the same code stored as an EAN. */
  readonly #barcodes = new Map<number, number[]>();

  static async build(range: Range, pacer: Pacer): Promise<Corpus> {
    const corpus = new Corpus();
    await pacer.each(range.products.length, (index) => {
      const { items, variants } = range.products[index] as Product;
      for (let at = 0; at < items.length; at++) corpus.variants.push(variants[at] as Variant);
    });
    corpus.#brands = await Brands.count(corpus.variants, pacer);
    await corpus.#learnAisles(pacer);
    await corpus.#readRows(pacer);
    await corpus.#rankRows(pacer);
    await corpus.#index(pacer);
    await corpus.#indexBarcodes(pacer);
    return corpus;
  }

  get aisleCount(): number {
    return this.#aisles.size;
  }

  item(row: number): Item {
    return (this.variants[row] as Variant).item;
  }

  aisleOf(item: Item): Aisle {
    const path = categoryOf(item);
    let aisle = this.#aisles.get(path);
    if (!aisle) {
      aisle = new Aisle(this.#aisles.size, path);
      this.#aisles.set(path, aisle);
    }
    return aisle;
  }

  listingOf(item: Item): Listing {
    return new Listing(item, this.aisleOf(item), this.#brands.of(item));
  }

  /** How many rows have the term. */
  frequency(term: string): number {
    const id = this.termIds.get(term);
    return id === undefined ? 0 : (this.#frequencies[id] as number);
  }

  shareTitle(ids: (number | undefined)[]): boolean {
    return ids.every((id) => id !== undefined) && this.text.find(ids, 1).length > 0;
  }

  rowsWithBarcode(digits: string): number[] {
    return this.#barcodes.get(Number(digits)) ?? [];
  }

  async #learnAisles(pacer: Pacer): Promise<void> {
    const count = this.variants.length;
    const sizes: number[] = [];
    this.aisleIds = new Int32Array(count);
    await pacer.each(count, (row) => {
      const { id } = this.aisleOf(this.item(row));
      this.aisleIds[row] = id;
      sizes[id] = (sizes[id] ?? 0) + 1;
    });
    const seen = new Int32Array(sizes.length);
    await pacer.each(count, (row) => {
      const id = this.aisleIds[row] as number;
      const item = this.item(row);
      const isSampled = (seen[id] as number)++ % Math.ceil((sizes[id] as number) / SAMPLE_SIZE) === 0;
      // Rows without a category have nothing in common.
      if (isSampled && categoryOf(item)) this.aisleOf(item).learn(readTitle(item.title));
    });
  }

  #idOf(term: string): number {
    let id = this.termIds.get(term);
    if (id === undefined) {
      id = this.termIds.size;
      this.termIds.set(term, id);
      this.#frequencies.push(0);
    }
    return id;
  }

  async #readRows(pacer: Pacer): Promise<void> {
    const count = this.variants.length;
    this.rowTerms = new IntLists(count);
    const kinds: string[] = [];
    const brands: Brand[] = [];
    const rangeWords = new Set<number>();
    const rangeSize = Math.ceil(Math.max(FEWEST_IN_RANGE, RANGE_SHARE * count));
    const imitations = new Uint8Array(count);
    this.costs = new Float32Array(count);
    this.traits = new Uint16Array(count);
    this.popularity = new Float32Array(count);
    this.packs = new Packs(count);
    await pacer.each(count, (row) => {
      const item = this.item(row);
      const listing = this.listingOf(item);
      const terms: number[] = [];
      let total = listing.baseCost;
      for (const [term, cost] of listing.terms) {
        const id = this.#idOf(term);
        const isCommon = ++(this.#frequencies[id] as number) === rangeSize;
        if (isCommon && !term.startsWith('=') && !lexicon.entry(term)) rangeWords.add(id);
        terms.push((id << COST_BITS) | cost);
        total += cost;
      }
      kinds.push(listing.head?.entry.kind ?? '');
      brands.push(listing.brand);
      imitations[row] = Number(listing.isImitation);
      listing.brand.learn(kinds[row] as string, listing.isImitation);
      this.rowTerms.add(terms);
      this.costs[row] = total;
      this.traits[row] = listing.traits;
      this.popularity[row] = Math.max(0, item.popularity ?? 0);
      this.packs.set(row, this.variants[row] as Variant);
    });
    await pacer.each(count, (row) => {
      const doubt = (brands[row] as Brand).doubt(kinds[row] as string, imitations[row] === 1);
      (this.costs[row] as number) += doubt - this.#discount(row, rangeWords);
    });
  }

  /** Lowers what the row pays for any of these words, and gives the difference. */
  #discount(row: number, words: Set<number>): number {
    const { starts, values } = this.rowTerms;
    let discount = 0;
    for (let at = starts[row] as number; at < (starts[row + 1] as number); at++) {
      const excess = ((values[at] as number) & COST_MASK) - COSTS.rangeWord;
      if (excess <= 0 || !words.has((values[at] as number) >> COST_BITS)) continue;
      (values[at] as number) -= excess;
      discount += excess;
    }
    return discount;
  }

  async #rankRows(pacer: Pacer): Promise<void> {
    const topPopularity = Math.log1p(this.popularity.reduce((a, b) => Math.max(a, b), 1));
    const levels = Array.from({ length: COST_LEVELS }, (): number[] => []);
    await pacer.each(this.variants.length, (row) => {
      const obscurity = 1 - Math.log1p(this.popularity[row] as number) / topPopularity;
      const level = Math.round(LEVELS_PER_COST * ((this.costs[row] as number) + EQUALLY_RIGHT * obscurity + 1));
      levels[Math.max(0, Math.min(COST_LEVELS - 1, level))]?.push(row);
    });
    this.rowsByRank = new Int32Array(this.variants.length);
    let rank = 0;
    for (const rows of levels) {
      this.rowsByRank.set(rows, rank);
      rank += rows.length;
    }
  }

  async #index(pacer: Pacer): Promise<void> {
    const aisles = [...this.#aisles.values()];
    const aisleTerms: number[][] = [];
    await pacer.each(aisles.length, (id) => {
      const { stems, names } = aisles[id] as Aisle;
      const terms = new Set([`#${id}`, ...stems, ...names.map((name) => `=${name}`)]);
      aisleTerms.push(Array.from(terms, (term) => this.#idOf(aisleTerm(term))));
    });
    const termsOf = (rank: number): number[] => {
      const row = this.rowsByRank[rank] as number;
      const terms = (aisleTerms[this.aisleIds[row] as number] as number[]).slice();
      for (const term of this.rowTerms.at(row)) terms.push(term >> COST_BITS);
      return terms;
    };
    this.text = await TextIndex.build(this.variants.length, termsOf, pacer);
  }

  async #indexBarcodes(pacer: Pacer): Promise<void> {
    await pacer.each(this.variants.length, (rank) => {
      const row = this.rowsByRank[rank] as number;
      const { gtin } = this.item(row);
      const rows = gtin ? this.rowsWithBarcode(gtin) : undefined;
      if (rows && rows.length < MOST_WITH_ONE_BARCODE) this.#barcodes.set(Number(gtin), rows.concat(row));
    });
  }
}
