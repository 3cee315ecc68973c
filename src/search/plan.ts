import { type Head, repeatsHead } from './head.ts';
import { NOT_GROCERIES, PERISHABLE } from './kinds.ts';
import type { Entry } from './lexicon.ts';
import type { Phrase } from './phrases.ts';
import { CEILING, COSTS, NOT_GROCERY_TRAITS, REQUIRED, ROLES, trait } from './weights.ts';
import { isNumeric } from './words.ts';

export interface Wish {
  term: string;
  /** What a product pays for lacking it. */
  cost: number;
  /** A product that lacks it and has one of these traits is ruled out: salted is not unsalted. */
  rivals: number;
  /** A product that lacks it and has one of these traits may well be it all the same, and pays little. */
  hints: number;
}

/** One reading of a query, in the index's terms. */
export class Plan {
  readonly required: string[] = [];
  /** The required terms that are about diet. */
  readonly diets: string[] = [];
  readonly wishes: Wish[] = [];
  /** Terms that cost a product nothing, because the query says them in other words. */
  readonly excused: string[] = [];
  /** Traits that rule a product out. */
  excluded = 0;
  /** A product that costs this much is ruled out. */
  ceiling = Infinity;
  /** A measure is the size that is wanted, and no amount to cover: "13 gallon trash bags". */
  wantsExactSize = false;

  want(term: string, cost: number, rivals = 0, hints = 0): void {
    if (cost === REQUIRED) this.required.push(term);
    else if (cost > 0 || rivals) this.wishes.push({ term, cost, rivals, hints });
    else this.excused.push(term);
  }

  /** The same plan, with every wish that makes another product turned into a demand. */
  insisting(): Plan {
    for (const { term, cost } of this.wishes) if (cost >= ROLES.variety.lacking) this.required.push(term);
    return this;
  }

  wantDiet(term: string): void {
    this.required.push(term);
    this.diets.push(term);
  }

  wantHead(food: Entry): void {
    this.required.push(food.headKey);
    this.excused.push(...(food.names[0] as string[]));
    this.ceiling = CEILING;
    for (const { headKey, key } of food.lineage) this.excused.push(headKey, key);
  }
}

const STATES = ['fresh', 'frozen', 'canned', 'dried'];

export function wantState(plan: Plan, state: string, kind: string): void {
  if (!PERISHABLE.has(kind) && kind !== 'pulse') {
    plan.want(state, state === 'frozen' || state === 'canned' ? ROLES.variety.lacking : ROLES.part.lacking);
    return;
  }
  // A title leaves out "dried" for herbs and beans, but never for fruit.
  if (state === 'dried' && kind === 'produce') plan.required.push(state);
  // Frozen fish and peas will do for fresh ones where there are no others.
  const rivals = state === 'fresh' ? ['canned', 'dried', 'pantry'] : STATES.filter((other) => other !== state);
  const rivalTraits = rivals.reduce((bits, name) => bits | trait(name), 0);
  // Tomatoes in the cupboard are canned, whether or not their title says so.
  const isKept = state === 'canned' || state === 'dried';
  plan.want(state, ROLES.variety.lacking, rivalTraits, isKept ? trait('pantry') : 0);
  if (isKept) plan.excused.push('pantry');
}

function wantPhrase(plan: Plan, { key, entry, after }: Phrase, kind: string): void {
  if (entry?.role === 'diet') plan.wantDiet(key);
  else if (after) plan.want(key, after === 'with' || after === 'in' ? ROLES.prep.lacking : 0);
  else if (!entry) plan.want(key, isNumeric(key) || key.length < 2 ? ROLES.variety.lacking : REQUIRED);
  else if (entry.kind === 'state') wantState(plan, key, kind);
  else if (entry.kind === 'organ' && kind === 'meat') plan.want(key, REQUIRED);
  else if (entry.role === 'food') {
    plan.want(key, REQUIRED);
    plan.excused.push(...entry.lineage.map((general) => general.key));
  } else plan.want(key, ROLES[entry.role].lacking, trait(entry.kind));
}

/** Products that are the head, as the other phrases describe it. */
export function planThing(phrases: Phrase[], head: Head, food = head.entry): Plan {
  const plan = new Plan();
  plan.wantHead(food);
  if (food.kind === 'preserve') plan.excused.push('canned');
  const isKept = phrases.some(({ entry, key }) => entry?.kind === 'state' && key !== 'fresh');
  const isFreshProduce = !isKept && (food.kind === 'produce' || food.kind === 'herb');
  phrases.forEach((phrase, at) => {
    if (at === head.at) {
      // Of two names for one thing, the shopper's own is a little better: "stock" in Britain is not "broth".
      if (food.names.length > 1) for (const stem of phrase.stems) plan.want(stem, COSTS.otherName);
      return;
    }
    const isState = phrase.entry?.kind === 'state';
    const role = phrase.entry?.role;
    // The cook chops fresh produce, and a flank is a flank steak.
    if (role === 'prep' && isFreshProduce) return;
    if (role === 'cut' && food.role === 'food' && food.lineage.length > 1) plan.want(phrase.key, ROLES.style.lacking);
    else if (isState || !repeatsHead(phrase, head.entry, phrases)) wantPhrase(plan, phrase, food.kind);
  });
  if (!NOT_GROCERIES.has(food.kind)) plan.excluded = NOT_GROCERY_TRAITS;
  plan.wantsExactSize = food.kind === 'nonfood';
  return plan;
}

/** Products that mention every phrase, whatever they are. */
export function planMentions(phrases: Phrase[]): Plan {
  const plan = new Plan();
  for (const phrase of phrases) wantPhrase(plan, phrase, '');
  // A guess that a product could do without would leave "St. Germain" as any saint.
  for (const { key, first, after } of phrases) if (first.isGuess && !after) plan.required.push(key);
  // With no food to be part of, a part is the thing itself: "Cascade pods".
  const last = phrases.at(-1);
  if (last?.entry?.role === 'part' && !phrases.some(({ entry }) => entry?.role === 'food'))
    plan.required.push(last.key);
  // "Big Red" has only words that could be passed over, and means them.
  if (plan.required.length === plan.diets.length) {
    for (const { key, after } of phrases) if (!after) plan.required.push(key);
  }
  return plan;
}
