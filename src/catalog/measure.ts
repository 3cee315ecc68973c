export type Dimension = 'mass' | 'volume' | 'count';

export interface Unit {
  /** UN/CEFACT Recommendation 20. */
  code: string;
  label: string;
  dimension: Dimension;
  /** In grams, millilitres or pieces. */
  size: number;
}

export interface Measure {
  value: number;
  unit: Unit;
}

export const UNITS = {
  oz: { code: 'ONZ', label: 'oz', dimension: 'mass', size: 28.349523125 },
  lb: { code: 'LBR', label: 'lb', dimension: 'mass', size: 453.59237 },
  g: { code: 'GRM', label: 'g', dimension: 'mass', size: 1 },
  kg: { code: 'KGM', label: 'kg', dimension: 'mass', size: 1000 },
  floz: { code: 'OZA', label: 'fl oz', dimension: 'volume', size: 29.5735295625 },
  pt: { code: 'PTL', label: 'pt', dimension: 'volume', size: 473.176473 },
  qt: { code: 'QTL', label: 'qt', dimension: 'volume', size: 946.352946 },
  gal: { code: 'GLL', label: 'gal', dimension: 'volume', size: 3785.411784 },
  ml: { code: 'MLT', label: 'ml', dimension: 'volume', size: 1 },
  cl: { code: 'CLT', label: 'cl', dimension: 'volume', size: 10 },
  l: { code: 'LTR', label: 'l', dimension: 'volume', size: 1000 },
  ct: { code: 'C62', label: 'ct', dimension: 'count', size: 1 },
} as const satisfies Record<string, Unit>;

const SPELLINGS: Record<keyof typeof UNITS, string> = {
  floz: 'fl\\.? ?oz|fluid ounces?',
  oz: 'oz|ounces?',
  lb: 'lbs?|pounds?',
  kg: 'kgs?|kilos?|kilograms?',
  gal: 'gal|gallons?',
  g: 'g|gr|gms?|grams?',
  pt: 'pt|pints?',
  qt: 'qt|quarts?',
  ml: 'ml|millilit(?:er|re)s?',
  cl: 'cl',
  l: 'l|ltr?|lit(?:er|re)s?',
  ct: 'ct|count|pk|pack|pcs?|pieces?',
};

const UNIT_NAMES = Object.keys(SPELLINGS) as (keyof typeof UNITS)[];
// Only the fractions that labels use: "6/8 oz" is a case of six.
const FRACTION = String.raw`(?:\d+[ -])?(?:1/[2348]|2/3|3/4|[357]/8)|(?:\d+ ?)?[¼½¾]`;
const NUMBER = String.raw`${FRACTION}|[1-9]\d{0,2},\d{3}|\d*[.,]\d+|\d+`;
const PACKS_AFTER = String.raw`\s?[x×]\s?(\d+)(?:\s?(?:pk|pack|ct))?(?![\w.,/]?\w)(?!\s?(?:in|ft|cm|mm|m)\b)|[\s,(]+(?:pack|case) of (\d+)\)?`;
const MEASURE = new RegExp(
  String.raw`(?<![\w.,/])(?:(\d+) ?(?:[x×]|(?:pk|pack|ct)[ ,/x-]+) ?)?(${NUMBER})(?:-|\s{0,2})` +
    `(?:${UNIT_NAMES.map((name) => `(${SPELLINGS[name]})`).join('|')})(?![a-wyz]|x(?!\\s?\\d))\\.?(?:${PACKS_AFTER})?`,
  'gi',
);

/** A range ("3-4 lb"), or a count beside a weight that may be each piece's or the whole pack's ("8 ct, 12 oz"). */
const AMBIGUOUS = /\d[-–]\d(?!\/)|ct[ ,/-]+[\d.]+ ?(?:oz|lbs?|g)\b/i;

export interface FoundMeasure extends Measure {
  start: number;
  end: number;
}

/** Every amount in a text: "750ml", "1.5 lb", "1/2 gal". A multipack, "12 x 12 fl oz", is its whole content. */
export function findMeasures(text: string): FoundMeasure[] {
  const found: FoundMeasure[] = [];
  if (!/\d/.test(text)) return found;
  // `matchAll` would copy the pattern, which takes longer than matching it.
  for (let match = MEASURE.exec(text); match; match = MEASURE.exec(text)) {
    const value = Number(match[1] ?? match.at(-2) ?? match.at(-1) ?? 1) * parseNumber(match[2] as string);
    const unit = UNITS[UNIT_NAMES[match.slice(3).findIndex(Boolean)] as keyof typeof UNITS];
    if (value > 0 && value < 1e7) found.push({ value, unit, start: match.index, end: MEASURE.lastIndex });
  }
  return found;
}

/** The amount that a size states, or nothing where it states none or several that differ. */
export function parseMeasure(text = ''): Measure | undefined {
  const [first, ...others] = findMeasures(text);
  if (!first || AMBIGUOUS.test(text) || others.some((other) => !sameAmount(first, other))) return undefined;
  return { value: first.value, unit: first.unit };
}

/** In grams, millilitres or pieces. */
export function baseAmount({ value, unit }: Measure): number {
  return value * unit.size;
}

/** Labels round when they give an amount in two systems, as in "16 oz (454 g)". */
export function sameAmount(a: Measure, b: Measure): boolean {
  return a.unit.dimension === b.unit.dimension && Math.abs(baseAmount(a) / baseAmount(b) - 1) < 0.02;
}

function parseNumber(text: string): number {
  // Unicode spells "½" out as "1⁄2".
  const fraction = /^(\d+)?[ -]?(\d)[/⁄](\d)$/.exec(text.normalize('NFKD'));
  if (fraction) return Number(fraction[1] ?? 0) + Number(fraction[2]) / Number(fraction[3]);
  return Number(text.replace(',', /^[1-9]\d*,\d{3}$/.test(text) ? '' : '.'));
}
