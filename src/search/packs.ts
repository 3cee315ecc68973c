import { baseAmount, type Measure } from '../catalog/measure.ts';
import type { Variant } from '../catalog/product.ts';

/** Grams and millilitres count alike, which is near enough to choose a pack. */
export interface Amount {
  value: number;
  isCount: boolean;
}

/** Labels round: a 454 g pack covers a pound. */
const ENOUGH = 0.98;

/** How many times over one pack covers the amount, where the two can be compared. */
function coverage({ content }: Variant, amount: Amount): number | undefined {
  if (!content || (content.unit.dimension === 'count') !== amount.isCount) return undefined;
  return baseAmount(content) / amount.value;
}

export function fallsShort(variant: Variant, amount: Amount): boolean {
  return !variant.item.soldBy && (coverage(variant, amount) ?? 1) < ENOUGH;
}

export function fitsExactly(variant: Variant, amount: Amount): boolean {
  return Math.abs((coverage(variant, amount) ?? 0) - 1) <= 1 - ENOUGH;
}

/** Lowest for the smallest pack that covers the amount; then packs of unknown size; then the largest that does not. */
export function packOrder(variant: Variant, amount: Amount | undefined): number {
  if (!amount) return 0;
  const times = coverage(variant, amount);
  if (times === undefined) return 0;
  return times >= ENOUGH ? -1 / times : 1 / times;
}

export function amountOfMeasure(measure: Measure | undefined): Amount | undefined {
  return measure && { value: baseAmount(measure), isCount: measure.unit.dimension === 'count' };
}
