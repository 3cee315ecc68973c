import { UserError } from '../../errors.ts';
import type { Field } from '../fields.ts';
import { isCurrency, marksOf } from '../values/prices.ts';
import type { Column } from './columns.ts';

/* A header such as "Price (€/kg)" or "Average weight (oz)" speaks for every bare number below it. */

export type WeightUnit = 'lb' | 'kg' | 'oz' | 'g';

const UNIT_WORDS = Object.entries({
  each: /\b(each|ea|pieces?|pcs?)\b/,
  lb: /lbs?\b|(per|\/)\W*pound\b|\bpound price\b/,
  kg: /kgs?\b|kilo/,
  oz: /\b(oz|ounces?)\b/,
  g: /\b(g|grams?)\b(?!:)/,
  volume: /\b(ml|cl|lit(er|re)s?|gal|gallons?)\b|(\bper |\/ ?)l\b/,
});
/** As in "per 100 g" or "per 1/2 lb". */
const PORTION = /(\b(?!1 )\d+|[/.,]\d+|[¼½¾]|half|quarter) ?(lbs?|pound|kgs?|kilo)/;

function wordsOf(header: string): string {
  return header.replace(/(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)|_/g, ' ').toLowerCase();
}

function unitsIn(header: string): string[] {
  const words = wordsOf(header);
  return UNIT_WORDS.filter(([, pattern]) => pattern.test(words)).map(([unit]) => unit);
}

function isPrice(field: Field | null): boolean {
  return field !== null && /price(_cents)?$/.test(field);
}

/** The weight that a column's prices are for, or that its weights are in, where the header names just one. */
export function weightUnitOf(header: string, field: Field): WeightUnit | undefined {
  const [unit, another] = isPrice(field) || field === 'average_weight' ? unitsIn(header) : [];
  return another || unit === 'each' || unit === 'volume' ? undefined : (unit as WeightUnit | undefined);
}

/** Refuses prices in another currency, or for an amount that the shop does not sell by. */
export function checkPriceHeaders(columns: Column[], currency: string, setsUnits: boolean): void {
  const hasUnits = columns.some(({ field }) => field === 'sold_by' || field === 'weighed');
  for (const { header, field } of columns.filter((column) => column.field?.includes('price'))) {
    const refusal = (cause: string): UserError => new UserError(`The column "${header}" ${cause}.`);
    const marks = header.match(/\p{Sc}|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])/gu) ?? [];
    const foreign = marks.find((mark) => isCurrency(mark) && !marksOf(currency).includes(mark));
    if (foreign) throw refusal(`is in ${foreign}, but the shop sells in ${currency}`);
    const units = isPrice(field) ? unitsIn(header) : [];
    if (units.some((unit) => !['each', 'lb', 'kg'].includes(unit)) || PORTION.test(wordsOf(header))) {
      throw refusal('is not the price of one piece, one lb or one kg, which are what the shop sells by');
    }
    if (units.length > 1 && setsUnits && !hasUnits) {
      throw refusal(`may be per ${units.join(' or ')}. Say which for each row, in a column sold_by`);
    }
  }
}
