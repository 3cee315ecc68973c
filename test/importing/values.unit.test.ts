import fc from 'fast-check';
import { expect, test } from 'vitest';
import { restrictedByCategory } from '../../src/importing/rows/age.ts';
import { BadValue } from '../../src/importing/values/bad-value.ts';
import { parseBarcode } from '../../src/importing/values/codes.ts';
import { parseMoment, parsePeriod } from '../../src/importing/values/dates.ts';
import { parseShifts, parseSpecialHours } from '../../src/importing/values/hours.ts';
import { parseImageLink } from '../../src/importing/values/links.ts';
import { parseNumber } from '../../src/importing/values/numbers.ts';
import { priceParser } from '../../src/importing/values/prices.ts';

const SEEDED = { seed: 1, numRuns: 1000 };
const usd = priceParser('USD');

function outcome(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadValue) return `refused: ${error.cause}`;
    throw error;
  }
}

test.each([
  ['10.99 USD', 1099],
  ['$10.99', 1099],
  ['10,99', 1099],
  ['US$ 1,234.50', 123_450],
  ['.99', 99],
  ['99¢', 99],
  ['2/$5', 250],
  ['3 for $1', 34],
  ['2.4899999999999998', 249],
  ['5.00E+00', 500],
  ['３．４９', 349],
  ['$3.99/lb', 399],
])('the price %s is %i cents', (text, amount) => expect(usd(text).amount).toBe(amount));

test.each([
  ['1,299', /could mean/],
  ['2/5', /could be a date/],
  ['3.49 CAD', /in CAD/],
  ['£3', /in £/],
  ['C$3', /in C\$/],
  ['(3.49)', /negative/],
  ['2.4950', /more decimals/],
  ['3-4', /not a price/],
  ['4.12E+11', /not a price/],
])('the price %s is refused', (text, cause) => expect(outcome(() => usd(text))).toMatch(cause));

test('a price reads back exactly, however a locale writes it', () => {
  const places = [
    ['en-US', 'USD', 2],
    ['de-DE', 'EUR', 2],
    ['fr-FR', 'EUR', 2],
    ['de-CH', 'CHF', 2],
    ['sv-SE', 'SEK', 2],
    ['en-IN', 'INR', 2],
    ['en-US', 'JPY', 0],
  ] as const;
  for (const [locale, currency, digits] of places) {
    const [format, parse] = [new Intl.NumberFormat(locale, { style: 'currency', currency }), priceParser(currency)];
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 1e9 }),
        (amount) => parse(format.format(amount / 10 ** digits)).amount === amount,
      ),
      SEEDED,
    );
  }
});

test('any text gives a value or a cause, and never a crash', () => {
  const pieces = fc.constantFrom(
    ...'0 1 9 12 2027 . , / - : $ € % E + T x am lb USD http:// .png \ud800'.split(' '),
    ' ',
  );
  const parsers = [
    (text) => Number.isSafeInteger(usd(text).amount),
    (text) => Number.isFinite(parseNumber(text, undefined)),
    (text) => Number.isFinite(parseMoment(text, 'UTC', 'mdy')),
    (text) => parseShifts(text).every(({ opens, closes }) => /^(([01]\d|2[0-3]):[0-5]\d){2}$/.test(opens + closes)),
    (text) => Array.isArray(parseSpecialHours(text)),
    (text) => /^\d*$/.test(parseBarcode(text, true) ?? ''),
    (text) => /^(https?:\/\/\S+|\/images\/\S+|)$/.test(parseImageLink(text) ?? ''),
  ];
  const texts = fc.array(pieces, { minLength: 1, maxLength: 8 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(texts, (text) => parsers.every((parse) => outcome(() => parse(text)))),
    SEEDED,
  );
});

test("a sale's bare end date includes that day, in the store's zone", () => {
  expect(parsePeriod('2027-03-13/2027-03-14', 'America/Chicago')).toEqual({
    start: Date.parse('2027-03-13T06:00Z'),
    end: Date.parse('2027-03-15T05:00Z'),
  });
  expect(parsePeriod('2027-01-01T13:00-0800/2027-01-02T15:30-0800', 'UTC').end).toBe(Date.parse('2027-01-02T23:30Z'));
});

test.each([
  ['09:00AM-05:00PM', '09:00-17:00'],
  ['11:30-14:00, 17:00-22:00', '11:30-14:00,17:00-22:00'],
  ['00:00-24:00', '00:00-23:59'],
  ['23:00-02:00', '23:00-02:00'],
  ['x', ''],
])('the hours %s', (text, shifts) =>
  expect(
    parseShifts(text)
      .map(({ opens, closes }) => `${opens}-${closes}`)
      .join(),
  ).toBe(shifts),
);

test.each([
  ['Beer & Wine > Red', true],
  ['Beer & Wine > Mixers', false],
  ['Soda > Root Beer', false],
  ['Tobacco', true],
  ['Food, Beverages & Tobacco > Food Items', false],
])('the category %s', (category, isRestricted) => expect(restrictedByCategory({ category })).toBe(isRestricted));

test.each(['7-10', '7:00-11:00', '7am-10', '1-5pm', '11-2pm, 5-9pm'])('the hours %s read two ways', (text) =>
  expect(() => parseShifts(text)).toThrow(expect.objectContaining({ cause: expect.stringContaining('the evening') })),
);

test.each(['07:00-10:00', '7-9pm', '8:00-12:00', '7:00-11:00, 14:00-18:00'])('the hours %s read one way', (text) =>
  expect(parseShifts(text)[0].opens).toMatch(/^0[78]:00$/),
);

test.each([
  ['Wednesday, September 1, 2027', '2027-09-01'],
  ['1st Sept 2027', '2027-09-01'],
  ['01-SEP-27', '2027-09-01'],
  ['01/Sep/2027', '2027-09-01'],
  ['Wed 9/1/2027', '2027-09-01'],
  ['Sep 1, 2027, 9:30\u202fPM', '2027-09-01T21:30Z'],
])('the date %s', (text, moment) => expect(parseMoment(text, 'UTC', 'mdy')).toBe(Date.parse(moment)));
