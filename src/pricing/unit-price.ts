import { baseAmount, type Measure, parseMeasure, UNITS, type Unit } from '../catalog/measure.ts';
import type { Variant } from '../catalog/product.ts';
import { scaleAmount } from '../money.ts';
import type { Price } from './till.ts';

/** UCP's measure: `value` steps of `10^-scale` of the unit. */
export interface StepMeasure {
  value: number;
  unit: string;
  scale?: number;
  display_text: string;
}

export interface UnitPrice {
  amount: number;
  currency: string;
  measure: StepMeasure;
  reference: StepMeasure;
}

const MAX_SCALE = 6;

/** With the fewest decimals that hold the value. */
export function stepMeasure(value: number, unit: Unit): StepMeasure {
  let [steps, scale] = [Math.round(value * 10 ** MAX_SCALE), MAX_SCALE];
  while (scale > 0 && steps % 10 === 0) [steps, scale] = [steps / 10, scale - 1];
  return { value: steps, unit: unit.code, scale: scale || undefined, display_text: unit.label };
}

/** UCP's formula: price / measure x reference, rounded once. */
function compare(amount: number, measure: StepMeasure, reference: StepMeasure): number {
  return scaleAmount(
    amount,
    reference.value * 10 ** (measure.scale ?? 0),
    measure.value * 10 ** (reference.scale ?? 0),
  );
}

/** The shelf comparison of a pack, or the rate at which a weighed piece is settled. */
export function unitPrice(variant: Variant, price: Price, currency: string): UnitPrice | undefined {
  const { soldBy, unitMeasure, unitBaseMeasure, size } = variant.item;
  // A number in a title may be anything ("20 g protein"), so only a stated size is compared.
  const content = soldBy || unitMeasure || size ? variant.content : undefined;
  if (!content) return undefined;
  if (soldBy) return weighedRate(content, price, currency);

  const base = parseMeasure(unitBaseMeasure);
  const per = base?.unit.dimension === content.unit.dimension ? base : usualReference(content.unit);
  const measure = stepMeasure(baseAmount(content) / per.unit.size, per.unit);
  const reference = stepMeasure(per.value, per.unit);
  const isWhole = per.unit !== UNITS.ct || !(measure.scale || reference.scale);
  if (!isWhole || measure.value === 0 || reference.value === 0) return undefined;
  return { amount: compare(price.amount, measure, reference), currency, measure, reference };
}

function usualReference(unit: Unit): Measure {
  return { value: unit === UNITS.g || unit === UNITS.ml ? 100 : 1, unit };
}

/**
 * The amount must be the grocer's rate, and must also follow from the piece's price by UCP's formula. Where rounding
 * that price to a cent keeps the two apart, the measure is the weight that the rounded price pays for.
 */
function weighedRate({ value, unit }: Measure, { amount, rate }: Price, currency: string): UnitPrice {
  const reference = stepMeasure(1, unit);
  let measure = stepMeasure(value, unit);
  for (let digits = 3; digits <= MAX_SCALE && amount > 0 && compare(amount, measure, reference) !== rate; digits++) {
    measure = stepMeasure(Number((amount / rate).toFixed(digits)), unit);
  }
  return { amount: rate, currency, measure, reference };
}
