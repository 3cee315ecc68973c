import type { State } from './aisle.ts';
import { NOT_GROCERIES } from './kinds.ts';
import type { Role } from './lexicon.ts';

/*
 * Ranking adds up costs, and the cheapest product is first. A title pays for each thing that it says and the query did
 * not ask for, and for each thing that the query would like and it lacks. Below 5 is a detail; 10 makes it another product.
 */

export const REQUIRED = Infinity;

/** No product that costs this much is the thing that was asked for. */
export const CEILING = 90;

export const ROLES: Record<Role, { unasked: number; lacking: number }> = {
  plain: { unasked: 0, lacking: 2 },
  filler: { unasked: 0, lacking: 0 },
  method: { unasked: 2, lacking: 0 },
  part: { unasked: 1, lacking: 2 },
  prep: { unasked: 2, lacking: 4 },
  claim: { unasked: 1, lacking: REQUIRED },
  variety: { unasked: 2, lacking: 14 },
  cut: { unasked: 4, lacking: REQUIRED },
  diet: { unasked: 5, lacking: REQUIRED },
  style: { unasked: 9, lacking: 14 },
  food: { unasked: 11, lacking: REQUIRED },
  process: { unasked: 14, lacking: REQUIRED },
};

/** Groups of modifiers that matter more or less than their role says, when unasked. */
export const GROUP_COSTS: Record<string, number> = { origin: 1, size: 1, strength: 1, grain: 4 };

export const COSTS = {
  /** Words that the lexicon lacks: a brand where they lead, and perhaps the real noun straight after the head. */
  leadingWord: 2,
  unknownWord: 3,
  wordAfterHead: 6,
  /** One that very many titles have names a range, such as the grocer's premium one. */
  rangeWord: 1,
  /** Any brand but the grocer's own. */
  brand: 1,
  foodInBrand: 3,
  /** An ingredient from a brand that otherwise sells snacks, drinks or soap. */
  oddForBrand: 8,
  /** A food after "with" or "in", and the plain liquid that something is packed in. */
  foodAside: 6,
  packing: 1,
  /** Each food in "Peas & Carrots", which is neither. */
  mixture: 100,
  /** "Vegan" on a meat or a cheese. */
  imitation: 20,
  /** A narrower sort than was asked for. */
  sort: 2,
  unusualSort: 12,
  /** The title does not say what it is. */
  noHead: 3,
  notGroceries: 12,
  /** A fruit or a nut that is measured in fluid ounces is a drink, and milk in grams is chocolate. */
  wrongMeasure: 12,
  /** With no category to go by, "Orange" may be a flavour and "Oranges" is not. */
  maybeFlavour: 3,
  /** Milk in the cupboard is long-life, or chocolate. */
  unchilled: 4,
  /** A brand alone is less likely to mean its ready meals. */
  dish: 2,
  packTooSmall: 1.5,
  exactPack: -1.5,
  /** Where the size is what names the product. */
  otherSize: 14,
  /** Tie-breaks: a short title, one that says "original", one that uses the food's usual name. */
  eachPhrase: 0.1,
  plainness: -0.4,
  rarerName: 0.5,
  otherName: 1.25,
  /** It is probably canned, but does not say so. */
  unsaid: 2,
  /** The most that a product gains from standing in the aisle where most of its rivals do. */
  homeAisle: 3,
};

/** For foods that are meant fresh. */
export const STATE_COSTS: Record<State | 'unknown', number> = {
  fresh: 0,
  unknown: 5,
  frozen: 10,
  pantry: 14,
  canned: 14,
  dried: 16,
};

/** Products within this cost of each other are equally right, and the more popular comes first. */
export const EQUALLY_RIGHT = 6;

/** Facts about a product that can rule it out, one bit each. The first are the lexicon's groups of rival modifiers. */
const TRAITS = [
  ...['colour', 'strength', 'bone', 'skin', 'salt', 'sweetness', 'fat'],
  ...['fresh', 'frozen', 'canned', 'dried', 'pantry', 'nonfood', 'pet', 'baby', 'named'],
];
const TRAIT_BITS = new Map(TRAITS.map((name, index) => [name, 1 << index]));

export function trait(name: string): number {
  return TRAIT_BITS.get(name) ?? 0;
}

export const NOT_GROCERY_TRAITS = [...NOT_GROCERIES].reduce((bits, kind) => bits | trait(kind), 0);
