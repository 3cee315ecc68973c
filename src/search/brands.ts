import type { Item } from '../catalog/item.ts';
import type { Variant } from '../catalog/product.ts';
import { ANIMAL, MADE, NOT_GROCERIES } from './kinds.ts';
import type { Pacer } from './pacer.ts';
import type { Phrase } from './phrases.ts';
import { readTitle } from './titles.ts';
import { COSTS } from './weights.ts';

const FEWEST_TITLES = 3;
/** A brand on this share of a large catalog is the grocer's own, which makes the ordinary version of everything. */
const OWN_SHARE = 0.01;
const FEWEST_OWN_TITLES = 20;

function isMade(kind: string): boolean {
  return !kind || MADE.has(kind) || NOT_GROCERIES.has(kind);
}

/** What a brand's other products say about one whose title says little. */
export class Brand {
  readonly phrases: Phrase[];
  /** What each of its products pays. */
  readonly cost: number;
  #titles = 0;
  #made = 0;
  #imitations = 0;

  constructor(name: string, cost: number) {
    this.phrases = readTitle(name);
    this.cost = cost;
  }

  learn(kind: string, isImitation: boolean): void {
    if (this.phrases.length === 0) return;
    this.#titles++;
    if (isMade(kind)) this.#made++;
    if (isImitation) this.#imitations++;
  }

  /** "Sea Salt" from a maker of crisps is crisps, and "Mince" from a maker of vegan food is no beef. */
  doubt(kind: string, isImitation: boolean): number {
    if (this.#titles <= FEWEST_TITLES) return 0;
    if (ANIMAL.has(kind) && !isImitation && this.#imitations > 0.3 * this.#titles) return COSTS.imitation;
    if (isMade(kind) || this.cost === 0) return 0;
    return COSTS.oddForBrand * Math.max(0, (2 * this.#made) / this.#titles - 0.8);
  }
}

/** One run of words that titles start with. */
class Opening {
  titles = 0;
  next: Map<string, Opening> | undefined;
  /** The brand of titles that start so, and the brand that has just these words for its name. */
  brand: Brand | undefined;
  named: Brand | undefined;

  add(word: string): Opening {
    this.next ??= new Map();
    let next = this.next.get(word);
    if (!next) {
      next = new Opening();
      this.next.set(word, next);
    }
    next.titles++;
    return next;
  }

  forgetRare(): void {
    for (const [word, next] of this.next ?? []) {
      if (next.titles < FEWEST_TITLES) this.next?.delete(word);
      else next.forgetRare();
    }
  }
}

/** Titles start with up to three words that may be a brand. */
const OPENING = /^(\S+)(?: (\S+))?(?: (\S+))?/;

function openingWords(title: string): string[] {
  return (OPENING.exec(title) ?? []).slice(1).filter(Boolean);
}

function mayBeName({ entry }: Phrase): boolean {
  return !entry || entry.kind === 'nonfood' || entry.role === 'filler' || entry.role === 'variety';
}

/** The brand of each row: the one that the file gives, or else words that many titles start with and that name no food. */
export class Brands {
  readonly #given = new Opening();
  readonly #openings = new Opening();
  readonly #none = new Brand('', 0);
  readonly #ownSize: number;

  private constructor(titles: number) {
    this.#ownSize = Math.max(FEWEST_OWN_TITLES, OWN_SHARE * titles);
  }

  static async count(variants: Variant[], pacer: Pacer): Promise<Brands> {
    const brands = new Brands(variants.length);
    await pacer.each(variants.length, (row) => {
      const { brand, title } = (variants[row] as Variant).item;
      if (brand) brands.#given.add(brand);
      else openingWords(title).reduce((opening, word) => opening.add(word), brands.#openings);
    });
    const firsts = [...(brands.#openings.next?.values() ?? [])];
    await pacer.each(firsts.length, (at) => firsts[at]?.forgetRare());
    return brands;
  }

  of({ brand, title }: Item): Brand {
    if (brand) return this.#named(brand, this.#given.next?.get(brand) ?? new Opening());
    const words = openingWords(title);
    const path: Opening[] = [];
    for (const word of words) {
      const next = (path.at(-1) ?? this.#openings).next?.get(word);
      if (!next || next.titles < FEWEST_TITLES) break;
      path.push(next);
    }
    const last = path.at(-1);
    if (!last) return this.#none;
    last.brand ??= this.#find(words.slice(0, path.length), path);
    return last.brand;
  }

  #find(words: string[], path: Opening[]): Brand {
    const phrases = readTitle(words.join(' '));
    if (!phrases[0] || !mayBeName(phrases[0])) return this.#none;
    const fits = (length: number): boolean =>
      readTitle(words.slice(0, length).join(' ')).every((each, at) => each.key === phrases[at]?.key && mayBeName(each));
    // "Blue Dragon" starts with a word that could describe a food.
    const startsPlainly = phrases[0]?.entry?.role === 'variety';
    let length = startsPlainly ? 2 : 1;
    if (startsPlainly && (phrases[1]?.entry || (path[1]?.titles ?? 0) <= 2 * FEWEST_TITLES)) return this.#none;
    if (!fits(length)) return this.#none;
    while ((path[length]?.titles ?? 0) > 0.6 * (path[length - 1] as Opening).titles && fits(length + 1)) length++;
    const brand = this.#named(words.slice(0, length).join(' '), path[length - 1] as Opening);
    // "Natural" and "Premium" start many titles too.
    return brand.cost > 0 && brand.phrases.every(({ entry }) => entry?.role === 'filler') ? this.#none : brand;
  }

  #named(name: string, opening: Opening): Brand {
    opening.named ??= new Brand(name, opening.titles >= this.#ownSize ? 0 : COSTS.brand);
    return opening.named;
  }
}
