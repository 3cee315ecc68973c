import { formatMoney, minorDigits } from '../../money.ts';
import { BadValue } from './bad-value.ts';
import { type DecimalMark, plainDigits, readings } from './numbers.ts';
import { parseSoldBy, type SoldBy } from './words.ts';

const MAX_PRICE = 100_000_000_000;

export interface WrittenPrice {
  /** In minor units, for one. */
  amount: number;
  /** Where the price says what it is for, as "$3.99/lb" does. */
  per?: SoldBy;
}

const MULTIPLE = /^([1-9]\d?) ?(?:\/|for) ?(?=\D{0,4}\d)(.+)$/i;
const PER_UNIT = /^(.*\d.*?) ?(?:(?:\/|\bper\b) ?([a-z]+)|(?<![a-z])(each|ea|lb|kg))\.?$/i;
const AMOUNT = /^([^\d.,]*)([\d.,](?:[\d.,'’ ]*\d)?\.?)(\D*)$/;

const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

export function isCurrency(mark: string): boolean {
  return /\p{Sc}/u.test(mark) || CURRENCIES.has(mark);
}

function symbolOf(currency: string): string {
  return formatMoney(0, currency)
    .replace(/[\d.,\s]/g, '')
    .toUpperCase();
}

/** The ways to name a currency beside an amount, in capitals: `USD`, `$`, `US$`. */
export function marksOf(currency: string): string[] {
  const symbol = symbolOf(currency);
  return [currency, symbol, `${symbol}.`, currency.slice(0, 2) + symbol, currency[0] + symbol, currency + symbol];
}

/** Reads prices as people and tills write them: `10.99 USD`, `$10.99`, `10,99`, `99¢`, `2/$5`, `$3.99/lb`. */
export function priceParser(currency: string, decimalMark?: DecimalMark): (text: string) => WrittenPrice {
  const digits = minorDigits(currency);
  const symbol = symbolOf(currency);
  const ownMarks = marksOf(currency);
  const centMarks = digits !== 2 ? [] : currency === 'GBP' ? ['P'] : symbol === '$' || symbol === '€' ? ['¢', 'C'] : [];

  function amountOf(text: string): number {
    // Excel's accounting format shows 0 as a dash beside the currency.
    if (text.includes('-') && ownMarks.includes(text.replace(/ ?- ?/, ''))) return 0;
    if (/^[^\d]*[-−(]|\d ?-$/.test(text) && /\d/.test(text)) throw new BadValue('is negative');
    const [, before = '', number = '', after = ''] = AMOUNT.exec(text.replace(/[.,]-$/, '')) ?? [];
    const marks = `${before} ${after}`.toUpperCase().split(' ').filter(Boolean);
    const inCents = centMarks.includes(marks.join());
    const foreign = inCents ? undefined : marks.find((mark) => !ownMarks.includes(mark));
    if (foreign && isCurrency(foreign)) {
      throw new BadValue(`is in ${foreign}, but the shop sells in ${currency}`);
    }
    const read = readings(number);
    const stated = decimalMark && read[decimalMark];
    const values = [...new Set(stated ? [stated] : Object.values(read))].filter((value) => value !== undefined);
    if (foreign || values.length === 0)
      throw new BadValue(`is not a price. Write it as ${(10.99).toFixed(digits)} ${currency}`);
    if (values.length > 1 && digits > 0 && !(digits === 3 && number.includes('.'))) {
      throw new BadValue(`could mean ${values.join(' or ')}. Write it with ${digits} decimals, or use --decimal-mark`);
    }
    const value = digits === 0 ? Math.max(...values) : (values[0] as number);
    return wholeAmount(value * (inCents ? 1 : 10 ** digits), currency);
  }

  return (written) => {
    if (written.length > 60) throw new BadValue('is not a price');
    const text = plainDigits(written).replace(/\s+/g, ' ');
    const [, priced = text, unit, bareUnit] = PER_UNIT.exec(text) ?? [];
    const per = unit ?? bareUnit;
    const [, count, total = priced] = MULTIPLE.exec(priced) ?? [];
    if (count && /^\d+$/.test(total) && priced.includes('/')) {
      throw new BadValue(`could be a date, a fraction or ${count} for ${total}. Write the price of one`);
    }
    return { amount: priceOfOne(amountOf(total), Number(count ?? 1)), per: per ? parseSoldBy(per) : undefined };
  };
}

/** A till rounds up: one of "3 for $1" costs 34 cents. */
export function priceOfOne(total: number, count: number): number {
  return Math.ceil(total / count);
}

/** Spreadsheets store 2.49 as 2.4899999999999998, which is no fraction of a cent. */
export function wholeAmount(minorUnits: number, currency: string): number {
  const amount = Math.round(minorUnits);
  if (amount < 0) throw new BadValue('is negative');
  if (amount > MAX_PRICE) throw new BadValue('is too large');
  if (Math.abs(minorUnits - amount) > 1e-3) throw new BadValue(`has more decimals than ${currency} does`);
  return amount;
}
