/* What the lexicon's sections mean to the ranking. */

/** Sold under the name of a food without being one to cook with. */
export const NOT_GROCERIES = new Set(['nonfood', 'pet', 'baby']);
/** Made from other foods, and named after them: a title that has one of these is that, whatever else it lists. */
export const MADE = new Set(['dish', 'snack', 'cereal', 'sweet', 'dessert', 'drink', 'alcohol', 'yogurt', 'bakery']);
/** Lend their names to flavours and scents. */
export const FLAVOURS = new Set(['produce', 'herb', 'spice', 'nut']);
/** Meant fresh unless the query says otherwise. */
export const PERISHABLE = new Set(['produce', 'herb', 'meat', 'fish']);
/** Usually sold from the fridge. */
export const CHILLED = new Set(['dairy', 'cheese', 'yogurt']);
/** A vegan product under such a name is an imitation. */
export const ANIMAL = new Set(['meat', 'cured', 'fish', 'dairy', 'cheese', 'yogurt']);

const SHELVED_WITH: Record<string, string> = { herb: 'produce', cured: 'meat', pet: 'nonfood', baby: 'nonfood' };

/** Kinds that shops keep together count as one when an aisle is sized up. */
export function familyOf(kind: string): string {
  return SHELVED_WITH[kind] ?? kind;
}
