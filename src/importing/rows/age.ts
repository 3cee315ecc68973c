import type { Item } from '../../catalog/item.ts';
import { remembering } from '../values/bad-value.ts';

/** Google's taxonomy: Alcoholic Beverages and Tobacco Products, with what is under them. */
const GOOGLE_ALCOHOL = [
  499676, 414, 7486, 6761, 417, 505761, 2761, 1671, 2933, 2605, 3037, 2220, 2107, 1926, 2794, 421,
];
const GOOGLE_TOBACCO = [435, 3916, 3151, 3682, 3741, 499963, 4091, 543635, 543634];

const ALCOHOL =
  /\b(alcohol|alcoholic|beers?|wines?|spirits|liquors?|liqueurs?|champagnes?|whiske?ys?|vodkas?|tequilas?|bourbons?|rums?|gins?|brandy|lagers?|hard (ciders?|seltzers?))\b/;
const TOBACCO = /\b(tobacco|cigarettes?|cigars?|vapes?|vaping|nicotine)\b/;
const HARMLESS =
  /\b(non.?alcoholic|(alcohol|nicotine).free|(no|low).alcohol|rubbing|(root|ginger|birch) beers?|vinegars?|cooking wines?|glass(es|ware)?|accessories|openers?|racks?|mixers?|mixes|gums?|crackers|first aid|cessation)\b/;

function isRestricted(path: string, goods: RegExp): boolean {
  const levels = path
    .toLowerCase()
    .replace(/food, beverages (&|and) tobacco/, '')
    .split('>');
  // The narrowest level that says anything decides, so "Beer & Wine > Mixers" is free and "Wine > Red" is not.
  const level = levels.findLast((name) => goods.test(name) || HARMLESS.test(name));
  return level !== undefined && !HARMLESS.test(level);
}

const isRestrictedPath = remembering((path) => isRestricted(path, ALCOHOL) || isRestricted(path, TOBACCO));

/** Whether the grocer's category, or Google's, is one of alcohol or tobacco. */
export function restrictedByCategory({ category = '', googleCategory = '' }: Partial<Item>): boolean {
  const number = Number.parseInt(googleCategory, 10);
  const isGoogles = GOOGLE_ALCOHOL.includes(number) || GOOGLE_TOBACCO.includes(number);
  return isGoogles || isRestrictedPath(category) || isRestrictedPath(googleCategory);
}

/** Where the age is not 18. In Canada it is 18 or 19 by province, so the higher one. */
const LEGAL_AGES: Record<string, number> = { US: 21, CA: 19, KR: 19, JP: 20, IS: 20, TH: 20 };

export function legalAge(country: string): number {
  return LEGAL_AGES[country] ?? 18;
}
