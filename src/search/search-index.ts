import type { Range } from '../catalog/catalog.ts';
import type { Variant } from '../catalog/product.ts';
import type { Till } from '../pricing/till.ts';
import { Corpus } from './corpus.ts';
import { type Hit, HitList, type Rows, type SearchOptions } from './hits.ts';
import { Pacer } from './pacer.ts';
import { type Amount, amountOfMeasure } from './packs.ts';
import type { Plan } from './plan.ts';
import { Ranking, Scratch } from './ranking.ts';
import { attemptsAt } from './readings.ts';
import { type Line, readLine, splitMeasure } from './recipe-line.ts';
import { Rewrites } from './rewrites.ts';
import { Speller } from './speller.ts';
import { standInPlans } from './stand-ins.ts';
import type { Word } from './words.ts';

export type { Hit, SearchOptions };

const BARCODE = /^\s*(?:(?:plu|upc|ean|gtin|barcode)[\s:#]*)?(\d[\d -]{2,18}\d)\s*$/i;

/** Finds the product that a shopper or a recipe means. It never changes once built; docs/search.md tells how it ranks. */
export class SearchIndex {
  readonly #corpus: Corpus;
  readonly #speller: Speller;
  readonly #synonyms: Rewrites;
  readonly #scratch: Scratch;

  private constructor(corpus: Corpus, speller: Speller, synonyms: Rewrites) {
    this.#corpus = corpus;
    this.#speller = speller;
    this.#synonyms = synonyms;
    this.#scratch = new Scratch(corpus);
  }

  /** Yields to other work as it goes. Each group of synonyms lists names for one thing. */
  static async build(range: Range, synonyms: string[][]): Promise<SearchIndex> {
    const pacer = new Pacer();
    const corpus = await Corpus.build(range, pacer);
    const rewrites = new Rewrites();
    await pacer.each(synonyms.length, (index) => {
      const names = synonyms[index] as string[];
      for (const name of names) rewrites.add(name, names);
    });
    return new SearchIndex(corpus, await Speller.build(corpus, pacer), rewrites);
  }

  /** The best hits. The order is fixed, so a smaller count gives a prefix of a larger one. */
  search(query: string, options: SearchOptions): Hit[] {
    const scanned = this.#scan(query, options);
    if (scanned) return scanned;

    const { words, text, measure } = splitMeasure(query);
    const read = (each: Word[]): Line => readLine(each, text, measure);
    const mended = this.#speller.mend(words);
    const lines = [mended, ...this.#synonyms.apply(words)].map(read);
    const respelled = (): Line[] =>
      [this.#speller.mendRare(mended), this.#speller.initials(mended), ...this.#speller.joinings(words)]
        .filter((each) => each !== mended)
        .map(read);
    const amount = lines[0]?.amount;
    const list = new HitList(this.#corpus, options, amount);
    const { ways, related } = attemptsAt(lines, respelled);
    for (const plans of ways) {
      if (!list.add(this.#rank(plans, amount))) continue;
      if (!list.isFull) list.add(this.#rank(related(), amount));
      break;
    }
    return list.hits;
  }

  /** In-stock stand-ins, one from each product, that keep the variant's dietary qualifiers. */
  alternatives(variant: Variant, till: Till, count: number): Variant[] {
    const { item } = variant;
    const amount = amountOfMeasure(variant.content);
    const accepts = (other: Variant): boolean => other.item !== item && till.canSell(other);
    const list = new HitList(this.#corpus, { till, accepts, count }, amount);
    list.add(this.#rank(standInPlans(this.#corpus.listingOf(item), this.#corpus.aisleOf(item)), amount));
    return list.hits.map((hit) => hit.variants[0] as Variant);
  }

  #rank(plans: Plan[], amount: Amount | undefined): Ranking[] {
    return plans.flatMap((plan) => Ranking.of(this.#corpus, this.#scratch, plan, amount) ?? []);
  }

  #scan(query: string, options: SearchOptions): Hit[] | undefined {
    const digits = BARCODE.exec(query)?.[1]?.replace(/\D/g, '');
    const rows = digits ? this.#corpus.rowsWithBarcode(digits) : [];
    if (rows.length === 0) return undefined;
    let place = 0;
    const source: Rows = {
      next: () => rows[place++] ?? -1,
      judge: (others) => others.map((row) => (rows.includes(row) ? 0 : Infinity)),
    };
    const list = new HitList(this.#corpus, options);
    list.add([source]);
    return list.hits;
  }
}
