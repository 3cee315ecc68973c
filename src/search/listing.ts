import type { Item } from '../catalog/item.ts';
import type { Aisle, State } from './aisle.ts';
import type { Brand } from './brands.ts';
import { findHead, type Head, repeatsHead } from './head.ts';
import { ANIMAL, CHILLED, FLAVOURS, MADE, NOT_GROCERIES, PERISHABLE } from './kinds.ts';
import type { Entry } from './lexicon.ts';
import type { Phrase } from './phrases.ts';
import { readTitle } from './titles.ts';
import { COSTS, GROUP_COSTS, ROLES, STATE_COSTS, trait } from './weights.ts';
import { isNumeric } from './words.ts';

const LONGEST_PLU = 5;
const SIZE_WORDS = new Set(['no', 'x', 'oz', 'lb', 'g', 'kg', 'ounce', 'pound']);
const PACKING_LIQUIDS = new Set(['water', 'juice', 'syrup', 'brine', 'oil', 'sauce', 'vinegar']);
const SIGNS_OF_FRESH = new Set(['fresh', 'each', 'bunch', 'loose']);
const LIQUID = /\d ?(?:fl\.? ?oz|ml|l|ltr|lit(?:er|re)s?)\b/i;
const GRAMS = /\d ?g\b/i;
const IMITATIONS = new Set(['vegan', 'vegetarian', 'dairy free']);

export function aisleTerm(stem: string): string {
  return `>${stem}`;
}

function isPacking({ after, entry }: Phrase): boolean {
  return after === 'in' && (entry?.lineage.some(({ key }) => PACKING_LIQUIDS.has(key)) ?? false);
}

/** One row of the catalog as the index sees it: what it is, and what each thing that it says costs when unasked. */
export class Listing {
  readonly phrases: Phrase[];
  readonly head: Head | undefined;
  readonly terms = new Map<string, number>();
  readonly state: State | undefined;
  /** The cost that no query takes away. */
  baseCost = 0;
  traits = 0;
  readonly brand: Brand;
  /** How many of the title's first phrases are the brand. */
  readonly #brandLength: number;

  constructor(item: Item, aisle: Aisle, brand: Brand) {
    this.phrases = readTitle(item.title);
    this.brand = brand;
    this.#brandLength = brand.phrases.every(({ key }, at) => this.phrases[at]?.key === key) ? brand.phrases.length : 0;
    const named = findHead(this.phrases, { misfit: aisle.misfit, isBrand: (phrase) => this.isBrand(phrase) });
    this.head = named && !aisle.takesAsFlavour(named.entry.kind) ? named : undefined;
    const food = this.head?.entry ?? aisle.food;
    this.state = this.#stateOf(aisle, item);

    if (this.head) {
      for (const entry of [this.head.entry, ...this.head.also]) this.#addHead(entry);
      this.baseCost += aisle.misfit(this.head.entry.kind);
      this.traits |= trait('named');
      const { kind } = this.head.entry;
      if (kind === 'dish') this.baseCost += COSTS.dish;
      const isBare = this.phrases.length === 1 && !this.phrases[0]?.last.isPlural;
      if (isBare && !this.state && PERISHABLE.has(kind)) this.baseCost += COSTS.maybeFlavour;
    } else this.baseCost += COSTS.noHead;
    const isFeed = aisle.realm === 'pet' || aisle.realm === 'baby';
    const inherits = !this.head || (isFeed && !NOT_GROCERIES.has(this.head.entry.kind));
    if (inherits && aisle.food && !PERISHABLE.has(aisle.food.kind) && !aisle.takesAsFlavour(aisle.food.kind)) {
      this.#addHead(aisle.food);
    }

    const wrongMeasure = FLAVOURS.has(food?.kind ?? '') ? LIQUID : food?.key === 'milk' ? GRAMS : undefined;
    if (wrongMeasure?.test(item.size ?? item.title)) this.baseCost += COSTS.wrongMeasure;
    this.#addState(food?.kind === 'preserve' ? (food.lineage.at(-1) as Entry).kind : (food?.kind ?? ''));
    this.#addPhrases();
    for (const phrase of brand.phrases) this.#addPhrase(phrase, 0);
    this.baseCost += this.phrases[0]?.last.isTrademark ? COSTS.brand : brand.cost;
    const realm = aisle.realm === 'food' ? (this.head?.entry.kind ?? '') : aisle.realm;
    if (NOT_GROCERIES.has(realm)) {
      this.traits |= trait(realm);
      this.baseCost += COSTS.notGroceries;
    }
  }

  isBrand(phrase: Phrase): boolean {
    return phrase.last.isTrademark || (this.#brandLength > 0 && this.phrases.indexOf(phrase) < this.#brandLength);
  }

  get isImitation(): boolean {
    return this.terms.has('vegetarian') || this.terms.has('dairy free') || this.terms.has('substitute');
  }

  #add(term: string, cost: number): void {
    const known = this.terms.get(term);
    if (known === undefined || cost > known) this.terms.set(term, cost);
  }

  #addHead(food: Entry): void {
    for (const { headKey, key, marks, lineage } of food.lineage) {
      // "Fruit" and "vegetable" are too wide for one sort to be more usual than another.
      const isUsual = marks.includes('*') || lineage.length === 1 || (lineage.length === 2 && food.kind === 'produce');
      this.#add(headKey, marks.includes('!') ? COSTS.unusualSort : isUsual ? 0 : COSTS.sort);
      this.#add(key, 0);
    }
  }

  #stateOf(aisle: Aisle, item: Item): State | undefined {
    const says = (key: string): boolean => this.phrases.some((phrase) => phrase.key === key && !phrase.after);
    const kind = this.head?.entry.kind;
    if (says('frozen') || aisle.state === 'frozen') return 'frozen';
    if (says('dried') || says('freeze dried') || says('sun dried')) return 'dried';
    if (says('ground') && (kind === 'herb' || kind === 'produce')) return 'dried';
    const isPacked = this.phrases.some(isPacking);
    if (says('canned') || isPacked || (kind === 'preserve' && aisle.state !== 'fresh')) return 'canned';
    if (aisle.state === 'pantry' && (kind === 'herb' || this.head?.entry.marks.includes('%'))) return 'dried';
    if (kind === 'pulse' && says('dry')) return 'dried';
    const isLoose = item.soldBy !== undefined || (item.gtin?.length ?? Infinity) <= LONGEST_PLU;
    const seemsFresh = isLoose || this.phrases.some(({ stems }) => SIGNS_OF_FRESH.has(stems[0] as string));
    return aisle.state ?? (seemsFresh ? 'fresh' : undefined);
  }

  #addState(kind: string): void {
    const { state } = this;
    const isOddlyFrozen = state === 'frozen' && !MADE.has(kind);
    const cost = PERISHABLE.has(kind) ? STATE_COSTS[state ?? 'unknown'] : isOddlyFrozen ? ROLES.diet.unasked : 0;
    if (state === 'pantry' && CHILLED.has(kind)) this.baseCost += COSTS.unchilled;
    if (state) this.#add(state, cost);
    else this.baseCost += cost;
    this.traits |= trait(state ?? '');
  }

  #addPhrases(): void {
    const kind = this.head?.entry.kind ?? '';
    let leads = this.#brandLength === 0;
    this.phrases.forEach((phrase, at) => {
      const { entry } = phrase;
      const isBrand = this.isBrand(phrase);
      if (entry && entry.role !== 'filler' && !isBrand) leads = false;
      if (!isBrand) this.baseCost += entry?.role === 'plain' ? COSTS.plainness : COSTS.eachPhrase;
      if (entry?.kind === 'state') {
        if (!PERISHABLE.has(kind)) this.#add(entry.key, 0);
        return;
      }
      if (entry && entry.role !== 'food' && !isBrand) this.traits |= trait(entry.kind);
      // In "sirloin steak" and "chicken thighs", the cut names the product too.
      if (entry?.role === 'cut' && !phrase.after && (!kind || ANIMAL.has(kind))) this.#add(entry.headKey, 0);
      if (at === this.head?.at && !phrase.key.endsWith(phrase.last.stem)) this.baseCost += COSTS.rarerName;
      const repeats = this.head && (at === this.head.at || repeatsHead(phrase, this.head.entry, this.phrases));
      if (repeats) this.#addPhrase(phrase, 0);
      else if (isBrand)
        this.#addPhrase(phrase, entry?.role === 'food' && entry.kind !== 'nonfood' ? COSTS.foodInBrand : 0);
      else this.#addPhrase(phrase, entry ? this.#costOf(phrase, entry, at) : this.#costOfUnknown(phrase, at, leads));
    });
  }

  #costOf(phrase: Phrase, entry: Entry, at: number): number {
    const { role, key } = entry;
    const kind = this.head?.entry.kind ?? '';
    if (role === 'food' && phrase.after) {
      const isPlainlyPacked = isPacking(phrase) && !key.endsWith('sauce') && kind !== 'nut';
      return isPlainlyPacked ? COSTS.packing : COSTS.foodAside;
    }
    if (role === 'food' && this.#isOnlyFlavour(at)) return COSTS.sort;
    if (role === 'food' && this.#isMixedWith(entry, at)) return COSTS.mixture;
    // A spoon or a cup on a food's label is a brand or the packing.
    if (entry.kind === 'nonfood' && !NOT_GROCERIES.has(kind) && at < (this.head?.at ?? 0)) return COSTS.unknownWord;
    if (key === 'cooked' && kind === 'meat') return ROLES.style.unasked;
    if (entry.kind === 'organ' && kind === 'meat') return ROLES.process.unasked;
    if (key === 'vegan' && !ANIMAL.has(kind)) return ROLES.style.unasked;
    if (IMITATIONS.has(key) && ANIMAL.has(kind)) {
      // Oat milk is no imitation of oat milk for saying that it has no dairy.
      return this.head?.entry.lineage.some(({ stems }) => stems.has('vegan')) ? 0 : COSTS.imitation;
    }
    if (key === 'ground') return kind === 'spice' || kind === 'drink' ? 0 : ROLES.style.unasked;
    return (role !== 'food' && GROUP_COSTS[entry.kind]) || ROLES[role].unasked;
  }

  /** Whether the head is always made of something, as jam is, and this is the one thing that it is made of. */
  #isOnlyFlavour(at: number): boolean {
    const { head, phrases } = this;
    if (!head?.entry.marks.includes('+')) return false;
    return phrases.every(({ entry }, index) => entry?.role !== 'food' || index === at || index === head.at);
  }

  /** Whether the title lists the food beside its head, as equals. */
  #isMixedWith({ kind }: Entry, at: number): boolean {
    const { head, phrases } = this;
    if (!head || (head.entry.kind !== 'produce' && head.entry.kind !== 'herb') || NOT_GROCERIES.has(kind)) return false;
    return phrases.slice(Math.min(at, head.at) + 1, Math.max(at, head.at) + 1).some(({ first }) => first.followsAnd);
  }

  #costOfUnknown({ key, first, after }: Phrase, at: number, leads: boolean): number {
    if (isNumeric(key) || SIZE_WORDS.has(key)) return 0;
    if (leads || after) return COSTS.leadingWord;
    const followsHead = at - 1 === this.head?.at && this.phrases[at - 1]?.last.clause === first.clause;
    return followsHead ? COSTS.wordAfterHead : COSTS.unknownWord;
  }

  #addPhrase({ key, stems, entry }: Phrase, cost: number): void {
    this.#add(key, cost);
    if (!entry) return;
    for (const implied of entry.implies) this.#add(implied, 0);
    for (const general of entry.lineage) this.#add(general.key, 0);
    // "Sugar-free" does not mention sugar, nor "semi-skimmed" skimmed.
    if (entry.role !== 'diet') for (const stem of stems) this.#add(stem, 0);
  }
}
