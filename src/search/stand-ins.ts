import type { Aisle } from './aisle.ts';
import { repeatsHead } from './head.ts';
import { aisleTerm, type Listing } from './listing.ts';
import { Plan, wantState } from './plan.ts';
import { NOT_GROCERY_TRAITS, ROLES, trait } from './weights.ts';

/** The title's own words, with everything but its diets turned from demands into wishes. */
function likeness(listing: Listing, plan: Plan): Plan {
  const food = listing.head?.entry;
  listing.phrases.forEach((phrase, at) => {
    const { key, entry } = phrase;
    if (entry?.role === 'diet') plan.wantDiet(key);
    else if (at === listing.head?.at || entry?.kind === 'state' || (food && repeatsHead(phrase, food, listing.phrases)))
      return;
    else if (!entry || listing.isBrand(phrase)) plan.want(key, 1);
    else
      plan.want(
        key,
        Math.min(ROLES[entry.role].lacking, 3 * Math.max(0, ROLES[entry.role].unasked)),
        trait(entry.kind),
      );
  });
  for (const { key, entry } of listing.brand.phrases) if (entry?.role === 'diet') plan.wantDiet(key);
  if (food && listing.state && listing.state !== 'pantry') wantState(plan, listing.state, food.kind);
  plan.excluded = NOT_GROCERY_TRAITS & ~listing.traits;
  return plan;
}

/** Where to look for something in a product's place: the same food, then its close kin. */
export function standInPlans(listing: Listing, aisle: Aisle): Plan[] {
  const food = listing.head?.entry;
  if (!food) {
    const plan = new Plan();
    // With neither a name nor a category, nothing is known to be like it.
    if (aisle.stems.length === 0) return [];
    plan.required.push(aisleTerm(`#${aisle.id}`));
    return [likeness(listing, plan)];
  }
  const parent = food.lineage[1];
  // Another pasta will do for penne, but another vegetable will not do for leeks, nor another nut for almonds.
  const hasKin = parent && (food.marks.includes('~') || food.marks.includes('*') || food.kind === 'pasta');
  return (hasKin ? [food, parent] : [food]).map((each) => {
    const plan = new Plan();
    plan.wantHead(each);
    return likeness(listing, plan);
  });
}
